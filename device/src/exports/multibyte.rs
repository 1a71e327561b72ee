//! Conversions between UTF-8 and wide characters, from `<stdlib.h>`, `<wchar.h>` and `<uchar.h>`.

use core::mem::MaybeUninit;
use core::ptr::{null, null_mut};

use super::status::EOF;
use crate::errno::{self, EILSEQ};
use crate::thread_state;
use crate::utf8::{self, State};

const INVALID: usize = usize::MAX;
const INCOMPLETE: usize = usize::MAX - 1;
/// `mbrtoc16` has given a second surrogate, and read nothing.
const STORED: usize = usize::MAX - 2;
pub(super) const WEOF: u32 = u32::MAX;

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// The functions that keep a state of their own for callers that pass none.
#[derive(Clone, Copy)]
enum Function {
    Mbrlen,
    Mbrtowc,
    Mbrtoc16,
    Mbrtoc32,
    C16rtomb,
}

#[inline]
fn or_internal(state: Option<&mut State>, function: Function) -> &mut State {
    // SAFETY: the entry is this thread's own.
    state.unwrap_or_else(|| unsafe { &mut (*thread_state::mbstate())[function as usize] })
}

#[inline]
fn store<T>(out: Out<T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// `mbrtowc`, with the character given to `give`.
#[inline]
unsafe fn decode(
    bytes: *const u8,
    len: usize,
    state: &mut State,
    give: impl FnOnce(char, &mut State),
) -> usize {
    let (start, len) = if bytes.is_null() {
        (c"".as_ptr().cast(), 1)
    } else {
        (bytes, len)
    };
    // SAFETY: the caller's bytes are readable as far as the character goes.
    match errno::report(state.decode((0..len).map(|at| unsafe { start.add(at).read() }))) {
        None => INVALID,
        Some(None) => INCOMPLETE,
        Some(Some((character, used))) => {
            if !bytes.is_null() {
                give(character, state);
            }
            if character == '\0' { 0 } else { used }
        }
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbrtowc(
    out: Out<u32>,
    bytes: *const u8,
    len: usize,
    state: Option<&mut State>,
) -> usize {
    // SAFETY: C's contract.
    unsafe {
        decode(
            bytes,
            len,
            or_internal(state, Function::Mbrtowc),
            |wide, _| store(out, wide.into()),
        )
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbrtoc32(
    out: Out<u32>,
    bytes: *const u8,
    len: usize,
    state: Option<&mut State>,
) -> usize {
    // SAFETY: C's contract.
    unsafe {
        mbrtowc(
            out,
            bytes,
            len,
            Some(or_internal(state, Function::Mbrtoc32)),
        )
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbrlen(bytes: *const u8, len: usize, state: Option<&mut State>) -> usize {
    // SAFETY: C's contract.
    unsafe { mbrtowc(None, bytes, len, Some(or_internal(state, Function::Mbrlen))) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbrtoc16(
    out: Out<u16>,
    bytes: *const u8,
    len: usize,
    state: Option<&mut State>,
) -> usize {
    let state = or_internal(state, Function::Mbrtoc16);
    if state.surrogate != 0 {
        store(out, core::mem::take(&mut state.surrogate));
        return STORED;
    }
    let give = |wide: char, state: &mut State| {
        let mut pair = [0; 2];
        wide.encode_utf16(&mut pair);
        store(out, pair[0]);
        state.surrogate = pair[1];
    };
    // SAFETY: C's contract.
    unsafe { decode(bytes, len, state, give) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbtowc(out: Out<u32>, bytes: *const u8, len: usize) -> i32 {
    // SAFETY: C's contract.
    let used = unsafe {
        decode(bytes, len, &mut State::default(), |wide, _| {
            store(out, wide.into())
        })
    };
    (used as i32).max(-1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mblen(bytes: *const u8, len: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { mbtowc(None, bytes, len) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn mbsinit(state: Option<&State>) -> i32 {
    state.is_none_or(State::is_initial).into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcrtomb(to: *mut u8, wide: u32, _: *mut State) -> usize {
    if to.is_null() {
        return 1;
    }
    errno::report(utf8::encode(wide)).map_or(INVALID, |bytes| {
        let len = bytes.len();
        // SAFETY: C asks for room for the longest character.
        bytes
            .enumerate()
            .for_each(|(at, byte)| unsafe { to.add(at).write(byte) });
        len
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn c32rtomb(to: *mut u8, wide: u32, state: *mut State) -> usize {
    // SAFETY: C's contract.
    unsafe { wcrtomb(to, wide, state) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn c16rtomb(to: *mut u8, unit: u16, state: Option<&mut State>) -> usize {
    let state = or_internal(state, Function::C16rtomb);
    let wide = match (core::mem::take(&mut state.surrogate), unit) {
        _ if to.is_null() => 0,
        (0, 0xd800..0xdc00) => {
            state.surrogate = unit;
            return 0;
        }
        (0, _) => unit.into(),
        (high, 0xdc00..0xe000) => {
            0x10000 + (u32::from(high & 0x3ff) << 10 | u32::from(unit & 0x3ff))
        }
        _ => WEOF,
    };
    // SAFETY: C's contract.
    unsafe { wcrtomb(to, wide, null_mut()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wctomb(to: *mut u8, wide: u32) -> i32 {
    if to.is_null() {
        return 0;
    }
    // SAFETY: C's contract.
    unsafe { wcrtomb(to, wide, null_mut()) as i32 }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn btowc(byte: i32) -> u32 {
    if (0..0x80).contains(&byte) {
        byte as u32
    } else {
        WEOF
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wctob(wide: u32) -> i32 {
    if wide < 0x80 { wide as i32 } else { EOF }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbsrtowcs(
    to: *mut u32,
    from: &mut *const u8,
    room: usize,
    state: Option<&mut State>,
) -> usize {
    let mut progress = state.as_deref().copied().unwrap_or_default();
    let (mut next, mut count) = (*from, 0);
    while to.is_null() || count < room {
        let mut wide = 0;
        // SAFETY: decoding stops at the string's NUL, and `to` has room.
        unsafe {
            let used = decode(next, usize::MAX, &mut progress, |character, _| {
                wide = character.into()
            });
            if used == INVALID {
                count = INVALID;
                break;
            }
            if !to.is_null() {
                to.add(count).write(wide);
            }
            if used == 0 {
                next = null();
                break;
            }
            (next, count) = (next.add(used), count + 1);
        }
    }
    if !to.is_null() {
        *from = next;
        state.into_iter().for_each(|state| *state = progress);
    }
    count
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsrtombs(
    to: *mut u8,
    from: &mut *const u32,
    room: usize,
    _: *mut State,
) -> usize {
    let (mut next, mut count) = (*from, 0);
    while to.is_null() || count < room {
        // SAFETY: the string's NUL has not been passed.
        let wide = unsafe { next.read() };
        let Some(len) = char::from_u32(wide).map(char::len_utf8) else {
            errno::set(EILSEQ);
            count = INVALID;
            break;
        };
        if !to.is_null() {
            if len > room - count {
                break;
            }
            // SAFETY: there is room for this character.
            unsafe { wcrtomb(to.add(count), wide, null_mut()) };
        }
        if wide == 0 {
            next = null();
            break;
        }
        (next, count) = (next.wrapping_add(1), count + len);
    }
    if !to.is_null() {
        *from = next;
    }
    count
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mbstowcs(to: *mut u32, mut from: *const u8, room: usize) -> usize {
    // SAFETY: C's contract.
    unsafe { mbsrtowcs(to, &mut from, room, None) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcstombs(to: *mut u8, mut from: *const u32, room: usize) -> usize {
    // SAFETY: C's contract.
    unsafe { wcsrtombs(to, &mut from, room, null_mut()) }
}
