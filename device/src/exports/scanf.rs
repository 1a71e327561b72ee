//! `scanf` and its kin.

use crate::convert::Reader;
use crate::file::table;
use crate::scan::scan;
use crate::stdio::stream::{File, STANDARD_INPUT};
use crate::string::Str;
use crate::varargs::VaList;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vsscanf(input: Str, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan(&mut Reader::new(input), format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vswscanf(input: Str<i32>, format: Str<i32>, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan(&mut Reader::new(input), format, list) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sscanf(input: Str, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vsscanf(input, format, VaList::of(&list)) }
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
    table::with(file.number, |stream| unsafe { scan(stream, format, list) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vscanf(format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfscanf(&STANDARD_INPUT, format, list) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fscanf(file: &File, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfscanf(file, format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scanf(format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vscanf(format, VaList::of(&list)) }
}
