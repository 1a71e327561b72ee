//! What becomes of LLVM's errors, warnings and crashes.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;

use crate::api::*;
use crate::strings::{copy_c_string, take_message};

/// What starts the line with the reason for a fatal error.
pub const FATAL_ERROR: &str = "LLVM ERROR: ";

/// The errors that one context has reported.
pub type Errors = RefCell<Vec<String>>;

thread_local! {
    /// An error is then fatal, because a back end's messages seldom name the function.
    pub static GENERATING_CODE: Cell<bool> = const { Cell::new(false) };
}

/// From now on a crash or a fatal error on this thread writes to stderr which pass was running on
/// which function, and ends the process with a signal.
pub fn trace_crashes() {
    // SAFETY: they only install handlers.
    unsafe {
        LLVMEnablePrettyStackTrace();
        LLVMInstallFatalErrorHandler(on_fatal_error);
    }
}

/// Without this LLVM sometimes only exits, with no trace.
extern "C" fn on_fatal_error(reason: Text) {
    // SAFETY: LLVM passes a C string.
    fail(&unsafe { copy_c_string(reason) }.unwrap_or_default())
}

fn fail(reason: &str) -> ! {
    eprintln!("{FATAL_ERROR}{reason}");
    std::process::abort();
}

pub extern "C" fn on_diagnostic(diagnostic: DiagnosticRef, errors: *mut c_void) {
    // SAFETY: `errors` is the list that the context has registered with this handler.
    unsafe {
        let text = || take_message(LLVMGetDiagInfoDescription(diagnostic));
        match LLVMGetDiagInfoSeverity(diagnostic) {
            Severity::Error if GENERATING_CODE.get() => fail(&text()),
            Severity::Error => (*errors.cast::<Errors>()).borrow_mut().push(text()),
            // Kernels ask this of loops of any length. For C and C++, clang has already warned.
            Severity::Warning if text().contains("loop not unrolled") => {}
            Severity::Warning => eprintln!("gpuc-cc: warning: {}", text()),
            _ => {}
        }
    }
}
