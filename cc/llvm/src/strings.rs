//! Passing text and bytes to LLVM, and copying those that it gives back.

use std::ffi::{CStr, CString, c_char};

use crate::api::*;

/// For a block or an instruction that needs no name.
pub const UNNAMED: Text = c"".as_ptr();

pub fn c_string(text: &str) -> CString {
    CString::new(text).expect("names have no NUL")
}

pub fn buffer(bytes: &[u8]) -> BufferRef {
    // SAFETY: the bytes are copied.
    unsafe { LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr(), bytes.len(), UNNAMED) }
}

/// # Safety
/// `start` points to `length` items. It may be null if there are none.
pub unsafe fn copy_array<T: Copy>(start: *const T, length: usize) -> Vec<T> {
    match length {
        0 => Vec::new(),
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(start, length) }.to_vec(),
    }
}

/// # Safety
/// As for [`copy_array`].
pub unsafe fn copy_text(start: *const u8, length: usize) -> String {
    // SAFETY: the caller's promise.
    String::from_utf8(unsafe { copy_array(start, length) })
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// # Safety
/// `text` is a C string, or null.
pub unsafe fn copy_c_string(text: Text) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into())
}

/// # Safety
/// `buffer` is a memory buffer that the caller owns.
pub unsafe fn take_buffer(buffer: BufferRef) -> Vec<u8> {
    // SAFETY: the caller's promise.
    unsafe {
        let bytes = copy_array(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}

/// # Safety
/// `message` is a string that LLVM has handed over.
pub unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let text = copy_c_string(message).unwrap_or_default();
        LLVMDisposeMessage(message);
        text.trim().to_owned()
    }
}
