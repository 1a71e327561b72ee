//! Builds seeded random programs with gpuc and with the host's compiler, and compares their output.
//!
//! From the bottom up: `folder` runs commands, `control`, `csmith` and `signatures` write programs,
//! `compare` checks one, and this module shares the seeds out.

mod compare;
mod control;
mod csmith;
mod folder;
mod signatures;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::{fmt, fs, thread};

use anyhow::Result;
use gpuc_toolchain::Prefix;

use self::compare::{Tools, Variant, Verdict};
use self::folder::Folder;

const PROGRESS_EVERY: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Csmith's C programs
    Csmith,
    /// C and C++ programs that pass and return random types
    Signatures,
    /// C programs whose threads each take their own path through jumps, arrays and tail calls
    Control,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Settings {
    /// How many programs to compare. One that is skipped does not count
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    pub count: u64,
    /// The seed of the first program
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How many to work on at once [default: one for each core]
    #[arg(long)]
    pub jobs: Option<NonZero<usize>>,
    /// Keep every program, and not only those that fail
    #[arg(long)]
    pub keep: bool,
    /// Where each program runs [default: as PTX, and on one AMD chip that its seed chooses]
    #[arg(long)]
    pub chips: Option<Chips>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Chips {
    /// As PTX, and on all three AMD chips
    Every,
    /// Only on gfx942 and gfx1100
    NewerAmd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    C,
    Cxx,
}

/// A program that has been written into its folder.
struct Sources {
    language: Language,
    files: Vec<String>,
    /// For every compiler.
    flags: Vec<OsString>,
    threads: u32,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub agreed: u64,
    /// The stage and the message, by seed.
    pub failed: BTreeMap<u64, String>,
    /// How many, by reason.
    pub skipped: BTreeMap<&'static str, u64>,
    started: u64,
}

impl Language {
    fn host_compiler(self) -> &'static str {
        match self {
            Self::C => "gcc",
            Self::Cxx => "g++",
        }
    }
}

/// Compares programs in folders below `work`, and prints each failure as it is found.
pub fn run(prefix: &Prefix, work: &Path, kind: Kind, settings: Settings) -> Result<Summary> {
    let tools = Tools::find_or_fetch(prefix, kind)?;
    let summary = Mutex::new(Summary::default());
    let next_seed = || {
        let mut summary = summary.lock().unwrap();
        // A thread that skips a program comes back here, and so makes up for it.
        let is_needed = summary.started - summary.skipped_count() < settings.count;
        is_needed.then(|| {
            summary.started += 1;
            settings.seed.wrapping_add(summary.started - 1)
        })
    };
    let work_through_seeds = || -> Result<()> {
        while let Some(seed) = next_seed() {
            let folder = Folder(work.join(format!("{kind}-{seed}")));
            if folder.0.exists() {
                fs::remove_dir_all(&folder.0)?;
            }
            fs::create_dir_all(&folder.0)?;
            let variant = Variant::of(seed, settings.chips);
            let verdict = tools.compare(seed, &variant, &folder);
            if verdict.is_ok() && !settings.keep {
                fs::remove_dir_all(&folder.0)?;
            }
            summary
                .lock()
                .unwrap()
                .record(kind, seed, &variant, &folder, verdict);
        }
        Ok(())
    };
    let jobs = settings.jobs.or(thread::available_parallelism().ok());
    thread::scope(|scope| {
        let spawn = |_| scope.spawn(work_through_seeds);
        let threads: Vec<_> = (0..jobs.map_or(1, usize::from)).map(spawn).collect();
        let mut threads = threads.into_iter();
        threads.try_for_each(|thread| thread.join().expect("the panic has been printed"))
    })?;
    Ok(summary.into_inner()?)
}

impl Summary {
    fn skipped_count(&self) -> u64 {
        self.skipped.values().sum()
    }

    fn record(
        &mut self,
        kind: Kind,
        seed: u64,
        variant: &Variant,
        folder: &Folder,
        verdict: Result<Verdict>,
    ) {
        match verdict {
            Ok(Verdict::Agreed) => self.agreed += 1,
            Ok(Verdict::Skipped(reason)) => return *self.skipped.entry(reason).or_default() += 1,
            Err(error) => {
                let (level, kept) = (variant.level, folder.0.display());
                println!("{kind} seed {seed} ({level}): {error:#}\n    kept in {kept}");
                self.failed.insert(seed, format!("{error:#}"));
            }
        }
        if (self.agreed + self.failed.len() as u64).is_multiple_of(PROGRESS_EVERY) {
            eprintln!("{kind}, so far: {self}");
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Csmith => "csmith",
            Self::Signatures => "signatures",
            Self::Control => "control",
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (agreed, failed, skipped) = (self.agreed, self.failed.len(), self.skipped_count());
        write!(
            formatter,
            "{agreed} agreed, {failed} failed, {skipped} skipped"
        )?;
        let mut reasons = self.skipped.iter();
        reasons.try_for_each(|(reason, count)| write!(formatter, "; {count} because {reason}"))
    }
}
