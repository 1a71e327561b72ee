//! Running clang.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::dialect::{self, Dialect};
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
            let (mut command, text) =
                self.reading(source, target, self.dependency_flags(object))?;
            command.args(["-c", "-emit-llvm", "-flto", "-o", "-"]);
            if index != 0 {
                // The first target has shown the warnings.
                command.arg("-w");
            }
            let bitcode = run(command.stdout(Stdio::piped()), text)?;
            if Dialect::of(source).is_none() {
                return Ok(bitcode);
            }
            dialect::finish(self.llvm, self.options, target, &bitcode)
                .with_context(|| format!("cannot compile {}", source.path.display()))
        };
        targets.iter().enumerate().map(compile).collect()
    }

    /// Lets clang do the whole job, as for `-E`.
    pub fn pass_through(&self, target: &Target) -> Result<()> {
        let has = |flag: &str| self.options.clang.iter().any(|given| given == flag);
        let finish = |(mut command, text): (Command, _)| {
            if let Some(output) = &self.options.output {
                command.arg("-o").arg(output);
            }
            run(command.stdout(Stdio::inherit()), text).map(drop)
        };
        let sources = || self.options.sources();
        if !sources().any(|source| Dialect::of(source).is_some()) {
            return finish((self.with_sources(target, None, sources()), None));
        }
        ensure!(
            !has("-S"),
            "-S cannot go with CUDA or HIP sources, which clang does not finish; use --emit=ptx"
        );
        sources().try_for_each(|source| {
            finish(if has("-fsyntax-only") {
                self.reading(source, target, Vec::new())?
            } else {
                (
                    self.with_sources(target, Dialect::of(source), [source]),
                    None,
                )
            })
        })
    }

    /// A command that compiles `source`, and the text to give it if that had to be rewritten.
    fn reading(
        &self,
        source: &Source,
        target: &Target,
        dependency_flags: Vec<OsString>,
    ) -> Result<(Command, Option<Vec<u8>>)> {
        let dialect = Dialect::of(source);
        let mut command = self.with_sources(target, dialect, [source]);
        command.args(dependency_flags);
        if dialect.is_none() {
            return Ok((command, None));
        }
        command.args(["-E", "-frewrite-includes", "-w", "-o", "-"]);
        let text = run(command.stdout(Stdio::piped()), None)?;
        let mut command = self.command(target, dialect, &without_file_flags(&self.options.clang));
        command.args(["-x", "c++", "-"]);
        Ok((command, Some(dialect::rewrite(&text))))
    }

    fn with_sources<'s>(
        &self,
        target: &Target,
        dialect: Option<Dialect>,
        sources: impl IntoIterator<Item = &'s Source>,
    ) -> Command {
        let prelude = dialect.map(|dialect| self.prefix.include().join(dialect.prelude()));
        let prelude = prelude
            .into_iter()
            .flat_map(|path| ["-include".into(), path.into()]);
        let flags: Vec<_> = prelude.chain(self.options.clang.iter().cloned()).collect();
        let mut command = self.command(target, dialect, &flags);
        for source in sources {
            let language = match dialect {
                Some(_) => "c++".as_ref(),
                None => source.language.as_deref().unwrap_or("none".as_ref()),
            };
            command.arg("-x").arg(language).arg(&source.path);
        }
        command
    }

    fn command(&self, target: &Target, dialect: Option<Dialect>, flags: &[OsString]) -> Command {
        let mut command = Command::new(self.llvm.clang());
        if self.options.cxx {
            command.arg("--driver-mode=g++");
        }
        // A distribution's configuration file adds the host's folders.
        command.arg("--no-default-config");
        command.args(target.clang_flags()).args(DEFAULT_FLAGS);
        command.args(
            dialect
                .into_iter()
                .flat_map(|dialect| dialect.flags(target)),
        );
        command.args(float_flags::translate(flags));
        command.args(self.prefix.include_flags());
        // The simulator's reports on kernels are of little use without lines.
        let debug = self.options.last_flag("-g");
        let debug = debug.map_or(dialect.is_some(), |level| level != "0");
        if debug && target.vendor == Vendor::Nvidia {
            // Full DWARF marks the PTX `debug`, which ptxas cannot combine with optimisation.
            command.arg("-gline-directives-only");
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

/// For text that has its included files in it, and whose dependencies have been written.
fn without_file_flags(flags: &[OsString]) -> Vec<OsString> {
    let (mut kept, mut flags) = (Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        match &*flag.to_string_lossy() {
            "-include" | "-MF" | "-MT" | "-MQ" | "-MJ" => drop(flags.next()),
            joined if joined.starts_with("-M") || joined.starts_with("-include") => {}
            _ => kept.push(flag.clone()),
        }
    }
    kept
}

fn run(command: &mut Command, input: Option<Vec<u8>>) -> Result<Vec<u8>> {
    let stdin = input
        .as_ref()
        .map_or_else(Stdio::inherit, |_| Stdio::piped());
    let clang = command.stdin(stdin).stderr(Stdio::inherit()).spawn();
    let mut clang =
        clang.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    // clang reads all of its input before it writes anything.
    let written = clang.stdin.take().zip(input);
    let written = written.map_or(Ok(()), |(mut pipe, input)| pipe.write_all(&input));
    let output = clang.wait_with_output()?;
    if !output.status.success() {
        return Err(ClangFailed.into());
    }
    written?;
    Ok(output.stdout)
}
