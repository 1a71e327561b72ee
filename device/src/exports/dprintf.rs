//! `dprintf`. It formats all of its text first, so that one `write` takes it.

use core::ptr::null_mut;

use super::descriptor::write;
use super::sprintf::{errno_of, print_to_heap};
use crate::allocator::free;
use crate::string::Str;
use crate::varargs::VaList;

#[inline(never)]
unsafe fn print(handle: u32, format: Str, list: VaList, errno: Option<i32>) -> i32 {
    let (mut text, mut done) = (null_mut(), 0);
    // SAFETY: the caller's promise, and the text is a block of that length.
    unsafe {
        let mut len = print_to_heap(&mut text, format, list, errno);
        while done < len {
            match write(handle, text.add(done as usize), (len - done) as usize) {
                ..=0 => len = -1,
                written => done += written as i32,
            }
        }
        free(text.cast());
        len
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vdprintf(handle: u32, format: Str, list: VaList) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { print(handle, format, list, errno_of(format)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dprintf(handle: u32, format: Str, list: ...) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { print(handle, format, VaList::of(&list), errno_of(format)) }
}
