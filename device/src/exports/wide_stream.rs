//! The stream functions of `<wchar.h>`. A stream holds UTF-8, and each call is atomic.

use core::ptr::null_mut;
use core::slice;

use super::input::STDIN;
use super::multibyte::{WEOF, wcrtomb};
use super::sprintf::with_narrow_format;
use super::stream::{STDOUT, write};
use crate::allocator::{free, malloc};
use crate::errno::{self, EILSEQ, ENOMEM};
use crate::file::orientation::{self, WIDE};
use crate::file::wide::WideInput;
use crate::file::{File, Stream, table};
use crate::link_time;
use crate::scan::scan;
use crate::stdio::wide::format_wide;
use crate::string::Str;
use crate::varargs::VaList;

#[inline]
fn with<R: Default>(file: &File, body: impl FnMut(&mut Stream) -> R) -> R {
    orientation::choose(file.number, WIDE);
    table::with(file.number, body)
}

/// Writes the characters up to the first that is invalid.
///
/// # Safety
/// `from` has `len` characters, and `room` four bytes for each. They may be the same memory.
#[inline(never)]
unsafe fn put(file: &File, from: *const u32, len: usize, room: *mut u8) -> Option<()> {
    orientation::choose(file.number, WIDE);
    let mut used = 0usize;
    // SAFETY: the caller's promise. A character's bytes never reach the next character.
    unsafe {
        let is_valid = (0..len).all(|index| {
            let bytes = wcrtomb(room.add(used), from.add(index).read(), null_mut());
            used += bytes.cast_signed().max(0) as usize;
            bytes.cast_signed() > 0
        });
        (write(file, slice::from_raw_parts(room, used)) == used && is_valid).then_some(())
    }
}

/// Lends `body` room for `len` wide characters.
#[inline]
fn with_room<T>(len: usize, body: impl FnOnce(*mut u32) -> Option<T>) -> Option<T> {
    let block = malloc(4 * len);
    errno::report(if block.is_null() { Err(ENOMEM) } else { Ok(()) })?;
    let result = body(block.cast());
    // SAFETY: the block is this function's own.
    unsafe { free(block) };
    result
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fwide(file: &File, wanted: i32) -> i32 {
    link_time::orientation::mark();
    orientation::choose(file.number, wanted.signum())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fputwc(character: u32, file: &File) -> u32 {
    // SAFETY: that is room for one character.
    unsafe { put(file, &character, 1, [0; 4].as_mut_ptr()) }.map_or(WEOF, |()| character)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fputws(text: Str<i32>, file: &File) -> i32 {
    let len = text.units().len();
    // SAFETY: the room is enough.
    let write = |room: *mut u32| unsafe { put(file, text.pointer().cast(), len, room.cast()) };
    with_room(len + 1, write).map_or(-1, |()| 1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vfwprintf(file: &File, format: *const u32, list: VaList) -> i32 {
    // SAFETY: C's contract. The first pass only measures, and the second has room for its result.
    unsafe {
        with_narrow_format(format, |format, errno| {
            let print = |to, size| errno::report(format_wide(to, size, format, list, errno));
            let len = print([0].as_mut_ptr(), 1)?;
            with_room(len + 1, |room| {
                let len = print(room, len + 1)?.min(len);
                put(file, room, len, room.cast()).map(|()| len)
            })
        })
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vwprintf(format: *const u32, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfwprintf(STDOUT, format, list) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ungetwc(character: u32, file: &File) -> u32 {
    let valid = (character != WEOF).then(|| errno::report(char::from_u32(character).ok_or(EILSEQ)));
    let pushed = valid
        .flatten()
        .and_then(|it| with(file, |stream| stream.unget_wide(it)));
    pushed.map_or(WEOF, |()| character)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fgetws(to: *mut u32, size: i32, file: &File) -> *mut u32 {
    let Ok(limit) = usize::try_from(size.saturating_sub(1)) else {
        return null_mut();
    };
    // SAFETY: C's contract; one place has been kept for the NUL.
    let put = |at: usize, character: char| unsafe { to.add(at).write(character.into()) };
    let len = with(file, |stream| {
        for len in 0..limit {
            match stream.get_wide() {
                Some(character) => {
                    put(len, character);
                    if character == '\n' {
                        return Some(len + 1);
                    }
                }
                None => return (len != 0 && stream.at_end).then_some(len),
            }
        }
        Some(limit)
    });
    len.inspect(|&len| put(len, '\0'))
        .map_or(null_mut(), |_| to)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vfwscanf(file: &File, format: Str<i32>, list: VaList) -> i32 {
    // The linker reads no wide format.
    link_time::__gpuc_note_scan_format(core::ptr::null());
    // SAFETY: C's contract.
    with(file, |stream| unsafe {
        scan(WideInput::new(stream), format, list)
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vwscanf(format: Str<i32>, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfwscanf(STDIN, format, list) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fwprintf(file: &File, format: *const u32, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfwprintf(file, format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wprintf(format: *const u32, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vwprintf(format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fwscanf(file: &File, format: Str<i32>, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vfwscanf(file, format, VaList::of(&list)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wscanf(format: Str<i32>, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vwscanf(format, VaList::of(&list)) }
}

export! {
    putwc(character: u32, file: &File) -> u32 = fputwc(character, file);
    putwchar(character: u32) -> u32 = fputwc(character, STDOUT);
    fgetwc(file: &File) -> u32 = with(file, Stream::get_wide).map_or(WEOF, u32::from);
    getwc(file: &File) -> u32 = fgetwc(file);
    getwchar() -> u32 = fgetwc(STDIN);
}
