//! A program on a device, with everything attached that it needs to run.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gpuc_host::Mailbox;
use gpuc_proto::ring::Counters;
use gpuc_proto::symbols::{self, ThreadTable};

use super::heap::Heap;
use super::protocol::{Job, Launched, Loaded};
use crate::backend::{self, Device, Launch, Parameter};
use crate::image::Image;
use crate::options::Options;

pub struct Program {
    device: Box<dyn Device>,
    argc: u32,
    argv: u64,
    envp: u64,
    status: u64,
    heap: Option<Heap>,
    /// Each table's descriptor, and what has been written there.
    tables: Vec<(u64, ThreadTable)>,
}

impl Program {
    pub fn load(options: &Options, mailbox: Mailbox) -> Result<Self> {
        let mut device = backend::open(options, &Image::read(options.image())?)?;
        check_program(&mut *device)
            .with_context(|| format!("cannot run {}", options.image().display()))?;

        if let Some(channel) = device.global(symbols::CHANNEL)? {
            let layout = mailbox.layout();
            let staging = device.global(symbols::STAGING)?;
            let bytes = staging.map_or(layout.bytes(), |_| layout.bytes_with_staging());
            let base = device
                .map(mailbox.into(), bytes)
                .context("cannot pin the mailboxes; lower --mailbox")?;
            let counters = device.alloc_zeroed(size_of::<Counters>() as u64)?;
            device.write_value(channel, &layout.channel(base, counters))?;
            if let Some(staging) = staging {
                device.write_value(staging, &(base + layout.bytes() as u64))?;
            }
        }
        if let Some((variable, rate)) = device.global(symbols::CLOCK_RATE)?.zip(device.clock_rate())
        {
            device.write_value(variable, &rate)?;
        }
        let mut tables = Vec::new();
        for name in symbols::THREAD_TABLES {
            if let Some(address) = device.global(name)? {
                tables.push((address, device.read_value(address)?));
            }
        }
        let environment: Vec<_> = std::env::vars_os()
            .map(|(name, value)| OsString::from_iter([name, "=".into(), value]))
            .collect();
        let mut program = Self {
            argc: options.command.len() as u32,
            argv: copy_strings(&mut *device, &options.command)?,
            envp: copy_strings(&mut *device, &environment)?,
            status: device.alloc(4)?,
            heap: None,
            tables,
            device,
        };
        // Before the first launch, so that thread 0 keeps what the constructors leave it.
        program.reserve_thread_state(options.grid()?.total_threads())?;
        program.heap = Heap::attach(&mut *program.device, options)?;
        Ok(program)
    }

    pub fn describe(&mut self) -> Result<Loaded> {
        Ok(Loaded {
            device: self.device.describe(),
            has_tests: self.device.has_kernel(gpuc_proto::testing::KERNEL)?,
        })
    }

    pub fn launch(&mut self, job: &Job, interrupt: &AtomicBool) -> Result<Launched> {
        self.reserve_thread_state(job.grid.total_threads())?;
        self.device.write_value(self.status, &0u32)?;
        if let Some(seed) = job.seed {
            self.device.reseed(seed);
        }
        let mut parameters = vec![Parameter::Int(self.argc)];
        let words = [self.argv, self.envp, self.status];
        parameters.extend(
            words
                .iter()
                .chain(&job.arguments)
                .map(|&word| Parameter::Long(word)),
        );
        let launch = Launch {
            kernel: &job.kernel,
            grid: job.grid,
            parameters: &parameters,
        };
        let start = Instant::now();
        let stop = self.device.launch(&launch, interrupt)?;
        Ok(Launched {
            seconds: start.elapsed().as_secs_f64(),
            end: match stop {
                Some(stop) => Err(stop),
                None => Ok(self.device.read_value(self.status)?),
            },
            counters: self.device.counters(),
            heap: self
                .heap
                .as_ref()
                .and_then(|heap| heap.stats(&mut *self.device)),
        })
    }

    fn reserve_thread_state(&mut self, threads: u64) -> Result<()> {
        for (descriptor, table) in self
            .tables
            .iter_mut()
            .filter(|(_, table)| table.entries < threads)
        {
            if table.entries != 0 {
                self.device.free(table.address)?;
            }
            let address = self
                .device
                .alloc_zeroed(threads.saturating_mul(table.entry_bytes));
            table.address = address.with_context(|| {
                format!("cannot allocate per-thread state for {threads} threads; use fewer")
            })?;
            table.entries = threads;
            self.device.write_value(*descriptor, table)?;
        }
        Ok(())
    }
}

fn check_program(device: &mut (dyn Device + 'static)) -> Result<()> {
    let version = device.global(symbols::PROTOCOL)?;
    let version =
        version.context("it was not linked with gpuc's library; build it with gpuc-cc")?;
    gpuc_host::check_version(device.read_value(version)?)?;
    // Looking a kernel up also loads it, which a driver may otherwise put off until its launch.
    for kernel in [
        symbols::INIT_KERNEL,
        symbols::MAIN_KERNEL,
        symbols::FINI_KERNEL,
    ] {
        ensure!(
            device.has_kernel(kernel)?,
            "it has no `main`, so only a host program can launch its kernels"
        );
    }
    Ok(())
}

/// Copies strings to the device, behind an array of pointers to them that ends with null.
fn copy_strings(device: &mut dyn Device, strings: &[OsString]) -> Result<u64> {
    let array_bytes = 8 * (strings.len() + 1);
    let text_bytes: usize = strings.iter().map(|string| string.len() + 1).sum();
    let address = device.alloc((array_bytes + text_bytes) as u64)?;
    let mut bytes = vec![0; array_bytes];
    for (index, string) in strings.iter().enumerate() {
        let pointer = address + bytes.len() as u64;
        bytes[8 * index..][..8].copy_from_slice(&pointer.to_le_bytes());
        bytes.extend(string.as_bytes().iter().chain(&[0]));
    }
    device.write(address, &bytes)?;
    Ok(address)
}
