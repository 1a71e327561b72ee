//! Runs a launch: groups of lanes within a warp, warps within a block, and blocks on the chip.

mod bare_masks;
mod barrier;
mod block;
mod calls;
mod deadlock;
mod grid;
mod groups;
mod pacing;
mod rendezvous;
mod report;
mod turn;

use std::sync::atomic::AtomicBool;

pub use report::demangle;

use gpuc_chip::{MAX_BLOCK, MAX_BLOCK_THREADS, MAX_GRID, volume};

use crate::lanes::{Chip, GridShape, Seat, WARP_SIZE};
use crate::module::{Function, Kernel, MAX_SHARED, Module};
use crate::{Launch, MAX_STACK, StopKind, Stopped};

impl GridShape {
    fn block_count(&self) -> u64 {
        volume(self.blocks)
    }

    fn threads_per_block(&self) -> u32 {
        volume(self.threads) as u32
    }

    fn warps_per_block(&self) -> u32 {
        self.threads_per_block().div_ceil(WARP_SIZE as u32)
    }
}

/// How many blocks the chip holds at once.
fn berths(chip: &Chip) -> u64 {
    let config = chip.config;
    let each = config.threads_per_multiprocessor / WARP_SIZE as u32 / chip.grid.warps_per_block();
    u64::from(config.multiprocessors) * u64::from(each.min(config.blocks_per_multiprocessor))
}

/// A warp's multiprocessor, and its number there.
pub fn multiprocessor_and_warp(chip: &Chip, seat: Seat) -> (u32, u32) {
    let count = chip.config.multiprocessors;
    (
        seat.berth % count,
        seat.berth / count * chip.grid.warps_per_block() + seat.warp,
    )
}

/// `on_deadlock` may change the chip's memory, and says whether to go on.
pub fn launch(
    module: &Module,
    chip: &mut Chip,
    launch: &Launch,
    stop: &AtomicBool,
    on_deadlock: &mut dyn FnMut(&mut Chip) -> bool,
) -> Result<(), Stopped> {
    let function = prepare(module, chip, launch).map_err(|reason| Stopped {
        kind: StopKind::BadLaunch,
        thread: None,
        cause: format!("cannot launch `{}`: {reason}", launch.kernel),
        whereabouts: String::new(),
    })?;
    let result = grid::Grid::new(module, function, chip, stop).run(on_deadlock);
    if let Some(weak) = &mut chip.weak {
        let kind = result.as_ref().err().map(|stopped| stopped.kind);
        weak.end_launch(matches!(kind, Some(StopKind::Trap | StopKind::Fault)));
    }
    result
}

/// Checks a launch, and sets the chip up for it.
fn prepare<'a>(
    module: &'a Module,
    chip: &mut Chip,
    launch: &Launch,
) -> Result<&'a Function, String> {
    let function = module
        .kernels
        .get(launch.kernel)
        .map(|&index| &module.functions[index as usize]);
    let Some(
        function @ Function {
            kernel: Some(kernel),
            ..
        },
    ) = function
    else {
        return Err("the module has no such kernel".into());
    };
    let Launch {
        blocks,
        threads,
        dynamic_shared,
        stack,
        ..
    } = *launch;
    check_shape(kernel, blocks, threads)?;
    if stack > MAX_STACK {
        return Err(format!(
            "a thread can have at most {MAX_STACK} bytes of stack, not {stack}"
        ));
    }
    if u64::from(dynamic_shared) > MAX_SHARED {
        return Err(format!(
            "a block can have at most {MAX_SHARED} bytes of shared memory, not {dynamic_shared}"
        ));
    }
    let wanted: Vec<_> = kernel
        .params
        .iter()
        .map(|&(_, bytes)| bytes as usize)
        .collect();
    let given: Vec<_> = launch.params.iter().map(|bytes| bytes.len()).collect();
    if wanted != given {
        return Err(format!(
            "its parameters have sizes {wanted:?}, but those given have sizes {given:?}"
        ));
    }
    chip.params.clear();
    for (&(offset, _), bytes) in kernel.params.iter().zip(launch.params) {
        chip.params.resize(offset as usize, 0);
        chip.params.extend_from_slice(bytes);
    }
    chip.grid = GridShape {
        blocks,
        threads,
        dynamic_shared,
        stack,
        serial: chip.grid.serial + 1,
    };
    if berths(chip) == 0 {
        return Err("the chip has no room for a block".into());
    }
    Ok(function)
}

fn check_shape(kernel: &Kernel, blocks: [u32; 3], threads: [u32; 3]) -> Result<(), String> {
    for (what, extents, limits) in [("grid", blocks, MAX_GRID), ("block", threads, MAX_BLOCK)] {
        if extents
            .iter()
            .zip(limits)
            .any(|(extent, limit)| !(1..=limit).contains(extent))
        {
            return Err(format!(
                "a {what} must be between [1, 1, 1] and {limits:?}, not {extents:?}"
            ));
        }
    }
    let most = kernel
        .max_threads
        .unwrap_or(u64::MAX)
        .min(MAX_BLOCK_THREADS.into());
    if volume(threads) > most {
        return Err(format!(
            "its blocks can have at most {most} threads, not {}",
            volume(threads)
        ));
    }
    match kernel.required_threads {
        Some(required) if required != threads.map(u64::from) => {
            Err(format!("its blocks must be {required:?}, not {threads:?}"))
        }
        _ => Ok(()),
    }
}
