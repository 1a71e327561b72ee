//! The devices that one program has attached.

#![allow(unsafe_code)]

use std::collections::HashSet;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tokio::task::AbortHandle;

use super::device_server::DeviceServer;
use super::runtime_thread::RuntimeThread;
use super::{DeviceResources, HeapOptions, Memory, Options, Variables, exit_flush};
use crate::driver::{ContextId, Driver, Gpu, Vendor};
use crate::{Handlers, Kernel, Mailbox};

const DEFAULT_HEAP_BYTES: u64 = 64 << 20;

/// An array in device memory that holds the addresses of the library's variables.
///
/// It replaces the module where a runtime gives no access to its modules.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The array's address on the device.
    pub address: u64,
    /// The name of the variable that each element points to. An element may be null.
    pub names: &'a [&'a str],
}

/// Serves the kernels of the modules that are attached to it. Any thread may use it.
///
/// Their output appears while they run. What is left is delivered by [`flush`](Self::flush), by
/// dropping the host, and when the process exits or aborts.
pub struct Host {
    options: Options,
    devices: Mutex<Vec<Device>>,
    runtime_thread: RuntimeThread,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Driver(Vendor, ContextId),
    Callbacks(usize),
}

struct Device {
    key: Key,
    memory: Box<dyn Memory>,
    resources: DeviceResources,
    server: Arc<DeviceServer>,
    watcher: AbortHandle,
    /// The address of each [`Table`] that is attached.
    tables: HashSet<u64>,
}

impl Host {
    /// No driver is loaded, and nothing is allocated, until a module is attached.
    pub fn start(options: Options) -> Result<Self> {
        Ok(Self {
            options,
            devices: Mutex::default(),
            runtime_thread: RuntimeThread::start().context("cannot start the server's threads")?,
        })
    }

    /// The functions that kernels may call.
    pub fn handlers(&self) -> &Handlers {
        &self.options.server.handlers
    }

    /// Attaches a module before its first launch. This may wait for running kernels.
    ///
    /// # Safety
    /// `module` is a `CUmodule` of the current context, or a `hipModule_t` of the current device.
    /// The host must be detached before any other context that it has attached is destroyed.
    pub unsafe fn attach_module(&self, vendor: Vendor, module: *mut c_void) -> Result<()> {
        let driver = Driver::load(vendor)?;
        self.with_gpu(driver, |device| {
            // SAFETY: the caller's promise.
            let variables = Variables::find(|name| unsafe { driver.find_variable(module, name) })?;
            device.set_up(&variables, &self.options)
        })
    }

    /// Attaches the module that holds a table on the current device, and says whether that is new.
    /// If it is not, this is quick enough to come before every launch.
    pub fn attach_table(&self, vendor: Vendor, table: Table) -> Result<bool> {
        let attach = |device: &mut Device| device.attach_table(table, &self.options);
        self.with_gpu(Driver::load(vendor)?, attach)
    }

    /// Whether the table at this address is attached on the current device.
    pub fn has_table(&self, vendor: Vendor, address: u64) -> bool {
        let Ok(context) = Driver::load(vendor).and_then(|driver| driver.context()) else {
            return false;
        };
        self.devices().iter().any(|device| {
            device.key == Key::Driver(vendor, context)
                && device.tables.contains(&address)
                && device.memory.exists()
        })
    }

    /// Attaches a table on a device that only the caller can reach. `open` is called once for each `key`.
    pub fn attach_table_with(
        &self,
        key: usize,
        open: impl FnOnce() -> Box<dyn Memory>,
        table: Table,
    ) -> Result<bool> {
        let attach = |device: &mut Device| device.attach_table(table, &self.options);
        self.with_device(Key::Callbacks(key), || Ok(open()), attach)
    }

    /// Waits until all that kernels have sent so far is written, to regular files too, and their
    /// posted calls have run. It does not wait for the kernels.
    ///
    /// It fails if a kernel has failed an `assert` or called `abort` or `exit`, or if something
    /// could not be served. The reason has also been printed on `stderr`.
    pub fn flush(&self) -> Result<()> {
        let states: Vec<_> = (self.devices().iter())
            .map(|device| (Arc::clone(&device.server), device.kernels()))
            .collect();
        let flushed = states.iter().map(|(server, kernel)| server.flush(*kernel));
        flushed.fold(Ok(()), Result::and)
    }

    /// Waits for running kernels, flushes, closes their files, and frees the rings and heaps. Until a
    /// module is attached again, its calls to the host trap.
    ///
    /// It also fails if any flush could not write what a kernel had left in an open file.
    pub fn detach(&self) -> Result<()> {
        let devices = std::mem::take(&mut *self.devices());
        let detached = devices.into_iter().map(Device::detach);
        detached.fold(Ok(()), Result::and)
    }

    /// Detaches the current device before a reset of HIP's, which frees its memory and leaves its
    /// modules pointing there. CUDA's unloads the modules too.
    pub fn prepare_reset(&self, vendor: Vendor) -> Result<()> {
        let key = Key::Driver(vendor, Driver::load(vendor)?.context()?);
        let mut devices = self.devices();
        let Some(index) = devices.iter().position(|device| device.key == key) else {
            return Ok(());
        };
        let device = &mut devices[index];
        if vendor == Vendor::Cuda && !device.resources.is_relayed() {
            return Ok(());
        } else if vendor == Vendor::Hip
            && device.memory.exists()
            && device.memory.wait_for_kernels().is_err()
        {
            // No call works until the reset, so the next attach has to clear the variables.
            device.resources.stop_relay();
            return Ok(());
        }
        let device = devices.remove(index);
        drop(devices);
        device.detach()
    }

    fn devices(&self) -> MutexGuard<'_, Vec<Device>> {
        self.devices.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_gpu<T>(
        &self,
        driver: &'static Driver,
        action: impl FnOnce(&mut Device) -> Result<T>,
    ) -> Result<T> {
        let key = Key::Driver(driver.vendor(), driver.context()?);
        self.with_device(key, || Ok(Box::new(Gpu::current(driver)?)), action)
    }

    fn with_device<T>(
        &self,
        key: Key,
        open: impl FnOnce() -> Result<Box<dyn Memory>>,
        action: impl FnOnce(&mut Device) -> Result<T>,
    ) -> Result<T> {
        let mut devices = self.devices();
        if let Some(index) = devices.iter().position(|device| device.key == key) {
            if devices[index].memory.exists() {
                return action(&mut devices[index]);
            }
            // The old device's errors have been printed on stderr, and are not this module's.
            let _ = devices.remove(index).detach();
        }
        let device = self.open(key, open()?)?;
        action(devices.push_mut(device))
    }

    fn open(&self, key: Key, memory: Box<dyn Memory>) -> Result<Device> {
        let options = &self.options;
        let mailbox = Mailbox::create(options.mailbox).context("cannot create the mailbox")?;
        let mailbox = Arc::new(mailbox);
        let default_heap = || DEFAULT_HEAP_BYTES.max(memory.vendor_heap_bytes().unwrap_or(0));
        let heap_options = HeapOptions {
            bytes: options.heap_bytes.unwrap_or_else(default_heap),
            checked: options.heap_check,
        };
        let (server, watcher) = DeviceServer::start(
            &self.runtime_thread.handle,
            mailbox.clone(),
            options.server.clone(),
        )?;
        let device = Device {
            key,
            memory,
            resources: DeviceResources::new(mailbox, heap_options),
            server,
            watcher,
            tables: HashSet::new(),
        };
        let server = Arc::<DeviceServer>::downgrade(&device.server);
        exit_flush::register(server).context("cannot start the server's threads")?;
        Ok(device)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.detach();
    }
}

impl Device {
    fn set_up(&mut self, variables: &Variables, options: &Options) -> Result<()> {
        let (memory, resources) = (&mut *self.memory, &mut self.resources);
        variables
            .check(memory)
            .context("cannot attach the module")?;
        resources.reserve_thread_state(memory, variables, options.thread_state)?;
        resources.set_up_state_pool(memory, variables)?;
        resources.set_up(memory, variables)
    }

    fn attach_table(&mut self, table: Table, options: &Options) -> Result<bool> {
        if self.tables.contains(&table.address) {
            return Ok(false);
        }
        let mut addresses = vec![0u64; table.names.len()];
        let bytes = bytemuck::cast_slice_mut(&mut addresses);
        (self.memory.read(table.address, bytes)).context("cannot read the table of variables")?;
        let variables = Variables::find(|name| {
            let index = table.names.iter().position(|&listed| listed == name);
            Ok(index.map(|index| addresses[index]).filter(|&at| at != 0))
        })?;
        self.set_up(&variables, options)?;
        Ok(self.tables.insert(table.address))
    }

    fn kernels(&self) -> Kernel {
        match self.memory.can_run_kernels() {
            true => Kernel::Running,
            false => Kernel::Dead,
        }
    }

    fn detach(mut self) -> Result<()> {
        let memory = &mut *self.memory;
        if !memory.exists() {
            let flushed = self.server.finish(Kernel::Dead);
            if memory.renew() {
                self.resources.release_after_reset(memory)?;
                memory.close()?;
            }
            self.resources.forget_pins();
            return flushed;
        } else if memory.wait_for_kernels().is_ok() {
            let flushed = self.server.finish(Kernel::Finished);
            self.resources.release(memory)?;
            return memory.close().and(flushed);
        }
        // After a device error, no call of the driver works until a reset frees everything.
        self.server.finish(Kernel::Dead)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.watcher.abort();
    }
}
