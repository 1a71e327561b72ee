//! The `println!` family. The text is formatted on the device and posted in one piece, so that no
//! other thread's text comes into it.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_void;
use core::fmt::{self, Arguments, Write};
use core::mem::MaybeUninit;

use crate::Heap;

/// Longer text moves to the heap. Without a heap, or room in it, it goes out in several pieces.
const STACK_BYTES: usize = 256;

unsafe extern "C" {
    safe static stdout: *mut c_void;
    safe static stderr: *mut c_void;
    fn fwrite(from: *const c_void, size: usize, count: usize, file: *mut c_void) -> usize;
    fn fflush(file: *mut c_void) -> i32;
}

#[macro_export]
macro_rules! print {
    ($($text:tt)+) => { $crate::print::to($crate::print::Stream::Out, format_args!($($text)+)) };
}

#[macro_export]
macro_rules! eprint {
    ($($text:tt)+) => { $crate::print::to($crate::print::Stream::Error, format_args!($($text)+)) };
}

#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($text:tt)+) => { $crate::print!("{}\n", format_args!($($text)+)) };
}

#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprint!("\n") };
    ($($text:tt)+) => { $crate::eprint!("{}\n", format_args!($($text)+)) };
}

/// Prints an expression's place, text and value to `stderr`, and gives the value.
#[macro_export]
macro_rules! dbg {
    ($value:expr $(,)?) => {
        match $value {
            value => {
                let (file, line, column) = (file!(), line!(), column!());
                $crate::eprintln!(
                    "[{file}:{line}:{column}] {} = {:#?}",
                    stringify!($value),
                    &value
                );
                value
            }
        }
    };
}

/// Waits until the host has written all earlier output.
pub fn flush() {
    // SAFETY: it is a stream. The host itself reports a write that has failed.
    unsafe { fflush(stdout) };
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Error,
}

impl Stream {
    /// # Safety
    /// `text` can be read for `length` bytes.
    #[inline]
    unsafe fn post(self, text: *const u8, length: usize) {
        let file = match self {
            Self::Out => stdout,
            Self::Error => stderr,
        };
        // SAFETY: the caller's promise.
        unsafe { fwrite(text.cast(), 1, length, file) };
    }
}

#[inline]
pub fn to(stream: Stream, text: Arguments) {
    match text.as_str() {
        // SAFETY: it is a string of this length.
        Some(text) => unsafe { stream.post(text.as_ptr(), text.len()) },
        None => format(stream, text),
    }
}

#[inline(never)]
fn format(stream: Stream, text: Arguments) {
    let mut on_stack = MaybeUninit::<[u8; STACK_BYTES]>::uninit();
    let mut buffer = Buffer {
        stream,
        start: on_stack.as_mut_ptr().cast(),
        length: 0,
        capacity: STACK_BYTES,
    };
    // A formatter that fails only cuts its own text short.
    let _ = buffer.write_fmt(text);
    buffer.post();
    buffer.release();
}

/// It is on the heap once its capacity has grown.
struct Buffer {
    stream: Stream,
    start: *mut u8,
    length: usize,
    capacity: usize,
}

impl Buffer {
    fn post(&mut self) {
        // SAFETY: this much has been written.
        unsafe { self.stream.post(self.start, self.length) };
        self.length = 0;
    }

    /// Returns whether it now has room for `more` bytes.
    #[cold]
    fn grow(&mut self, more: usize) -> bool {
        let capacity = (self.length + more).max(2 * self.capacity);
        let layout = Layout::array::<u8>(capacity).ok();
        let Some(layout) = layout.filter(|_| cfg!(feature = "allocator")) else {
            return false;
        };
        // SAFETY: the size is not zero.
        let larger = unsafe { Heap.alloc(layout) };
        if !larger.is_null() {
            // SAFETY: both hold this much.
            unsafe { larger.copy_from_nonoverlapping(self.start, self.length) };
            self.release();
            (self.start, self.capacity) = (larger, capacity);
        }
        !larger.is_null()
    }

    fn release(&mut self) {
        if cfg!(feature = "allocator") && self.capacity > STACK_BYTES {
            // SAFETY: `grow` has allocated it with this layout.
            unsafe {
                let layout = Layout::from_size_align_unchecked(self.capacity, 1);
                Heap.dealloc(self.start, layout);
            }
        }
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.len() > self.capacity - self.length && !self.grow(text.len()) {
            self.post();
            // SAFETY: it is a string of this length.
            unsafe { self.stream.post(text.as_ptr(), text.len()) };
            return Ok(());
        }
        // SAFETY: there is room.
        unsafe {
            let end = self.start.add(self.length);
            end.copy_from_nonoverlapping(text.as_ptr(), text.len());
        }
        self.length += text.len();
        Ok(())
    }
}
