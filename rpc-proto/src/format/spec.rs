//! The grammar of a format: `%[n$][flags][width][.precision][length]conversion`.

use super::{Conversions, Text};

pub(super) const INT_MAX: u32 = i32::MAX as u32;

/// The bits of [`Spec::flags`].
pub(super) mod flag {
    pub const LEFT: u16 = 1 << 0;
    pub const PLUS: u16 = 1 << 1;
    pub const SPACE: u16 = 1 << 2;
    pub const ALTERNATE: u16 = 1 << 3;
    pub const ZERO: u16 = 1 << 4;
    /// `'` and `I` change nothing in the C locale, but an unknown conversion echoes them.
    pub const GROUP: u16 = 1 << 5;
    pub const LOCAL_DIGITS: u16 = 1 << 6;
    pub const PRECISION: u16 = 1 << 7;
    pub const STAR_WIDTH: u16 = 1 << 8;
    pub const STAR_PRECISION: u16 = 1 << 9;
    /// A number in the conversion is too large, so formatting stops here.
    pub const OVERFLOW: u16 = 1 << 10;
}

/// The size of an integer argument. `l`, `ll`, `L`, `q`, `j`, `z` and `t` are all `Long`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Char,
    Short,
    Int,
    Long,
}

/// One parsed conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// With `STAR_WIDTH`, the position of the argument that holds it.
    pub(super) width: u32,
    /// With `STAR_PRECISION`, the position of the argument that holds it.
    pub(super) precision: u32,
    /// Positions count from 1; 0 means the next argument.
    pub(super) position: u32,
    pub(super) flags: u16,
    pub(super) length: Length,
    /// 0 when the format ends first.
    pub(super) conversion: u8,
}

impl Spec {
    pub(super) const EMPTY: Self = Self {
        width: 0,
        precision: 0,
        position: 0,
        flags: 0,
        length: Length::Int,
        conversion: 0,
    };

    #[inline]
    pub(super) fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub(super) fn precision(&self) -> Option<usize> {
        self.has(flag::PRECISION).then_some(self.precision as usize)
    }
}

/// A place in a format. It never moves past the NUL.
#[derive(Clone, Copy)]
pub(super) struct Cursor<T> {
    text: T,
    index: u32,
}

impl<T: Text> Cursor<T> {
    #[inline]
    pub fn new(text: T) -> Self {
        Self { text, index: 0 }
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.at(self.index as usize)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.index = self.index.wrapping_add(1);
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        // Not `index += u32::from(found)`: rustc 1.95's SimplifyComparisonIntegral pass drops a
        // comparison that is both branched on and used as a number.
        if self.peek() != byte {
            return false;
        }
        self.advance();
        true
    }

    /// Moves to the next `%`, or to the end.
    #[inline(always)]
    pub fn skip_literal(&mut self) {
        while !matches!(self.peek(), 0 | b'%') {
            self.advance();
        }
    }

    /// Reads digits. Any value over `INT_MAX` comes back as some value over `INT_MAX`.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn number(&mut self) -> u32 {
        let mut value = 0u32;
        while let digit @ 0..=9 = self.peek().wrapping_sub(b'0') {
            value = value.min(INT_MAX / 10 + 1) * 10 + u32::from(digit);
            self.advance();
        }
        value
    }

    /// Reads `n$` if that comes next, and otherwise stays put and gives 0.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn position(&mut self, flags: &mut u16) -> u32 {
        let start = self.index;
        let position = self.number();
        if position == 0 || !self.eat(b'$') {
            self.index = start;
            return 0;
        }
        if position > u32::from(u16::MAX) {
            *flags |= flag::OVERFLOW;
        }
        position
    }

    /// Reads a width or a precision: digits, `*` or `*n$`.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn amount(&mut self, flags: &mut u16, star: u16, kinds: Conversions) -> u32 {
        if kinds.has(Conversions::STAR) && self.eat(b'*') {
            *flags |= star;
            return self.position(flags);
        }
        let amount = self.number();
        if amount > INT_MAX {
            *flags |= flag::OVERFLOW;
        }
        amount
    }

    #[inline(always)]
    fn flags(&mut self) -> u16 {
        let mut flags = 0;
        loop {
            flags |= match self.peek() {
                b'-' => flag::LEFT,
                b'+' => flag::PLUS,
                b' ' => flag::SPACE,
                b'#' => flag::ALTERNATE,
                b'0' => flag::ZERO,
                b'\'' => flag::GROUP,
                b'I' => flag::LOCAL_DIGITS,
                _ => return flags,
            };
            self.advance();
        }
    }

    #[inline(always)]
    fn length(&mut self) -> Length {
        let letter = self.peek();
        if !matches!(
            letter,
            b'h' | b'l' | b'L' | b'q' | b'j' | b'z' | b'Z' | b't'
        ) {
            return Length::Int;
        }
        self.advance();
        let doubled = matches!(letter, b'h' | b'l') && self.eat(letter);
        match (letter, doubled) {
            (b'h', true) => Length::Char,
            (b'h', false) => Length::Short,
            _ => Length::Long,
        }
    }

    /// Parses what follows a `%`. It is inlined so that a caller pays only for the fields it reads.
    #[inline(always)]
    pub fn spec(&mut self, kinds: Conversions) -> Spec {
        let mut spec = Spec::EMPTY;
        // Most conversions start with a letter, and `I` is the only letter that is a flag.
        if self.peek() <= b'I' {
            if kinds.has(Conversions::POSITION) {
                spec.position = self.position(&mut spec.flags);
            }
            spec.flags |= self.flags();
            spec.width = self.amount(&mut spec.flags, flag::STAR_WIDTH, kinds);
            if self.eat(b'.') {
                spec.flags |= flag::PRECISION;
                spec.precision = self.amount(&mut spec.flags, flag::STAR_PRECISION, kinds);
            }
        }
        spec.length = self.length();
        spec.conversion = self.peek();
        if spec.conversion != 0 {
            self.advance();
        }
        spec
    }

    /// The same, for a caller that reads all the fields.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn whole_spec(&mut self, kinds: Conversions) -> Spec {
        self.spec(kinds)
    }

    /// The next piece of a format that has only these kinds of conversion.
    #[inline(always)]
    pub fn piece(&mut self, kinds: Conversions) -> Option<Piece> {
        if self.eat(b'%') {
            return Some(Piece::Spec(self.whole_spec(kinds)));
        }
        let start = self.index as usize;
        self.skip_literal();
        let end = self.index as usize;
        (end != start).then_some(Piece::Literal { start, end })
    }
}

/// A run of plain text, as a range of the format, or a conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Literal { start: usize, end: usize },
    Spec(Spec),
}

/// The pieces of a format, in order.
#[derive(Clone)]
pub struct Pieces<T: Text>(Cursor<T>);

impl<T: Text> Pieces<T> {
    #[inline]
    pub fn new(text: T) -> Self {
        Self(Cursor::new(text))
    }
}

impl<T: Text> Iterator for Pieces<T> {
    type Item = Piece;

    #[inline]
    fn next(&mut self) -> Option<Piece> {
        self.0.piece(Conversions::ALL)
    }
}
