//! Decimal digits of an integer, short or long, and how a run of them is written.

use super::Sink;

pub(super) const POWERS_OF_TEN: [u64; 20] = powers(10);

pub(super) const fn powers<const N: usize>(base: u64) -> [u64; N] {
    let mut table = [1; N];
    let mut index = 1;
    while index < N {
        table[index] = table[index - 1] * base;
        index += 1;
    }
    table
}

/// The digits of a non-negative integer, most significant first. Zero is one digit.
pub(super) trait Digits {
    fn count(&self) -> usize;
    fn trailing_zeros(&self) -> usize;
    /// Writes the digits in `from..to`, which lies within `0..count`.
    fn write(&self, from: usize, to: usize, sink: &mut impl Sink);
}

/// The digits of a `u64`, as text.
#[repr(C)]
pub struct ShortDigits {
    /// Right-aligned.
    text: [u8; 24],
    count: usize,
}

/// Eight digits at once: each step splits every lane of the word into a quotient and a remainder,
/// by a multiplication that is exact over the lane's range.
#[cfg(not(gpu))]
#[inline]
fn eight_digits(value: u32) -> [u8; 8] {
    let fours = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
    let hundreds = (fours * 5243) >> 19 & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    let ones = tens | (twos - tens * 10) << 8;
    (ones | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

impl ShortDigits {
    #[inline(always)]
    pub fn new(value: u64) -> Self {
        let mut digits = Self {
            text: [0; _],
            count: 0,
        };
        digits.set(value);
        digits
    }

    #[cfg(gpu)]
    #[inline(never)]
    fn set(&mut self, mut value: u64) {
        (self.text, self.count) = ([b'0'; _], 0);
        for digit in self.text.iter_mut().rev() {
            *digit = b'0' + (value % 10) as u8;
            (value, self.count) = (value / 10, self.count + 1);
            if value == 0 {
                break;
            }
        }
    }

    #[cfg(not(gpu))]
    #[inline(always)]
    fn set(&mut self, value: u64) {
        const EIGHT: u64 = 100_000_000;
        let mut text = [b'0'; 24];
        text[16..].copy_from_slice(&eight_digits((value % EIGHT) as u32));
        if value >= EIGHT {
            text[8..16].copy_from_slice(&eight_digits((value / EIGHT % EIGHT) as u32));
        }
        if value >= EIGHT * EIGHT {
            text[..8].copy_from_slice(&eight_digits((value / (EIGHT * EIGHT)) as u32));
        }
        (self.text, self.count) = (text, digit_count(value));
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        self.last(self.count)
    }

    /// The last `count` digits, with zeros in front if there are fewer. At most 24.
    #[inline]
    pub fn last(&self, count: usize) -> &[u8] {
        &self.text[self.text.len().saturating_sub(count)..]
    }
}

#[inline]
pub(super) fn digit_count(value: u64) -> usize {
    // 1233 / 4096 is just under log10(2), so this is the count or one less.
    let estimate = (((64 - (value | 1).leading_zeros()) * 1233) >> 12) as usize;
    let power = POWERS_OF_TEN.get(estimate).copied().unwrap_or(u64::MAX);
    estimate + usize::from(value | 1 >= power)
}

impl Digits for ShortDigits {
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn trailing_zeros(&self) -> usize {
        let digits = self.text().iter().rev();
        digits.take_while(|&&digit| digit == b'0').count()
    }

    #[inline]
    fn write(&self, from: usize, to: usize, sink: &mut impl Sink) {
        sink.write(self.text().get(from..to).unwrap_or_default());
    }
}
