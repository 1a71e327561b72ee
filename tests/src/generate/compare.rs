//! Builds one program for the host and for the GPUs, and compares what the builds print.

use std::fs;
use std::os::unix::process::ExitStatusExt;

use anyhow::{Context, Result, bail, ensure};
use gpuc_toolchain::{Csmith, Cuda, Llvm, Prefix};

use super::folder::{Folder, stdout_of};
use super::{Chips, Kind, Language, Sources, control, csmith, signatures};

// The lengths have no common factor with each other or with the two languages, where it matters, so
// consecutive seeds go through every combination.
const LEVELS: [&str; 5] = ["-O2", "-O0", "-O3", "-O1", "-Os"];
const PTX: &str = "sm_70";
const AMD_CHIPS: [&str; 3] = ["gfx90a", "gfx942", "gfx1100"];
const NVIDIA_CHIPS: [&str; 2] = ["sm_75", "sm_90"];
/// Nearly all of Csmith's programs that end at all do so in milliseconds.
const HOST_SECONDS: u32 = 1;

pub enum Verdict {
    Agreed,
    /// The program cannot serve as a test, for this reason.
    Skipped(&'static str),
}

pub struct Tools {
    prefix: Prefix,
    llvm: Llvm,
    cuda: Cuda,
    kind: Kind,
    /// Only for its own kind.
    csmith: Option<Csmith>,
}

/// What varies with the seed, besides the program.
pub struct Variant {
    pub level: &'static str,
    /// Those to simulate.
    pub chips: Vec<&'static str>,
    nvidia_chip: &'static str,
}

impl Variant {
    pub fn of(seed: u64, chips: Option<Chips>) -> Self {
        let turn = |choices: &[&'static str], seed| choices[(seed % choices.len() as u64) as usize];
        Self {
            level: turn(&LEVELS, seed),
            chips: match chips {
                None => vec![PTX, turn(&AMD_CHIPS, seed)],
                Some(Chips::Every) => [&[PTX][..], &AMD_CHIPS].concat(),
                Some(Chips::NewerAmd) => AMD_CHIPS[1..].into(),
            },
            // The seed's lowest bit chooses the language.
            nvidia_chip: turn(&NVIDIA_CHIPS, seed / 2),
        }
    }
}

impl Tools {
    pub fn find_or_fetch(prefix: &Prefix, kind: Kind) -> Result<Self> {
        // The tools run in other folders.
        let prefix = Prefix::new(std::path::absolute(prefix.root())?);
        Ok(Self {
            llvm: Llvm::find(Some(&prefix.llvm_link()))?,
            prefix,
            kind,
            cuda: Cuda::find_or_fetch()?,
            csmith: (kind == Kind::Csmith)
                .then(Csmith::find_or_fetch)
                .transpose()?,
        })
    }

    /// An error starts with the name of the stage that failed.
    pub fn compare(&self, seed: u64, variant: &Variant, folder: &Folder) -> Result<Verdict> {
        let sources = match &self.csmith {
            Some(tool) => csmith::write(tool, seed, folder),
            None if self.kind == Kind::Control => control::write(seed, &folder.0),
            None => signatures::write(seed, &folder.0),
        };
        let sources = sources.context("generating")?;
        build_for_host(&sources, folder).context("host build")?;
        let host = folder.run(&mut folder.command_within(HOST_SECONDS, "./host"))?;
        match host.status.signal().filter(|_| self.csmith.is_some()) {
            Some(libc::SIGXCPU) => return Ok(Verdict::Skipped("it does not end on the host")),
            Some(libc::SIGILL | libc::SIGTRAP) => {
                return Ok(Verdict::Skipped("it uses a misaligned pointer"));
            }
            _ => {}
        }
        let expected = stdout_of(host).context("host run")?;
        ensure!(!expected.is_empty(), "host run: it prints nothing");
        fs::write(folder.0.join("host.txt"), &expected)?;
        let same = |file: &str, output: Result<Vec<u8>>| {
            let output = output?;
            fs::write(folder.0.join(file), &output)?;
            ensure_same(&expected, &output)
        };

        self.build(&sources, variant, folder)?;
        let simulate = |chip| {
            let mut loader = folder.command(self.prefix.tool("gpu-loader"));
            loader.args(["--threads", &sources.threads.to_string()]);
            folder.succeed(loader.args(["--backend", "sim", "--chip", chip, "a.elf"]))
        };
        let simulated = simulate(variant.chips[0]);
        // gcc 12 misplaces what follows an over-aligned empty class in `...`.
        if let Some(other) = simulated.as_ref().ok().filter(|&it| *it != expected)
            && self
                .with_hosts_clang(&sources, folder)
                .is_ok_and(|it| it == *other)
        {
            return Ok(Verdict::Skipped(
                "clang agrees on the host, and gcc does not",
            ));
        }
        let (mut stages, mut first) = (Vec::new(), Some(simulated));
        for &chip in &variant.chips {
            let output = first.take().unwrap_or_else(|| simulate(chip));
            stages.push(same(&format!("{chip}.txt"), output).context(chip));
            if chip == PTX {
                stages.push(self.assemble(variant, folder).context("ptxas"));
            }
        }
        let errors = stages.into_iter().filter_map(Result::err);
        let errors: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
        ensure!(errors.is_empty(), errors.join("\n  and "));
        Ok(Verdict::Agreed)
    }

    /// The program's output, when clang has compiled it for the host.
    fn with_hosts_clang(&self, sources: &Sources, folder: &Folder) -> Result<Vec<u8>> {
        let mut link = folder.command(sources.language.host_compiler());
        for file in &sources.files {
            let (mut clang, object) =
                (folder.command(self.llvm.clang()), format!("{file}.clang.o"));
            folder.succeed(
                clang
                    .args(["-c", "-w", "-fPIC", file, "-o", &object])
                    .args(&sources.flags),
            )?;
            link.arg(object);
        }
        folder.succeed(link.args(["-o", "host-clang"]))?;
        folder.succeed(&mut folder.command("./host-clang"))
    }

    /// Makes `a.elf`, for both vendors.
    fn build(&self, sources: &Sources, variant: &Variant, folder: &Folder) -> Result<()> {
        let driver = || {
            let mut driver = folder.command(self.prefix.tool(match sources.language {
                Language::C => "gpuc-cc",
                Language::Cxx => "gpuc-c++",
            }));
            let chips = format!("--offload-arch={}", variant.chips.join(","));
            driver.args([variant.level, &chips]);
            driver
        };
        let mut compile = driver();
        compile.args(["-c", "-w"]).args(&sources.flags);
        folder
            .succeed(compile.args(&sources.files))
            .context("compile")?;
        let stems = sources.files.iter().flat_map(|file| file.split('.').next());
        let objects: Vec<_> = stems.map(|stem| format!("{stem}.o")).collect();
        folder.succeed(driver().args(&objects)).context("link")?;
        Ok(())
    }

    fn assemble(&self, variant: &Variant, folder: &Folder) -> Result<()> {
        let image = fs::read(folder.0.join("a.elf"))?;
        let entries = gpuc_image::read(&image)?;
        let ptx = entries.iter().find(|it| it.kind == gpuc_image::Kind::Ptx);
        let ptx = ptx.context("the image has no PTX")?;
        fs::write(folder.0.join("a.ptx"), ptx.code)?;
        let mut ptxas = folder.command(self.cuda.tool("ptxas"));
        // It refuses the same programs at every level, and this one takes half the time.
        ptxas.args([
            "-c",
            "-O0",
            "-arch",
            variant.nvidia_chip,
            "a.ptx",
            "-o",
            "a.cubin",
        ]);
        folder.succeed(&mut ptxas).map(drop)
    }
}

fn build_for_host(sources: &Sources, folder: &Folder) -> Result<()> {
    let mut compiler = folder.command(sources.language.host_compiler());
    compiler.args(["-O0", "-w", "-Wno-psabi", "-o", "host"]);
    // Csmith takes the addresses of packed members. A host forgives that, and a GPU need not.
    compiler.args(["-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"]);
    compiler.args(&sources.flags).args(&sources.files);
    folder.succeed(&mut compiler).map(drop)
}

fn ensure_same(expected: &[u8], actual: &[u8]) -> Result<()> {
    if expected == actual {
        return Ok(());
    }
    let [expected, actual] = [expected, actual].map(String::from_utf8_lossy);
    let pairs = expected.lines().zip(actual.lines());
    let line = pairs.take_while(|(left, right)| left == right).count();
    let [expected, actual] = [&expected, &actual].map(|it| it.lines().nth(line).unwrap_or(""));
    bail!(
        "line {} is {actual:?}, but {expected:?} on the host",
        line + 1
    )
}
