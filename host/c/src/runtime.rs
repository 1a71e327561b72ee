//! A device that is reached through the program's own callbacks.

use std::ffi::{c_int, c_void};

use anyhow::{Context, Result, ensure};
use gpuc_host::attach::Memory;
use gpuc_host::driver::hsa::Agent;

use crate::UserData;

/// How to use one device's memory. Each function gets `context` first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gpuc_runtime {
    pub context: *mut c_void,
    /// Returns device memory, or null.
    pub allocate: Option<unsafe extern "C" fn(context: *mut c_void, size: usize) -> *mut c_void>,
    pub release: Option<unsafe extern "C" fn(context: *mut c_void, memory: *mut c_void)>,
    /// Pins whole pages of host memory, and returns the device's address for them, or null.
    pub pin: Option<
        unsafe extern "C" fn(context: *mut c_void, host: *mut c_void, size: usize) -> *mut c_void,
    >,
    pub unpin: Option<unsafe extern "C" fn(context: *mut c_void, host: *mut c_void)>,
    /// Copies from the device, and returns 0 once it has.
    pub read: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            to: *mut c_void,
            from: *const c_void,
            size: usize,
        ) -> c_int,
    >,
    /// Copies to the device, and returns 0 once it has.
    pub write: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            to: *mut c_void,
            from: *const c_void,
            size: usize,
        ) -> c_int,
    >,
}

type CopyFn = unsafe extern "C" fn(*mut c_void, *mut c_void, *const c_void, usize) -> c_int;
type ReleaseFn = unsafe extern "C" fn(*mut c_void, *mut c_void);

/// A [`gpuc_runtime`] that has every function.
struct Callbacks {
    context: UserData,
    allocate: unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void,
    release: ReleaseFn,
    pin: unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> *mut c_void,
    unpin: ReleaseFn,
    read: CopyFn,
    write: CopyFn,
    /// An address in its memory, if it is a GPU of the HSA runtime.
    in_hsa: Option<u64>,
    /// Each allocation's aligned address, and the one that the runtime gave.
    allocations: Vec<(u64, u64)>,
}

const ALIGNMENT: u64 = 256;
const ZEROS_AT_A_TIME: u64 = 1 << 20;

/// The device's key and its memory.
///
/// # Safety
/// `runtime` is null or valid, and its functions do what the header says.
pub(crate) unsafe fn memory(
    runtime: *const gpuc_runtime,
    in_hsa: Option<u64>,
) -> Result<(usize, Box<dyn Memory>)> {
    // SAFETY: the caller's promise.
    let runtime = unsafe { runtime.as_ref() }.context("the runtime is a null pointer")?;
    let callbacks = || {
        Some(Callbacks {
            context: UserData(runtime.context),
            allocate: runtime.allocate?,
            release: runtime.release?,
            pin: runtime.pin?,
            unpin: runtime.unpin?,
            read: runtime.read?,
            write: runtime.write?,
            in_hsa,
            allocations: Vec::new(),
        })
    };
    let callbacks = callbacks().context("one of the runtime's functions is a null pointer")?;
    Ok((runtime.context as usize, Box::new(callbacks)))
}

impl Memory for Callbacks {
    fn alloc(&mut self, bytes: u64) -> Result<u64> {
        let padded = bytes.saturating_add(ALIGNMENT) as usize;
        // SAFETY: the promise to `memory`.
        let given = unsafe { (self.allocate)(self.context.get(), padded) } as u64;
        ensure!(given != 0, "the runtime has no memory left");
        let aligned = given.next_multiple_of(ALIGNMENT);
        self.allocations.push((aligned, given));
        Ok(aligned)
    }

    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64> {
        let (address, zeros) = (self.alloc(bytes)?, vec![0; ZEROS_AT_A_TIME as usize]);
        for offset in (0..bytes).step_by(zeros.len()) {
            let length = ZEROS_AT_A_TIME.min(bytes - offset) as usize;
            self.write(address + offset, &zeros[..length])?;
        }
        Ok(address)
    }

    fn free(&mut self, address: u64) -> Result<()> {
        for (_, given) in self.allocations.extract_if(.., |it| it.0 == address) {
            // SAFETY: the promise to `memory`.
            unsafe { (self.release)(self.context.get(), given as _) };
        }
        Ok(())
    }

    unsafe fn pin(&mut self, start: *mut u8, bytes: usize) -> Result<u64> {
        if let Some(address) = self.in_hsa {
            // SAFETY: the caller's promise.
            return unsafe { Agent::owning(address)?.pin(start, bytes) };
        }
        // SAFETY: the promise to `memory`.
        let address = unsafe { (self.pin)(self.context.get(), start.cast(), bytes) };
        ensure!(!address.is_null(), "the runtime refuses");
        Ok(address as u64)
    }

    fn unpin(&mut self, start: *mut u8, _address: u64) -> Result<()> {
        if let Some(address) = self.in_hsa {
            return Agent::owning(address)?.unpin(start);
        }
        // SAFETY: the promise to `memory`.
        unsafe { (self.unpin)(self.context.get(), start.cast()) };
        Ok(())
    }

    fn clock_rate(&self) -> Option<u64> {
        let rate = Agent::owning(self.in_hsa?).and_then(|it| it.clock_rate());
        rate.ok().filter(|&it| it != 0)
    }

    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()> {
        let to = into.as_mut_ptr().cast();
        // SAFETY: the promise to `memory`.
        let status = unsafe { (self.read)(self.context.get(), to, address as _, into.len()) };
        ensure!(status == 0, "the runtime cannot copy from the device");
        Ok(())
    }

    fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        let (to, length) = (address as _, from.len());
        // SAFETY: the promise to `memory`.
        let status = unsafe { (self.write)(self.context.get(), to, from.as_ptr().cast(), length) };
        ensure!(status == 0, "the runtime cannot copy to the device");
        Ok(())
    }
}
