//! Checks a launch, and gathers what its blocks run with.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gpuc_chip::{MAX_BLOCK, MAX_BLOCK_THREADS, MAX_GRID, volume};

use crate::config::{Launch, MAX_SHARED, MAX_STACK, Schedule};
use crate::error::{StopKind, Stopped};
use crate::grid::Grid;
use crate::memory::{Buffer, DYNAMIC_SHARED, GlobalMemory, Space, Variable};
use crate::module::{Function, Kernel, Module};
use crate::worker::Worker;

pub struct Context<'a> {
    pub module: &'a Module,
    pub kernel: &'a Function,
    pub grid: Grid,
    pub params: Arc<Buffer>,
    pub shared: Arc<[Variable]>,
    pub memory: &'a GlobalMemory,
    pub worker: &'a mut Worker,
    /// It differs from launch to launch.
    pub seed: u64,
    pub rng: fastrand::Rng,
    /// Whether its blocks may run ahead of each other, on several cores.
    pub may_run_ahead: bool,
    stop: &'a AtomicBool,
}

impl<'a> Context<'a> {
    /// The same launch, for another host thread.
    pub fn with(&self, worker: &'a mut Worker) -> Self {
        Self {
            params: self.params.clone(),
            shared: self.shared.clone(),
            worker,
            rng: self.rng.clone(),
            ..*self
        }
    }

    pub fn must_stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub fn prepare<'a>(
    module: &'a Module,
    memory: &'a GlobalMemory,
    worker: &'a mut Worker,
    launch: &Launch,
    id: u64,
    stop: &'a AtomicBool,
) -> Result<Context<'a>, Stopped> {
    let refuse = |reason: &str| {
        let cause = format!("cannot launch `{}`: {reason}", launch.kernel);
        Stopped::new(StopKind::BadLaunch, cause, String::new())
    };
    let kernel = module.kernels.get(launch.kernel);
    let kernel = kernel.ok_or_else(|| refuse("the module has no such kernel"))?;
    check(kernel, launch).map_err(|reason| refuse(&reason))?;
    let grid = Grid {
        blocks: launch.blocks,
        threads: launch.threads,
        warp_size: module.warp_size,
        has_waves: module.waves.is_some(),
        dynamic_shared: launch.dynamic_shared,
        stack: launch.stack,
        id,
        workspace: launch.cooperative.unwrap_or(0),
    };
    let (blocks, slots) = (grid.block_count(), grid.block_slots(&worker.config));
    if slots == 0 {
        return Err(refuse("the chip has no room for a block"));
    } else if launch.cooperative.is_some() && blocks > slots {
        return Err(refuse(&format!(
            "a cooperative launch needs all its {blocks} blocks resident, and the chip holds {slots} \
             of this size"
        )));
    }
    let hidden = kernel.hidden.as_ref().map_or(Vec::new(), |it| it(&grid));
    let ends = kernel.params.iter().map(|(at, size)| at + size);
    let params = Buffer::zeroed(ends.fold(hidden.len() as u64, u64::max));
    params.bytes().write(&hidden);
    for (&(offset, size), value) in kernel.params.iter().zip(launch.params) {
        params.bytes().part(offset, size).write(value);
    }
    let dynamic = Variable {
        symbol: String::new(),
        space: Space::Shared,
        address: kernel.laid_out_shared.map_or(DYNAMIC_SHARED, |_| 0),
        size: kernel.laid_out_shared.unwrap_or(0) + u64::from(launch.dynamic_shared),
    };
    let seed = worker.config.seed ^ id << 40;
    // The memory model and the queues of atomics need every access in one order.
    let is_serial = worker.config.schedule == Schedule::Random || worker.config.memory_latency != 0;
    Ok(Context {
        module,
        kernel: &module.functions[kernel.function as usize],
        grid,
        params: params.into(),
        shared: module.shared.iter().cloned().chain([dynamic]).collect(),
        memory,
        worker,
        seed,
        rng: fastrand::Rng::with_seed(seed),
        may_run_ahead: !is_serial && blocks > 1,
        stop,
    })
}

fn check(kernel: &Kernel, launch: &Launch) -> Result<(), String> {
    let (blocks, threads) = (launch.blocks, launch.threads);
    for (what, extents, limits) in [("grid", blocks, MAX_GRID), ("block", threads, MAX_BLOCK)] {
        if (0..3).any(|axis| !(1..=limits[axis]).contains(&extents[axis])) {
            return Err(format!(
                "a {what} must be between [1, 1, 1] and {limits:?}, not {extents:?}"
            ));
        }
    }
    let most = (kernel.max_threads.unwrap_or(u64::MAX)).min(MAX_BLOCK_THREADS.into());
    let (count, stack, shared) = (volume(threads), launch.stack, launch.dynamic_shared);
    let wanted: Vec<_> = kernel
        .params
        .iter()
        .map(|&(_, size)| size as usize)
        .collect();
    let given: Vec<_> = launch.params.iter().map(|bytes| bytes.len()).collect();
    Err(if count > most {
        format!("its blocks can have at most {most} threads, not {count}")
    } else if let Some(required) = kernel.required_threads
        && required != threads.map(u64::from)
    {
        format!("its blocks must be {required:?}, not {threads:?}")
    } else if stack > MAX_STACK {
        format!("a thread can have at most {MAX_STACK} bytes of stack, not {stack}")
    } else if u64::from(shared) > MAX_SHARED {
        format!("a block can have at most {MAX_SHARED} bytes of shared memory, not {shared}")
    } else if wanted != given {
        format!("its parameters have sizes {wanted:?}, but those given have sizes {given:?}")
    } else {
        return Ok(());
    })
}
