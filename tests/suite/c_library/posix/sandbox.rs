//! A sandboxed program neither changes nor learns anything about the host's files.

use crate::tools::Folder;

/// Every attribute of every file but those that reading changes, and their contents.
const SNAPSHOT: &str =
    r#"sh -c 'find outside -printf "%p %y %m %n %s %l %T@ %C@\n" | sort; cat outside/file'"#;

#[test]
fn every_call_that_could_reach_a_file_is_refused() {
    let folder = Folder::built(include_str!("sandbox.c"));
    folder.succeed(
        "sh -c 'mkdir -p outside/empty; echo secret > outside/file; ln -s file outside/link'",
    );
    // Even its standard streams are a folder and a file that it could otherwise work on.
    let run = |options: &str| {
        let line = format!("sh -c 'cd outside; gpu-loader {options} ../a.elf < . 2>> file'");
        let output = folder.succeed(&line);
        let outcomes = output.lines().map(|it| it.split_once(' ').unwrap());
        let owned = |(outcome, call): (&str, &str)| (outcome.to_owned(), call.to_owned());
        outcomes.map(owned).collect::<Vec<_>>()
    };

    let before = folder.succeed(SNAPSHOT);
    let outcomes = run("--sandbox");
    assert!(outcomes.len() > 60);
    for (outcome, call) in outcomes {
        let is_harmless = call.starts_with("harmless");
        assert_eq!(
            outcome,
            if is_harmless { "done" } else { "refused" },
            "{call}"
        );
    }
    assert_eq!(folder.succeed(SNAPSHOT), before);

    // So it is the sandbox that has stopped each.
    for (outcome, call) in run("") {
        assert_eq!(outcome, "done", "{call}");
    }
    assert_ne!(folder.succeed(SNAPSHOT), before);
}
