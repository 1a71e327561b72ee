//! One GPU's memory, reached without disturbing the program that owns it.

#![allow(unsafe_code)]

use std::ffi::{CString, c_int};
use std::ptr::null_mut;
use std::sync::{Arc, Weak};

use anyhow::{Result, ensure};

use super::api::{self, Handle};
use super::host_block::{Block, Owner};
use super::{Driver, Vendor};
use crate::device_memory::{HostBlock, Memory};

/// A CUDA context, or the number of a HIP device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContextId(usize);

impl Driver {
    /// The calling thread's current context.
    pub fn context(&self) -> Result<ContextId> {
        // SAFETY: each has one result.
        unsafe {
            Ok(ContextId(match self.vendor {
                Vendor::Cuda => self.get(|context| (self.current_context)(context))? as usize,
                Vendor::Hip => self.get(|device| (self.current_device)(device))? as usize,
            }))
        }
    }

    /// # Safety
    /// A context must not have been destroyed.
    unsafe fn make_current(&self, ContextId(context): ContextId) -> Result<()> {
        // SAFETY: the caller's promise.
        self.check(unsafe {
            match self.vendor {
                Vendor::Cuda => (self.set_context)(context as Handle),
                Vendor::Hip => (self.set_device)(context as c_int),
            }
        })
    }

    /// Runs `calls` with a context current, and then restores the one that was.
    ///
    /// # Safety
    /// The context must not have been destroyed.
    unsafe fn within<T>(&self, context: ContextId, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        self.keeping_last_error(|| {
            let before = self.context()?;
            // SAFETY: the caller's promise.
            unsafe { self.make_current(context) }?;
            let result = self.with_relaxed_capture(calls);
            // SAFETY: it was current a moment ago.
            unsafe { self.make_current(before) }?;
            result
        })
    }

    /// The address of a module's variable.
    ///
    /// # Safety
    /// The module is loaded in the current context.
    pub unsafe fn find_variable(&self, module: Handle, name: &str) -> Result<Option<u64>> {
        let name = CString::new(name)?;
        // SAFETY: the caller's promise.
        let ask = |at: &mut _| unsafe { (self.variable)(at, &mut 0, module, name.as_ptr()) };
        // SAFETY: it is current.
        unsafe { self.within(self.context()?, || self.find(ask)) }
    }

    /// # Safety
    /// As for [`find_variable`](Self::find_variable).
    pub unsafe fn find_kernel(&self, module: Handle, name: &str) -> Result<Option<Handle>> {
        let name = CString::new(name)?;
        // SAFETY: the caller's promise.
        self.find(|kernel| unsafe { (self.kernel)(kernel, module, name.as_ptr()) })
    }

    pub fn attribute(&self, device: c_int, attribute: c_int) -> Result<c_int> {
        // SAFETY: it has one result.
        self.get(|value| unsafe { (self.device_attribute)(value, attribute, device) })
    }

    /// While any thread captures a graph, allocating is an error unless this thread opts out.
    fn with_relaxed_capture<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        // SAFETY: the mode is a valid one, and only this thread's changes.
        let swap = |mode: &mut c_int| self.check(unsafe { (self.swap_capture_mode)(mode) });
        let mut mode = api::CAPTURE_RELAXED;
        swap(&mut mode)?;
        let result = calls();
        swap(&mut mode).and(result)
    }
}

/// The memory of one CUDA context or HIP device.
///
/// Any thread may use it, also while the program captures a graph. It copies on a stream of its
/// own, which no other stream waits for.
pub struct Gpu {
    driver: &'static Driver,
    context: ContextId,
    stream: Handle,
    /// The address and id of an allocation whose loss shows a reset. A reset keeps a context's handle
    /// and uses its addresses again, but an id is never used twice.
    sentinel: (u64, u64),
    /// That of its blocks of host memory, while there are any.
    owner: Weak<Owner>,
}

// SAFETY: a driver's handles belong to no thread.
unsafe impl Send for Gpu {}

impl Gpu {
    /// The calling thread's current context or device.
    pub fn current(driver: &'static Driver) -> Result<Self> {
        let context = driver.context()?;
        ensure!(
            driver.vendor == Vendor::Hip || context != ContextId(0),
            "this thread has no current CUDA context; attach where the module's context is current"
        );
        let mut gpu = Self {
            driver,
            context,
            stream: null_mut(),
            sentinel: (0, 0),
            owner: Weak::new(),
        };
        gpu.start().map(|()| gpu)
    }

    /// Makes its stream and its sentinel.
    fn start(&mut self) -> Result<()> {
        let driver = self.driver;
        // SAFETY: it has one result.
        let create =
            |stream: &mut _| unsafe { (driver.create_stream)(stream, api::STREAM_NON_BLOCKING) };
        self.stream = self.while_current(|| driver.get(create))?;
        self.sentinel.0 = self.alloc(1)?;
        self.sentinel.1 = driver.get(|id| self.query_sentinel(id))?;
        Ok(())
    }

    /// The bytes that are not allocated.
    pub fn free_memory(&self) -> Result<u64> {
        // SAFETY: both pointers are valid.
        let ask = |free: &mut _| unsafe { (self.driver.memory_info)(free, &mut 0) };
        Ok(self.while_current(|| self.driver.get(ask))? as u64)
    }

    fn host_block(&mut self, bytes: usize) -> Result<Box<dyn HostBlock>> {
        let (driver, mut owner) = (self.driver, self.owner.upgrade());
        if owner.is_none() && driver.vendor == Vendor::Cuda {
            let new = Arc::new(self.while_current(|| Owner::new(driver))?);
            (self.owner, owner) = (Arc::downgrade(&new), Some(new));
        }
        let block = self.while_current(|| Block::new(driver, owner, bytes))?;
        Ok(Box::new(block))
    }

    fn query_sentinel(&self, id: &mut u64) -> api::Status {
        let id = std::ptr::from_mut(id).cast();
        // SAFETY: an id has at most 8 bytes, and any address may be asked about.
        let ask = || unsafe {
            (self.driver.pointer_attribute)(id, api::POINTER_BUFFER_ID, self.sentinel.0)
        };
        self.driver.keeping_last_error(ask)
    }

    fn while_current<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        // SAFETY: `exists` finds a destroyed context without coming here, and no call follows that.
        unsafe { self.driver.within(self.context, calls) }
    }

    fn call(&self, call: impl FnOnce() -> api::Status) -> Result<()> {
        self.while_current(|| self.driver.check(call()))
    }

    /// Runs a copy or a fill to its end.
    fn transfer(&self, start: impl FnOnce(Handle) -> api::Status) -> Result<()> {
        self.while_current(|| {
            self.driver.check(start(self.stream))?;
            // SAFETY: the stream is ours.
            let status = unsafe { (self.driver.synchronize_stream)(self.stream) };
            self.driver.check(status)
        })
    }
}

impl Memory for Gpu {
    fn alloc(&mut self, bytes: u64) -> Result<u64> {
        // SAFETY: it has one result.
        let alloc = |address: &mut _| unsafe { (self.driver.alloc)(address, bytes as usize) };
        self.while_current(|| self.driver.get(alloc))
    }

    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64> {
        let address = self.alloc(bytes)?;
        // SAFETY: that much has just been allocated.
        self.transfer(|stream| unsafe { (self.driver.fill)(address, 0, bytes as usize, stream) })?;
        Ok(address)
    }

    fn free(&mut self, address: u64) -> Result<()> {
        // SAFETY: the driver checks the address, and waits for running kernels.
        self.call(|| unsafe { (self.driver.free)(address) })
    }

    unsafe fn pin(&mut self, start: *mut u8, bytes: usize) -> Result<u64> {
        let (driver, start) = (self.driver, start.cast());
        // SAFETY: the caller's promise. HIP makes the memory fine-grained unless a flag says not to.
        self.while_current(|| unsafe {
            driver.check((driver.register)(start, bytes, api::REGISTER_MAPPED))?;
            driver.get(|address| (driver.registered_address)(address, start, 0))
        })
    }

    fn unpin(&mut self, start: *mut u8, _address: u64) -> Result<()> {
        let start = start.cast();
        // SAFETY: the driver checks the address.
        self.call(|| unsafe { (self.driver.unregister)(start) })
    }

    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()> {
        // SAFETY: the host's range is a slice, and the driver checks the device's.
        self.transfer(|stream| unsafe {
            (self.driver.copy_out)(into.as_mut_ptr().cast(), address, into.len(), stream)
        })
    }

    fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        // SAFETY: the host's range is a slice, and the driver checks the device's.
        self.transfer(|stream| unsafe {
            (self.driver.copy_in)(address, from.as_ptr().cast(), from.len(), stream)
        })
    }

    fn alloc_on_host(&mut self, bytes: usize) -> Option<Result<Box<dyn HostBlock>>> {
        Some(self.host_block(bytes))
    }

    fn clock_rate(&self) -> Option<u64> {
        let (driver, device) = (self.driver, self.context.0 as c_int);
        let ask = || driver.attribute(device, api::HIP_WALL_CLOCK_KILOHERTZ).ok();
        let kilohertz =
            (driver.vendor == Vendor::Hip).then(|| driver.keeping_last_error(ask))??;
        (kilohertz > 0).then(|| kilohertz as u64 * 1000)
    }

    fn vendor_heap_bytes(&self) -> Option<u64> {
        // SAFETY: it has one result.
        let ask = |bytes: &mut _| unsafe { (self.driver.limit)(bytes, api::LIMIT_HEAP) };
        Some(self.while_current(|| self.driver.get(ask)).ok()? as u64)
    }

    fn resident_threads(&self) -> Option<u64> {
        let driver = self.driver;
        let [units, threads] = match driver.vendor {
            Vendor::Cuda => [api::CUDA_MULTIPROCESSORS, api::CUDA_MULTIPROCESSOR_THREADS],
            Vendor::Hip => [api::HIP_MULTIPROCESSORS, api::HIP_MULTIPROCESSOR_THREADS],
        };
        let product = self.while_current(|| {
            // SAFETY: it has one result.
            let device = driver.get(|device| unsafe { (driver.current_device)(device) })?;
            Ok(driver.attribute(device, units)? as u64 * driver.attribute(device, threads)? as u64)
        });
        product.ok().filter(|&threads| threads != 0)
    }

    fn exists(&self) -> bool {
        let mut id = 0;
        match self.query_sentinel(&mut id) {
            0 => id == self.sentinel.1,
            // This says nothing about the allocation, only about the calling thread.
            api::ERROR_INVALID_CONTEXT => true,
            _ => false,
        }
    }

    fn renew(&mut self) -> bool {
        self.driver.vendor == Vendor::Hip && self.start().is_ok()
    }

    fn can_run_kernels(&self) -> bool {
        // SAFETY: the stream is ours. Asking never waits, and gives any kernel's sticky error.
        let query = || match unsafe { (self.driver.query_stream)(self.stream) } {
            api::ERROR_NOT_READY => 0,
            status => status,
        };
        self.exists() && self.call(query).is_ok()
    }

    fn wait_for_kernels(&mut self) -> Result<()> {
        // SAFETY: it takes no arguments.
        self.call(|| unsafe { (self.driver.synchronize)() })
    }

    fn close(&mut self) -> Result<()> {
        self.free(self.sentinel.0)?;
        // SAFETY: the stream is ours, and this is its last use.
        self.call(|| unsafe { (self.driver.destroy_stream)(self.stream) })
    }
}
