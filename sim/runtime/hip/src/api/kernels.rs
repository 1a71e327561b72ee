//! Launches, and what a program can ask about a kernel.

use std::ffi::c_char;

use gpuc_api::abi::{Caller, In, Out, calls, lacks};
use gpuc_api::constants::*;
use gpuc_api::exports::functions::{attribute, best_block, function};
use gpuc_api::exports::launches::{cooperative, launch};
use gpuc_api::kernels::shape;
use gpuc_api::streams::{event, stream};
use gpuc_api::structs::{Arguments, Dim3};
use gpuc_runtime::Result;
use gpuc_runtime::handles::Handle;

use crate::headers::KernelAttributes;

/// Records each event that is not null, before and after a launch.
fn between(events: [Handle; 2], on: Handle, launch: impl FnOnce() -> Result) -> Result {
    let record = |handle| match handle {
        Handle::NULL => Ok(()),
        _ => stream(on)?.record(&event(handle)?, false),
    };
    record(events[0])?;
    launch()?;
    record(events[1])
}

/// The blocks of a grid that is given in threads.
fn blocks_of(grid: [u32; 3], block: [u32; 3]) -> Result<(Dim3, Dim3)> {
    let block = [0, 1, 2].map(|axis| block[axis].min(grid[axis]));
    if (0..3).any(|axis| !grid[axis].is_multiple_of(block[axis].max(1))) {
        return lacks("grids whose last block is smaller than the others");
    }
    Ok((
        [0, 1, 2].map(|axis| grid[axis] / block[axis].max(1)).into(),
        block.into(),
    ))
}

fn suggest(grid: Out<i32>, block: Out<i32>, kernel: Handle, shared: u64, limit: i32) -> Result {
    let [blocks, threads] = best_block(kernel, None, shared, limit)?;
    grid.set(blocks).and(block.set(threads))
}

#[unsafe(export_name = "gpuc_call_hipKernelNameRef")]
extern "C" fn name_of(kernel: Handle) -> *const c_char {
    let found = Caller::within("hipKernelNameRef", false, || function(kernel));
    found.map_or(std::ptr::null(), |it| it.c_name.as_ptr())
}

#[unsafe(export_name = "gpuc_call_hipKernelNameRefByPtr")]
extern "C" fn name_of_stub(kernel: Handle, _on: Handle) -> *const c_char {
    name_of(kernel)
}

calls! {
    fn hipLaunchCooperativeKernel(
        kernel: Handle, blocks: Dim3, threads: Dim3, arguments: Arguments, shared: u32, on: Handle,
    ) {
        launch(kernel, cooperative(shape(blocks, threads, shared.into())), on, arguments, In::NULL)
    }
    /// The flag allows an overlap that we need not make.
    fn hipExtLaunchKernel(
        kernel: Handle, blocks: Dim3, threads: Dim3, arguments: Arguments, shared: u64, on: Handle,
        start: Handle, end: Handle, _flags: i32,
    ) {
        between([start, end], on, || launch(kernel, shape(blocks, threads, shared), on, arguments, In::NULL))
    }
    fn hipExtModuleLaunchKernel
        | _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j(
        kernel: Handle, grid_x: u32, grid_y: u32, grid_z: u32, x: u32, y: u32, z: u32, shared: u64, on: Handle,
        arguments: Arguments, extra: In<usize>, start: Handle, end: Handle, _flags: u32,
    ) {
        let (blocks, threads) = blocks_of([grid_x, grid_y, grid_z], [x, y, z])?;
        between([start, end], on, || launch(kernel, shape(blocks, threads, shared), on, arguments, extra))
    }

    fn hipFuncGetAttributes(into: Out<KernelAttributes>, kernel: Handle) {
        let function = function(kernel)?;
        let get = |which| attribute(&function, which);
        into.set(KernelAttributes {
            binaryVersion: get(KERNEL_BINARY_TARGET)?,
            cacheModeCA: get(KERNEL_CACHE_MODE)?,
            constSizeBytes: get(KERNEL_CONSTANT)? as u64,
            localSizeBytes: get(KERNEL_LOCAL)? as u64,
            maxDynamicSharedSizeBytes: get(KERNEL_MAX_DYNAMIC_SHARED)?,
            maxThreadsPerBlock: get(KERNEL_MAX_THREADS)?,
            numRegs: get(KERNEL_REGISTERS)?,
            preferredShmemCarveout: 0,
            ptxVersion: get(KERNEL_PTX_TARGET)?,
            sharedSizeBytes: get(KERNEL_SHARED)? as u64,
        })
    }
    fn hipOccupancyMaxPotentialBlockSize | hipModuleOccupancyMaxPotentialBlockSize(
        grid: Out<i32>, block: Out<i32>, kernel: Handle, shared: u64, limit: i32,
    ) {
        suggest(grid, block, kernel, shared, limit)
    }
    fn hipModuleOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<i32>, block: Out<i32>, kernel: Handle, shared: u64, limit: i32, _flags: u32,
    ) {
        suggest(grid, block, kernel, shared, limit)
    }
}
