//! `%f`, `%e` and `%g`: how rounded digits are laid out.

use super::decimal::{Binary, ExactDecimal, Keep};
use super::digits::{Digits, POWERS_OF_TEN, ShortDigits};
use super::field::{Output, Prefix, fill};
use super::spec::{Spec, flag};
use super::{Error, Sink};

/// The end of `%e` or `%a`: a letter, a sign and digits.
pub(super) struct Exponent {
    letter: u8,
    value: i32,
    digits: usize,
}

impl Exponent {
    #[inline]
    pub fn new(letter: u8, value: i32, least_digits: usize) -> Self {
        let digits = super::digits::digit_count(value.unsigned_abs().into()).max(least_digits);
        Self {
            letter,
            value,
            digits,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        2 + self.digits
    }

    #[inline]
    pub fn write(&self, sink: &mut impl Sink) {
        sink.write(&[self.letter, if self.value < 0 { b'-' } else { b'+' }]);
        sink.write(ShortDigits::new(self.value.unsigned_abs().into()).last(self.digits));
    }
}

/// Writes `len` digits from index `from` on, taking those outside the number as zeros.
#[inline(always)]
fn write_run(digits: &impl Digits, from: isize, len: usize, sink: &mut impl Sink) {
    let before = from.min(0).unsigned_abs().min(len);
    let start = from.max(0) as usize;
    let own = digits.count().saturating_sub(start).min(len - before);
    fill(sink, b'0', before);
    if own != 0 {
        digits.write(start, start + own, sink);
    }
    fill(sink, b'0', len - before - own);
}

/// Whether rounding to `count` digits lifted the value to `10^count`. That takes a fraction, so a
/// value under 2^53. glibc has chosen the `%f` style by then, and `%#g` keeps its zero places.
#[inline]
fn rounded_up_to_power(bits: u64, count: usize) -> bool {
    count <= 16 && f64::from_bits(bits).abs() < POWERS_OF_TEN[count] as f64
}

impl<S: Sink> Output<'_, S> {
    #[inline(never)]
    pub(super) fn float(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        if (bits >> 52) & 0x7ff == 0x7ff {
            return self.not_finite(spec, bits);
        }
        let precision = spec.precision().unwrap_or(6) as u32;
        let keep = match spec.conversion.to_ascii_lowercase() {
            b'f' => Keep::Places(precision),
            b'e' => Keep::Significant(precision + 1),
            b'g' => Keep::Significant(precision.max(1)),
            _ => return self.hex_float(spec, bits),
        };
        match Binary::new(bits).round_short(keep) {
            Some((digits, scale)) => self.lay_out(spec, bits, &ShortDigits::new(digits), scale),
            None => self.long_float(spec, bits, keep),
        }
    }

    #[cold]
    fn not_finite(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        let text = match (bits << 12 == 0, spec.conversion.is_ascii_uppercase()) {
            (true, false) => b"inf",
            (true, true) => b"INF",
            (false, false) => b"nan",
            (false, true) => b"NAN",
        };
        self.padded(spec, Prefix::signed(spec, bits >> 63 != 0), text)
    }

    #[cold]
    fn long_float(&mut self, spec: &Spec, bits: u64, keep: Keep) -> Result<(), Error> {
        let mut digits = ExactDecimal::ZERO;
        let scale = digits.round(Binary::new(bits), keep);
        self.lay_out(spec, bits, &digits, scale)
    }

    /// Prints `digits * 10^scale`, which is already rounded.
    #[inline(always)]
    fn lay_out(
        &mut self,
        spec: &Spec,
        bits: u64,
        digits: &impl Digits,
        scale: i32,
    ) -> Result<(), Error> {
        let alternate = spec.has(flag::ALTERNATE);
        let exponent = digits.count() as isize + scale as isize - 1;
        let mut places = spec.precision().unwrap_or(6) as isize;
        let style = spec.conversion.to_ascii_lowercase();
        let mut scientific = style == b'e';
        if style == b'g' {
            let mut shown = places.max(1);
            scientific = exponent < -4 || exponent >= shown;
            if !alternate {
                shown = (digits.count() - digits.trailing_zeros()) as isize;
            } else if exponent == shown && rounded_up_to_power(bits, shown as usize) {
                shown = 1;
            }
            places = (shown - 1 - if scientific { 0 } else { exponent }).max(0);
        }
        let places = places as usize;
        let before_point = if scientific { 1 } else { exponent + 1 };
        let whole = before_point.max(1);
        let point = places != 0 || alternate;
        let letter = if spec.conversion == style { b'e' } else { b'E' };
        let suffix = scientific.then(|| Exponent::new(letter, exponent as i32, 2));
        let len =
            whole as usize + usize::from(point) + places + suffix.as_ref().map_or(0, Exponent::len);
        let prefix = Prefix::signed(spec, bits >> 63 != 0);
        self.field(spec, prefix, spec.has(flag::ZERO), len, |sink| {
            write_run(digits, before_point - whole, whole as usize, sink);
            if point {
                sink.write(b".");
            }
            write_run(digits, before_point, places, sink);
            if let Some(suffix) = suffix {
                suffix.write(sink);
            }
        })
    }
}
