//! A module with its memory.

use std::sync::atomic::AtomicBool;

use crate::lanes::Chip;
use crate::memory::{DeviceMemory, RegionKind};
use crate::types::Space;
use crate::{Config, Fill, Launch, MemoryError, Module, Stats, Stopped, run};

/// A simulated GPU with one module loaded. Its memory lasts from launch to launch, also past one
/// that stopped.
pub struct Machine {
    module: Module,
    pub(crate) chip: Chip,
}

impl Machine {
    /// Lays out and initialises the module's variables.
    pub fn new(module: Module, config: Config) -> Result<Self, MemoryError> {
        let mut memory = DeviceMemory::new(config.seed);
        for variable in &module.data.globals {
            let name = variable.name.clone();
            let kind = if variable.space == Space::Const {
                RegionKind::Const(name)
            } else {
                RegionKind::Global(name)
            };
            memory.add(variable.address, variable.size, kind, Fill::Zero);
            memory.write(variable.address, &variable.initial)?;
        }
        let chip = Chip {
            config,
            memory,
            stats: Stats::default(),
            activity: Default::default(),
            grid: Default::default(),
            clock: 0,
            params: Vec::new(),
        };
        Ok(Self { module, chip })
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Allocates device memory, aligned to at least 256 bytes. It costs the host nothing until it
    /// is touched.
    pub fn alloc(&mut self, bytes: u64, fill: Fill) -> Result<u64, MemoryError> {
        self.chip.memory.alloc(bytes, fill)
    }

    /// Ends an allocation or a host mapping. Its addresses are never used again.
    pub fn free(&mut self, address: u64) -> Result<(), MemoryError> {
        self.chip.memory.free(address)
    }

    /// The generic address and the size of a `.global` or `.const` variable.
    pub fn global(&self, name: &str) -> Option<(u64, u64)> {
        let variable = self
            .module
            .data
            .globals
            .iter()
            .find(|variable| variable.name == name)?;
        Some((variable.address, variable.size))
    }

    pub fn read(&mut self, address: u64, into: &mut [u8]) -> Result<(), MemoryError> {
        self.chip.memory.read(address, into)
    }

    pub fn write(&mut self, address: u64, from: &[u8]) -> Result<(), MemoryError> {
        self.chip.memory.write(address, from)
    }

    /// Schedules the next launch as if it were the first of a machine with this seed.
    pub fn reseed(&mut self, seed: u64) {
        self.chip.config.seed = seed;
        self.chip.grid.serial = 0;
    }

    /// Runs a kernel on the calling thread until it ends, goes wrong, or finds `stop` set.
    pub fn launch(&mut self, launch: &Launch, stop: &AtomicBool) -> Result<(), Stopped> {
        run::launch(&self.module, &mut self.chip, launch, stop)
    }

    pub fn stats(&self) -> Stats {
        self.chip.stats
    }
}
