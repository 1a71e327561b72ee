//! The host's C library, as a reference. It is loaded by name, because Rust's run time has its
//! own copies of some of these functions.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use libloading::Library;

// SAFETY: the process already has this library.
static LIBM: LazyLock<Library> = LazyLock::new(|| unsafe { Library::new("libm.so.6") }.unwrap());

/// The host's function that has this name, and the type of ours.
pub fn host_function<T: Copy>(name: &str, _ours: T) -> T {
    // SAFETY: the callers pass our function of the same name, and C fixes the type of both.
    let symbol = unsafe { LIBM.get::<T>(name) };
    *symbol.unwrap_or_else(|_| panic!("the host has no {name}; this test needs glibc 2.35"))
}

/// Equal bits, or both NaN.
pub fn same(a: impl Into<f64>, b: impl Into<f64>) -> bool {
    let (a, b) = (a.into(), b.into());
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}
