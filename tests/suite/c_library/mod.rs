//! The C library as a whole: its headers and their page, its streams, and real programs on it.

mod examples;
mod interface;
mod locks;
mod page;
mod posix;
mod streams;
mod third_party;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::prefix;

fn source(path: &str) -> PathBuf {
    gpuc_tests::workspace().join(path)
}

fn driver() -> Command {
    Command::new(prefix().tool("gpuc-cc"))
}

fn simulator(folder: &Path) -> Command {
    let mut loader = Command::new(prefix().tool("gpu-loader"));
    loader
        .current_dir(folder)
        .args(["--backend", "sim", "--timeout", "300"]);
    loader
}

/// The output of a command that must succeed.
#[track_caller]
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
