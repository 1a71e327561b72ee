//! Running the installed tools in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use gpuc_bench::largest_before;
use gpuc_toolchain::{Cuda, Llvm, Prefix};

pub fn prefix() -> Prefix {
    let prefix = Prefix::new(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("prefix"));
    assert!(prefix.library().is_file(), "run `cargo xtask build` first");
    prefix
}

pub static CUDA: LazyLock<Cuda> = LazyLock::new(|| Cuda::find_or_fetch().unwrap());

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder with a space in its name that holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(
            tempfile::Builder::new()
                .prefix("gpuc test")
                .tempdir()
                .unwrap(),
        );
        for (name, text) in files {
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    /// A folder where `source` has been built into `a.elf`.
    pub fn built(source: &str) -> Self {
        let folder = Self::with(&[("a.c", source)]);
        folder.succeed("gpuc-cc a.c");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command line, with our tools and LLVM's on the `PATH`, and the simulator as the back end.
    pub fn command(&self, line: &str) -> Command {
        let prefix = prefix();
        let llvm = Llvm::find(Some(&prefix.llvm_link())).unwrap();
        let mut path = vec![prefix.root().join("bin"), llvm.root().join("bin")];
        path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path());
        command
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("GPUC_BACKEND", "sim");
        command
    }

    /// Returns stdout.
    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", stderr(&output));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The same for a tool of CUDA's toolkit.
    #[track_caller]
    pub fn cuda(&self, line: &str) -> String {
        self.succeed(&in_toolkit(line))
    }

    /// The most registers, and bytes of stack, that `ptxas` gives a function of this kernel.
    #[track_caller]
    pub fn usage(&self, arguments: &str, kernel: &str) -> [u32; 2] {
        let line = in_toolkit(&format!("ptxas -v -o /dev/null {arguments}"));
        let report = stderr(&self.command(&line).output().unwrap());
        let mut entries = report.split("Compiling entry function '");
        let own = entries.find(|it| it.starts_with(kernel)).expect(&report);
        [" registers", " bytes stack frame"].map(|it| largest_before(own.as_bytes(), it).unwrap())
    }

    /// Checks that a command ends with `status`, and that its message holds each of `words`.
    #[track_caller]
    pub fn fail(&self, line: &str, status: i32, words: &[&str]) {
        let output = self.command(line).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        for word in words {
            assert!(message.contains(word), "{line}: no {word:?} in: {message}");
        }
    }
}

/// A command line that starts with the name of a tool of CUDA's toolkit.
pub fn in_toolkit(line: &str) -> String {
    format!("'{}'/{line}", CUDA.tool("").display())
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
