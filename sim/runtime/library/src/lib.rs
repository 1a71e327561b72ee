//! The one shared library that has the code of both vendors' libraries. Those hold only jumps into it,
//! which `cargo xtask build` makes from its exports and from each vendor's `lacking.txt`.

#![allow(unsafe_code)]

extern "C" fn install() {
    gpuc_api::platform::install([&gpuc_cuda::Cuda, &gpuc_hip::Hip]);
}

/// The dynamic linker runs it before the constructors of whatever needs this library.
#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL: extern "C" fn() = install;
