//! Integers in any base from 2 to 36.

use super::Source;

/// A sign and a magnitude, which is `None` when it is over `u64::MAX`.
#[derive(Clone, Copy)]
pub struct Integer {
    negative: bool,
    magnitude: Option<u64>,
}

impl Integer {
    /// The value, or as an error the nearest one in range.
    #[inline]
    pub fn signed(self) -> Result<i64, i64> {
        if self.negative {
            self.magnitude
                .and_then(|value| 0i64.checked_sub_unsigned(value))
                .ok_or(i64::MIN)
        } else {
            self.magnitude
                .and_then(|value| value.try_into().ok())
                .ok_or(i64::MAX)
        }
    }

    /// The same, where a minus wraps round as C says.
    #[inline]
    pub fn unsigned(self) -> Result<u64, u64> {
        let value = self.magnitude.ok_or(u64::MAX)?;
        Ok(if self.negative {
            value.wrapping_neg()
        } else {
            value
        })
    }
}

/// Reads a sign, a prefix and digits. Base 0 lets the prefix choose. `None` if there is no digit.
#[inline]
pub fn parse_integer(source: &mut impl Source, base: u32) -> Option<Integer> {
    let negative = source.sign();
    let magnitude = parse_magnitude(source, base)?;
    Some(Integer {
        negative,
        magnitude,
    })
}

#[inline]
pub(super) fn parse_magnitude(source: &mut impl Source, mut base: u32) -> Option<Option<u64>> {
    let mut found = source.eat(b'0');
    if found {
        source.accept();
        if matches!(base, 0 | 16) && source.eat(b'x') {
            base = 16;
        }
    }
    if base == 0 {
        base = if found { 8 } else { 10 };
    }
    let mut magnitude = Some(0u64);
    while let Some(digit) = source.digit(base) {
        magnitude =
            magnitude.and_then(|value| value.checked_mul(base.into())?.checked_add(digit.into()));
        source.accept();
        found = true;
    }
    found.then_some(magnitude)
}
