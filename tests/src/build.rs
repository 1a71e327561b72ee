//! Fills a kit with images, and checks that each program also builds for other chips.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use gpuc_bench::succeed;
use gpuc_toolchain::files::{self, copy};
use gpuc_toolchain::{Cuda, Llvm, Prefix};

use crate::check::{Check, run_captured};
use crate::program::Program;
use crate::{Kit, amd, host_program, prebuild, workspace};

const NVIDIA_CHIPS: [&str; 2] = ["sm_75", "sm_90"];
/// What nvcc's programs link, and what the loader gives them in the simulator.
const FOR_NVCC: [&str; 4] = [
    "include/gpuc",
    "lib/libgpuc_host.so",
    "lib/libgpuc_nvcc.a",
    "lib/gpuc/sim",
];

pub struct Builder {
    pub prefix: Prefix,
    pub cuda: Cuda,
    pub chips: Chips,
    /// Where `chips` is none, the AMD chips for which each image also gets code.
    pub amd_chips: Vec<String>,
    /// The GPU for which everything is compiled and simulated ahead.
    pub arch: Option<String>,
}

/// Whether each test is also assembled for [`NVIDIA_CHIPS`], and linked for [`amd::CHIPS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Chips {
    #[default]
    None,
    /// The programs that are slow to build take turns, with one chip of each vendor.
    Shared,
    Every,
}

/// A program with more PTX than this takes several seconds for each chip.
const SLOW_PTX_BYTES: usize = 190_000;

impl Builder {
    /// Builds the programs whose paths in the kit contain one of `filters`, into an emptied kit.
    pub fn build_kit(&self, kit: &Kit, filters: &[impl AsRef<str>]) -> Result<()> {
        let is_wanted = |path: &str| filters.iter().any(|it| path.contains(it.as_ref()));
        if kit.0.exists() {
            fs::remove_dir_all(&kit.0)?;
        }
        let mut jobs: Vec<(String, Job)> = Vec::new();
        for (name, folder) in [("tests", kit.tests()), ("bench", kit.benchmarks())] {
            let sources = workspace().join(name).join("programs");
            for file in files::below(&sources)? {
                let copy = folder.join(file.strip_prefix(&sources)?);
                fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
                fs::copy(file, copy)?;
            }
            for program in Program::find_all(&sources)? {
                let (path, folder) = (format!("{name}/{}", program.name), folder.clone());
                if is_wanted(&path) {
                    jobs.push((path, Box::new(move || self.build(&program, kit, &folder))));
                } else {
                    fs::remove_file(folder.join(program.name))?;
                }
            }
        }
        for (source, route) in gpuc_bench::peers::all() {
            let path = format!("bench/{source}");
            if let Some(arch) = self.arch.as_deref().filter(|_| is_wanted(&path)) {
                let build = move || prebuild::peer(&self.cuda, kit, source, route, arch);
                jobs.push((path, Box::new(build)));
            }
        }
        let filters = Vec::from_iter(filters.iter().map(AsRef::as_ref));
        ensure!(!jobs.is_empty(), "no program's name contains {filters:?}");
        copy(&self.prefix.tool("gpu-loader"), &kit.loader())?;
        host_program::add_runtime(&self.cuda, kit)?;
        fs::copy(std::env::current_exe()?, kit.0.join("gpuc-kit"))?;
        for part in FOR_NVCC {
            copy(&self.prefix.root().join(part), &kit.prefix().join(part))?;
        }
        let empty = workspace().join("tests/programs/empty.c");
        succeed(
            Command::new(self.prefix.tool("gpuc-cc"))
                .arg(empty)
                .arg("-o")
                .arg(kit.probe()),
        )?;
        if let Some(arch) = &self.arch {
            prebuild::add_cubins(&self.cuda, &kit.probe(), arch, &[None])?;
            fs::write(kit.arch_file(), arch)?;
        }
        eprintln!("Building {} device programs", jobs.len());
        run_all(jobs)
    }

    fn build(&self, program: &Program, kit: &Kit, folder: &Path) -> Result<()> {
        for (index, flags) in program.builds.iter().enumerate() {
            let image = program.image(folder, index);
            if program.is_for_nvcc {
                let arch = self.arch.as_deref().unwrap_or(host_program::ARCH);
                let mut nvcc = host_program::nvcc(&self.cuda, kit, &image, flags, arch)?;
                succeed(in_its_folder(&mut nvcc, program))?;
                continue;
            }
            succeed(self.driver(program, flags).arg("-o").arg(&image))?;
            if self.chips != Chips::None && !program.cases.is_empty() {
                self.build_for_other_chips(program, index, &image)?;
            } else if !self.amd_chips.is_empty() {
                self.add_amd_code(program, index, &image, &self.amd_chips.join(","))?;
            }
            if let Some(arch) = &self.arch {
                prebuild::add_cubins(&self.cuda, &image, arch, &program.register_limits()?)?;
            }
        }
        if self.arch.is_some() {
            for check in Check::of(program, kit, "cuda") {
                check.record().with_context(|| check.name.clone())?;
            }
        }
        record_host_output(program, folder)
    }

    fn driver(&self, program: &Program, flags: &[String]) -> Command {
        let mut driver = Command::new(self.prefix.tool(if program.is_cxx() {
            "gpuc-c++"
        } else {
            "gpuc-cc"
        }));
        in_its_folder(&mut driver, program).args(["-Wall", "-Wextra", "-Werror"]);
        for flag in flags {
            match flag.as_str() {
                "{libdevice}" => driver.arg(self.cuda.libdevice()),
                _ => driver.arg(flag),
            };
        }
        driver
    }

    fn build_for_other_chips(&self, program: &Program, build: usize, image: &Path) -> Result<()> {
        let (scratch, bytes) = (tempfile::tempdir()?, fs::read(image)?);
        let entries = gpuc_image::read(&bytes)?;
        let entry = entries
            .iter()
            .find(|entry| entry.kind == gpuc_image::Kind::Ptx);
        let (entry, ptx) = (
            entry.context("the image has no PTX")?,
            scratch.path().join("program.ptx"),
        );
        fs::write(&ptx, entry.code)?;
        let is_slow = program.one_chip.is_some() || entry.code.len() > SLOW_PTX_BYTES;
        let turn = program.name.bytes().map(usize::from).sum::<usize>() + build;
        let chosen = |mut chips: Vec<&'static str>| match self.chips {
            Chips::Shared if is_slow => vec![chips.remove(turn % chips.len())],
            _ => chips,
        };
        // A program that is built for a later chip skips the earlier one. With `-c`, ptxas compiles
        // each function by itself, which for a large program is ten times as fast. It must then be
        // told the limit on registers that a test image's kernel has.
        let able = NVIDIA_CHIPS.into_iter().filter(|&chip| chip >= entry.arch);
        for chip in chosen(able.collect()) {
            succeed(
                Command::new(self.cuda.tool("ptxas"))
                    .args(["-c", "-maxrregcount=64", "-arch", chip, "-o", "/dev/null"])
                    .arg(&ptx),
            )?;
        }
        self.add_amd_code(program, build, image, &chosen(amd::CHIPS.into()).join(","))
    }

    fn add_amd_code(
        &self,
        program: &Program,
        build: usize,
        image: &Path,
        chips: &str,
    ) -> Result<()> {
        if program.nvidia_only.is_some() {
            return Ok(());
        }
        let (scratch, mut flags) = (tempfile::tempdir()?, program.builds[build].clone());
        flags.retain(|it| !it.starts_with("--offload-arch="));
        flags.push(format!("--offload-arch={chips}"));
        let linked = scratch.path().join("amd.elf");
        succeed(self.driver(program, &flags).arg("-o").arg(&linked))?;
        amd::add_code(&Llvm::find(Some(&self.prefix.llvm_link()))?, image, &linked)
    }
}

type Job<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Runs named jobs on every core. The error has those of all that fail.
fn run_all(jobs: Vec<(String, Job)>) -> Result<()> {
    let (jobs, errors) = (Mutex::new(jobs), Mutex::new(Vec::new()));
    let next = || jobs.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((name, job)) = next() {
                    if let Err(error) = job() {
                        errors.lock().unwrap().push(format!("{name}: {error:#}"));
                    }
                }
            });
        }
    });
    let errors = errors.into_inner()?;
    ensure!(errors.is_empty(), errors.join("\n"));
    Ok(())
}

/// Names the source without its folder, so that `__FILE__` is the same in every checkout.
fn in_its_folder<'c>(compiler: &'c mut Command, program: &Program) -> &'c mut Command {
    let (folder, file) = (program.source.parent(), program.source.file_name());
    compiler
        .current_dir(folder.expect("a source has a folder"))
        .args(file)
}

/// Builds the program with the host's compiler and C library, as the reference for its output.
fn record_host_output(program: &Program, folder: &Path) -> Result<()> {
    let mut cases = program
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.same_as_host)
        .peekable();
    if cases.peek().is_none() {
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let binary = scratch.path().join("reference");
    let mut compiler = Command::new(if program.is_cxx() { "c++" } else { "cc" });
    in_its_folder(&mut compiler, program)
        .args(["-O1", "-w"])
        .args(&program.host_flags);
    succeed(compiler.args(["-lm", "-o"]).arg(&binary))?;
    for (index, case) in cases {
        let output = run_captured(Command::new(&binary).args(&case.arguments), case)?;
        ensure!(
            output.status.code() == Some(case.status),
            "on the host it ends with {}",
            output.status
        );
        fs::write(program.host_output(folder, index), output.stdout)?;
    }
    Ok(())
}
