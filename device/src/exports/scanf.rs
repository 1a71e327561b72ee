//! The `scanf` family.

use crate::convert::Reader;
use crate::file::{File, STANDARD_INPUT, table};
use crate::link_time::{__gpuc_note_scan_format, foreign_linker, scanning_streams};
use crate::scan::{Narrow, scan};
use crate::string::Str;
use crate::varargs::VaList;

// The linker inlines each function that contains one of these, to see whether its format is
// constant.

#[inline(always)]
unsafe fn scan_string(input: Str, format: Str, list: VaList) -> i32 {
    __gpuc_note_scan_format(format.pointer());
    let input = Reader::new(input);
    // The streams' copy of the scanner would bring in files and the heap, so it is shared only
    // where the linker knows that the program has it anyway.
    // SAFETY: C's contract.
    unsafe {
        if scanning_streams::is_used() && !foreign_linker::is_used() {
            scan(Narrow::string(input), format, list)
        } else {
            scan(input, format, list)
        }
    }
}

#[inline(always)]
unsafe fn scan_file(file: &File, format: Str, list: VaList) -> i32 {
    __gpuc_note_scan_format(format.pointer());
    // SAFETY: C's contract.
    table::with(file.number, move |stream| unsafe {
        scan(Narrow::stream(stream), format, list)
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vsscanf(input: Str, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_string(input, format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vswscanf(input: Str<i32>, format: Str<i32>, list: VaList) -> i32 {
    // The linker reads no wide format.
    __gpuc_note_scan_format(core::ptr::null());
    // SAFETY: C's contract.
    unsafe { scan(Reader::new(input), format, list) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sscanf(input: Str, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_string(input, format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swscanf(input: Str<i32>, format: Str<i32>, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vswscanf(input, format, VaList::of(&list)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vfscanf(file: &File, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_file(file, format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vscanf(format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_file(&STANDARD_INPUT, format, list) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fscanf(file: &File, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_file(file, format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scanf(format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan_file(&STANDARD_INPUT, format, VaList::of(&list)) }
}
