//! Running clang.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::float_flags;
use crate::options::{Options, Source};
use crate::prefix::Prefix;
use crate::target::{Target, Vendor};
use crate::toolchain::Llvm;

/// They come before the user's flags, which can therefore override them.
const DEFAULT_FLAGS: &[&str] = &[
    // Device code is optimised unless asked otherwise, as with the vendors' compilers.
    "-O2",
    "-nogpulib",
    // Without this the host's headers leak in.
    "-nostdlibinc",
    // Keeps a real call, where clang would lower `printf` to a vendor's own scheme.
    "-fno-builtin-printf",
    "-fno-math-errno",
    "-fno-exceptions",
    "-fno-rtti",
    "-fconvergent-functions",
    "-Wno-unused-command-line-argument",
    "-D__GPUC__=1",
];

/// clang has already said what is wrong.
#[derive(Debug)]
pub struct ClangFailed;

impl std::fmt::Display for ClangFailed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("clang failed")
    }
}

impl std::error::Error for ClangFailed {}

pub struct Clang<'a> {
    pub llvm: &'a Llvm,
    pub prefix: &'a Prefix,
    pub options: &'a Options,
}

impl Clang<'_> {
    /// Compiles one source for each target. `object` is the file that a dependency list is for.
    pub fn bitcode(
        &self,
        source: &Source,
        targets: &[Target],
        object: &Path,
    ) -> Result<Vec<Vec<u8>>> {
        let compile = |(index, target): (usize, &Target)| {
            let mut command = self.command(target, [source]);
            command.args(["-c", "-emit-llvm", "-flto", "-o", "-"]);
            command.args(self.dependency_flags(object));
            if index != 0 {
                // The first target has shown the warnings.
                command.arg("-w");
            }
            run(command.stdout(Stdio::piped()))
        };
        targets.iter().enumerate().map(compile).collect()
    }

    /// Lets clang do the whole job, as for `-E`.
    pub fn pass_through(&self, target: &Target) -> Result<()> {
        let mut command = self.command(target, self.options.sources());
        if let Some(output) = &self.options.output {
            command.arg("-o").arg(output);
        }
        run(command.stdout(Stdio::inherit())).map(drop)
    }

    fn command<'s>(
        &self,
        target: &Target,
        sources: impl IntoIterator<Item = &'s Source>,
    ) -> Command {
        let mut command = Command::new(self.llvm.clang());
        if self.options.cxx {
            command.arg("--driver-mode=g++");
        }
        // A distribution's configuration file adds the host's folders.
        command.arg("--no-default-config");
        command.args(target.clang_flags()).args(DEFAULT_FLAGS);
        command.args(float_flags::translate(&self.options.clang));
        command.arg("-isystem").arg(self.prefix.include());
        let debug = self
            .options
            .last_flag("-g")
            .is_some_and(|level| level != "0");
        if debug && target.vendor == Vendor::Nvidia {
            // Full DWARF marks the PTX `debug`, which ptxas cannot combine with optimisation.
            command.arg("-gline-directives-only");
        }
        for source in sources {
            let language = source.language.as_deref().unwrap_or("none".as_ref());
            command.arg("-x").arg(language).arg(&source.path);
        }
        command
    }

    /// What `-MD` would have taken from `-o`, which clang does not see.
    fn dependency_flags(&self, object: &Path) -> Vec<OsString> {
        let has = |flag| self.options.last_flag(flag).is_some();
        let mut flags = Vec::new();
        if has("-MD") || has("-MMD") {
            if !has("-MF") {
                flags.extend(["-MF".into(), object.with_extension("d").into()]);
            }
            if !has("-MT") && !has("-MQ") {
                flags.extend(["-MQ".into(), object.into()]);
            }
        }
        flags
    }
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .stdin(Stdio::inherit())
        .stderr(Stdio::inherit())
        .output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !output.status.success() {
        return Err(ClangFailed.into());
    }
    Ok(output.stdout)
}
