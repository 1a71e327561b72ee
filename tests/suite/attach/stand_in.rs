//! Building and running host programs against the stand-in driver of `tests/stand_in`.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use gpuc_toolchain::Cuda;

use crate::tools::{Folder, prefix};

/// Holds `libcuda.so` and `libcuda.so.1`.
pub fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in");
        std::fs::create_dir_all(&folder).unwrap();
        for name in ["libcuda.so", "libcuda.so.1"] {
            let _ = symlink("../../release/libgpuc_stand_in.so", folder.join(name));
            assert!(folder.join(name).exists(), "run `cargo xtask build` first");
        }
        folder
    });
    &FOLDER
}

/// The flags with which `cc` builds a program on the driver API and `libgpuc_host.so`.
pub fn flags() -> String {
    let (cuda, prefix) = (Cuda::find_or_fetch().unwrap(), prefix());
    let quoted = |path: &Path| {
        shlex::try_quote(path.to_str().unwrap())
            .unwrap()
            .into_owned()
    };
    format!(
        "-Wall -Wextra -Werror -isystem {} -I {} -L {} -L {} -lcuda -lgpuc_host",
        quoted(&cuda.include()),
        quoted(&prefix.host_include()),
        quoted(folder()),
        quoted(&prefix.root().join("lib")),
    )
}

/// A command that finds the stand-in in place of any real driver, and is killed if it hangs.
pub fn command(scratch: &Folder, line: &str) -> Command {
    let mut command = scratch.command(&format!("timeout -s KILL 100 {line}"));
    let libraries = std::env::join_paths([folder(), &prefix().root().join("lib")]).unwrap();
    command.env("LD_LIBRARY_PATH", libraries);
    command
}

/// How a command has ended.
#[derive(Debug)]
pub struct Ran {
    /// As a shell gives it.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        use std::os::unix::process::ExitStatusExt;

        let output = command.output().unwrap();
        let signal = output.status.signal().map(|signal| 128 + signal);
        Self {
            status: output.status.code().or(signal).unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Checks the status, and that `stderr` holds each of `words`. Returns `stdout`.
    #[track_caller]
    pub fn expect(self, status: i32, words: &[&str]) -> String {
        assert_eq!(self.status, status, "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?}: {}", self.stderr);
        }
        self.stdout
    }
}
