//! NVIDIA's driver and HIP's runtime, loaded at run time.
//!
//! The bindings are our own because this code runs inside users' programs. It has to find the same
//! library that the program uses, accept error codes newer than itself, and never panic over a
//! missing symbol.

#![allow(unsafe_code)]

pub mod api;
mod gpu;
mod host_block;
pub mod hsa;
mod library;

use std::ffi::{CStr, c_char};
use std::ops::Deref;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use api::{Calls, Status};
pub use gpu::{ContextId, Gpu};
pub use gpuc_chip::Vendor;

/// A vendor's library, which stays loaded. It derefs to the raw [`Calls`].
pub struct Driver {
    vendor: Vendor,
    calls: Calls,
}

impl Deref for Driver {
    type Target = Calls;

    fn deref(&self) -> &Calls {
        &self.calls
    }
}

impl Driver {
    /// Loads the library once, without starting it.
    pub fn load(vendor: Vendor) -> Result<&'static Self> {
        static LOADED: [OnceLock<Driver>; 2] = [const { OnceLock::new() }; 2];

        let slot = &LOADED[vendor as usize];
        if let Some(driver) = slot.get() {
            return Ok(driver);
        }
        let library = library::open(vendor)?;
        let calls = Calls::bind(vendor, &library).context("the GPU's driver is too old")?;
        library.into_raw();
        Ok(slot.get_or_init(|| Self { vendor, calls }))
    }

    /// Whose library this is.
    pub fn vendor(&self) -> Vendor {
        self.vendor
    }

    /// Turns a failure into an error with the driver's message.
    pub fn check(&self, status: Status) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let ask = |call: unsafe extern "C-unwind" fn(Status, *mut *const c_char) -> Status| {
            let mut text = std::ptr::null();
            // SAFETY: on success the driver gives a static string.
            unsafe {
                (call(status, &mut text) == 0).then(|| CStr::from_ptr(text).to_string_lossy())
            }
        };
        Err(match ask(self.error_text).zip(ask(self.error_name)) {
            Some((text, name)) => anyhow!("{text} ({name})"),
            None => anyhow!("error {status} from the GPU's driver"),
        })
    }

    /// Makes a call that has one result.
    pub fn get<T: Default>(&self, call: impl FnOnce(&mut T) -> Status) -> Result<T> {
        let mut result = T::default();
        self.check(call(&mut result)).map(|()| result)
    }

    /// The same, for a call that looks a name up.
    pub fn find<T: Default>(&self, call: impl FnOnce(&mut T) -> Status) -> Result<Option<T>> {
        let mut result = T::default();
        match call(&mut result) {
            api::ERROR_NOT_FOUND => Ok(None),
            status => self.check(status).map(|()| Some(result)),
        }
    }

    /// Runs `calls` so that the program sees the same last error afterwards.
    ///
    /// HIP has no way to set that, and before version 7 even a call that succeeds overwrites it. But each
    /// thread has its own. So while the program has one to take, the calls are made on another thread,
    /// whose current device may differ.
    fn keeping_last_error<T>(&self, calls: impl FnOnce() -> T) -> T {
        struct Lent<T>(T);
        // SAFETY: the calls hold only a driver's handles and plain data, and the caller waits for them.
        unsafe impl<T> Send for Lent<T> {}

        if self.vendor == Vendor::Cuda {
            return calls();
        }
        // SAFETY: it takes no arguments.
        if unsafe { (self.last_error)() } == 0 {
            let result = calls();
            // SAFETY: the same.
            unsafe { (self.take_last_error)() };
            return result;
        }
        let calls = Lent(calls);
        let run = move || Lent({ calls }.0());
        let result = std::thread::scope(|scope| scope.spawn(run).join());
        result
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .0
    }
}
