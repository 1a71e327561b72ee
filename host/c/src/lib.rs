//! The C interface. The comments on public items become those of `gpuc/host.h`.
//!
//! The modules, from the bottom up: `runtime`, `calls`, `settings` and `attach`.

#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]

mod attach;
mod calls;
mod runtime;
mod settings;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow, ensure};

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call has failed. The text lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn gpuc_error() -> *const c_char {
    let text = ERROR.try_with(|error| error.borrow().as_ptr());
    text.unwrap_or(c"the thread is exiting".as_ptr())
}

/// Turns an outcome into a status and this thread's error.
fn status(call: impl FnOnce() -> Result<()>) -> c_int {
    let panicked = |_| Err(anyhow!("gpuc has a bug: see the message on stderr"));
    let Err(error) = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(panicked) else {
        return 0;
    };
    let text = CString::new(format!("{error:#}").replace('\0', "")).unwrap_or_default();
    let _ = ERROR.try_with(|error| error.replace(text));
    -1
}

/// # Safety
/// `text` is null, or a C string that outlives the result.
unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a CStr> {
    ensure!(!text.is_null(), "{what} is a null pointer");
    // SAFETY: the caller's promise.
    Ok(unsafe { CStr::from_ptr(text) })
}

/// The context pointer of a callback. Each callback's comment says on which threads it runs.
#[derive(Clone, Copy)]
struct UserData(*mut c_void);

// SAFETY: it is only handed back to the program.
unsafe impl Send for UserData {}
// SAFETY: the same.
unsafe impl Sync for UserData {}

impl UserData {
    fn get(self) -> *mut c_void {
        self.0
    }
}
