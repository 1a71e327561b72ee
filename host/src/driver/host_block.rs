//! Pinned host memory that the driver has allocated.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::Arc;

use anyhow::Result;

use super::Driver;
use super::api::{self, Handle};
use crate::device_memory::HostBlock;

/// A CUDA context that only owns memory. The program's own context would free that in a reset, or as
/// the process exits, while a thread of ours still reads it.
pub(super) struct Owner {
    driver: &'static Driver,
    context: Handle,
}

// SAFETY: a driver's handles belong to no thread.
unsafe impl Send for Owner {}
// SAFETY: the same.
unsafe impl Sync for Owner {}

impl Owner {
    /// On the device of the current context, which stays current.
    pub fn new(driver: &'static Driver) -> Result<Self> {
        // SAFETY: each has one result, and the new context is on top of this thread's stack.
        unsafe {
            let device = driver.get(|device| (driver.current_device)(device))?;
            let context = driver.get(|context| (driver.create_context)(context, 0, device))?;
            let owner = Self { driver, context };
            driver.get(|context| (driver.pop_context)(context))?;
            Ok(owner)
        }
    }

    /// Runs `calls` with this context current.
    fn within<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        let driver = self.driver;
        // SAFETY: the context lives as long as this.
        driver.check(unsafe { (driver.push_context)(self.context) })?;
        let result = calls();
        // SAFETY: it has one result.
        let popped = driver.get(|context| unsafe { (driver.pop_context)(context) });
        popped.and(result)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: the last of its blocks has gone. This frees them all.
        unsafe { (self.driver.destroy_context)(self.context) };
    }
}

pub(super) struct Block {
    driver: &'static Driver,
    /// HIP has no contexts.
    owner: Option<Arc<Owner>>,
    start: *mut c_void,
    bytes: usize,
    on_device: u64,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Block {}

impl Block {
    /// For the current context or device.
    pub fn new(driver: &'static Driver, owner: Option<Arc<Owner>>, bytes: usize) -> Result<Self> {
        // SAFETY: it has one result.
        let alloc = |flags| driver.get(|start| unsafe { (driver.alloc_host)(start, bytes, flags) });
        let shared = api::HOST_PORTABLE | api::HOST_MAPPED;
        let start = match &owner {
            Some(owner) => owner.within(|| alloc(shared)),
            None => alloc(shared | api::HIP_HOST_COHERENT),
        }?;
        let mut block = Self {
            driver,
            owner,
            start,
            bytes,
            on_device: 0,
        };
        // SAFETY: the memory is mapped for every context.
        let locate = |address: &mut _| unsafe { (driver.registered_address)(address, start, 0) };
        block.on_device = driver.get(locate)?;
        Ok(block)
    }
}

impl HostBlock for Block {
    fn on_host(&self) -> (*mut u8, usize) {
        (self.start.cast(), self.bytes)
    }

    fn on_device(&self) -> u64 {
        self.on_device
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if self.owner.is_none() {
            // SAFETY: this is its last use.
            let free = || unsafe { (self.driver.free_host)(self.start) };
            self.driver.keeping_last_error(free);
        }
    }
}
