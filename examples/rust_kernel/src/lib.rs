//! Each thread lists the divisors of one number.

#![no_std]

extern crate alloc;

use alloc::vec::Vec;
use core::ffi::{CStr, c_char};

use gpuc::{Float, Thread, println};

/// It runs on every thread. The argument is the first thread's number.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(argc: i32, argv: *const *const c_char) -> i32 {
    // SAFETY: the loader passes `argc` strings.
    let argument = (argc > 1).then(|| unsafe { CStr::from_ptr(*argv.add(1)) });
    let text = argument.unwrap_or(c"12").to_string_lossy();
    let first: usize = text.parse().expect("the argument is a number");

    let number = first + Thread::current().index();
    let divisors: Vec<_> = (1..=number)
        .filter(|&it| number.is_multiple_of(it))
        .collect();
    let logarithm = (number as f64).ln();
    println!("{number} has the divisors {divisors:?}, and its logarithm is {logarithm:.6}");
    0
}
