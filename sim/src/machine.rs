//! A module with its memory.

use std::sync::atomic::AtomicBool;

use crate::lanes::Chip;
use crate::memory::WeakMemory;
use crate::memory::{DeviceMemory, RegionKind};
use crate::types::Space;
use crate::{
    Config, Fill, Launch, Launcher, MemoryError, Module, ParseError, Progress, Schedule, Stats,
    Stopped, run,
};

/// A simulated GPU with a module loaded. Its memory lasts from launch to launch, also past one
/// that stopped.
pub struct Machine {
    module: Module,
    pub(crate) chip: Chip,
}

impl Machine {
    /// Lays out and initialises the module's variables.
    pub fn new(module: Module, config: Config) -> Result<Self, MemoryError> {
        let mut memory = DeviceMemory::new(config.seed);
        add_variables(&mut memory, &module)?;
        let chip = Chip {
            config,
            memory,
            weak: (config.schedule == Schedule::Random)
                .then(|| Box::new(WeakMemory::new(config.checks_all_races))),
            stats: Stats::default(),
            activity: Default::default(),
            contention: Default::default(),
            grid: Default::default(),
            clock: 0,
            params: Vec::new(),
            watcher: None,
        };
        Ok(Self { module, chip })
    }

    /// Adds another module's variables to the memory. Its kernels run through
    /// [`launcher`](Self::launcher).
    pub fn load(&mut self, ptx: &str) -> Result<Module, ParseError> {
        let module = Module::parse_above(ptx, self.chip.memory.variables_bytes())?;
        let misfit = |error: MemoryError| ParseError {
            line: 1,
            message: error.to_string(),
        };
        add_variables(&mut self.chip.memory, &module).map_err(misfit)?;
        Ok(module)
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
        self.module.global(name)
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

    /// Has each launch call `watcher` after about every million instructions of work.
    pub fn watch(&mut self, watcher: impl FnMut(Progress) + Send + 'static) {
        self.chip.watcher = Some(Box::new(watcher));
    }

    /// Runs a kernel on the calling thread until it ends, goes wrong, or finds `stop` set.
    pub fn launch(&mut self, launch: &Launch, stop: &AtomicBool) -> Result<(), Stopped> {
        run::launch(&self.module, &mut self.chip, launch, stop, &mut |_| false)
    }

    /// For the kernels of the modules that [`load`](Self::load) has returned.
    pub fn launcher(&mut self) -> Launcher<'_> {
        Launcher(&mut self.chip)
    }

    pub fn stats(&self) -> Stats {
        Stats {
            cycles: self.chip.clock,
            ..self.chip.stats
        }
    }
}

fn add_variables(memory: &mut DeviceMemory, module: &Module) -> Result<(), MemoryError> {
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
    Ok(())
}
