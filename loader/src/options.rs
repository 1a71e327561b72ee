//! The command line.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{CommandFactory, Parser, ValueEnum};
use gpuc_chip::{MAX_BLOCK, MAX_BLOCK_THREADS, MAX_GRID, volume};
use gpuc_host::parse::{heap_size, mailbox_size, size};
use gpuc_host::{Access, Layout, PrintSettings, Selection, Settings, Target};
use gpuc_sim::Checks;
use serde::{Deserialize, Serialize};

/// A host program makes its own launches, and gpuc's library in it reads only the environment.
#[rustfmt::skip]
const ONLY_FOR_IMAGES: [&str; 18] = [
    "device", "threads", "threads_y", "threads_z", "blocks", "blocks_y", "blocks_z", "shared", "heap", "heap_check",
    "mailbox", "sandbox", "test_handlers", "printf_prefix", "printf_threads", "printf_blocks", "printf_file", "stats",
];

/// Runs a program that gpuc-cc has built, on a GPU or in the simulator.
#[derive(Clone, Debug, Parser, Serialize, Deserialize)]
#[command(
    name = "gpu-loader",
    version,
    args_override_self = true,
    override_usage = "gpu-loader [OPTIONS] IMAGE [ARG...]\n       gpu-loader --host [OPTIONS] PROGRAM [ARG...]",
    after_help = "Exit status: the OR of what the threads return, or the value given to exit; \
                  134 for abort, assert, a trap or a fault; 124 for a timeout or a deadlock; \
                  125 if the loader cannot proceed."
)]
pub struct Options {
    /// Run a CUDA, HIP or OpenMP program and its children, with the simulator as their GPU
    #[arg(long, conflicts_with_all = ONLY_FOR_IMAGES)]
    pub host: bool,
    /// Which of the image's targets to run, or which chip a host program sees; sim only
    #[arg(long, value_name = "NAME")]
    pub chip: Option<String>,
    /// How many GPUs a host program sees [default: 1]
    #[arg(long, value_name = "N", requires = "host", value_parser = count(8))]
    pub devices: Option<u32>,

    /// Where to run; auto simulates only where there is no GPU
    #[arg(long, env = unless_empty("GPUC_BACKEND"), value_enum, default_value_t = Backend::Auto)]
    pub backend: Backend,
    /// Which GPU to use
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub device: u16,

    /// Threads in a block; at most 1,024 over all three axes
    #[arg(long, visible_alias = "threads-x", value_name = "N", default_value_t = 1, value_parser = count(MAX_BLOCK[0]))]
    threads: u32,
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(MAX_BLOCK[1]))]
    threads_y: u32,
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(MAX_BLOCK[2]))]
    threads_z: u32,
    /// Blocks in the grid
    #[arg(long, visible_alias = "blocks-x", value_name = "N", default_value_t = 1, value_parser = count(MAX_GRID[0]))]
    blocks: u32,
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(MAX_GRID[1]))]
    blocks_y: u32,
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(MAX_GRID[2]))]
    blocks_z: u32,
    /// For each block's `extern __shared__` array [default: none]
    #[arg(long, value_name = "SIZE", value_parser = shared_size)]
    shared: Option<u32>,

    /// Stop the program this long after its module has loaded
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// As in 64M [default: 256M on sim; on a GPU a quarter of free memory, up to 4G] [env: GPUC_HEAP]
    #[arg(long, value_name = "SIZE", value_parser = heap_size)]
    pub heap: Option<u64>,
    /// Report double frees, foreign pointers, overruns and leaks; on sim, also any use after free [env: GPUC_HEAP_CHECK]
    #[arg(long)]
    pub heap_check: bool,
    /// For each thread [default: what the call graph needs, plus 8K with recursion or indirect calls]
    #[arg(long, value_name = "SIZE", value_parser = stack_size)]
    pub stack: Option<u64>,
    /// The ring that carries calls to the host; from 4K to 1G [default: 4M] [env: GPUC_MAILBOX]
    #[arg(long, value_name = "SIZE", value_parser = ring_size)]
    mailbox: Option<u64>,
    /// Refuse the program files and commands; it keeps stdin, stdout and stderr [env: GPUC_SANDBOX]
    #[arg(long)]
    sandbox: bool,
    /// Serve host calls 1 to 4 with handlers that are made for tests and benchmarks
    #[arg(long)]
    test_handlers: bool,

    /// Start each line with its block and thread [env: GPUC_PRINTF_PREFIX]
    #[arg(long)]
    printf_prefix: bool,
    /// Keep only these threads' text, as in 0,32-63 or (0,*) [env: GPUC_PRINTF_THREADS]
    #[arg(long, value_name = "LIST")]
    #[serde(skip)]
    printf_threads: Option<Selection>,
    /// Keep only these blocks' text [env: GPUC_PRINTF_BLOCKS]
    #[arg(long, value_name = "LIST")]
    #[serde(skip)]
    printf_blocks: Option<Selection>,
    /// Write the program's stdout and stderr to a file [env: GPUC_PRINTF_FILE]
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    printf_file: Option<PathBuf>,

    /// How lanes that diverge take turns; sim only [default: converged]
    #[arg(long, value_enum)]
    pub schedule: Option<Schedule>,
    /// Decides the random schedule, and the garbage in fresh memory; sim only [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Report data races in global memory too, under the random schedule; sim only
    #[arg(long)]
    pub race_check: bool,
    /// Checks to turn off, with commas between them; sim only
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    pub no_check: Vec<Check>,
    /// The size of the simulated chip; sim only [default: small]
    #[arg(long, value_enum, value_name = "CHIP")]
    pub sim_chip: Option<SimChip>,
    /// Write the lines that ran in lcov's format, for an image built with --coverage or a host program; sim only
    #[arg(long, value_name = "FILE", value_parser = |it: &str| std::path::absolute(it))]
    pub coverage: Option<PathBuf>,
    /// Write counters and times as JSON
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub stats: Option<PathBuf>,

    /// The image, and then the program's own arguments
    #[arg(value_name = "IMAGE", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    #[default]
    Auto,
    Cuda,
    Hip,
    Sim,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    #[default]
    Converged,
    Lockstep,
    Random,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SimChip {
    #[default]
    Small,
    H100,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Check {
    Heap,
    Races,
    #[value(alias = "uninitialized")]
    Uninitialised,
    All,
}

/// The shape of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    /// Bytes of dynamic shared memory for each block.
    pub shared: u32,
}

impl Grid {
    pub const ONE_THREAD: Self = Self {
        blocks: [1; 3],
        threads: [1; 3],
        shared: 0,
    };

    pub fn threads_per_block(&self) -> u64 {
        volume(self.threads)
    }

    /// For a grid that has not come from the command line.
    pub fn checked(self) -> Result<Self> {
        ensure!(
            gpuc_chip::is_launchable(self.blocks, self.threads),
            "no GPU runs {:?} blocks of {:?} threads; a block has from 1 to {MAX_BLOCK_THREADS} threads",
            self.blocks,
            self.threads
        );
        Ok(self)
    }

    pub fn total_threads(&self) -> u64 {
        volume(self.blocks).saturating_mul(self.threads_per_block())
    }
}

impl Options {
    /// Adds the variables that a host program would obey. The command line comes first.
    pub fn with_variables(mut self) -> Result<Self> {
        let variables = gpuc_host::attach::Options::from_env()?;
        self.sandbox |= matches!(variables.server.access, Access::Sandbox);
        self.heap_check |= variables.heap_check;
        self.heap = self.heap.or(variables.heap_bytes);
        self.mailbox = self.mailbox.or(Some(variables.mailbox.ring_bytes()));
        Ok(self)
    }

    /// Whether `argument` is an option of the loader's, with or without a value.
    pub fn has(argument: &str) -> bool {
        let name = argument
            .split('=')
            .next()
            .and_then(|it| it.strip_prefix("--"));
        let mut command = Self::command();
        command.build();
        let names = command
            .get_arguments()
            .filter_map(clap::Arg::get_long_and_visible_aliases);
        names.flatten().any(|known| Some(known) == name)
    }

    pub fn image(&self) -> &Path {
        Path::new(&self.command[0])
    }

    /// Fails if `path`, which `what` is about to overwrite, is the image.
    pub fn check_output(&self, what: &str, path: &Path) -> Result<()> {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        ensure!(
            identity(path).is_none_or(|file| identity(self.image()) != Some(file)),
            "{what} would overwrite the image; give it another name"
        );
        Ok(())
    }

    /// To be called once: the sessions of one run share the `printf` file and the handlers.
    pub fn server_settings(&self) -> Result<Settings> {
        let variables = PrintSettings::from_env()?;
        let print = PrintSettings {
            prefix: self.printf_prefix || variables.prefix,
            threads: self.printf_threads.clone().unwrap_or(variables.threads),
            blocks: self.printf_blocks.clone().unwrap_or(variables.blocks),
            target: (self.printf_file.as_ref()).map_or(variables.target, Target::file),
        };
        if let Some(path) = print.target.path() {
            self.check_output("the printf file", path)?;
        }
        let handlers = self.test_handlers.then(crate::test_handlers::all);
        Ok(Settings {
            access: match self.sandbox {
                true => Access::Sandbox,
                false => Access::Full,
            },
            handlers: handlers.unwrap_or_default(),
            print,
            test_log: None,
        })
    }

    /// The simulator's checks.
    pub fn checks(&self) -> Result<Checks> {
        let is_on = |check| !(self.no_check.iter()).any(|&it| it == check || it == Check::All);
        ensure!(
            !self.race_check || is_on(Check::Races),
            "--race-check cannot go with --no-check races"
        );
        Ok(Checks {
            heap: is_on(Check::Heap),
            races: is_on(Check::Races),
            uninitialised: is_on(Check::Uninitialised),
        })
    }

    /// The simulator's schedule.
    pub fn schedule(&self) -> Result<Schedule> {
        if !self.race_check {
            return Ok(self.schedule.unwrap_or_default());
        }
        ensure!(
            matches!(self.schedule, None | Some(Schedule::Random)),
            "--race-check needs the random schedule; leave --schedule out"
        );
        Ok(Schedule::Random)
    }

    pub fn layout(&self) -> Layout {
        let layout = |bytes| Layout::new(bytes).expect("the size was checked when it was parsed");
        self.mailbox.map(layout).unwrap_or_default()
    }

    pub fn grid(&self) -> Result<Grid> {
        let grid = Grid {
            blocks: [self.blocks, self.blocks_y, self.blocks_z],
            threads: [self.threads, self.threads_y, self.threads_z],
            shared: self.shared.unwrap_or(0),
        };
        ensure!(
            grid.threads_per_block() <= MAX_BLOCK_THREADS.into(),
            "a block has at most {MAX_BLOCK_THREADS} threads, not {}; use more --blocks",
            grid.threads_per_block()
        );
        Ok(grid)
    }
}

/// The variable's name, for clap to read, unless it is empty and so counts as unset.
fn unless_empty(variable: &'static str) -> Option<&'static str> {
    let is_empty = std::env::var_os(variable).is_some_and(|value| value.is_empty());
    (!is_empty).then_some(variable)
}

fn count(most: u32) -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(1..=most.into())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_CENTURY: f64 = 3.2e9;
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("give a number of seconds above zero, as in 2.5")?;
    Ok(Duration::from_secs_f64(seconds.min(A_CENTURY)))
}

fn stack_size(text: &str) -> Result<u64, String> {
    let bytes = size(text)?;
    let most = gpuc_sim::MAX_STACK;
    (bytes <= most)
        .then_some(bytes)
        .ok_or_else(|| format!("a thread can have at most {}K", most >> 10))
}

fn shared_size(text: &str) -> Result<u32, String> {
    checked_shared(size(text)?).map_err(|error| error.to_string())
}

pub fn checked_shared(bytes: u64) -> Result<u32> {
    let most = gpuc_sim::MAX_SHARED;
    ensure!(
        bytes <= most,
        "no GPU gives a block {bytes} bytes of shared memory; the most is {}K",
        most >> 10
    );
    Ok(bytes as u32)
}

fn ring_size(text: &str) -> Result<u64, String> {
    mailbox_size(text).map(Layout::ring_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_follows_the_image_is_the_programs() {
        let line = "gpu-loader --threads-x 2 a.elf --threads 3 --help -- x";
        let options = Options::try_parse_from(line.split(' ')).unwrap();
        assert_eq!(options.threads, 2);
        assert_eq!(
            options.command,
            ["a.elf", "--threads", "3", "--help", "--", "x"]
        );
    }
}
