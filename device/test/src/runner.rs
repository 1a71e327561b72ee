//! What the macros call.

#![allow(unsafe_code)]

use core::ffi::{CStr, c_char};
use core::fmt::{self, Arguments, Debug, Write};

use gpuc_test_abi::Field;
pub use gpuc_test_abi::{Kind, separator};

unsafe extern "C" {
    fn __gpuc_test_open(kind: u32, file: *const c_char, line: u32, heading: *const c_char);
    fn __gpuc_test_put(field: u32, word: u64, bytes: *const u8, length: usize);
    safe fn __gpuc_test_close();
}

pub struct Site<'a> {
    pub kind: Kind,
    pub file: &'a CStr,
    pub line: u32,
    pub heading: &'a CStr,
}

impl Site<'_> {
    fn open(&self) {
        let (file, heading) = (self.file.as_ptr(), self.heading.as_ptr());
        // SAFETY: both are C strings.
        unsafe { __gpuc_test_open(self.kind as u32, file, self.line, heading) }
    }
}

/// For constants only, where a missing NUL stops the build.
pub const fn c_string(text: &str) -> &CStr {
    match CStr::from_bytes_until_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("the text has no NUL"),
    }
}

fn put(field: Field, word: u64, text: &str) {
    // SAFETY: the text can be read for its length.
    unsafe { __gpuc_test_put(field as u32, word, text.as_ptr(), text.len()) }
}

/// Sends each piece of text as one field.
struct Sender(Field);

impl Write for Sender {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        put(self.0, 0, text);
        Ok(())
    }
}

#[inline(never)]
pub fn declare(site: &Site, numbers: &[u64]) {
    site.open();
    for &number in numbers {
        put(Field::Number, number, "");
    }
    __gpuc_test_close();
}

/// A formatter that fails only cuts its own text short.
#[cold]
#[inline(never)]
pub fn report(site: &Site, operands: &[&dyn Debug], note: Arguments) {
    site.open();
    for operand in operands {
        put(Field::Operand, 0, "");
        let _ = write!(Sender(Field::More), "{operand:?}");
    }
    let _ = Sender(Field::Note).write_fmt(note);
    __gpuc_test_close();
}

#[cfg(all(
    feature = "panic-handler",
    any(target_arch = "nvptx64", target_arch = "amdgpu")
))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    let site = Site {
        kind: Kind::FatalFailure,
        file: info.location().map_or(c"", |place| place.file_as_c_str()),
        line: info.location().map_or(0, |place| place.line()),
        heading: c"Panicked",
    };
    report(&site, &[], format_args!("{}", info.message()));
    abort()
}
