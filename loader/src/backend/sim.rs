//! The simulator, on the same PTX or AMD code that a GPU would get.

#![allow(unsafe_code)]

use std::io::IsTerminal;
use std::num::NonZero;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail, ensure};
use gpuc_host::attach::Memory;
use gpuc_sim::{Config, Fill, MAX_STACK, Machine, StopKind};

use super::simulated::{self, Simulated};
use super::{Description, Device, Launch, STACK_ALLOWANCE, SimCounters, Stop, amd_stack};
use crate::coverage::Coverage;
use crate::image::Image;
use crate::options::{Backend, Options, Schedule, SimChip};

pub struct Sim {
    machine: Machine,
    coverage: Coverage,
    description: Description,
    has_latency: bool,
    /// The most shared memory that a block can have.
    shared_limit: u64,
    stack: Option<u64>,
}

pub fn config(options: &Options) -> Result<Config> {
    Ok(Config {
        schedule: match options.schedule()? {
            Schedule::Converged => gpuc_sim::Schedule::Converged,
            Schedule::Lockstep => gpuc_sim::Schedule::Lockstep,
            Schedule::Random => gpuc_sim::Schedule::Random,
        },
        seed: options.seed.unwrap_or(0),
        checks: options.checks()?,
        // Only one thread can repeat a data race between blocks.
        cores: options.seed.map(|_| NonZero::<usize>::MIN),
        checks_all_races: options.race_check,
        ..match options.sim_chip.unwrap_or_default() {
            SimChip::Small => Config::default(),
            SimChip::H100 => Config::h100(),
        }
    })
}

impl Sim {
    pub fn open(options: &Options, image: &Image, fallback: Option<String>) -> Result<Self> {
        super::check_device_number(options.device, 1)?;
        let Simulated {
            module,
            chip,
            shared_limit,
        } = simulated::load(options, image)?;
        let warp_size = module.warp_size();
        let coverage = Coverage::join(options, &module)?;
        let (schedule, seed) = (options.schedule()?, options.seed.unwrap_or(0));
        let config = config(options)?;
        let mut machine = Machine::new(module, config)?;
        if std::io::stderr().is_terminal() {
            machine.watch(super::progress::reporter());
        }
        Ok(Self {
            machine,
            coverage,
            description: Description {
                backend: Backend::Sim,
                chip: format!("simulated {chip}"),
                warp_size,
                driver: None,
                code: None,
                fallback,
                schedule: Some(schedule),
                seed: Some(seed),
            },
            has_latency: config.memory_latency != 0,
            shared_limit,
            stack: options.stack,
        })
    }

    fn check_shared(&self, kernel: &str, dynamic: u64) -> Result<()> {
        let (fixed, most) = (
            self.machine.module().shared_bytes(kernel),
            self.shared_limit,
        );
        ensure!(
            dynamic == 0 || fixed + dynamic <= most,
            "a block cannot have {dynamic} bytes of dynamic shared memory beside the image's {fixed} \
             bytes of __shared__ variables: the {} has {most} for both",
            self.description.chip
        );
        Ok(())
    }

    fn stack(&self, kernel: &str) -> Result<u64> {
        let module = self.machine.module();
        let need = module.stack_need(kernel).unwrap_or_default();
        if module.waves.is_some() {
            return amd_stack::size(need, self.stack);
        }
        let default = need.bytes + u64::from(need.unbounded) * STACK_ALLOWANCE;
        Ok(self.stack.unwrap_or(default.min(MAX_STACK)))
    }
}

impl Memory for Sim {
    fn alloc(&mut self, bytes: u64) -> Result<u64> {
        Ok(self.machine.alloc(bytes, Fill::Garbage)?)
    }

    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64> {
        Ok(self.machine.alloc(bytes, Fill::Zero)?)
    }

    fn free(&mut self, address: u64) -> Result<()> {
        Ok(self.machine.free(address)?)
    }

    unsafe fn pin(&mut self, start: *mut u8, bytes: usize) -> Result<u64> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.machine.map_host(start, bytes) })
    }

    fn unpin(&mut self, _start: *mut u8, address: u64) -> Result<()> {
        self.free(address)
    }

    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()> {
        Ok(self.machine.read(address, into)?)
    }

    fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        Ok(self.machine.write(address, from)?)
    }
}

impl Device for Sim {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    fn memory(&mut self) -> &mut dyn Memory {
        self
    }

    fn global(&mut self, name: &str) -> Result<Option<u64>> {
        Ok(self.machine.global(name).map(|(address, _)| address))
    }

    fn has_kernel(&mut self, name: &str) -> Result<bool> {
        Ok(self.machine.module().has_kernel(name))
    }

    fn launch(&mut self, launch: &Launch, interrupt: &AtomicBool) -> Result<Option<Stop>> {
        self.check_shared(launch.kernel, launch.grid.shared.into())?;
        let launch = gpuc_sim::Launch {
            kernel: launch.kernel,
            blocks: launch.grid.blocks,
            threads: launch.grid.threads,
            params: launch.parameters,
            dynamic_shared: launch.grid.shared,
            stack: self.stack(launch.kernel)?,
            cooperative: None,
        };
        let outcome = self.machine.launch(&launch, interrupt);
        // After each launch, since a worker is killed and never asked to end.
        self.coverage.add(self.machine.module())?;
        let Err(stopped) = outcome else {
            return Ok(None);
        };
        let mut report = stopped.to_string();
        let module = self.machine.module();
        // A test in C or C++ has lines unless it has turned them off.
        let is_program = !module.has_kernel(gpuc_proto::testing::KERNEL);
        if is_program && !module.has_lines() && !stopped.stacks.is_empty() {
            report += "\n  build with -g to see files and lines";
        }
        Ok(Some(match stopped.kind {
            StopKind::Trap | StopKind::Fault => Stop::Crashed(report),
            StopKind::Deadlock => Stop::Deadlocked(report),
            StopKind::Interrupted => Stop::Interrupted(report),
            StopKind::Unsupported | StopKind::BadLaunch => bail!(report),
        }))
    }

    fn reseed(&mut self, seed: u64) {
        self.machine.reseed(seed);
    }

    fn counters(&self) -> Option<SimCounters> {
        let stats = self.machine.stats();
        Some(SimCounters {
            warp_instructions: stats.warp_instructions,
            device_atomics: stats.device_atomics,
            host_reads: stats.host_reads,
            busiest_word_atomics: self.has_latency.then_some(stats.busiest_word_atomics),
            cycles: self.has_latency.then_some(stats.cycles),
        })
    }
}
