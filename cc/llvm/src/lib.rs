//! LLVM's C API, wrapped for the compiler driver, the linker and the library's builder.
//!
//! The modules, from the bottom up: `api` has the bindings; `strings` and `diagnostics` carry text
//! across them; `ir` reads and changes modules; `target` and `machine` optimise and generate code;
//! `names` describes the IR for messages; and `isolate` runs any of that in a child process.

#![allow(unsafe_code)]

mod api;
mod diagnostics;
mod ir;
pub mod isolate;
mod machine;
pub mod names;
mod strings;
mod target;

use std::ffi::CStr;
use std::path::Path;

use anyhow::Result;

use api::*;

pub use api::{Linkage, Opcode};
pub use ir::*;
pub use machine::Machine;
pub use target::Target;

/// Loads the shared libLLVM and its two GPU back ends. It must come before everything else here.
pub fn initialise(library: &Path) -> Result<()> {
    if !api::load(library)? {
        return Ok(());
    }
    // SAFETY: this runs once.
    unsafe {
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTarget();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUAsmPrinter();
        LLVMInitializeAMDGPUAsmParser();
    }
    // Run as a pass, `expand-variadics` does nothing unless it is given a mode.
    set_option(c"-expand-variadics-override=lowering");
    // A context checks only once whether any pass is disabled. This lets one be disabled later.
    set_option(c"-opt-disable=nothing");
    Ok(())
}

/// Sets one of LLVM's options for the whole process, in which no other thread may be using LLVM.
pub fn set_option(option: &CStr) {
    let words = [c"gpuc-cc", option].map(CStr::as_ptr);
    // SAFETY: the strings are valid.
    unsafe { LLVMParseCommandLineOptions(words.len() as _, words.as_ptr(), c"".as_ptr()) }
}
