//! `swprintf` and `fwprintf`: the narrow engine, with its UTF-8 decoded on the way out.

#![allow(unsafe_code)]

use core::slice;

use gpuc_proto::format::{self, ArgUse, Args, Length, Sink};

use super::arguments::{Arguments, CText, Values};
use super::formatter::errno_of;
use crate::errno::{E2BIG, EILSEQ};
use crate::string::Str;
use crate::string::text::Bounded;
use crate::utf8::State;
use crate::varargs::VaList;

struct WideBuffer {
    next: *mut u32,
    left: usize,
    decoder: State,
    invalid: bool,
}

impl Sink for WideBuffer {
    const WIDE: bool = true;

    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match self.decoder.feed(byte) {
                Ok(Some(wide)) if self.left != 0 => {
                    // SAFETY: there is room.
                    unsafe { self.next.write(wide.into()) };
                    (self.next, self.left) = (self.next.wrapping_add(1), self.left - 1);
                }
                Ok(_) => {}
                Err(_) => self.invalid = true,
            }
        }
    }

    fn fill(&mut self, byte: u8, count: usize) {
        (0..count.min(self.left)).for_each(|_| self.write(&[byte]));
    }
}

/// Arguments whose precisions count characters.
struct ByCharacters(Values);

impl Args for ByCharacters {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        self.0.scalar(used)
    }

    fn string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u8]> {
        let start = Some(self.scalar(used) as *const u8).filter(|start| !start.is_null())?;
        let (mut decoder, mut left, mut len) = (State::default(), limit.unwrap_or(usize::MAX), 0);
        // SAFETY: the string is readable up to its NUL, or for that many characters.
        unsafe {
            while left != 0 && start.add(len).read() != 0 {
                left -= usize::from(decoder.feed(start.add(len).read()) != Ok(None));
                len += 1;
            }
            Some(slice::from_raw_parts(start, len))
        }
    }

    fn wide_string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u32]> {
        let start = Some(self.scalar(used) as *const i32).filter(|start| !start.is_null())?;
        // SAFETY: the same.
        let units = unsafe { Bounded::new(start, limit.unwrap_or(usize::MAX)) }.units();
        bytemuck::try_cast_slice(units).ok()
    }

    fn store_count(&mut self, used: ArgUse, length: Length, count: usize) {
        self.0.store_count(used, length, count);
    }

    fn errno(&self) -> Option<i32> {
        self.0.errno()
    }
}

/// `vswprintf`, with its format already in UTF-8. Returns the whole length, also if that has not
/// fitted. The error is an `errno`.
///
/// # Safety
/// `to` has room for `size` characters, and `list` holds what `text` asks for.
pub unsafe fn format_wide(
    to: *mut u32,
    size: usize,
    text: Str,
    list: VaList,
    errno: Option<i32>,
) -> Result<usize, i32> {
    let left = size.checked_sub(1).ok_or(E2BIG)?;
    let mut room = WideBuffer {
        next: to,
        left,
        decoder: State::default(),
        invalid: false,
    };
    // SAFETY: the caller's promise.
    let arguments = unsafe { Arguments::new(CText::new(text.pointer()), list) };
    let result = format::format(
        text.units(),
        &mut ByCharacters(arguments.values(errno, true)),
        &mut room,
    );
    // SAFETY: one character has been kept for the NUL.
    unsafe { room.next.write(0) };
    match result.map_err(errno_of)? {
        _ if room.invalid || !room.decoder.is_initial() => Err(EILSEQ),
        len => Ok(len),
    }
}
