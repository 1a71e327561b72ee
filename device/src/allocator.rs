//! The program's `malloc`, for blocks that the library hands out or keeps.
//!
//! It is reached by name, so a program that defines its own can `free` what `strdup` returns.

#![allow(unsafe_code)]

use core::ffi::c_void;

unsafe extern "C" {
    pub safe fn malloc(size: usize) -> *mut c_void;
    pub fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    pub fn free(block: *mut c_void);
}
