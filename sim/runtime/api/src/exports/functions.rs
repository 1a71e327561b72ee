//! A kernel's attributes, and how many of its blocks fit.

use std::ffi::c_char;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use gpuc_runtime::handles::Handle;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result};

use crate::abi::{Out, calls, lacks};
use crate::code::{Function, Kernel};
use crate::constants::*;
use crate::contexts::{current, primary};
use crate::kernels::function_in;
use crate::platform::platform;
use crate::structs::KernelAttributes;

/// Gives the dynamic shared memory for a size of block.
pub type SharedForBlock = unsafe extern "C" fn(i32) -> u64;

pub fn function(name: Handle) -> Result<Arc<Function>> {
    function_in(&current()?, name)
}

fn function_on(device: i32, name: Handle) -> Result<Arc<Function>> {
    function_in(&primary(device)?.context()?, name)
}

pub fn attribute(function: &Function, which: i32) -> Result<i32> {
    let value = match which {
        KERNEL_MAX_THREADS => function.most_threads(),
        KERNEL_SHARED => function.static_shared,
        KERNEL_CONSTANT => function.module.constant_bytes as u32,
        KERNEL_LOCAL => function.kernel().stack.bytes as u32,
        KERNEL_REGISTERS => function.registers,
        KERNEL_PTX_TARGET => function.module.target,
        KERNEL_BINARY_TARGET => platform().chip().number,
        KERNEL_MAX_DYNAMIC_SHARED => function.most_dynamic_shared.load(Relaxed),
        KERNEL_CARVEOUT => function.carveout.load(Relaxed) as u32,
        KERNEL_CACHE_MODE | KERNEL_FIRST_OF_CLUSTERS..=KERNEL_LAST_OF_CLUSTERS => 0,
        _ => return Err(Error::InvalidValue),
    };
    Ok(value as i32)
}

fn set_attribute(function: &Function, which: i32, value: i32) -> Result {
    let room = platform()
        .chip()
        .most_shared
        .saturating_sub(function.static_shared) as i32;
    match which {
        KERNEL_MAX_DYNAMIC_SHARED if (0..=room).contains(&value) => {
            function.most_dynamic_shared.store(value as u32, Relaxed);
        }
        KERNEL_CARVEOUT if (-1..=100).contains(&value) => function.carveout.store(value, Relaxed),
        KERNEL_FIRST_OF_CLUSTERS..=KERNEL_LAST_OF_CLUSTERS => return lacks("clusters"),
        _ => return Err(Error::InvalidValue),
    }
    Ok(())
}

fn resident(blocks: Out<i32>, name: Handle, threads: i32, shared: u64) -> Result {
    Error::InvalidValue.unless(threads > 0)?;
    blocks.set(function(name)?.resident_blocks(threads as u32, shared) as i32)
}

/// The largest block that keeps the most threads resident, and the grid that then fills the chip.
pub fn best_block(
    name: Handle,
    varying: Option<SharedForBlock>,
    shared: u64,
    limit: i32,
) -> Result<[i32; 2]> {
    let function = function(name)?;
    let limit = u32::try_from(limit).or(Err(Error::InvalidValue))?;
    let most = function
        .most_threads()
        .min(if limit == 0 { u32::MAX } else { limit });
    let warp = platform().chip().warp;
    let sizes = (1..=most.div_ceil(warp)).map(|warps| most.min(warps * warp));
    let fitted = sizes.map(|threads| {
        // SAFETY: the program has asked for this call.
        let shared = varying.map_or(shared, |varying| unsafe { varying(threads as i32) });
        (function.resident_blocks(threads, shared), threads)
    });
    let best = fitted
        .filter(|it| it.0 > 0)
        .max_by_key(|(blocks, threads)| blocks * threads);
    let (blocks, threads) = best.unwrap_or_default();
    Ok([blocks * Settings::get().config.multiprocessors, threads].map(|it| it as i32))
}

calls! {
    fn cuFuncGetAttribute | hipFuncGetAttribute(value: Out<i32>, which: i32, name: Handle) {
        value.set(attribute(&*function(name)?, which)?)
    }
    fn cuKernelGetAttribute(value: Out<i32>, which: i32, name: Handle, device: i32) {
        value.set(attribute(&*function_on(device, name)?, which)?)
    }
    fn cudaFuncGetAttributes(into: Out<KernelAttributes>, name: Handle) {
        let function = function(name)?;
        let get = |which| attribute(&function, which);
        into.set(KernelAttributes {
            sharedSizeBytes: get(KERNEL_SHARED)? as u64,
            constSizeBytes: get(KERNEL_CONSTANT)? as u64,
            localSizeBytes: get(KERNEL_LOCAL)? as u64,
            maxThreadsPerBlock: get(KERNEL_MAX_THREADS)?,
            numRegs: get(KERNEL_REGISTERS)?,
            ptxVersion: get(KERNEL_PTX_TARGET)?,
            binaryVersion: get(KERNEL_BINARY_TARGET)?,
            cacheModeCA: get(KERNEL_CACHE_MODE)?,
            maxDynamicSharedSizeBytes: get(KERNEL_MAX_DYNAMIC_SHARED)?,
            preferredShmemCarveout: get(KERNEL_CARVEOUT)?,
            _rest: [0; _],
        })
    }
    fn cuFuncSetAttribute | cudaFuncSetAttribute | hipFuncSetAttribute(name: Handle, which: i32, value: i32) {
        set_attribute(&*function(name)?, which, value)
    }
    fn cuKernelSetAttribute(which: i32, value: i32, name: Handle, device: i32) {
        set_attribute(&*function_on(device, name)?, which, value)
    }
    fn cudaKernelSetAttributeForDevice(name: Handle, which: i32, value: i32, device: i32) {
        set_attribute(&*function_on(device, name)?, which, value)
    }
    /// Hints, which change nothing here.
    fn cuFuncSetCacheConfig | cudaFuncSetCacheConfig | cuFuncSetSharedMemConfig | cudaFuncSetSharedMemConfig
        | hipFuncSetCacheConfig | hipFuncSetSharedMemConfig(
        name: Handle, _preference: i32,
    ) {
        function(name).map(drop)
    }
    fn cuKernelSetCacheConfig(name: Handle, _preference: i32, device: i32) {
        function_on(device, name).map(drop)
    }

    fn cuFuncGetName | cudaFuncGetName(text: Out<*const c_char>, name: Handle) {
        text.set(function(name)?.c_name.as_ptr())
    }
    fn cuKernelGetName(text: Out<*const c_char>, name: Handle) {
        text.set(name.get::<Kernel>()?.c_name.as_ptr())
    }
    fn cuFuncGetModule(module: Out<Handle>, name: Handle) {
        module.set(function(name)?.module.handle)
    }
    fn cuKernelGetFunction | cudaGetFuncBySymbol | hipGetFuncBySymbol(found: Out<Handle>, name: Handle) {
        found.set(function(name)?.handle)
    }
    fn cuFuncLoad(name: Handle) {
        function(name).map(drop)
    }
    fn cuFuncIsLoaded(is_loaded: Out<i32>, name: Handle) {
        function(name).and(is_loaded.set(1))
    }
    fn cuFuncGetParamInfo | cuKernelGetParamInfo | cudaFuncGetParamInfo(
        name: Handle, index: usize, offset: Out<u64>, bytes: Out<u64>,
    ) {
        let parameter = *function(name)?.kernel().params.get(index).ok_or(Error::InvalidValue)?;
        bytes.offer(parameter.1);
        offset.set(parameter.0)
    }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor | cudaOccupancyMaxActiveBlocksPerMultiprocessor
        | hipModuleOccupancyMaxActiveBlocksPerMultiprocessor | hipOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: Out<i32>, name: Handle, threads: i32, shared: u64,
    ) {
        resident(blocks, name, threads, shared)
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags | cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
        | hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
        | hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<i32>, name: Handle, threads: i32, shared: u64, _flags: u32,
    ) {
        resident(blocks, name, threads, shared)
    }
    fn cuOccupancyMaxPotentialBlockSize(
        grid: Out<i32>, block: Out<i32>, name: Handle, varying: Option<SharedForBlock>, shared: u64, limit: i32,
    ) {
        let [blocks, threads] = best_block(name, varying, shared, limit)?;
        grid.set(blocks).and(block.set(threads))
    }
    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<i32>, block: Out<i32>, name: Handle, varying: Option<SharedForBlock>, shared: u64, limit: i32,
        _flags: u32,
    ) {
        let [blocks, threads] = best_block(name, varying, shared, limit)?;
        grid.set(blocks).and(block.set(threads))
    }
    fn cuOccupancyAvailableDynamicSMemPerBlock | cudaOccupancyAvailableDynamicSMemPerBlock(
        bytes: Out<u64>, name: Handle, blocks: i32, threads: i32,
    ) {
        let function = function(name)?;
        let fits = |shared: &u32| function.resident_blocks(threads as u32, (*shared).into()) >= blocks as u32;
        let most = (0..=function.most_dynamic_shared.load(Relaxed)).rfind(fits);
        bytes.set(most.filter(|_| blocks > 0).ok_or(Error::InvalidValue)?.into())
    }
}
