//! Running clang.
//!
//! Each source goes through it twice: once for the front end and once for the optimiser. In
//! between, what the front end has got wrong is [mended](mend).

mod cuda;
mod own_math;
mod short_gtest;

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::AtomicBool;

use anyhow::{Context as _, Result, bail, ensure};
use gpuc_chip::Vendor;
use gpuc_link::{cxx, is_program, kernels, language, mend, preload, sanitizer, unset_locals};
use gpuc_llvm::{Context, Target, isolate};
use gpuc_toolchain::{Llvm, Prefix};

use crate::dialect::{self, Dialect, HostPass, Side};
use crate::options::{Options, Source};
use crate::{float_flags, lines, targets};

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
    // Where the user turns them on, nothing can be caught all the same.
    "-fignore-exceptions",
    "-fno-rtti",
    "-fconvergent-functions",
    // For AMD it is an error, as other libraries have no functions for large atomics.
    "-Wno-error=atomic-alignment",
    "-Wno-unused-command-line-argument",
    "-D__GPUC__=1",
];

/// `try` and `throw` compile, but a library that asks is still told to do without them.
const THROW_FLAGS: &str =
    "-Xclang -fcxx-exceptions -U__cpp_exceptions -Wno-builtin-macro-redefined";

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

/// One source, for one target.
struct Job<'a> {
    source: &'a Source,
    /// The source's text, if that was on stdin.
    text: Option<&'a [u8]>,
    target: &'a Target,
    dependency_flags: Vec<OsString>,
    /// Whether `__global__` functions become [kernels].
    is_for_module: bool,
    /// Another job has shown the warnings.
    is_quiet: bool,
    /// See [`short_gtest`].
    needs_whole_gtest: AtomicBool,
    /// See [`own_math`].
    has_own_math_names: AtomicBool,
}

impl<'a> Job<'a> {
    fn new(source: &'a Source, text: Option<&'a [u8]>, target: &'a Target) -> Self {
        Self {
            source,
            text,
            target,
            dependency_flags: Vec::new(),
            is_for_module: false,
            is_quiet: false,
            needs_whole_gtest: false.into(),
            has_own_math_names: false.into(),
        }
    }
}

impl Clang<'_> {
    /// Compiles one source for each target. `object` is the file that a dependency list is for.
    pub fn bitcode(
        &self,
        source: &Source,
        targets: &[Target],
        object: &Path,
    ) -> Result<Vec<Vec<u8>>> {
        let text = read_stdin(source)?;
        let mut needs_whole_gtest = false;
        let compile = |(index, target): (usize, &Target)| {
            let mut job = Job::new(source, text.as_deref(), target);
            (job.dependency_flags, job.is_quiet) = (self.dependency_flags(object), index != 0);
            job.needs_whole_gtest = needs_whole_gtest.into();
            let (bitcode, may_be_module) = self.optimised(&job)?;
            needs_whole_gtest = *job.needs_whole_gtest.get_mut();
            if !may_be_module {
                return Ok(bitcode);
            }
            (job.is_for_module, job.is_quiet) = (true, true);
            let with_kernels = self.optimised(&job);
            kernels::attach(&bitcode, with_kernels.map(|(bitcode, _)| bitcode))
        };
        targets.iter().enumerate().map(compile).collect()
    }

    /// As [`Self::mended`], and ready to be linked.
    fn optimised(&self, job: &Job) -> Result<(Vec<u8>, bool)> {
        let (bitcode, may_be_module) = self.mended(job)?;
        let mut command = self.optimiser(job);
        command.args(["-c", "-emit-llvm", "-flto", "-o", "-"]);
        let optimised = run(command.stdout(Stdio::piped()), Some(&bitcode), job.is_quiet)?;
        Ok((optimised, may_be_module))
    }

    /// The front end's bitcode, and whether it has `__global__` functions but no `main` or tests.
    fn mended(&self, job: &Job) -> Result<(Vec<u8>, bool)> {
        let is_cxx = is_cxx(job.source, self.options.cxx);
        let to_bitcode = |command: &mut Command| {
            if is_cxx && job.target.vendor == Vendor::Hip {
                preload::for_amd_cxx(command, self.prefix);
            }
            command
                .args(mend::FRONT_END_FLAGS.split(' '))
                .stdout(Stdio::piped());
        };
        let (bitcode, depends_on_side) = self.front_end(job, &to_bitcode)?;
        if job.source.language.as_ref().is_some_and(|it| it == "ir") {
            return Ok((bitcode, false));
        }
        let host_pass = match Dialect::of(job.source).filter(|_| !job.is_for_module) {
            Some(dialect) if depends_on_side => Some(self.host_pass(job, dialect, &to_bitcode)?),
            Some(_) => Some(HostPass::NotNeeded),
            None => None,
        };
        gpuc_llvm::initialise(&self.llvm.library())?;
        let mend = isolate::start(|| {
            let context = Context::default();
            // LLVM would verify a unit that has lines as it reads it, before it is mended.
            gpuc_llvm::set_option(c"-disable-auto-upgrade-debug-info");
            let load = |bitcode: &[u8]| {
                let mut module = context.parse(bitcode)?;
                sanitizer::allow_wrapping_in(
                    &module,
                    &[self.prefix.include(), self.prefix.libcxx()],
                );
                let marks = dialect::prepare(&module)?;
                if job.is_for_module {
                    dialect::make_kernels(&module, &marks, job.target.vendor)?;
                }
                gpuc_link::thread_fallback::take(&module);
                cxx::front_end_output(&module);
                language::front_end_output(&module);
                gpuc_link::round_correctly_if_asked(&module);
                mend::front_end_output(&mut module, job.target, is_cxx)?;
                let is_kernel_code = Dialect::of(job.source).is_some();
                lines::record(&module, self.options, self.prefix, is_kernel_code);
                Ok((module, marks))
            };
            let (mut module, marks) = load(&bitcode)?;
            let has_kernels = marks.kernels(&module).iter().any(|it| !it.is_declaration());
            let may_be_module = has_kernels && !is_program(&module);
            if let Some(host_pass) = &host_pass {
                let passes = (&bitcode[..], host_pass);
                dialect::finish_for_program((&mut module, marks), passes, load, job.target)?;
            }
            lines::remove_unused(&mut module, self.options, job.target)?;
            unset_locals::mark(&module, job.target.vendor);
            module.verify()?;
            Ok((module.bitcode(), may_be_module))
        });
        let source = job.source.path.display();
        (mend?.wait()).with_context(|| format!("cannot compile {source}"))
    }

    /// A command that takes mended bitcode from stdin.
    fn optimiser(&self, job: &Job) -> Command {
        let flags = without_file_flags(&self.options.clang);
        let mut command = self.command(job.target, for_device(job.source), &flags);
        command.args(["-x", "ir", "-"]);
        command
    }

    /// Lets clang do the whole job, as for `-E`.
    pub fn pass_through(&self, target: &Target) -> Result<()> {
        let has = |flag: &str| self.options.has_flag(flag);
        let finish = |mut command: Command, text: Option<&[u8]>, output: Option<&Path>| {
            command.args(output.into_iter().flat_map(|path| [Path::new("-o"), path]));
            run(command.stdout(Stdio::inherit()), text, false).map(drop)
        };
        let (output, sources) = (self.options.output.as_deref(), || self.options.sources());
        let generates = has("-S")
            && !["-E", "-M", "-MM", "-fsyntax-only", "-###"]
                .into_iter()
                .any(has);
        if !generates && !sources().any(|source| Dialect::of(source).is_some())
            || sources().next().is_none()
        {
            return finish(self.with_sources(target, None, sources()), None, output);
        }
        ensure!(
            !generates || output.is_none() || sources().count() == 1,
            "-o cannot name the output of several sources with -S"
        );
        for source in sources() {
            let (text, dialect) = (read_stdin(source)?, for_device(source));
            let mut job = Job::new(source, text.as_deref(), target);
            if generates {
                ensure!(
                    dialect.is_none(),
                    "-S cannot go with CUDA or HIP sources, which clang does not finish; use --emit=ptx"
                );
                let beside = Path::new(source.path.file_name().unwrap_or_default());
                let beside = beside.with_extension(if has("-emit-llvm") { "ll" } else { "s" });
                let output = output.unwrap_or(&beside);
                job.dependency_flags = self.dependency_flags(output);
                let (bitcode, _) = self.mended(&job)?;
                finish(self.optimiser(&job), Some(&bitcode), Some(output))?;
            } else if has("-fsyntax-only") {
                self.front_end(&job, &|command| _ = command.stdout(Stdio::inherit()))?;
            } else {
                let command = self.with_sources(target, dialect, [source]);
                finish(command, job.text, output)?;
            }
        }
        Ok(())
    }

    /// clang's output, and whether a host's compiler could see other code in the source.
    fn front_end(&self, job: &Job, finish: cuda::Finish) -> Result<(Vec<u8>, bool)> {
        if let Some(done) = self.with_short_gtest(job, finish)? {
            return Ok(done);
        }
        let attempt = self.allowing_own_math(job, finish)?;
        eprint!("{}", attempt.messages);
        Ok((attempt.output.ok_or(ClangFailed)?, attempt.depends_on_side))
    }

    fn with_sources<'s>(
        &self,
        target: &Target,
        dialect: Option<(Dialect, Side)>,
        sources: impl IntoIterator<Item = &'s Source>,
    ) -> Command {
        let prelude = dialect.map(|(dialect, _)| self.prefix.include().join(dialect.prelude()));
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

    fn command(
        &self,
        target: &Target,
        dialect: Option<(Dialect, Side)>,
        flags: &[OsString],
    ) -> Command {
        let mut command = Command::new(self.llvm.clang());
        if self.options.cxx {
            command.arg("--driver-mode=g++");
        }
        if target.vendor == Vendor::Cuda {
            preload::for_nvidia(&mut command, self.prefix);
        }
        // A distribution's configuration file adds the host's folders.
        command.arg("--no-default-config");
        command
            .args(targets::clang_flags(target))
            .args(DEFAULT_FLAGS);
        let has = |flag| self.options.has_flag(flag);
        let is_on = has("-fexceptions") || has("-fcxx-exceptions");
        // The vendors' compilers give that flag to the host's, and a header may throw in host code.
        let is_off = has("-fno-exceptions") && dialect.is_none();
        if !is_on && !is_off {
            command.args(THROW_FLAGS.split(' '));
        }
        command.args(
            dialect
                .iter()
                .flat_map(|(dialect, side)| dialect.flags(target, *side)),
        );
        command.args(float_flags::translate(flags));
        command.args(self.prefix.include_flags());
        command.args(lines::clang_flags(self.options, target, dialect.is_some()));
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

fn for_device(source: &Source) -> Option<(Dialect, Side)> {
    Dialect::of(source).map(|dialect| (dialect, Side::Device))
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

/// As clang decides it. `gpuc-c++` takes a `.c` file for C++.
fn is_cxx(source: &Source, is_cxx_driver: bool) -> bool {
    match &source.language {
        Some(language) => {
            Dialect::of(source).is_some() || language.to_string_lossy().contains("++")
        }
        None => is_cxx_driver || (source.path.extension()).is_some_and(|it| it != "c" && it != "i"),
    }
}

/// clang reads a source once for each target.
fn read_stdin(source: &Source) -> Result<Option<Vec<u8>>> {
    if source.path != Path::new("-") {
        return Ok(None);
    }
    let mut text = Vec::new();
    std::io::stdin()
        .read_to_end(&mut text)
        .context("cannot read stdin")?;
    Ok(Some(text))
}

fn run(command: &mut Command, input: Option<&[u8]>, is_quiet: bool) -> Result<Vec<u8>> {
    let output = output_of(command.stderr(Stdio::inherit()), input, is_quiet)?;
    ensure!(output.status.success(), ClangFailed);
    Ok(output.stdout)
}

/// It is no error here that clang has found one.
fn output_of(command: &mut Command, input: Option<&[u8]>, is_quiet: bool) -> Result<Output> {
    let stdin = input.map_or_else(Stdio::inherit, |_| Stdio::piped());
    let clang = command.args(is_quiet.then_some("-w")).stdin(stdin).spawn();
    let mut clang =
        clang.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    // clang reads all of its input before it writes anything.
    let written = clang.stdin.take().zip(input);
    let written = written.map_or(Ok(()), |(mut pipe, input)| pipe.write_all(input));
    let output = clang.wait_with_output()?;
    match output.status.code() {
        Some(0) => written?,
        Some(_) => {}
        None => bail!(
            "{}clang has died ({})",
            String::from_utf8_lossy(&output.stderr),
            output.status
        ),
    }
    Ok(output)
}
