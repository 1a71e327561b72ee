//! `%a`.

use super::field::{Output, Prefix, fill};
use super::float::Exponent;
use super::integer::hex_digit;
use super::spec::{Spec, flag};
use super::{Error, Sink};

/// The hexadecimal digits in a double's fraction.
const NIBBLES: usize = 13;

impl<S: Sink> Output<'_, S> {
    /// As in glibc, a subnormal starts with `0x0`, and rounding up may give `0x2`.
    #[cold]
    #[inline(never)]
    pub(super) fn hex_float(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        if !f64::from_bits(bits).is_finite() {
            return self.not_finite(spec, bits);
        }
        let fraction = bits & ((1 << 52) - 1);
        let (mut mantissa, exponent) = match (bits >> 52) as i32 & 0x7ff {
            0 if fraction == 0 => (0, 0),
            0 => (fraction, -1022),
            biased => (fraction | 1 << 52, biased - 1023),
        };
        let needed = NIBBLES.saturating_sub(fraction.trailing_zeros() as usize / 4);
        let places = spec.precision().unwrap_or(needed);
        let own = places.min(NIBBLES);
        let dropped = 4 * (NIBBLES - own);
        if dropped != 0 {
            let odd = mantissa >> dropped & 1;
            mantissa = (mantissa + (1 << (dropped - 1)) - 1 + odd) >> dropped;
        }
        let upper = spec.conversion == b'A';
        let mut prefix = Prefix::signed(spec, bits >> 63 != 0);
        prefix.radix = if upper { b'X' } else { b'x' };
        let suffix = Exponent::new(if upper { b'P' } else { b'p' }, exponent, 1);
        let point = places != 0 || spec.has(flag::ALTERNATE);
        let len = 1 + usize::from(point) + places + suffix.len();
        self.field(spec, prefix, spec.has(flag::ZERO), len, |sink| {
            sink.put(hex_digit(mantissa >> (4 * own), upper));
            if point {
                sink.put(b'.');
            }
            for place in (0..own).rev() {
                sink.put(hex_digit(mantissa >> (4 * place), upper));
            }
            fill(sink, b'0', places - own);
            suffix.write(sink);
        })
    }
}
