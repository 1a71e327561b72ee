//! The back ends on which a kernel can run, behind one interface. All of this runs in the worker.

mod amd_stack;
mod cuda;
mod gpu;
mod hip;
mod progress;
mod sim;
mod simulated;

use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use gpuc_host::attach::Memory;
use serde::{Deserialize, Serialize};

pub use sim::config as sim_config;

use self::hip::Presence;
use crate::image::Image;
use crate::options::{Backend, Grid, Options, Schedule};

/// The stack that a program with recursion or indirect calls gets beyond what its call graph shows.
const STACK_ALLOWANCE: u64 = 8 << 10;

/// What a program ran on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    pub backend: Backend,
    pub chip: String,
    pub warp_size: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<String>,
    /// On NVIDIA, `cubin`, or `ptx` where the driver has compiled the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Why a cubin for this chip was rejected, or why the machine's AMD GPU is not used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// What only the simulator can count, over all launches so far.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SimCounters {
    pub warp_instructions: u64,
    pub device_atomics: u64,
    pub host_reads: u64,
    /// These two only on a chip whose memory has a latency.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub busiest_word_atomics: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
}

/// Why a kernel did not run to its end. Each has a report for the user.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    /// A trap or a fault.
    Crashed(String),
    Deadlocked(String),
    Interrupted(String),
}

pub struct Launch<'a> {
    pub kernel: &'a str,
    pub grid: Grid,
    /// The bytes of each.
    pub parameters: &'a [&'a [u8]],
}

/// A device with one module loaded. Only [`launch`](Self::launch) may run beside a kernel, because
/// almost any other driver call can wait for one.
pub trait Device {
    fn describe(&self) -> Description;
    fn memory(&mut self) -> &mut dyn Memory;
    /// `None` where memory is only limited by the host's.
    fn free_memory(&self) -> Result<Option<u64>>;
    /// The address of one of the module's variables.
    fn global(&mut self, name: &str) -> Result<Option<u64>>;
    fn has_kernel(&mut self, name: &str) -> Result<bool>;
    /// Runs a kernel to its end. Only the simulator checks `interrupt`.
    fn launch(&mut self, launch: &Launch, interrupt: &AtomicBool) -> Result<Option<Stop>>;
    /// Makes the next launch depend on this seed, and not on earlier launches.
    fn reseed(&mut self, _seed: u64) {}
    fn counters(&self) -> Option<SimCounters> {
        None
    }
}

/// The back end for this machine, and why its AMD GPU is not used, if it has one.
fn choose(image: &Image) -> (Backend, Option<String>) {
    let is_for_amd_alone = image
        .codes
        .iter()
        .all(|it| it.kind == gpuc_image::Kind::CodeObject);
    let has_cuda = cuda::is_present();
    if has_cuda && !is_for_amd_alone {
        return (Backend::Cuda, None);
    }
    match hip::presence() {
        Presence::Present => (Backend::Hip, None),
        _ if has_cuda => (Backend::Cuda, None),
        Presence::Absent => (Backend::Sim, None),
        Presence::Unused(why) => (Backend::Sim, Some(why)),
    }
}

/// Loads the image on the device that the options choose.
pub fn open(options: &Options, image: &Image) -> Result<Box<dyn Device>> {
    let (backend, unused) = match options.backend {
        Backend::Auto => choose(image),
        chosen => (chosen, None),
    };
    let gpu = match backend {
        Backend::Auto | Backend::Sim => {
            return Ok(Box::new(sim::Sim::open(options, image, unused)?));
        }
        _ if options.coverage.is_some() => {
            anyhow::bail!("only the simulator counts lines for --coverage; add --backend sim")
        }
        _ if options.chip.is_some() => {
            anyhow::bail!("--chip is for the simulator; add --backend sim")
        }
        _ if options.schedule.is_some()
            || options.seed.is_some()
            || options.race_check
            || !options.no_check.is_empty()
            || options.sim_chip.is_some() =>
        {
            anyhow::bail!(
                "--schedule, --seed, --race-check, --no-check and --sim-chip are for the simulator; add \
                 --backend sim"
            )
        }
        Backend::Cuda => cuda::open(options, image),
        Backend::Hip => hip::open(options, image),
    };
    let can_simulate = image.codes.iter().any(simulated::can_run);
    let gpu = gpu.map_err(|error| match can_simulate {
        true => anyhow::anyhow!("{error:#}\n(--backend sim runs without the GPU)"),
        false => error,
    });
    Ok(Box::new(gpu?))
}

fn check_device_number(wanted: u16, count: i32) -> Result<()> {
    ensure!(
        i32::from(wanted) < count,
        "--device {wanted} does not exist: there {} {count}, numbered from 0",
        if count == 1 { "is" } else { "are" }
    );
    Ok(())
}
