//! Finds the flags that were left to clang, but that clang has only for a link of its own.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use gpuc_llvm::Target;
use gpuc_toolchain::Llvm;

use super::{Options, WITH_VALUE, starts_with_any};
use crate::targets::clang_flags;

/// A flag that starts with one of these is for the compiler, so clang need not be asked.
const FOR_THE_COMPILER: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-i",
    "-M",
    "-O",
    "-W",
    "-R",
    "-Q",
    "-f",
    "-g",
    "-m",
    "-w",
    "-v",
    "-std=",
    "--std=",
    "--param",
    "-pedantic",
    "-ansi",
    "-nostdinc",
    "-pipe",
];

impl Options {
    /// Fails on a flag that neither the compiler nor our linker would act on.
    pub fn reject_unused(&self, llvm: &Llvm, target: &Target) -> Result<()> {
        let (mut flags, mut doubtful) = (self.clang.iter(), Vec::<&OsString>::new());
        while let Some(flag) = flags.next() {
            let text = flag.to_string_lossy();
            if WITH_VALUE.contains(&&*text) {
                flags.next();
            } else if !starts_with_any(&text, FOR_THE_COMPILER) {
                doubtful.push(flag);
            }
        }
        for flag in doubtful {
            let mut clang = Command::new(llvm.clang());
            clang.args([
                "--no-default-config",
                "-###",
                "-nogpulib",
                "-c",
                "-emit-llvm",
            ]);
            clang.args(["-Werror=unused-command-line-argument", "-x", "c++", "-"]);
            clang.args(clang_flags(target)).arg(flag);
            let answer = clang.stdin(Stdio::null()).output();
            let answer =
                answer.with_context(|| format!("cannot run {}", llvm.clang().display()))?;
            ensure!(
                answer.status.success(),
                "{} is not supported",
                flag.display()
            );
        }
        Ok(())
    }
}
