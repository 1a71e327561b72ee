//! The grammar of a floating-point number.

use super::Source;
use super::decimal::Decimal;
use super::integer::parse_magnitude;
use super::round::{Precision, Rounded};

/// What [`parse_float`] read.
pub struct Float {
    /// With its sign.
    pub value: Rounded,
    /// It stopped inside `0x` or `infinity`. `strtod` steps back from there, and `scanf` fails.
    pub is_cut_short: bool,
}

/// Reads a number and rounds it correctly. `None` if there is none.
/// `payload` allows `nan(...)`, which glibc's `scanf` does not read.
#[inline]
pub fn parse_float(source: &mut impl Source, precision: Precision, payload: bool) -> Option<Float> {
    let negative = source.sign();
    let mut is_cut_short = false;
    let mut value = if source.eat(b'i') {
        word(source, b"nf").then_some(())?;
        is_cut_short = source.eat(b'i') && !word(source, b"nity");
        Rounded::in_range(precision.infinity())
    } else if source.eat(b'n') {
        word(source, b"an").then_some(())?;
        let payload = if payload { nan_payload(source) } else { None };
        let quiet = precision.least_normal() / 2;
        Rounded::in_range(precision.infinity() | quiet | payload.unwrap_or(0) & (quiet - 1))
    } else {
        let zero = source.eat(b'0');
        if zero {
            source.accept();
        }
        if zero && source.room() > 1 && source.eat(b'x') {
            is_cut_short = !source
                .peek()
                .is_some_and(|byte| byte == b'.' || byte.is_ascii_hexdigit());
            hexadecimal(source, precision).unwrap_or(Rounded::in_range(0))
        } else {
            decimal(source, precision, zero)?
        }
    };
    if negative {
        value.bits |= precision.sign();
    }
    Some(Float {
        value,
        is_cut_short,
    })
}

#[inline]
fn word(source: &mut impl Source, letters: &[u8]) -> bool {
    let whole = letters.iter().all(|&letter| source.eat(letter));
    if whole {
        source.accept();
    }
    whole
}

/// Reads `(letters)`, and gives their value if they are an integer.
#[inline]
fn nan_payload(source: &mut impl Source) -> Option<u64> {
    /// Keeps the integer parser from accepting a parenthesis that may never close.
    struct Tentative<'a, S>(&'a mut S);

    impl<S: Source> Source for Tentative<'_, S> {
        fn symbol(&mut self) -> Option<u32> {
            self.0.symbol()
        }

        fn advance(&mut self) {
            self.0.advance();
        }
    }

    source.eat(b'(').then_some(())?;
    let mut payload =
        parse_magnitude(&mut Tentative(source), 0).map(|value| value.unwrap_or(u64::MAX));
    while source.digit(36).is_some() || source.eat(b'_') {
        payload = None;
    }
    word(source, b")").then_some(payload)?
}

/// Reads digits with at most one point. `push` takes each, and tells whether it is significant.
/// Returns where the point stands, counted from before the first significant digit.
#[inline]
fn digits(
    source: &mut impl Source,
    base: u32,
    mut found: bool,
    mut push: impl FnMut(u32) -> bool,
) -> Option<i64> {
    let (mut point, mut after_point) = (0, false);
    loop {
        if let Some(digit) = source.digit(base) {
            point += i64::from(push(digit)) - i64::from(after_point);
            found = true;
        } else if !after_point && source.eat(b'.') {
            after_point = true;
        } else {
            return found.then_some(point);
        }
        if found {
            source.accept();
        }
    }
}

#[inline(never)]
fn exponent(source: &mut impl Source, letter: u8) -> i64 {
    if !source.eat(letter) {
        return 0;
    }
    let negative = source.sign();
    let mut value = 0i64;
    while let Some(digit) = source.digit(10) {
        // No input has enough digits to make up for an exponent this large.
        value = value.min(1 << 56) * 10 + i64::from(digit);
        source.accept();
    }
    if negative { -value } else { value }
}

/// `zero` says that a leading one has been read.
#[inline(never)]
fn decimal(source: &mut impl Source, precision: Precision, zero: bool) -> Option<Rounded> {
    let mut decimal = Decimal::default();
    let point = digits(source, 10, zero, |digit| decimal.push(digit))?;
    Some(decimal.round(point + exponent(source, b'e'), precision))
}

#[cold]
#[inline(never)]
fn hexadecimal(source: &mut impl Source, precision: Precision) -> Option<Rounded> {
    let (mut head, mut count, mut sticky) = (0u64, 0, false);
    let point = digits(source, 16, false, |digit| {
        if count < 16 {
            head = head << 4 | u64::from(digit);
            count += i64::from(head != 0);
        } else {
            sticky |= digit != 0;
        }
        count != 0
    })?;
    let exponent = (4 * (point - count) + exponent(source, b'p')).clamp(-2000, 2000) as i32;
    if head == 0 {
        return Some(Rounded::in_range(0));
    }
    let shift = 64 + head.leading_zeros();
    Some(precision.round(
        u128::from(head) << shift | u128::from(sticky),
        exponent - shift as i32,
    ))
}
