//! Runs the format engine on the device, to write to memory or to a file.

#![allow(unsafe_code)]

use gpuc_proto::format::{self, Error, Sink};

use super::arguments::{Arguments, CText, Values};
use crate::errno::{self, EILSEQ, EINVAL, EOVERFLOW};
use crate::file::output::Writer;
use crate::file::{Stream, table};
use crate::link_time::{foreign_linker, printing_to_files};
use crate::string::Str;
use crate::string::copy::{copy_short, fill};
use crate::varargs::VaList;

/// Where formatted text goes.
pub struct Destination<'a, 'b> {
    /// The free part of a buffer. What does not fit is dropped.
    next: *mut u8,
    left: usize,
    file: Option<&'a mut Writer<'b>>,
}

impl<'a, 'b> Destination<'a, 'b> {
    pub const NOWHERE: Self = Self {
        next: core::ptr::null_mut(),
        left: 0,
        file: None,
    };

    #[inline]
    fn file(writer: &'a mut Writer<'b>) -> Self {
        printing_to_files::mark();
        Self {
            file: Some(writer),
            ..Self::NOWHERE
        }
    }

    #[inline]
    fn take(&mut self, wanted: usize) -> (*mut u8, usize) {
        let (start, len) = (self.next, wanted.min(self.left));
        (self.next, self.left) = (start.wrapping_add(len), self.left - len);
        (start, len)
    }
}

/// A destination, for a copy of the engine that can write to files or for one that cannot.
#[repr(transparent)]
struct To<'a, 'b, const FILES: bool>(Destination<'a, 'b>);

impl<'b, const FILES: bool> To<'_, 'b, FILES> {
    #[inline(always)]
    fn writer(&mut self) -> Option<&mut Writer<'b>> {
        self.0.file.as_deref_mut().filter(|_| FILES)
    }
}

impl<const FILES: bool> Sink for To<'_, '_, FILES> {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        if let Some(writer) = self.writer() {
            return writer.write(bytes);
        }
        let (to, len) = self.0.take(bytes.len());
        // SAFETY: `take` gives a part of the buffer, and no more than `bytes` holds.
        unsafe { copy_short(to, bytes.as_ptr(), len) }
    }

    #[inline(never)]
    fn put(&mut self, byte: u8) {
        self.write(&[byte]);
    }

    #[inline(never)]
    fn fill(&mut self, byte: u8, count: usize) {
        if let Some(writer) = self.writer() {
            return writer.fill(byte, count);
        }
        let (to, len) = self.0.take(count);
        // SAFETY: `take` gives a part of the buffer.
        unsafe { fill(to, byte, len) }
    }
}

/// The copy of the engine that writes to files brings in streams and the heap. So other
/// destinations share it only where the linker knows that the program has it anyway.
#[inline(always)]
pub fn format(text: CText, values: &mut Values, to: &mut Destination) -> Result<usize, Error> {
    if to.file.is_some() || (printing_to_files::is_used() && !foreign_linker::is_used()) {
        run::<true>(text, values, to)
    } else {
        run::<false>(text, values, to)
    }
}

#[inline(never)]
fn run<const FILES: bool>(
    text: CText,
    values: &mut Values,
    to: &mut Destination,
) -> Result<usize, Error> {
    // SAFETY: `To` is transparent.
    let to = unsafe { &mut *core::ptr::from_mut(to).cast::<To<FILES>>() };
    format::format(text.prefix(usize::MAX), values, to)
}

/// Runs the engine over a C call's arguments. The error is an `errno`.
///
/// # Safety
/// `list` holds what `text` asks for.
#[inline(always)]
unsafe fn format_list(
    text: Str,
    list: VaList,
    errno: Option<i32>,
    to: &mut Destination,
) -> Result<usize, i32> {
    // SAFETY: the caller's promise.
    let arguments = unsafe { Arguments::new(CText::new(text.pointer()), list) };
    format(arguments.format(), &mut arguments.values(errno, true), to).map_err(errno_of)
}

#[inline]
pub fn errno_of(error: Error) -> i32 {
    match error {
        Error::Overflow => EOVERFLOW,
        Error::CutOff => EINVAL,
        Error::Encoding => EILSEQ,
    }
}

/// `vsnprintf`.
///
/// # Safety
/// `to` has room for `size` bytes or for the whole output, and `list` holds what `text` asks for.
#[inline(never)]
pub unsafe fn format_into(
    to: *mut u8,
    size: usize,
    text: Str,
    list: VaList,
    errno: Option<i32>,
) -> Result<usize, i32> {
    let mut room = Destination {
        next: to,
        left: size.saturating_sub(1),
        file: None,
    };
    // SAFETY: the caller's promise; one byte has been kept for the NUL.
    unsafe {
        let result = format_list(text, list, errno, &mut room);
        if size != 0 {
            room.next.write(0);
        }
        result
    }
}

/// `vfprintf` on a buffered stream. The device formats it, to keep it in order with the stream's
/// other output.
///
/// # Safety
/// `list` holds what `text` asks for.
#[inline]
pub unsafe fn format_to_file(
    handle: u32,
    text: Str,
    list: VaList,
    errno: Option<i32>,
) -> Option<usize> {
    // SAFETY: the caller's promise.
    table::with(handle, move |stream| unsafe {
        format_to_stream(stream, text, list, errno)
    })
}

#[inline(never)]
unsafe fn format_to_stream(
    stream: &mut Stream,
    text: Str,
    list: VaList,
    errno: Option<i32>,
) -> Option<usize> {
    Writer::with(stream, move |writer| {
        // SAFETY: the caller's promise.
        errno::report(unsafe { format_list(text, list, errno, &mut Destination::file(writer)) })
    })
}
