//! One suite, built with real GoogleTest for the host and with ours for the device.

use super::report::{json_outline, xml_outline};
use super::{references, run};
use crate::tools::Folder;

/// Each is some variables and some flags.
const SETTINGS: &[(&str, &str)] = &[
    ("", ""),
    ("", "--gtest_list_tests"),
    ("", "--gtest_list_tests --gtest_filter=Typed/?.*:Both*-*Off"),
    ("", "--gtest_filter=Verdicts.*:*Numbers.Are*-*Skip*:*/1"),
    ("", "--gtest_filter=-Expecting.*:Asserting.*:Print*"),
    ("", "--gtest_filter=Passing.*"),
    ("", "--gtest_filter=Nothing"),
    ("", "--gtest_filter=*DISABLED*"),
    ("", "--gtest_also_run_disabled_tests"),
    ("", "--gtest_repeat=3 --gtest_filter=Life.*"),
    (
        "",
        "--gtest_repeat=2 --gtest_recreate_environments_when_repeating --gtest_filter=Life.*",
    ),
    (
        "",
        "--gtest_shuffle --gtest_random_seed=99999 --gtest_repeat=2",
    ),
    ("", "--gtest_fail_fast"),
    ("", "--gtest_fail_fast --gtest_filter=Suite*:Numbers*"),
    ("", "--gtest_brief=1"),
    ("", "--gtest_color=yes --gtest_filter=Verdicts.*"),
    ("GTEST_FILTER=Life.* GTEST_REPEAT=2 GTEST_COLOR=yes", ""),
    ("GTEST_SHUFFLE=1 GTEST_RANDOM_SEED=5 GTEST_BRIEF=1", ""),
    (
        "GTEST_FAIL_FAST=1 GTEST_ALSO_RUN_DISABLED_TESTS=1 GTEST_FILTER=Nothing",
        "--gtest_filter=V*",
    ),
    ("GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=0", ""),
    (
        "GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=2",
        "--gtest_filter=*Numbers*",
    ),
];

#[test]
fn console_status_and_reports_agree_with_googletest_under_each_flag() {
    let source = include_str!("comparison.cpp");
    let folder = Folder::with(&[("a.cpp", source)]);
    folder.succeed("gpuc-c++ a.cpp");
    let prefix = references().display().to_string();
    folder.succeed(&format!(
        "c++ -w a.cpp '-I{prefix}/include' '-L{prefix}/lib' '-Wl,-rpath,{prefix}/lib' -lgtest -o real"
    ));

    for (variables, flags) in SETTINGS {
        for (format, outline) in [
            ("xml", xml_outline as fn(&str) -> _),
            ("json", json_outline),
        ] {
            let [real, ours] = ["./real", "gpu-loader a.elf"].map(|program| {
                let _ = std::fs::remove_file(folder.path("report"));
                let line = format!(
                    "env {variables} {program} {flags} --gtest_print_time=0 --gtest_output={format}:report"
                );
                let (status, console) = run(&folder, &line);
                let report = outline(&folder.read("report"));
                format!("status {status}\n{}\n{report}", comparable(&console))
            });
            let difference = real.lines().zip(ours.lines()).find(|(a, b)| a != b);
            assert_eq!(difference, None, "with {variables} {flags}");
            assert_eq!(real, ours, "with {variables} {flags}");
        }
    }
}

/// Leaves out what only one of the two says. Between two of the runner's own lines the rest is
/// sorted, because our failures follow a test's output and are not mixed with it.
pub fn comparable(console: &str) -> String {
    let (mut lines, mut start, mut in_diff) = (Vec::new(), 0, false);
    for line in console.lines() {
        in_diff = line == "With diff:" || in_diff && !line.is_empty();
        let is_ours = ["On block", "[  DEVICE  ]", "[  REPEAT  ]"].map(|it| line.contains(it));
        // The two compilers spell their own macros differently.
        let is_spelling = line.contains("__builtin_") || line.ends_with("L - 1");
        if in_diff || line.is_empty() || is_ours.contains(&true) || is_spelling {
            continue;
        }
        if line.starts_with(['[', '\x1b']) {
            lines[start..].sort_unstable();
            start = lines.len() + 1;
        }
        lines.push(line.trim_start_matches("\x1b[m"));
    }
    lines.join("\n")
}
