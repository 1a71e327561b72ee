//! Set-up, tests, benchmarks and packaging.
//!
//! From the bottom up: `workspace`, `host_library`, `simulated_driver`, `install`, `layers`, `fuzz`, and the other tasks:
//! `demo`, `dist`, `fences`, `generate`, `kit`, `lint`, `math` and `tidy`.

mod demo;
mod dist;
mod fences;
mod fuzz;
mod generate;
mod host_library;
mod install;
mod kit;
mod layers;
mod lint;
mod math;
mod simulated_driver;
mod tidy;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Each task fetches and builds whatever it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the examples and run them, on a GPU if there is one
    Demo {
        /// Use the tools that are installed here
        #[arg(long, value_name = "DIR")]
        prefix: Option<PathBuf>,
    },
    /// Run all the tests
    Test {
        /// Run only the end-to-end programs that have this in their names
        filter: Option<String>,
        /// Assemble each program with ptxas for two chips, and run it on all three of AMD's
        #[arg(long)]
        every_chip: bool,
        /// Run only the end-to-end programs, and also on these AMD chips, such as gfx942,gfx1100
        #[arg(long, value_name = "LIST", conflicts_with = "every_chip")]
        chip: Option<String>,
    },
    /// Run every benchmark that this machine can, each beside its peer
    Bench {
        /// Run only those whose names start with this
        #[arg(default_value = "")]
        filter: String,
    },
    /// Remove or weaken each fence and warp sync of the library, and see whether a test fails
    Fences {
        /// Try only those with one of these in their places, such as heap/ or post.rs:126
        filters: Vec<String>,
    },
    /// Plant faults in the example kernels, one at a time, and see whether their tests fail
    Faults {
        /// Try only those with one of these in their places, such as scan or reduce.cuh:20
        filters: Vec<String>,
    },
    /// Mix printing, allocation, files and host calls, on a GPU if there is one
    #[command(disable_help_flag = true)]
    Soak {
        /// --count N, --seed N, --backend NAME and --chip NAME
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Build random programs with gpuc and with the host's compiler, and compare their output
    #[command(disable_help_flag = true)]
    Generate {
        /// csmith, signatures or control, --count N, --seed N, --jobs N, --keep and --chips WHICH
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Fuzz the parsers with libFuzzer, one after the other
    Fuzz {
        #[arg(default_values = fuzz::PARSERS, value_parser = fuzz::PARSERS)]
        parsers: Vec<String>,
        /// For each parser
        #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
        /// Run the seeds and this many inputs made from them, the same ones each time
        #[arg(long, conflicts_with = "seconds")]
        runs: Option<u32>,
    },
    /// Make target/gpu-kit.tar.gz, which checks and times everything on a machine with a GPU
    GpuKit {
        /// Take only the programs that have one of these in their names
        filters: Vec<String>,
        /// The GPU that its cubins and peers are for
        #[arg(long, value_name = "sm_NN", default_value = "sm_90")]
        arch: String,
    },
    /// Check the formatting and the layers of modules, and run clippy on all code, for the host and both GPU targets
    Lint,
    /// Run clang-tidy on the C, C++ and CUDA, and ShellCheck on the script
    Tidy,
    /// Build the tools and the library into target/prefix
    Build,
    /// Install the tools, the headers and the library
    Install {
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
    /// Pack the same tree into a tarball that works wherever it is unpacked
    Dist,
    /// Measure the math functions' errors against MPFR
    Ulp(math::Arguments),
    /// Count the math functions' instructions beside libdevice's
    Cost(math::Arguments),
    /// Generate the math functions' coefficients
    Coefficients,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo { prefix } => demo::run_examples(prefix),
        Task::Test {
            filter: None,
            every_chip,
            chip: None,
        } => kit::test_all(every_chip),
        Task::Test {
            filter,
            every_chip,
            chip,
        } => kit::test_programs(
            filter.as_deref().unwrap_or("tests/"),
            every_chip,
            chip.as_deref(),
        ),
        Task::Bench { filter } => kit::bench(&filter),
        Task::Fences { filters } => fences::mutate(&filters),
        Task::Faults { filters } => kit::plant_faults(&filters),
        Task::Soak { options } => kit::soak(&options),
        Task::Generate { options } => generate::compare(&options),
        Task::Fuzz {
            parsers,
            seconds,
            runs,
        } => fuzz::fuzz(&parsers, seconds, runs),
        Task::GpuKit { filters, arch } => kit::pack(&arch, &filters),
        Task::Lint => lint::check_all(),
        Task::Tidy => tidy::check_all(),
        Task::Build => install::stage().map(drop),
        Task::Install { prefix } => install::install(&prefix).map(drop),
        Task::Dist => dist::pack().map(|tarball| println!("{}", tarball.display())),
        Task::Ulp(arguments) => math::ulp(&arguments),
        Task::Cost(arguments) => math::cost(&arguments),
        Task::Coefficients => math::coefficients(),
    }
}
