//! Unformatted input.

use core::ptr::null_mut;

use super::status::EOF;
use crate::allocator::realloc;
use crate::errno::{self, EINVAL, ENOMEM};
use crate::file::{File, STANDARD_INPUT, Stream, input, table};
use crate::string::copy::copy_short;

/// The size that `getline` starts with.
const FIRST_LINE_BYTES: usize = 120;

#[cfg_attr(gpu, unsafe(export_name = "stdin"))]
pub static STDIN: &File = &STANDARD_INPUT;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fgetc(file: &File) -> i32 {
    table::with(file.number, Stream::get).map_or(EOF, i32::from)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getc_unlocked(file: &File) -> i32 {
    // SAFETY: the caller keeps other threads away from the stream.
    unsafe { table::unlocked(file.number) }
        .get()
        .map_or(EOF, i32::from)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getchar_unlocked() -> i32 {
    // SAFETY: C's contract.
    unsafe { getc_unlocked(STDIN) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ungetc(character: i32, file: &File) -> i32 {
    let byte = character as u8;
    let pushed =
        character != EOF && table::with(file.number, |stream| stream.unget(byte)).is_some();
    if pushed { byte.into() } else { EOF }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub unsafe extern "C" fn fread(to: *mut u8, size: usize, count: usize, file: &File) -> usize {
    let (len, mut done) = (size.saturating_mul(count), 0);
    table::in_turns(file.number, true, |group, stream| {
        // SAFETY: C's contract.
        done += unsafe { input::read(group, stream, to, len) }
    });
    if done == len && len != 0 {
        count
    } else {
        done.checked_div(size).unwrap_or(0)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fgets(to: *mut u8, size: i32, file: &File) -> *mut u8 {
    let Ok(limit) = usize::try_from(size.saturating_sub(1)) else {
        return null_mut();
    };
    let take = |at: usize, piece: &[u8]| {
        // SAFETY: the pieces end within `limit`.
        unsafe { copy_short(to.add(at), piece.as_ptr(), piece.len()) };
        Ok(())
    };
    match table::with(file.number, |stream| stream.read_until(b'\n', limit, take)) {
        Some(len) if len != 0 || limit == 0 => {
            // SAFETY: one byte has been kept for the NUL.
            unsafe { to.add(len).write(0) };
            to
        }
        _ => null_mut(),
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getdelim(
    line: Option<&mut *mut u8>,
    size: Option<&mut usize>,
    delimiter: i32,
    file: &File,
) -> isize {
    let Some((line, size)) = errno::report(line.zip(size).ok_or(EINVAL)) else {
        return -1;
    };
    let mut take = |at: usize, piece: &[u8]| {
        let end = at + piece.len();
        // SAFETY: the line is null or a block of the heap with that size, which grows to fit.
        unsafe {
            if line.is_null() || end >= *size {
                let grown = (2 * end).max(FIRST_LINE_BYTES);
                let block = realloc(line.cast(), grown);
                if block.is_null() {
                    return Err(ENOMEM);
                }
                (*line, *size) = (block.cast(), grown);
            }
            copy_short(line.add(at), piece.as_ptr(), piece.len());
            line.add(end).write(0);
        }
        Ok(())
    };
    let len = table::with(file.number, |stream| {
        stream.read_until(delimiter as u8, usize::MAX, &mut take)
    });
    len.filter(|&len| len != 0).map_or(-1, usize::cast_signed)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getline(
    line: Option<&mut *mut u8>,
    size: Option<&mut usize>,
    file: &File,
) -> isize {
    // SAFETY: C's contract.
    unsafe { getdelim(line, size, b'\n'.into(), file) }
}

export! {
    getc(file: &File) -> i32 = fgetc(file);
    getchar() -> i32 = fgetc(STDIN);
}
