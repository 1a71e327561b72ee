//! The parts of running on a GPU that both vendors share.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{CStr, c_int};
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use gpuc_host::attach::Memory;
use gpuc_host::driver::api::{self, Handle};
use gpuc_host::driver::{Driver, Gpu, Vendor};

use super::{Description, Device, Launch, STACK_ALLOWANCE, Stop, amd_stack};
use crate::options::Options;

/// The GPU that the user has chosen.
pub struct Chip {
    pub driver: &'static Driver,
    pub device: c_int,
    pub name: String,
    /// The driver's version, in its vendor's encoding.
    pub version: c_int,
}

impl Chip {
    pub fn open(vendor: Vendor, number: u16) -> Result<Self> {
        let (driver, mut name) = (Driver::load(vendor)?, [0u8; 256]);
        // SAFETY: the pointers are valid, and the name keeps its last NUL.
        unsafe {
            driver.check((driver.init)(0))?;
            super::check_device_number(number, driver.get(|count| (driver.device_count)(count))?)?;
            let device = driver.get(|device| (driver.device)(device, number.into()))?;
            let room = name.len() as c_int - 1;
            driver.check((driver.device_name)(name.as_mut_ptr().cast(), room, device))?;
            Ok(Self {
                driver,
                device,
                name: CStr::from_bytes_until_nul(&name)?.to_string_lossy().into(),
                version: driver.get(|version| (driver.version)(version))?,
            })
        }
    }

    pub fn attribute(&self, attribute: c_int) -> Result<c_int> {
        self.driver.attribute(self.device, attribute)
    }
}

/// What sizes the kernels' stacks.
pub struct Stacks {
    /// What the code says about each kernel.
    pub needs: HashMap<String, gpuc_sim::StackNeed>,
    /// The major one, on AMD.
    pub hip_version: Option<i32>,
}

/// A module on the current GPU.
pub struct Loaded {
    driver: &'static Driver,
    gpu: Gpu,
    module: Handle,
    description: Description,
    stacks: Stacks,
    stack: Option<u64>,
    /// The limit that has been set for recursion so far.
    stack_limit: u64,
    kernels: HashMap<String, Handle>,
}

impl Loaded {
    pub fn new(
        driver: &'static Driver,
        module: Handle,
        stacks: Stacks,
        description: Description,
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            driver,
            gpu: Gpu::current(driver)?,
            module,
            description,
            stacks,
            stack: options.stack,
            stack_limit: 0,
            kernels: HashMap::new(),
        })
    }

    /// Finds a kernel, and makes sure that its stack is there.
    fn kernel(&mut self, name: &str) -> Result<Option<Handle>> {
        if let Some(&kernel) = self.kernels.get(name) {
            return Ok(Some(kernel));
        }
        let driver = self.driver;
        // SAFETY: the module is loaded.
        let Some(kernel) = (unsafe { driver.find_kernel(self.module, name) })? else {
            return Ok(None);
        };
        let limit = self.stack_limit_for(name, kernel)?;
        if limit > self.stack_limit {
            // SAFETY: no kernel is running.
            let status = unsafe { (driver.set_limit)(api::LIMIT_STACK, limit as usize) };
            driver.check(status).with_context(|| {
                format!("cannot give each thread {limit} bytes of stack; lower --stack")
            })?;
            self.stack_limit = limit;
        }
        self.kernels.insert(name.to_owned(), kernel);
        Ok(Some(kernel))
    }

    /// Unless it is asked for more, NVIDIA's driver allows a block 48K, static variables included.
    fn allow_shared(&self, kernel: Handle, bytes: u32) -> Result<()> {
        if bytes == 0 || self.driver.vendor() == Vendor::Hip {
            return Ok(());
        }
        // SAFETY: the kernel is loaded.
        let status = unsafe {
            (self.driver.set_kernel_attribute)(kernel, api::CUDA_MAX_DYNAMIC_SHARED, bytes as c_int)
        };
        self.driver.check(status).with_context(|| {
            format!("this GPU cannot give a block {bytes} bytes of dynamic shared memory")
        })
    }

    /// A driver sizes the stack itself wherever the call graph bounds it. The limit is for the rest.
    fn stack_limit_for(&self, name: &str, kernel: Handle) -> Result<u64> {
        let need = self.stacks.needs.get(name);
        if let Some(version) = self.stacks.hip_version {
            return amd_stack::limit(need.copied().unwrap_or_default(), self.stack, version);
        } else if let Some(given) = self.stack {
            return Ok(given);
        }
        // SAFETY: the kernel is loaded.
        let frame = self.driver.get(|bytes| unsafe {
            (self.driver.kernel_attribute)(bytes, api::CUDA_LOCAL_BYTES, kernel)
        })?;
        Ok(match need {
            Some(need) if !need.unbounded => 0,
            need => need.map_or(0, |need| need.bytes).max(frame as u64) + STACK_ALLOWANCE,
        })
    }
}

impl Device for Loaded {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn memory(&mut self) -> &mut dyn Memory {
        &mut self.gpu
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        self.gpu.free_memory().map(Some)
    }

    fn global(&mut self, name: &str) -> Result<Option<u64>> {
        // SAFETY: the module is loaded.
        unsafe { self.driver.find_variable(self.module, name) }
    }

    fn has_kernel(&mut self, name: &str) -> Result<bool> {
        Ok(self.kernel(name)?.is_some())
    }

    fn launch(&mut self, launch: &Launch, _: &AtomicBool) -> Result<Option<Stop>> {
        let kernel = self.kernel(launch.kernel)?;
        let kernel =
            kernel.with_context(|| format!("the program has no kernel {}", launch.kernel))?;
        let (driver, [a, b, c], [x, y, z]) = (self.driver, launch.grid.blocks, launch.grid.threads);
        let shared = launch.grid.shared;
        self.allow_shared(kernel, shared)?;
        let pointer = |bytes: &&[u8]| bytes.as_ptr().cast_mut().cast();
        let mut parameters: Vec<Handle> = launch.parameters.iter().map(pointer).collect();
        let (stream, parameters, extra) = (null_mut(), parameters.as_mut_ptr(), null_mut());
        // SAFETY: the parameters are those that the library's kernels take, and are only read.
        let started =
            unsafe { (driver.launch)(kernel, a, b, c, x, y, z, shared, stream, parameters, extra) };
        // SAFETY: it takes no arguments. HIP may abort here instead, which the supervisor sees.
        let ended = unsafe { (driver.synchronize)() };
        // A blocking launch also returns the kernel's own error. That one is sticky, so it is checked first.
        let Err(error) = driver.check(ended) else {
            let started = driver.check(started);
            return started
                .context("the driver refuses the launch")
                .map(|()| None);
        };
        let what = match ended {
            api::ERROR_LAUNCH_FAILED | api::ERROR_ILLEGAL_INSTRUCTION => "a trap or another fault",
            _ => "a fault",
        };
        Ok(Some(Stop::Crashed(format!(
            "the kernel ended with {what}: {error}. --backend sim can name the thread and the place"
        ))))
    }
}
