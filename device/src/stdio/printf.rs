//! `printf` to `stdout` and `stderr`: the device sends the arguments, and the host formats them.

#![allow(unsafe_code)]

use core::slice;

use gpuc_proto::format::{self, ArgKind, ArgUses, Limit};
use gpuc_proto::message::{NULL_TEXT, Opcode, STORES_NO_COUNTS};
use gpuc_proto::ring::MAX_SHARED_BYTES;
use gpuc_proto::shape::{Shape, Slot, Slots};

use super::arguments::{Arguments, CText, errno_for, wide_prefix};
use super::closed;
use super::formatter::{self, Destination};
use crate::arch::{self, Group, hints};
use crate::file::owner::Owner;
use crate::rpc::{Client, Message, SharedText, TextWords};
use crate::varargs::VaList;

/// Posts one call and returns its length. `shape` is that of `format`, or zero.
///
/// With a constant shape and an unused result, this folds to one call.
///
/// # Safety
/// `list` holds what `format` asks for.
#[inline(always)]
pub unsafe fn print(client: Client, stream: u32, format: CText, shape: Shape, list: VaList) -> i32 {
    // Under another linker this is CUDA's `printf`, which has no `%m` and never fails on a closed
    // stream, so that a kernel which prints needs no state of the library's.
    let is_plain = shape == Shape::UNLISTED;
    if !is_plain && closed::check(stream).is_none() {
        return -1;
    }
    let errno = if is_plain {
        None
    } else {
        errno_for(format, shape)
    };
    // SAFETY: the caller's promise.
    unsafe { print_with(client, stream, format, shape, list, errno) }
}

/// The same for a stream that is open, with `errno` if `format` has a `%m`.
///
/// # Safety
/// `list` holds what `format` asks for.
#[inline(always)]
pub unsafe fn print_with(
    client: Client,
    stream: u32,
    format: CText,
    shape: Shape,
    list: VaList,
    errno: Option<i32>,
) -> i32 {
    // SAFETY: the caller's promise.
    unsafe {
        if shape.listed_bytes() != 0 {
            post_listed(client, stream, format, shape, list);
        } else {
            let limits = if shape.may_store() || errno.is_some() {
                0
            } else {
                STORES_NO_COUNTS
            };
            post_parsed(client, stream | limits, format, list, errno);
        }
        if shape.may_store() {
            store_counts(format, list, errno);
        }
        __gpuc_printf_length(format.as_ptr(), list, errno.is_some(), errno.unwrap_or(0))
    }
}

/// What `printf` returns. The build marks this function `willreturn nounwind memory(read)`, so
/// that a call whose result is ignored disappears. It must stay free of side effects.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
unsafe extern "C" fn __gpuc_printf_length(
    format: *const u8,
    list: VaList,
    has_errno: bool,
    errno: i32,
) -> i32 {
    // SAFETY: `print`'s caller's promise.
    let arguments = unsafe { Arguments::new(CText::new(format), list) };
    let (mut values, mut to) = (
        arguments.values(has_errno.then_some(errno), false),
        Destination::NOWHERE,
    );
    formatter::format(arguments.format(), &mut values, &mut to).map_or(-1, |length| length as i32)
}

/// What CUDA's `printf` returns.
#[cfg(target_arch = "nvptx64")]
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_printf_arguments(format: *const u8) -> i32 {
    // SAFETY: the caller passes a C string.
    ArgUses::new(unsafe { CText::new(format) }).count() as i32
}

#[inline(never)]
unsafe fn store_counts(format: CText, list: VaList, errno: Option<i32>) {
    if ArgUses::new(format).any(|used| used.kind == ArgKind::Count) {
        // SAFETY: `print`'s caller's promise.
        let mut values = unsafe { Arguments::new(format, list) }.values(errno, true);
        // An error is reported through the length.
        let _ = formatter::format(format, &mut values, &mut { Destination::NOWHERE });
    }
}

/// Collective: the format as shared text if the group has only one, or else as this lane's first
/// words. `bytes` is its length with the NUL, or more than can be shared.
#[inline(always)]
fn share<'a>(group: Group, format: CText, bytes: u32) -> (SharedText<'a>, TextWords) {
    let start = format.as_ptr();
    let same = group.broadcast64(start as u64) == start as u64 && !arch::is_private(start);
    if group.all(same && bytes <= MAX_SHARED_BYTES) {
        // The lanes agree on the length unless the program races; even then, they must agree.
        let bytes = group.broadcast(bytes);
        // SAFETY: the format is that long.
        let text = unsafe { slice::from_raw_parts(start, bytes as usize) };
        (SharedText::new(text), TextWords::DONE)
    } else {
        // SAFETY: the format is a C string.
        (SharedText::NONE, unsafe { TextWords::new(start, u32::MAX) })
    }
}

#[inline(never)]
unsafe fn post_listed(client: Client, stream: u32, format: CText, shape: Shape, list: VaList) {
    let _owner = Owner::of(stream);
    let group = Group::active();
    let (shared, text) = share(group, format, shape.listed_bytes());
    let message = Message {
        opcode: Opcode::Printf,
        detail: stream,
        words: ListedWords {
            slots: shape.slots(),
            list,
            text,
        },
    };
    client.post(group, shared, message);
}

/// For a format that the linker has not listed.
#[inline(never)]
unsafe fn post_parsed(
    client: Client,
    detail: u32,
    format: CText,
    list: VaList,
    errno: Option<i32>,
) {
    let _owner = Owner::of(detail & !STORES_NO_COUNTS);
    let group = Group::active();
    let bytes = format.prefix(MAX_SHARED_BYTES as usize).len() as u32 + 1;
    let (shared, text) = share(group, format, bytes);
    let message = Message {
        opcode: errno.map_or(Opcode::Printf, |_| Opcode::PrintfErrno),
        detail,
        words: ParsedWords {
            errno,
            uses: ArgUses::new(format),
            // SAFETY: `print`'s caller's promise.
            arguments: unsafe { Arguments::new(format, list) },
            previous: 0,
            text,
            wide: None,
        },
    };
    client.post(group, shared, message);
}

/// The arguments of a format that the linker has listed.
#[derive(Clone)]
struct ListedWords {
    slots: Slots,
    list: VaList,
    /// The rest of the string that is being sent.
    text: TextWords,
}

impl Iterator for ListedWords {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        if self.text.is_done() {
            // Not a `match`, which would become an indirect branch.
            let slot = self.slots.next()?;
            // SAFETY: the list holds what the slots say.
            unsafe {
                if slot == Slot::Narrow {
                    return Some(hints::output_word(self.list.narrow().into()));
                }
                let value = hints::output_word(self.list.wide());
                if slot == Slot::Wide || value == 0 {
                    return Some(if slot == Slot::Wide { value } else { NULL_TEXT });
                }
                self.text = TextWords::new(value as *const u8, u32::MAX);
            }
        }
        self.text.next()
    }
}

/// The arguments of any format, found by parsing it.
#[derive(Clone)]
struct ParsedWords<'a> {
    /// What goes first, for a format with a `%m`.
    errno: Option<i32>,
    uses: ArgUses<CText>,
    arguments: Arguments,
    /// The last argument, which a `*` precision makes the limit of a string.
    previous: u32,
    text: TextWords,
    wide: Option<&'a [u32]>,
}

impl ParsedWords<'_> {
    /// Gives the next argument's only word, or starts on its string and gives `None`.
    #[inline(always)]
    fn start(&mut self, used: format::ArgUse) -> Option<u64> {
        let value = hints::output_word(self.arguments.fetch(used));
        // A negative precision means none, and is over any length that `printf` can return.
        let limit = match used.limit {
            Limit::None => u32::MAX,
            Limit::Bytes(bytes) => bytes,
            Limit::Previous => self.previous,
        };
        self.previous = value as u32;
        match used.kind {
            ArgKind::Str | ArgKind::WideStr if value == 0 => return Some(NULL_TEXT),
            // SAFETY: the list holds what the format asks for.
            ArgKind::Str => self.text = unsafe { TextWords::new(value as *const u8, limit) },
            ArgKind::WideStr => {
                // SAFETY: the same.
                self.wide = Some(unsafe { wide_prefix(value as *const u32, Some(limit as usize)) });
            }
            _ => return Some(value),
        }
        None
    }
}

impl Iterator for ParsedWords<'_> {
    type Item = u64;

    #[inline(never)]
    fn next(&mut self) -> Option<u64> {
        if let Some(errno) = self.errno.take() {
            return Some(errno as u64);
        }
        if self.text.is_done() && self.wide.is_none() {
            let used = self.uses.next()?;
            if let Some(word) = self.start(used) {
                return Some(word);
            }
        }
        let Some(wide) = self.wide else {
            return self.text.next();
        };
        self.wide = wide.get(1..);
        Some(wide.first().map_or(0, |&character| character.into()))
    }
}
