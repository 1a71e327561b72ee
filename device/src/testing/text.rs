//! Messages that a thread keeps for later, on the heap.

use gpuc_proto::format::Sink;
use gpuc_proto::testing::{Format, Text, print_plain, real_digits};

use crate::allocator::realloc;
use crate::exports::sprintf::vsprintf;
use crate::varargs::VaList;

const FIRST_CAPACITY: usize = 64;

/// A [`Text`] that only the functions here have changed.
#[repr(transparent)]
struct TextSink(Text);

impl Sink for TextSink {
    /// What the heap has no room for is left out: the failure itself must still be reported.
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        let text = &mut self.0;
        let size = text.size + bytes.len();
        if size >= text.capacity {
            let capacity = (2 * size).max(FIRST_CAPACITY);
            // SAFETY: `data` is null, or came from an earlier call here.
            let data = unsafe { realloc(text.data.cast(), capacity) };
            if data.is_null() {
                return;
            }
            (text.data, text.capacity) = (data.cast(), capacity);
        }
        for (at, &byte) in (text.size..).zip(bytes.iter().chain(&[0])) {
            // SAFETY: there is room for `size` bytes and a NUL.
            unsafe { text.data.add(at).write(byte) };
        }
        text.size = size;
    }

    fn fill(&mut self, byte: u8, count: usize) {
        (0..count).for_each(|_| self.write(&[byte]));
    }
}

/// # Safety
/// `bytes` is null, or can be read for `length` bytes.
#[inline]
pub unsafe fn slice<'a>(bytes: *const u8, length: usize) -> &'a [u8] {
    if bytes.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { core::slice::from_raw_parts(bytes, length) }
}

#[unsafe(no_mangle)]
#[inline(never)]
unsafe extern "C" fn __gpuc_test_append(
    text: &mut TextSink,
    format: u32,
    word: u64,
    bytes: *const u8,
    length: usize,
) {
    let format = Format::from_repr(format as u8).unwrap_or(Format::Text);
    // SAFETY: the header passes the bytes of an object or a string, or null.
    print_plain(format, word, unsafe { slice(bytes, length) }, text);
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_test_append_real(text: &mut TextSink, format: u32, bits: u64) {
    let format = Format::from_repr(format as u8).unwrap_or(Format::Precise);
    let (arguments, mut digits) = ([real_digits(format, bits), bits], [0; 32]);
    // SAFETY: 17 digits fit with their sign, point and exponent, and the list is as the format says.
    text.write(unsafe {
        let list = VaList::new(arguments.as_ptr().cast());
        let length = vsprintf(digits.as_mut_ptr(), c"%.*g".into(), list);
        slice(digits.as_ptr(), length as usize)
    });
}
