//! Prints values as GoogleTest does: on the host for a failure, on the device for a kept message.

use super::Format;
use crate::format::{ArgKind, ArgUse, Args, Length, ShortDigits, Sink, format};

/// An object of this size is shown by its two ends.
const LONG_OBJECT: usize = 132;
const OBJECT_END: usize = 64;

pub fn print(how: Format, word: u64, bytes: &[u8], sink: &mut impl Sink) {
    match how {
        Format::Float | Format::Double | Format::Precise | Format::Brief => {
            print_real(how, word, sink)
        }
        _ => print_plain(how, word, bytes, sink),
    }
}

/// All but floating point, whose code a program should hold only if it needs it.
pub fn print_plain(how: Format, word: u64, bytes: &[u8], sink: &mut impl Sink) {
    match how {
        Format::Quoted => quoted(bytes, sink),
        Format::Object => object(bytes, sink),
        Format::Signed => signed(word as i64, sink),
        Format::Unsigned => sink.write(ShortDigits::new(word).text()),
        Format::Address => {
            sink.write(b"0x");
            hexadecimal(word, 1, b'a', sink);
        }
        Format::Character => character(word as i64, sink),
        _ => sink.write(bytes),
    }
}

fn print_real(how: Format, bits: u64, sink: &mut impl Sink) {
    // This format cannot fail.
    let _ = format(b"%.*g", &mut Real(real_digits(how, bits), bits), sink);
}

/// The precision with which `%g` shows a floating-point value.
pub fn real_digits(how: Format, bits: u64) -> u64 {
    let value = f64::from_bits(bits);
    match how {
        Format::Float if six_digits(value) as f32 != value as f32 => 9,
        Format::Double if six_digits(value) != value => 17,
        Format::Precise => 17,
        _ => 6,
    }
}

/// `value` rounded to 6 significant digits, or NaN where it is too large or small to tell quickly.
fn six_digits(value: f64) -> f64 {
    let size = value.abs();
    if !(1e-5..1e10).contains(&size) {
        return f64::NAN;
    }
    let (mut up, mut down) = (1.0, 1.0);
    while size * up < 1e5 {
        up *= 10.0;
    }
    while size / down >= 1e6 {
        down *= 10.0;
    }
    let digits = f64::from((size * up / down + 0.5) as u32);
    (digits * down / up).copysign(value)
}

/// A precision, and the bits of a value.
struct Real(u64, u64);

impl Args for Real {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        if used.kind == ArgKind::Int {
            self.0
        } else {
            self.1
        }
    }

    fn string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u8]> {
        None
    }

    fn wide_string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        None
    }

    fn store_count(&mut self, _: ArgUse, _: Length, _: usize) {}
}

fn signed(value: i64, sink: &mut impl Sink) {
    if value < 0 {
        sink.write(b"-");
    }
    sink.write(ShortDigits::new(value.unsigned_abs()).text());
}

#[inline(never)]
fn hexadecimal(value: u64, least_digits: u32, ten: u8, sink: &mut impl Sink) {
    let digits = (64 - value.leading_zeros()).div_ceil(4).max(least_digits);
    for place in (0..digits).rev() {
        let digit = (value >> (4 * place)) as u8 & 15;
        let offset = if digit < 10 { b'0' } else { ten - 10 };
        sink.write(&[digit + offset]);
    }
}

/// Writes a byte as it would stand between `quote`s, and says whether that took a `\x`.
#[inline(never)]
fn escaped(byte: u8, quote: u8, sink: &mut impl Sink) -> bool {
    match byte {
        0 => sink.write(b"\\0"),
        7..=13 => sink.write(&[b'\\', b"abtnvfr"[usize::from(byte - 7)]]),
        _ if byte == quote || byte == b'\\' => sink.write(&[b'\\', byte]),
        b' '..=b'~' => sink.write(&[byte]),
        _ => {
            sink.write(b"\\x");
            hexadecimal(byte.into(), 1, b'A', sink);
            return true;
        }
    }
    false
}

fn quoted(bytes: &[u8], sink: &mut impl Sink) {
    sink.write(b"\"");
    let mut after_hex = false;
    for &byte in bytes {
        // Otherwise the digit would read as part of the escape.
        if after_hex && byte.is_ascii_hexdigit() {
            sink.write(b"\" \"");
        }
        after_hex = escaped(byte, b'"', sink);
    }
    sink.write(b"\"");
}

fn character(code: i64, sink: &mut impl Sink) {
    sink.write(b"'");
    let was_hex = escaped(code as u8, b'\'', sink);
    sink.write(b"'");
    if code == 0 {
        return;
    }
    sink.write(b" (");
    signed(code, sink);
    if !was_hex && code > 9 {
        sink.write(b", 0x");
        hexadecimal(code as u64, 1, b'A', sink);
    }
    sink.write(b")");
}

fn object(bytes: &[u8], sink: &mut impl Sink) {
    sink.write(ShortDigits::new(bytes.len() as u64).text());
    sink.write(b"-byte object <");
    let hidden = match bytes.len() {
        length @ LONG_OBJECT.. => OBJECT_END..(length - OBJECT_END).next_multiple_of(2),
        _ => 0..0,
    };
    for (index, &byte) in bytes.iter().enumerate() {
        if !hidden.contains(&index) {
            if index != 0 {
                sink.write(if index % 2 == 0 { b" " } else { b"-" });
            }
            hexadecimal(byte.into(), 2, b'A', sink);
        } else if index == hidden.start {
            sink.write(b" ...");
        }
    }
    sink.write(b">");
}
