//! `printf` and `fprintf`.

use gpuc_proto::message::STDOUT;
use gpuc_proto::shape::Shape;

use super::stream::buffered;
use crate::file::output;
use crate::link_time::__gpuc_format_shape;
use crate::rpc::Client;
use crate::stdio::arguments::CText;
use crate::stdio::printf::print;
use crate::stdio::stream::File;
use crate::string::Str;
use crate::varargs::VaList;

/// The linker inlines each function that this is part of, to see whether its format is constant.
#[inline(always)]
unsafe fn print_to(stream: u32, format: *const u8, list: VaList) -> i32 {
    let shape = Shape(__gpuc_format_shape(format));
    // SAFETY: C requires a format, and the arguments that it asks for.
    unsafe { print(Client::attached(), stream, CText::new(format), shape, list) }
}

#[inline(always)]
unsafe fn print_to_file(file: &File, format: *const u8, list: VaList) -> i32 {
    // SAFETY: the caller's promise.
    unsafe {
        if file.is_posted() {
            return print_to(file.number, format, list);
        }
        buffered(|| output::print(file.number, Str::new(format), list)).map_or(-1, |len| len as i32)
    }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn printf(format: *const u8, list: ...) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to(STDOUT, format, VaList::of(&list)) }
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
    unsafe { print_to(STDOUT, format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vfprintf(file: &File, format: *const u8, list: VaList) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { print_to_file(file, format, list) }
}
