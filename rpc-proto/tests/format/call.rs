//! Makes one call through our engine and through glibc.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};

use gpuc_proto::format::{self, ArgUse, ArgUses, Args, Conversions, Error, Length, Sink};

#[derive(Clone, Debug)]
pub enum Value {
    Bits(u64),
    Str(CString),
    /// With its NUL.
    Wide(Vec<u32>),
}

pub fn double(value: f64) -> Value {
    Value::Bits(value.to_bits())
}

#[derive(Default)]
pub struct Values<'a> {
    values: &'a [Value],
    next: usize,
    asked: Vec<ArgUse>,
    pub counts: Vec<(Length, usize)>,
    /// What a linker would leave of the engine.
    linked: Option<Conversions>,
}

impl<'a> Values<'a> {
    pub fn new(values: &'a [Value]) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }

    fn take(&mut self, used: ArgUse) -> &'a Value {
        self.asked.push(used);
        self.next += usize::from(used.position.is_none());
        &self.values[used.position.map_or(self.next, |at| at.get().into()) - 1]
    }
}

impl Args for Values<'_> {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        match self.take(used) {
            Value::Bits(bits) => *bits,
            other => panic!("{used:?} met {other:?}"),
        }
    }

    fn string(&mut self, used: ArgUse, _: Option<usize>) -> Option<&[u8]> {
        match self.take(used) {
            Value::Str(text) => Some(text.as_bytes()),
            _ => None,
        }
    }

    fn wide_string(&mut self, used: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        match self.take(used) {
            Value::Wide(text) => Some(&text[..text.len() - 1]),
            _ => None,
        }
    }

    fn store_count(&mut self, used: ArgUse, length: Length, count: usize) {
        self.take(used);
        self.counts.push((length, count));
    }

    fn conversions(&self) -> Conversions {
        self.linked.unwrap_or(Conversions::ALL)
    }
}

struct Collect(Vec<u8>);

impl Sink for Collect {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn fill(&mut self, byte: u8, count: usize) {
        self.0.resize(self.0.len() + count, byte);
    }
}

/// Also checks that the result is the same with only the conversions that the format is said to have.
pub fn ours(text: &[u8], values: &[Value]) -> Result<String, Error> {
    let whole = format_with(text, values, Conversions::ALL);
    let lean = format_with(text, values, Conversions::printed_by(Some(text)));
    assert_eq!(whole, lean, "{}", text.escape_ascii());
    whole
}

/// Also checks the length, and that the arguments were asked for as `ArgUses` says.
fn format_with(text: &[u8], values: &[Value], linked: Conversions) -> Result<String, Error> {
    let mut args = Values::new(values);
    args.linked = Some(linked);
    let mut sink = Collect(Vec::new());
    let result = format::format(text, &mut args, &mut sink);
    let promised: Vec<_> = ArgUses::new(text).collect();
    if result == Err(Error::Encoding) {
        assert!(promised.starts_with(&args.asked), "{}", text.escape_ascii());
    } else {
        assert_eq!(promised, args.asked, "{}", text.escape_ascii());
    }
    assert_eq!(result?, sink.0.len(), "{}", text.escape_ascii());
    Ok(sink.0.escape_ascii().to_string())
}

/// A `va_list` whose registers are used up, so that every argument is an 8-byte stack slot.
#[cfg(target_arch = "x86_64")]
fn va_list(slots: &[u64]) -> [usize; 4] {
    [48 | 176 << 32, slots.as_ptr() as usize, 0, 0]
}

#[cfg(target_arch = "aarch64")]
fn va_list(slots: &[u64]) -> [usize; 4] {
    [slots.as_ptr() as usize, 0, 0, 0]
}

unsafe extern "C" {
    fn vsnprintf(out: *mut c_char, size: usize, text: *const c_char, list: *mut c_void) -> c_int;
}

pub fn glibc(text: &[u8], values: &[Value]) -> Result<String, Error> {
    thread_local! {
        // SAFETY: the name is a C string, and the locale is never freed.
        static UTF8: () = unsafe {
            let locale = libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
            assert!(!locale.is_null(), "these tests need the C.UTF-8 locale");
            libc::uselocale(locale);
        };
    }
    UTF8.with(|()| ());
    let slot = |value: &Value| match value {
        Value::Bits(bits) => *bits,
        Value::Str(text) => text.as_ptr() as u64,
        Value::Wide(text) => text.as_ptr() as u64,
    };
    let slots: Vec<u64> = values.iter().map(slot).collect();
    let text = CString::new(text).unwrap();
    let mut out = [0u8; 8192];
    let mut list = va_list(&slots);
    // SAFETY: the buffer is as long as stated, and the callers give a value for every conversion.
    let len = unsafe {
        vsnprintf(
            out.as_mut_ptr().cast(),
            out.len(),
            text.as_ptr(),
            list.as_mut_ptr().cast(),
        )
    };
    match (
        usize::try_from(len),
        std::io::Error::last_os_error().raw_os_error(),
    ) {
        (Ok(len), _) => Ok(out[..len].escape_ascii().to_string()),
        (_, Some(libc::EOVERFLOW)) => Err(Error::Overflow),
        (_, Some(libc::EILSEQ)) => Err(Error::Encoding),
        (_, Some(libc::EINVAL)) => Err(Error::CutOff),
        (_, other) => panic!("glibc failed with errno {other:?}"),
    }
}

#[track_caller]
pub fn assert_same(text: impl AsRef<[u8]>, values: &[Value]) {
    let text = text.as_ref();
    assert_eq!(
        ours(text, values),
        glibc(text, values),
        "{} with {values:x?}",
        text.escape_ascii()
    );
}
