//! Text to numbers: one integer parser and one float parser, behind `strtol`, `strtod` and `scanf`.

mod decimal;
mod float;
mod integer;
mod round;

pub use float::parse_float;
pub use integer::{Integer, parse_integer};
pub use round::Precision;

use crate::string::{Str, Unit};

/// Unlike Rust's `is_ascii_whitespace`, this takes the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether `byte` is `lower`, in either case.
#[inline]
pub fn is_letter(byte: u8, lower: u8) -> bool {
    byte | (u8::from(lower.is_ascii_lowercase()) << 5) == lower
}

#[inline]
pub fn digit_value(byte: u8, base: u32) -> Option<u32> {
    let value = match byte {
        b'0'..=b'9' => byte - b'0',
        _ if byte.is_ascii_alphabetic() => byte.to_ascii_lowercase() - b'a' + 10,
        _ => return None,
    };
    Some(value.into()).filter(|&value| value < base)
}

/// Characters with one of look-ahead, which is all that a stream can give back.
pub trait Source {
    /// The next byte or wide character, or `None` at the end.
    fn symbol(&mut self) -> Option<u32>;
    /// Moves past what `symbol` gave.
    fn advance(&mut self);
    /// How many more symbols the width of a `scanf` field allows.
    fn room(&self) -> usize {
        usize::MAX
    }
    /// Notes that what has been read so far is a whole number, which is where `strtol` ends.
    fn accept(&mut self) {}

    /// The next symbol, if it fits a byte.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        self.symbol()?.try_into().ok()
    }

    /// Reads the next byte if it is `wanted`.
    #[inline]
    fn take_if(&mut self, wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        self.take(|byte| wanted(byte).then_some(byte))
    }

    /// Reads a width or a position, which is 0 if there is no digit.
    #[inline(never)]
    fn count(&mut self) -> u32 {
        let mut value = 0u32;
        while let Some(digit) = self.take_if(|byte| byte.is_ascii_digit()) {
            value = value
                .saturating_mul(10)
                .saturating_add((digit - b'0').into());
        }
        value
    }

    /// Reads the next byte if `convert` takes it.
    #[inline]
    fn take<T>(&mut self, convert: impl FnOnce(u8) -> Option<T>) -> Option<T> {
        let value = convert(self.peek()?)?;
        self.advance();
        Some(value)
    }

    /// Reads the next byte if it is `lower`, in either case.
    #[inline]
    fn eat(&mut self, lower: u8) -> bool {
        self.take_if(|byte| is_letter(byte, lower)).is_some()
    }

    #[inline]
    fn digit(&mut self, base: u32) -> Option<u32> {
        self.take(|byte| digit_value(byte, base))
    }

    /// Reads a sign, if there is one, and tells whether it is a minus.
    #[inline]
    fn sign(&mut self) -> bool {
        !self.eat(b'+') && self.eat(b'-')
    }

    #[inline]
    fn skip_space(&mut self) {
        while self.peek().is_some_and(is_space) {
            self.advance();
        }
    }
}

/// A narrow or wide string, and the end of the longest number in it so far.
pub struct Reader<'a, U> {
    pub next: Str<'a, U>,
    pub accepted: Str<'a, U>,
}

impl<'a, U: Unit> Reader<'a, U> {
    #[inline]
    pub fn new(text: Str<'a, U>) -> Self {
        Self {
            next: text,
            accepted: text,
        }
    }
}

impl<U: Unit> Source for Reader<'_, U> {
    #[inline]
    fn symbol(&mut self) -> Option<u32> {
        Some(self.next.first().symbol()).filter(|&symbol| symbol != 0)
    }

    #[inline]
    fn advance(&mut self) {
        self.next.next();
    }

    #[inline]
    fn accept(&mut self) {
        self.accepted = self.next;
    }
}
