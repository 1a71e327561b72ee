//! Attaching, flushing and detaching.

use std::ffi::{c_char, c_int, c_uint, c_void};

use anyhow::{Result, bail, ensure};
use gpuc_host::attach::{Table, keep_loaded};
use gpuc_host::driver::Vendor;

use crate::runtime::gpuc_runtime;
use crate::settings::{host, host_if_started, stop_host};
use crate::{status, text};

/// Whose API the program uses: GPUC_CUDA or GPUC_HIP.
pub type gpuc_vendor = c_uint;
pub const GPUC_CUDA: gpuc_vendor = 0;
pub const GPUC_HIP: gpuc_vendor = 1;

fn vendor_of(vendor: gpuc_vendor) -> Result<Vendor> {
    match vendor {
        GPUC_CUDA => Ok(Vendor::Cuda),
        GPUC_HIP => Ok(Vendor::Hip),
        _ => bail!("{vendor} is not a vendor; give GPUC_CUDA or GPUC_HIP"),
    }
}

/// Serves a CUmodule of the current context, or a hipModule_t of the current device.
///
/// Call it before the module's first launch. It may wait for running kernels, and is legal while a
/// graph is being captured. All the modules of one device share a ring and a heap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_attach_module(vendor: gpuc_vendor, module: *mut c_void) -> c_int {
    status(|| {
        ensure!(!module.is_null(), "the module is a null pointer");
        let vendor = vendor_of(vendor)?;
        // SAFETY: the caller's promise.
        unsafe { host()?.attach_module(vendor, module) }
    })
}

/// Serves a module of a runtime, on the current device. <gpuc/attach.h> calls this for you.
///
/// `table` is the address on the device of `count` pointers, to the library's variables with these
/// names. A second call for one table is quick. A shared library that holds `names` stays loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_attach_variables(
    vendor: gpuc_vendor,
    names: *const *const c_char,
    count: usize,
    table: *const c_void,
) -> c_int {
    let attach = |table: Table| host()?.attach_table(vendor_of(vendor)?, table);
    // SAFETY: the caller's promise.
    status(|| unsafe { with_table(names, count, table, attach) })
}

/// Whether gpuc_attach_variables has attached this table on the current device: 1 or 0.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_is_attached(vendor: gpuc_vendor, table: *const c_void) -> c_int {
    let asked = host_if_started().zip(vendor_of(vendor).ok());
    c_int::from(asked.is_some_and(|(host, vendor)| host.has_table(vendor, table as u64)))
}

/// Like gpuc_attach_variables, on a device that gpuc reaches only through callbacks, such as one of OpenMP's.
///
/// `*runtime` is copied. Its `context` tells devices apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_attach_with(
    runtime: *const gpuc_runtime,
    names: *const *const c_char,
    count: usize,
    table: *const c_void,
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { attach_through(runtime, names, count, table, None) }
}

/// Like gpuc_attach_with, on an AMD GPU whose runtime is built on HSA, as OpenMP's is.
///
/// It asks HSA for the clock's rate, and pins through HSA in place of the runtime's own functions,
/// whose memory need not be coherent while a kernel runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuc_attach_with_hsa(
    runtime: *const gpuc_runtime,
    names: *const *const c_char,
    count: usize,
    table: *const c_void,
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { attach_through(runtime, names, count, table, Some(table as u64)) }
}

/// # Safety
/// As for [`gpuc_attach_with`].
unsafe fn attach_through(
    runtime: *const gpuc_runtime,
    names: *const *const c_char,
    count: usize,
    table: *const c_void,
    in_hsa: Option<u64>,
) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let (key, memory) = crate::runtime::memory(runtime, in_hsa)?;
        let attach = |table: Table| host()?.attach_table_with(key, || memory, table);
        with_table(names, count, table, attach)
    })
}

/// # Safety
/// `names` is null, or an array of `count` C strings.
unsafe fn with_table(
    names: *const *const c_char,
    count: usize,
    table: *const c_void,
    attach: impl FnOnce(Table) -> Result<bool>,
) -> Result<()> {
    ensure!(!names.is_null(), "the array of names is a null pointer");
    // SAFETY: the caller's promise.
    let name = |index| Ok(unsafe { text(*names.add(index), "a variable's name") }?.to_str()?);
    let listed = (0..count).map(name).collect::<Result<Vec<_>>>()?;
    let is_new = attach(Table {
        address: table as u64,
        names: &listed,
    })?;
    if is_new {
        // If it were unloaded, another module could get this table's address and seem attached.
        keep_loaded(names.addr());
    }
    Ok(())
}

/// Waits until all that kernels have sent so far is written, and their posted calls have run.
///
/// That includes what they have written to regular files that are still open.
///
/// It does not wait for the kernels: synchronise first. What the host has printed before comes
/// before their text, and what it prints afterwards comes after. It fails if a kernel has failed an
/// assert or called abort or exit, or if something could not be served. No callback may call it.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_flush() -> c_int {
    status(|| host_if_started().map_or(Ok(()), |host| host.flush()))
}

/// Call it before hipDeviceReset. <gpuc/attach.h> does that for you.
///
/// It detaches the current device, whose variables the reset would leave pointing to freed memory.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_prepare_reset(vendor: gpuc_vendor) -> c_int {
    status(|| host_if_started().map_or(Ok(()), |host| host.prepare_reset(vendor_of(vendor)?)))
}

/// Waits for running kernels, flushes, closes their files, and frees the rings and heaps on all devices.
///
/// It fails where a flush would, and if anything that a kernel left in an open file has been lost.
/// A module's calls to the host then trap, until it is attached again. A program need not detach:
/// what is left is delivered when it exits or aborts.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_detach() -> c_int {
    status(|| stop_host().map_or(Ok(()), |host| host.detach()))
}
