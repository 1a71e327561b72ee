//! Finds what has hung in a run of the loader.

use std::os::unix::process::ExitStatusExt;
use std::process::Output;

const TIMED_OUT: &str = "timed out after";

/// One line that names each kernel and test that has hung, if any has.
pub fn find(output: &Output) -> Option<String> {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let (mut hangs, mut test) = (Vec::new(), None);
    for line in stdout.lines().chain(stderr.lines()) {
        if let Some(name) = line.strip_prefix("[ RUN      ] ") {
            test = Some(name);
        } else if line.starts_with('[') {
            test = None;
        } else if let Some(at) = line.find(TIMED_OUT) {
            let test = test.map_or(String::new(), |test| format!("{test} "));
            hangs.push(format!("{test}{}", &line[at..]));
        }
    }
    if output.status.signal() == Some(libc::SIGKILL) {
        hangs.push(match test {
            Some(test) => format!("the loader was killed during {test}"),
            None => "the loader was killed while it loaded or closed the program".to_owned(),
        });
    }
    (!hangs.is_empty()).then(|| format!("HUNG: {}", hangs.join("; ")))
}
