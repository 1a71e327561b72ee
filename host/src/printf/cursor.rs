//! Writes numbers and text into a buffer, a word at a time.
//!
//! Each store has a fixed size and may reach past the end of its text, where the next overwrites
//! it. That saves a call of `memcpy` for each piece. Each function gives `None` if it lacks room.

use gpuc_proto::format::Padding;

use crate::record::{Body, bytes_before_nul};

const MILLION: u64 = 1_000_000;

/// The three digits of each number under 1,000, and then how many of them are zeros in front.
/// Arithmetic on a word of digits needs no table, but each number then takes twice as long.
static TRIPLES: [u32; 1000] = {
    let (mut triples, mut number) = ([0; _], 0);
    while number < triples.len() {
        let zeros = (number < 100) as usize + (number < 10) as usize;
        let bytes = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16 | zeros << 24;
        triples[number] = bytes as u32 + u32::from_le_bytes(*b"000\0");
        number += 1;
    }
    triples
};

pub(super) struct Cursor<'a> {
    pub bytes: &'a mut [u8],
    /// How many of them are text.
    pub length: usize,
}

impl Cursor<'_> {
    /// Adds the first `length` of `bytes`.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, bytes: [u8; N], length: usize) -> Option<()> {
        *self.bytes.get_mut(self.length..)?.first_chunk_mut()? = bytes;
        self.length += length;
        Some(())
    }

    /// Adds `length` bytes for the caller to fill in.
    #[inline]
    pub fn take(&mut self, length: usize) -> Option<&mut [u8]> {
        let taken = self.bytes.get_mut(self.length..)?.get_mut(..length)?;
        self.length += length;
        Some(taken)
    }

    #[inline(always)]
    pub fn sign(&mut self, is_negative: bool) -> Option<()> {
        self.put([b'-'], is_negative.into())
    }

    #[inline(always)]
    pub fn decimal(&mut self, value: u64) -> Option<()> {
        if value < MILLION {
            return self.short_decimal(value);
        }
        self.length = millions(self.bytes, self.length, value / MILLION)?;
        self.last_digits(value % MILLION, 6)
    }

    /// `ten` is the letter for that digit.
    #[inline(always)]
    pub fn hex(&mut self, value: u64, ten: u8) -> Option<()> {
        let count = (value | 1).ilog2() as usize / 4 + 1;
        let aligned = value << (64 - 4 * count);
        self.put(hex_digits(aligned >> 32, ten), count.min(8))?;
        if count > 8 {
            self.put(hex_digits(aligned & 0xffff_ffff, ten), count - 8)?;
        }
        Some(())
    }

    /// `%f`, for a value that has been [split](Fixed::new).
    #[inline(always)]
    pub fn fixed(&mut self, number: Fixed, places: usize) -> Option<()> {
        self.sign(number.is_negative)?;
        self.decimal(number.whole)?;
        if places == 0 {
            return Some(());
        }
        self.put([b'.'], 1)?;
        let fraction = number.fraction;
        if places <= 6 {
            return self.last_digits(fraction, places);
        }
        if places <= 12 {
            self.last_digits(fraction / MILLION, places - 6)?;
        } else {
            self.last_digits(fraction / MILLION / MILLION, places - 12)?;
            self.last_digits(fraction / MILLION % MILLION, 6)?;
        }
        self.last_digits(fraction % MILLION, 6)
    }

    /// The text that `body` starts with, which is not a null pointer.
    #[inline(always)]
    pub fn text(&mut self, body: &mut Body) -> Option<()> {
        loop {
            let word = body.word();
            let length = bytes_before_nul(word);
            self.put(word.to_le_bytes(), length)?;
            if length < 8 {
                return Some(());
            }
        }
    }

    /// Widens the field that runs from `start` to the end. Only a number is padded with zeros.
    #[inline(always)]
    pub fn pad(&mut self, start: usize, width: usize, padding: Padding) -> Option<()> {
        let length = self.length - start;
        if length < width {
            self.take(width - length)?;
            widen(&mut self.bytes[start..self.length], length, padding);
        }
        Some(())
    }

    /// Adds a value under a million.
    #[inline(always)]
    fn short_decimal(&mut self, value: u64) -> Option<()> {
        let (text, zeros) = if value < 1000 {
            let triple = TRIPLES[value as usize];
            (u64::from(triple) << 24, 3 + (triple >> 24))
        } else {
            (six_digits(value), TRIPLES[value as usize / 1000] >> 24)
        };
        self.put((text >> (8 * zeros)).to_le_bytes(), 6 - zeros as usize)
    }

    /// Adds the last 1 to 6 digits of a value under a million.
    #[inline(always)]
    fn last_digits(&mut self, value: u64, count: usize) -> Option<()> {
        let digits = six_digits(value) >> (8 * (6 - count));
        self.put(digits.to_le_bytes(), count)
    }
}

/// Adds what stands before a long number's last six digits. It takes a cursor's parts and returns
/// its length, so that the caller's can stay in registers.
fn millions(bytes: &mut [u8], length: usize, value: u64) -> Option<usize> {
    let mut cursor = Cursor { bytes, length };
    cursor.decimal(value)?;
    Some(cursor.length)
}

/// Pads the first `length` bytes of `field` to fill it.
fn widen(field: &mut [u8], length: usize, padding: Padding) {
    let (sign, byte) = match padding {
        Padding::SpacesAfter => return field[length..].fill(b' '),
        Padding::SpacesBefore => (0, b' '),
        Padding::Zeros => (usize::from(field[0] == b'-'), b'0'),
    };
    let text_start = sign + field.len() - length;
    field.copy_within(sign..length, text_start);
    field[sign..text_start].fill(byte);
}

/// The digits of a value under a million, in the low bytes of a word.
#[inline(always)]
fn six_digits(value: u64) -> u64 {
    let [high, low] = [value as u32 / 1000, value as u32 % 1000].map(|it| TRIPLES[it as usize]);
    u64::from(high & 0xff_ffff) | u64::from(low) << 24
}

/// The eight digits of a value under 2^32.
#[inline(always)]
fn hex_digits(value: u64, ten: u8) -> [u8; 8] {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let fours = (value | value << 16) & 0x0000_ffff_0000_ffff;
    let twos = (fours | fours << 8) & 0x00ff_00ff_00ff_00ff;
    let digits = (twos | twos << 4) & (15 * ONES);
    let letters = (digits + 6 * ONES) >> 4 & ONES;
    (digits + u64::from(b'0') * ONES + u64::from(ten - b'0' - 10) * letters).to_be_bytes()
}

/// A double, rounded half to even at a decimal place.
pub(super) struct Fixed {
    is_negative: bool,
    whole: u64,
    /// In units of the last place.
    fraction: u64,
}

impl Fixed {
    pub const MAX_PLACES: usize = 18;

    /// `None` from 2^52 up, which includes infinities and NaNs.
    #[inline(always)]
    pub fn new(bits: u64, places: usize) -> Option<Self> {
        const POWERS_OF_TEN: [u64; Fixed::MAX_PLACES + 1] = {
            let (mut powers, mut index) = ([1; _], 0);
            while index < Fixed::MAX_PLACES {
                powers[index + 1] = 10 * powers[index];
                index += 1;
            }
            powers
        };
        // The value is `mantissa / 2^shift`. For zero and the subnormals that is not so, but they
        // round to zero either way.
        let mantissa = bits & ((1 << 52) - 1) | 1 << 52;
        let shift = 1074u32.checked_sub((bits >> 52) as u32 & 0x7ff)? + 1;
        let unit = POWERS_OF_TEN[places];
        // The fraction times the unit, exactly, as an integer and 64 bits after the point. Any
        // further bits only say that it is no tie.
        let (mut whole, scaled) = if shift < 64 {
            let fraction = mantissa << (64 - shift);
            (mantissa >> shift, u128::from(fraction) * u128::from(unit))
        } else {
            let product = u128::from(mantissa) * u128::from(unit);
            let dropped = (shift - 64).min(127);
            let is_inexact = product.trailing_zeros() < dropped;
            (0, product >> dropped | u128::from(is_inexact))
        };
        let (mut fraction, rest) = ((scaled >> 64) as u64, scaled as u64);
        let is_odd = if places == 0 { whole } else { fraction } & 1;
        fraction += u64::from(rest > (1 << 63) - is_odd);
        if fraction == unit {
            (whole, fraction) = (whole + 1, 0);
        }
        Some(Self {
            is_negative: bits >> 63 != 0,
            whole,
            fraction,
        })
    }
}
