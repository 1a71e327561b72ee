//! The C library's extended regular expressions, which are what GoogleTest uses on Linux.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

/// `None` if the pattern is not valid. As in GoogleTest, both end at their first NUL.
pub fn matches(pattern: &[u8], text: &[u8], is_whole: bool) -> Option<bool> {
    let c_string = |bytes: &[u8]| CString::new(bytes.split(|&byte| byte == 0).next()?).ok();
    let (pattern, text) = (c_string(pattern)?, c_string(text)?);
    // Parentheses around it could make a bad pattern valid.
    let in_part = search(&pattern, &text)?;
    if !is_whole {
        return Some(in_part);
    }
    let whole = [b"^(", pattern.as_bytes(), b")$"].concat();
    search(&c_string(&whole)?, &text)
}

fn search(pattern: &CString, text: &CString) -> Option<bool> {
    let mut regex = MaybeUninit::uninit();
    let (regex, flags) = (regex.as_mut_ptr(), libc::REG_EXTENDED | libc::REG_NOSUB);
    // SAFETY: both are C strings, and `regex` is used only once `regcomp` has filled it.
    unsafe {
        (libc::regcomp(regex, pattern.as_ptr(), flags) == 0).then(|| {
            let is_found = libc::regexec(regex, text.as_ptr(), 0, null_mut(), 0) == 0;
            libc::regfree(regex);
            is_found
        })
    }
}
