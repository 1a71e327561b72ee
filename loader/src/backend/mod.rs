//! The places where a kernel can run, behind one interface. All of this runs in the worker.

mod cuda;
mod hip;
mod sim;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use gpuc_host::Mailbox;
use serde::{Deserialize, Serialize};

use crate::image::Image;
use crate::options::{Backend, Grid, Options, Schedule};

/// The stack that a program with recursion or indirect calls gets beyond what its call graph shows.
const STACK_ALLOWANCE: u64 = 8 << 10;

/// What a program ran on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub backend: Backend,
    pub chip: String,
    pub warp_size: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<String>,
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
    pub parameters: &'a [Parameter],
}

#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    Int(u32),
    Long(u64),
}

impl Parameter {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Int(value) => bytemuck::bytes_of(value),
            Self::Long(value) => bytemuck::bytes_of(value),
        }
    }
}

impl Launch<'_> {
    /// The parameters as both vendors' drivers take them. They only read through the pointers.
    fn parameter_pointers(&self) -> Vec<*mut std::ffi::c_void> {
        let pointer = |parameter: &Parameter| parameter.bytes().as_ptr().cast_mut().cast();
        self.parameters.iter().map(pointer).collect()
    }
}

/// A device with one module loaded. Only [`launch`](Self::launch) may run beside a kernel, because
/// almost any other driver call can wait for one.
pub trait Device {
    fn describe(&self) -> Description;
    /// `None` where memory is only limited by the host's.
    fn free_memory(&self) -> Result<Option<u64>>;
    /// Aligned to 256 bytes, with unknown contents.
    fn alloc(&mut self, bytes: u64) -> Result<u64>;
    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64>;
    fn free(&mut self, address: u64) -> Result<()>;
    /// Pins the mailbox's first `bytes` for as long as the device lives, and returns their address.
    fn map(&mut self, mailbox: Arc<Mailbox>, bytes: usize) -> Result<u64>;
    /// The address of one of the module's variables.
    fn global(&mut self, name: &str) -> Result<Option<u64>>;
    fn has_kernel(&mut self, name: &str) -> Result<bool>;
    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()>;
    fn write(&mut self, address: u64, from: &[u8]) -> Result<()>;
    /// Runs a kernel to its end. Only the simulator heeds `interrupt`.
    fn launch(&mut self, launch: &Launch, interrupt: &AtomicBool) -> Result<Option<Stop>>;
    /// Ticks of the steady clock in a second, where that differs between chips.
    fn clock_rate(&self) -> Option<u64> {
        None
    }
    /// Makes the next launch depend on this seed, and not on earlier launches.
    fn reseed(&mut self, _seed: u64) {}
    fn counters(&self) -> Option<SimCounters> {
        None
    }
}

impl dyn Device {
    pub fn read_value<T: bytemuck::Pod>(&mut self, address: u64) -> Result<T> {
        let mut value = T::zeroed();
        self.read(address, bytemuck::bytes_of_mut(&mut value))?;
        Ok(value)
    }

    pub fn write_value<T: bytemuck::Pod>(&mut self, address: u64, value: &T) -> Result<()> {
        self.write(address, bytemuck::bytes_of(value))
    }
}

/// Loads the image on the device that the options choose.
pub fn open(options: &Options, image: &Image) -> Result<Box<dyn Device>> {
    let backend = match options.backend {
        Backend::Auto if cuda::is_present() => Backend::Cuda,
        Backend::Auto if hip::is_present() => Backend::Hip,
        chosen => chosen,
    };
    let gpu: Result<Box<dyn Device>> = match backend {
        Backend::Auto | Backend::Sim => return Ok(Box::new(sim::Sim::open(options, image)?)),
        _ if options.schedule.is_some() || options.seed.is_some() => {
            anyhow::bail!("--schedule and --seed are for the simulator; add --backend sim")
        }
        Backend::Cuda => cuda::Cuda::open(options, image).map(|it| Box::new(it) as _),
        Backend::Hip => hip::Hip::open(options, image).map(|it| Box::new(it) as _),
    };
    gpu.map_err(|error| anyhow::anyhow!("{error:#}\n(--backend sim runs without the GPU)"))
}

fn check_device_number(wanted: u16, count: i32) -> Result<()> {
    ensure!(
        i32::from(wanted) < count,
        "--device {wanted} does not exist: there {} {count}, numbered from 0",
        if count == 1 { "is" } else { "are" }
    );
    Ok(())
}
