//! Builds the kit, and is the one command in it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use gpuc_tests::Kit;
use gpuc_tests::build::{Builder, Chips};
use gpuc_tests::check::GPU_SECONDS;
use gpuc_tests::report::{Machine, Report};
use gpuc_tests::runner::{Limits, Runner};
use gpuc_toolchain::{Cuda, Prefix};

/// With the overrun of a last step that hangs, a run then ends within ten minutes.
const BUDGET_SECONDS: u32 = 540;

/// Runs gpuc's end-to-end tests and benchmarks on this machine's GPU, and writes one report.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Options {
    /// Run only what has one of these in its name, such as tests/, bench/ or tests/flood
    #[arg(default_value = "")]
    filters: Vec<String>,
    #[arg(long, global = true, default_value = "auto", value_parser = ["auto", "cuda", "hip", "sim"])]
    backend: String,
    /// [default: report.md in the kit]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// On a GPU, stop after this long [default: 540 in a kit with cubins]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<u32>,
    /// On a GPU, stop a test after this long
    #[arg(long, value_name = "SECONDS", default_value_t = GPU_SECONDS, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    timeout: u32,
    /// On a GPU, start at this step, where a run with the same filters has stopped
    #[arg(long, value_name = "N", default_value_t = 1)]
    from: usize,
    /// In the simulator, run each case on only one of its image's AMD chips, under one schedule
    #[arg(long)]
    sample: bool,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Mix printing, allocation, files and host calls over random grids and ring sizes
    Soak {
        /// Stop after this many lines, and as many allocations
        #[arg(long, default_value_t = 10_000_000)]
        count: u64,
        /// That of the first run; each later run takes the next [default: a random one]
        #[arg(long)]
        seed: Option<u32>,
        /// Simulate this chip, for which the kit must have code
        #[arg(long, value_name = "NAME")]
        chip: Option<String>,
    },
    /// Makes a kit. It needs gpuc's sources; `cargo xtask gpu-kit` calls it.
    #[command(hide = true)]
    Build {
        prefix: PathBuf,
        kit: PathBuf,
        #[arg(default_value = "")]
        filters: Vec<String>,
        #[arg(long, value_enum, default_value_t)]
        chips: Chips,
        /// Add code for these AMD chips
        #[arg(long, value_delimiter = ',', conflicts_with = "chips")]
        amd: Vec<String>,
        /// Add cubins and peers for this GPU, and the outputs that it must give
        #[arg(long, value_name = "sm_NN")]
        arch: Option<String>,
    },
    /// Tests the tests. It needs gpuc's sources; `cargo xtask fences` calls it.
    #[command(hide = true)]
    Fences {
        prefix: PathBuf,
        kit: PathBuf,
        #[arg(default_value = "")]
        filters: Vec<String>,
    },
    /// Tests the checks. It needs gpuc's sources; `cargo xtask faults` calls it.
    #[command(hide = true)]
    Faults {
        prefix: PathBuf,
        filters: Vec<String>,
    },
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(error) => eprintln!("gpuc-kit: {error:#}"),
    }
    ExitCode::FAILURE
}

fn builder(prefix: PathBuf, chips: Chips, arch: Option<String>) -> Result<Builder> {
    Ok(Builder {
        prefix: Prefix::new(std::path::absolute(prefix)?),
        cuda: Cuda::find_or_fetch()?,
        chips,
        amd_chips: Vec::new(),
        arch,
    })
}

fn run(options: Options) -> Result<bool> {
    match options.task {
        Some(Task::Build {
            prefix,
            kit,
            filters,
            chips,
            amd,
            arch,
        }) => {
            let builder = Builder {
                amd_chips: amd,
                ..builder(prefix, chips, arch)?
            };
            return builder
                .build_kit(&Kit(std::path::absolute(kit)?), &filters)
                .map(|()| true);
        }
        Some(Task::Fences {
            prefix,
            kit,
            filters,
        }) => {
            return gpuc_tests::fences::run(
                &builder(prefix, Chips::None, None)?,
                &Kit(kit),
                &filters,
            );
        }
        Some(Task::Faults { prefix, filters }) => {
            return gpuc_tests::planted::run(&Prefix::new(prefix), &filters);
        }
        Some(Task::Soak { .. }) | None => {}
    }
    let program = std::env::current_exe()?;
    let kit = Kit(program
        .parent()
        .context("a program has a folder")?
        .to_owned());
    let path = options.report.unwrap_or_else(|| kit.0.join("report.md"));
    let start = Instant::now();
    let is_simulated =
        matches!(options.task, Some(Task::Soak { chip: Some(_), .. })) && options.backend == "auto";
    let machine = Machine::probe(
        &kit,
        if is_simulated {
            "sim"
        } else {
            &options.backend
        },
    )?;
    if let Some(Task::Soak { count, seed, chip }) = options.task {
        let seed = seed.unwrap_or_else(|| fastrand::u32(..1 << 30));
        let mut context = machine.context(&kit)?;
        match &chip {
            Some(chip) => println!("On a simulated {chip}:\n"),
            None => print!("{}", machine.heading),
        }
        context.chip = chip;
        let table = gpuc_bench::soak::run(&context, seed, count)?;
        print!("{table}");
        return Ok(true);
    }
    let budget = options.budget.or(kit.arch().map(|_| BUDGET_SECONDS));
    let runner = Runner {
        report: Report::create(&path, &machine.heading)?,
        limits: Limits {
            end: budget.map(|seconds| start + Duration::from_secs(seconds.into())),
            test_seconds: options.timeout,
            first_step: options.from,
        },
        is_sample: options.sample,
        kit,
        machine,
    };
    let passed = runner.run(&options.filters)?;
    println!("The report is in {}", path.display());
    Ok(passed)
}
