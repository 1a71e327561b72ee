//! `%d`, `%u`, `%o`, `%x`, `%b` and `%p`.

use super::digits::ShortDigits;
use super::field::{Output, Prefix, fill};
use super::spec::{Length, Spec, flag};
use super::{Error, Sink};

#[inline]
pub(super) fn hex_digit(nibble: u64, upper: bool) -> u8 {
    match nibble as u8 & 15 {
        digit @ 0..=9 => b'0' + digit,
        digit if upper => b'A' + digit - 10,
        digit => b'a' + digit - 10,
    }
}

#[inline]
fn unused_bits(length: Length) -> u32 {
    64 - (8 << length as u32)
}

impl<S: Sink> Output<'_, S> {
    /// Pads digits to the precision and the width. A zero has no digits of its own.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn number(
        &mut self,
        spec: &Spec,
        prefix: Prefix,
        digits: &[u8],
        least_zeros: usize,
    ) -> Result<(), Error> {
        let count = digits.len();
        let precision = spec.precision();
        let zeros = precision
            .unwrap_or(1)
            .saturating_sub(count)
            .max(least_zeros);
        let zero_pad = spec.has(flag::ZERO) && precision.is_none();
        self.field(spec, prefix, zero_pad, zeros + count, |sink| {
            fill(sink, b'0', zeros);
            sink.write(digits);
        })
    }

    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline)]
    pub(super) fn decimal(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        let unused = unused_bits(spec.length);
        let (prefix, value) = if spec.conversion == b'u' {
            (Prefix::NONE, bits << unused >> unused)
        } else {
            let value = (bits << unused) as i64 >> unused;
            (Prefix::signed(spec, value < 0), value.unsigned_abs())
        };
        let digits = ShortDigits::new(value);
        let text = if value == 0 { &[] } else { digits.text() };
        self.number(spec, prefix, text, 0)
    }

    /// The conversions whose base is a power of two.
    #[cfg_attr(gpu, inline(never))]
    pub(super) fn binary(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        let mut prefix = Prefix::NONE;
        let unused = unused_bits(spec.length);
        let mut value = bits << unused >> unused;
        let octal = spec.conversion == b'o';
        if spec.conversion == b'p' {
            if bits == 0 {
                return self.padded(spec, prefix, b"(nil)");
            }
            value = bits;
            prefix = Prefix::signed(spec, false);
            prefix.radix = b'x';
        } else if spec.has(flag::ALTERNATE) && value != 0 && !octal {
            prefix.radix = spec.conversion;
        }
        let significant = 64 - value.leading_zeros();
        let (step, count) = match spec.conversion {
            b'b' | b'B' => (1, significant),
            b'o' => (3, significant.div_ceil(3)),
            _ => (4, significant.div_ceil(4)),
        };
        let least_zeros = usize::from(octal && spec.has(flag::ALTERNATE));
        let mut text = [0; 64];
        for (place, digit) in (0..count).zip(text.iter_mut().rev()) {
            let nibble = value >> (place * step) & ((1 << step) - 1);
            *digit = hex_digit(nibble, spec.conversion == b'X');
        }
        let digits = &text[64usize.saturating_sub(count as usize)..];
        self.number(spec, prefix, digits, least_zeros)
    }
}
