//! A fast path for the conversions that most formats hold: no flag, width or position.

use super::decimal::Binary;
use super::digits::{Digits, ShortDigits};
use super::field::Output;
use super::spec::{Length, Spec, flag};
use super::{ArgKind, ArgUse, Args, Error, Limit, Sink};

const fn next(kind: ArgKind) -> ArgUse {
    ArgUse {
        kind,
        position: None,
        limit: Limit::None,
    }
}

impl<S: Sink> Output<'_, S> {
    /// Prints `%d`, `%ld`, `%s`, `%f` or `%.Nf`. It leaves any other spec alone.
    #[inline(always)]
    pub(super) fn plain(&mut self, spec: &Spec, args: &mut impl Args) -> Option<Result<(), Error>> {
        // On a GPU a second path would cost too much code.
        if cfg!(gpu) || spec.width | spec.position | u32::from(spec.flags & !flag::PRECISION) != 0 {
            return None;
        }
        Some(match (spec.conversion, spec.length, spec.precision()) {
            (b'd', Length::Int, None) => {
                self.plain_integer((args.scalar(next(ArgKind::Int)) as i32).into())
            }
            (b'd', Length::Long, None) => {
                self.plain_integer(args.scalar(next(ArgKind::Long)) as i64)
            }
            (b's', Length::Int, None) => {
                self.literal(args.string(next(ArgKind::Str), None).unwrap_or(b"(null)"))
            }
            (b'f', Length::Int | Length::Long, None | Some(1..=19)) => {
                let limit = spec
                    .precision()
                    .map_or(Limit::None, |_| Limit::Bytes(spec.precision));
                let bits = args.scalar(ArgUse {
                    limit,
                    ..next(ArgKind::Double)
                });
                self.plain_float(spec, bits)
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn plain_integer(&mut self, value: i64) -> Result<(), Error> {
        if value < 0 {
            self.literal(b"-")?;
        }
        self.literal(ShortDigits::new(value.unsigned_abs()).text())
    }

    #[inline(always)]
    fn plain_float(&mut self, spec: &Spec, bits: u64) -> Result<(), Error> {
        let places = spec.precision().unwrap_or(6);
        // Infinities and NaNs look like values that are too large.
        let Some(digits) = Binary::new(bits).scaled(places as i32) else {
            return self.float(spec, bits);
        };
        let digits = ShortDigits::new(digits);
        let text = digits.last(digits.count().max(places + 1));
        let (whole, fraction) = text.split_at(text.len().saturating_sub(places));
        if bits >> 63 != 0 {
            self.literal(b"-")?;
        }
        self.count(text.len() + 1)?;
        self.sink.write(whole);
        self.sink.write(b".");
        self.sink.write(fraction);
        Ok(())
    }
}
