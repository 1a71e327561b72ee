//! `printf` and `fprintf`.

use gpuc_proto::message::STDOUT;

use crate::file::File;
use crate::file::output::buffered;
use crate::rpc::Client;
use crate::stdio::arguments::{errno_for, inspect};
use crate::stdio::closed;
use crate::stdio::formatter::format_to_file;
use crate::stdio::printf::{print, print_with};
use crate::string::Str;
use crate::varargs::VaList;

#[inline(always)]
unsafe fn print_to_stdout(format: *const u8, list: VaList) -> i32 {
    // SAFETY: C requires a format, and the arguments that it asks for.
    unsafe {
        let (format, shape) = inspect(format);
        print(Client::attached(), STDOUT, format, shape, list)
    }
}

#[inline(always)]
unsafe fn print_to_file(file: &File, format: *const u8, list: VaList) -> i32 {
    // SAFETY: the caller's promise.
    unsafe {
        let (text, shape) = inspect(format);
        let errno = errno_for(text, shape);
        if file.is_posted() {
            return match closed::check(file.number) {
                Some(()) => print_with(Client::attached(), file.number, text, shape, list, errno),
                None => -1,
            };
        }
        buffered(|| format_to_file(file.number, Str::new(format), list, errno))
            .map_or(-1, |len| len as i32)
    }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn printf(format: *const u8, list: ...) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to_stdout(format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fprintf(file: &File, format: *const u8, list: ...) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to_file(file, format, VaList::of(&list)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vprintf(format: *const u8, list: VaList) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to_stdout(format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vfprintf(file: &File, format: *const u8, list: VaList) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to_file(file, format, list) }
}
