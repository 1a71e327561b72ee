//! `flockfile`, and the GNU functions that may skip a stream's lock. Here those take it anyway.

use super::file::{clearerr, feof, ferror, fileno};
use super::input::{fgetc, fgets, fread};
use super::stream::{fflush, fputc, fputs, fwrite};
use crate::file::{File, owner};
use crate::string::Str;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fgets_unlocked(to: *mut u8, size: i32, file: &File) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { fgets(to, size, file) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fread_unlocked(
    to: *mut u8,
    size: usize,
    count: usize,
    file: &File,
) -> usize {
    // SAFETY: C's contract.
    unsafe { fread(to, size, count, file) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fwrite_unlocked(
    from: *const u8,
    size: usize,
    count: usize,
    file: &File,
) -> usize {
    // SAFETY: C's contract.
    unsafe { fwrite(from, size, count, file) }
}

export! {
    flockfile(file: &File) = _ = owner::lock(file.number, true);
    ftrylockfile(file: &File) -> i32 = owner::lock(file.number, false);
    funlockfile(file: &File) = _ = owner::unlock(file.number);

    clearerr_unlocked(file: &File) = clearerr(file);
    feof_unlocked(file: &File) -> i32 = feof(file);
    ferror_unlocked(file: &File) -> i32 = ferror(file);
    fflush_unlocked(file: Option<&File>) -> i32 = fflush(file);
    fgetc_unlocked(file: &File) -> i32 = fgetc(file);
    fileno_unlocked(file: &File) -> i32 = fileno(file);
    fputc_unlocked(character: i32, file: &File) -> i32 = fputc(character, file);
    fputs_unlocked(text: Str, file: &File) -> i32 = fputs(text, file);
}
