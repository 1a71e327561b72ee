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
        sink.put(self.letter);
        sink.put(if self.value < 0 { b'-' } else { b'+' });
        sink.write(ShortDigits::new(self.value.unsigned_abs().into()).last(self.digits));
    }
}

/// Writes `len` digits from index `from` on, taking those outside the number as zeros.
#[cfg_attr(gpu, inline(never))]
#[cfg_attr(not(gpu), inline(always))]
fn write_run(digits: &AnyDigits, from: i32, len: u32, sink: &mut impl Sink) {
    let before = from.min(0).unsigned_abs().min(len);
    let start = from.max(0) as u32;
    let own = (digits.count() as u32)
        .saturating_sub(start)
        .min(len - before);
    fill(sink, b'0', before as usize);
    if own != 0 {
        digits.write(start as usize, (start + own) as usize, sink);
    }
    fill(sink, b'0', (len - before - own) as usize);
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
        if !f64::from_bits(bits).is_finite() {
            return self.not_finite(spec, bits);
        }
        let precision = spec.precision().unwrap_or(6) as u32;
        let keep = match spec.conversion.to_ascii_lowercase() {
            b'f' => Keep::Places(precision),
            b'e' => Keep::Significant(precision + 1),
            _ => Keep::Significant(precision.max(1)),
        };
        match Binary::new(bits).round_short(keep) {
            Some((digits, scale)) => self.lay_out(
                spec,
                bits,
                &AnyDigits::Short(&ShortDigits::new(digits)),
                scale,
            ),
            None => self.long_float(spec, bits, keep),
        }
    }

    #[cold]
    pub(super) fn not_finite(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        let text = match (bits << 12 == 0, spec.conversion.is_ascii_uppercase()) {
            (true, false) => b"inf",
            (true, true) => b"INF",
            (false, false) => b"nan",
            (false, true) => b"NAN",
        };
        self.padded(spec, Prefix::signed(spec, bits >> 63 != 0), text)
    }

    #[cold]
    #[inline(never)]
    fn long_float(&mut self, spec: &Spec, bits: u64, keep: Keep) -> Result<(), Error> {
        let mut digits = ExactDecimal::ZERO;
        let scale = digits.round(Binary::new(bits), keep);
        self.lay_out(spec, bits, &AnyDigits::Exact(&digits), scale)
    }

    /// Prints `digits * 10^scale`, which is already rounded.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn lay_out(
        &mut self,
        spec: &Spec,
        bits: u64,
        digits: &AnyDigits,
        scale: i32,
    ) -> Result<(), Error> {
        let layout = Layout::new(spec, bits, digits, scale);
        let prefix = Prefix::signed(spec, bits >> 63 != 0);
        self.field(spec, prefix, spec.has(flag::ZERO), layout.len(), |sink| {
            layout.write(digits, sink)
        })
    }
}

/// Where a number's digits go.
struct Layout {
    /// How many stand before the point. It is negative if zeros follow that.
    before_point: i32,
    places: u32,
    has_point: bool,
    suffix: Option<Exponent>,
}

impl Layout {
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn new(spec: &Spec, bits: u64, digits: &AnyDigits, scale: i32) -> Self {
        let (alternate, count) = (spec.has(flag::ALTERNATE), digits.count());
        let exponent = count as isize + scale as isize - 1;
        let mut places = spec.precision().unwrap_or(6) as isize;
        let style = spec.conversion.to_ascii_lowercase();
        let mut scientific = style == b'e';
        if style == b'g' {
            let mut shown = places.max(1);
            scientific = exponent < -4 || exponent >= shown;
            if !alternate {
                shown = (count - digits.trailing_zeros()) as isize;
            } else if exponent == shown && rounded_up_to_power(bits, shown as usize) {
                shown = 1;
            }
            places = (shown - 1 - if scientific { 0 } else { exponent }).max(0);
        }
        let letter = if spec.conversion == style { b'e' } else { b'E' };
        Self {
            before_point: if scientific { 1 } else { exponent as i32 + 1 },
            places: places as u32,
            has_point: places != 0 || alternate,
            suffix: scientific.then(|| Exponent::new(letter, exponent as i32, 2)),
        }
    }

    #[inline]
    fn whole_digits(&self) -> i32 {
        self.before_point.max(1)
    }

    #[inline]
    fn len(&self) -> usize {
        let suffix = self.suffix.as_ref().map_or(0, Exponent::len);
        self.whole_digits() as usize + usize::from(self.has_point) + self.places as usize + suffix
    }

    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn write(&self, digits: &AnyDigits, sink: &mut impl Sink) {
        let whole = self.whole_digits();
        write_run(digits, self.before_point - whole, whole as u32, sink);
        if self.has_point {
            sink.put(b'.');
        }
        write_run(digits, self.before_point, self.places, sink);
        if let Some(suffix) = &self.suffix {
            suffix.write(sink);
        }
    }
}

/// Short or long digits, so that one copy of the code lays both out.
#[derive(Clone, Copy)]
enum AnyDigits<'a> {
    Short(&'a ShortDigits),
    Exact(&'a ExactDecimal),
}

impl Digits for AnyDigits<'_> {
    #[inline]
    fn count(&self) -> usize {
        match self {
            Self::Short(digits) => digits.count(),
            Self::Exact(digits) => digits.count(),
        }
    }

    #[inline]
    fn trailing_zeros(&self) -> usize {
        match self {
            Self::Short(digits) => digits.trailing_zeros(),
            Self::Exact(digits) => digits.trailing_zeros(),
        }
    }

    #[inline]
    fn write(&self, from: usize, to: usize, sink: &mut impl Sink) {
        match self {
            Self::Short(digits) => digits.write(from, to, sink),
            Self::Exact(digits) => digits.write(from, to, sink),
        }
    }
}
