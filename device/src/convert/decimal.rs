//! Decimal digits to the nearest binary value, for any number of them, in a bounded stack.
//!
//! The first 19 digits times a 128-bit power of ten bracket the value. When both ends of the
//! bracket round alike, that is the answer. Otherwise a tie lies between them, and the digits are
//! compared with the tie's own exact digits.

use core::cmp::Ordering;

use gpuc_proto::format::{Approximation, ExactDecimal};

use super::round::{Precision, Rounded};

const HEAD_DIGITS: usize = 19;
/// With the head, more than the 769 digits of the longest value that is compared against.
const TAIL_DIGITS: usize = 752;

/// Significant digits, as they are read.
#[derive(Default)]
pub(super) struct Decimal {
    head: u64,
    count: usize,
    /// The digits after the head, two to a byte, once one of them is not zero.
    tail: Option<[u8; TAIL_DIGITS / 2]>,
    /// Whether a digit after the tail is not zero.
    beyond: bool,
}

impl Decimal {
    /// Adds a digit, and tells whether it is significant, which a leading zero is not.
    #[inline]
    pub fn push(&mut self, digit: u32) -> bool {
        if self.count < HEAD_DIGITS {
            self.head = self.head * 10 + u64::from(digit);
            if self.head == 0 {
                return false;
            }
        } else if digit != 0 {
            let at = self.count - HEAD_DIGITS;
            match self.tail.get_or_insert([0; _]).get_mut(at / 2) {
                Some(pair) => *pair |= (digit as u8) << (at % 2 * 4),
                None => self.beyond = true,
            }
        }
        self.count += 1;
        true
    }

    /// Rounds `0.digits * 10^point`.
    #[inline(never)]
    pub fn round(&self, point: i64, precision: Precision) -> Rounded {
        if self.head == 0 {
            return Rounded::in_range(0);
        }
        // Beyond these, every value overflows or underflows alike.
        let point = point.clamp(-330, 320) as i32;
        let power = point - self.count.min(HEAD_DIGITS) as i32;
        let nearest = |head: u64, up: bool| {
            let Some(Approximation { top, exponent }) =
                Approximation::times_power_of_ten(head, power)
            else {
                return 0;
            };
            // A value next to a power of two is next to no tie, so saturating changes nothing.
            let top = if up {
                top.saturating_add(Approximation::ERROR)
            } else {
                (top - 1).max(1 << 127)
            };
            precision.round(top | 1, exponent).bits
        };
        let low = nearest(self.head, false);
        let high = nearest(self.head + u64::from(self.tail.is_some()), true);
        if low == high && low > precision.least_normal() {
            return Rounded {
                bits: low,
                out_of_range: low == precision.infinity(),
            };
        }
        self.round_exactly(point, precision, low, high)
    }

    #[cold]
    #[inline(never)]
    fn round_exactly(&self, point: i32, precision: Precision, low: u64, high: u64) -> Rounded {
        let mut bits = low;
        if low != high {
            let (mantissa, exponent) = precision.split(low);
            bits += match self.compare(point, (2 * mantissa + 1, exponent - 1)) {
                Ordering::Less => 0,
                Ordering::Equal => low & 1,
                Ordering::Greater => 1,
            };
        }
        let out_of_range = match bits.cmp(&precision.least_normal()) {
            // An exact subnormal has far more digits than the head holds.
            Ordering::Less if bits == 0 || self.tail.is_none() => true,
            Ordering::Less => self.compare(point, precision.split(bits)).is_ne(),
            Ordering::Equal => self.compare(point, precision.tiny_limit()).is_lt(),
            Ordering::Greater => bits == precision.infinity(),
        };
        Rounded { bits, out_of_range }
    }

    /// Compares with `mantissa * 2^exponent`, exactly.
    #[inline(never)]
    fn compare(&self, point: i32, (mantissa, exponent): (u64, i32)) -> Ordering {
        let mut other = ExactDecimal::ZERO;
        let other_point = other.set(mantissa, exponent);
        let mut others = other.digits();
        let head_digits = self.count.min(HEAD_DIGITS) as u32;
        let other_head = (0..head_digits).fold(0, |head, _| {
            head * 10 + u64::from(others.next().unwrap_or(0))
        });
        let order = (point, self.head).cmp(&(other_point, other_head));
        let tail = self.tail.as_ref().map_or(&[][..], |tail| tail);
        let digit = |at: usize| tail.get(at / 2).map_or(0, |pair| pair >> (at % 2 * 4) & 15);
        order
            .then_with(|| {
                let mut orders = (0..TAIL_DIGITS + HEAD_DIGITS)
                    .map(|at| digit(at).cmp(&others.next().unwrap_or(0)));
                orders
                    .find(|order| order.is_ne())
                    .unwrap_or(Ordering::Equal)
            })
            .then(self.beyond.cmp(&false))
    }
}
