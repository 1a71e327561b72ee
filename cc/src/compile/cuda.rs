//! clang's front end on a CUDA or HIP source, which it reads as the C++ that [`dialect`] makes of it.

use std::io::IsTerminal;
use std::process::{Command, Stdio};

use anyhow::Result;
use gpuc_chip::Vendor;

use super::{Clang, ClangFailed, Job, output_of, without_file_flags};
use crate::dialect::{self, DeviceLines, Dialect, HostPass, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Macros {
    Kept,
    Expanded,
}

/// What adds the flags that say what clang is to make.
pub type Finish<'a> = &'a dyn Fn(&mut Command);

pub(super) struct Attempt {
    /// `None` if clang has failed.
    pub output: Option<Vec<u8>>,
    pub messages: String,
    pub depends_on_side: bool,
}

impl Attempt {
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        let lines = self.messages.lines();
        lines.filter(|line| line.contains("error: ") && !line.contains("[-Werror"))
    }
}

impl Clang<'_> {
    /// Its failure is an error only if the program has host code that needs it.
    pub(super) fn host_pass(
        &self,
        job: &Job,
        dialect: Dialect,
        finish: Finish,
    ) -> Result<HostPass> {
        let attempt = self.pass(job, dialect, Side::Host, finish)?;
        let error = attempt.errors().next().unwrap_or_default().to_owned();
        if let Some(bitcode) = attempt.output {
            return Ok(HostPass::Bitcode(bitcode));
        }
        let preprocess = |side| {
            let mut command = self.with_sources(job.target, Some((dialect, side)), [job.source]);
            command.args(self.gtest_flags(job)).args(job.math_flag());
            command.args(["-E", "-MF", "/dev/null", "-o", "-"]);
            command.stdout(Stdio::piped()).stderr(Stdio::null());
            let output = output_of(&mut command, job.text, true)?;
            anyhow::Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let lines = DeviceLines::between(&preprocess(Side::Device)?, &preprocess(Side::Host)?);
        let with_lines = self.pass(job, dialect, Side::Device, &|command| {
            finish(command.arg("-gline-directives-only"))
        })?;
        let with_lines = with_lines.output.ok_or(ClangFailed)?;
        Ok(HostPass::Failed {
            error,
            lines,
            with_lines,
        })
    }

    /// Macros can hide from the rewriter what belongs together, such as `extern` and `__shared__`.
    /// That is always an error of clang's, and never other code.
    pub(super) fn pass(
        &self,
        job: &Job,
        dialect: Dialect,
        side: Side,
        finish: Finish,
    ) -> Result<Attempt> {
        let kept = self.attempt(job, dialect, (side, Macros::Kept), finish)?;
        if kept.output.is_some() || kept.errors().next().is_none() {
            return Ok(kept);
        }
        let expanded = self.attempt(job, dialect, (side, Macros::Expanded), finish)?;
        let is_better = expanded.errors().count() < kept.errors().count();
        Ok(if is_better { expanded } else { kept })
    }

    fn attempt(
        &self,
        job: &Job,
        dialect: Dialect,
        (side, macros): (Side, Macros),
        finish: Finish,
    ) -> Result<Attempt> {
        let is_first = (side, macros) == (Side::Device, Macros::Kept);
        let run = |mut command: Command, input: Option<&[u8]>| {
            command.args(self.gtest_flags(job)).args(job.math_flag());
            self.capture(command, input, side, job.is_quiet || !is_first)
        };
        let mut command = self.with_sources(job.target, Some((dialect, side)), [job.source]);
        command.args(&job.dependency_flags);
        if !is_first {
            command.args(["-MF", "/dev/null"]);
        }
        command.args(["-E", "-w", "-o", "-"]).stdout(Stdio::piped());
        command.args(match macros {
            Macros::Kept => &["-frewrite-includes"],
            Macros::Expanded => dialect::EXPANSION_FLAGS,
        });
        let included = run(command, job.text)?;
        let Some(text) = &included.output else {
            return Ok(included);
        };
        let mut source = dialect::rewrite(text);
        if job.is_for_module && job.target.vendor == Vendor::Hip {
            source.text = dialect::mark_parameters(&source.text);
        }
        let flags = without_file_flags(&self.options.clang);
        let mut command = self.command(job.target, Some((dialect, side)), &flags);
        finish(command.args(["-x", "c++", "-"]));
        Ok(Attempt {
            depends_on_side: source.depends_on_side,
            ..run(command, Some(&source.text))?
        })
    }

    /// Runs clang, and keeps its messages.
    pub(super) fn capture(
        &self,
        mut command: Command,
        input: Option<&[u8]>,
        side: Side,
        is_quiet: bool,
    ) -> Result<Attempt> {
        if side == Side::Device && std::io::stderr().is_terminal() && !self.names_colours() {
            command.arg("-fcolor-diagnostics");
        }
        let output = output_of(command.stderr(Stdio::piped()), input, is_quiet)?;
        Ok(Attempt {
            output: output.status.success().then_some(output.stdout),
            messages: String::from_utf8_lossy(&output.stderr).into_owned(),
            depends_on_side: false,
        })
    }

    fn names_colours(&self) -> bool {
        let mut flags = self.options.clang.iter().map(|it| it.to_string_lossy());
        flags.any(|flag| flag.starts_with("-f") && flag.contains("color"))
    }
}
