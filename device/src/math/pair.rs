//! Numbers held as an unevaluated sum of two floats, for the few steps where one rounding is too
//! many. Products and quotients keep nearly twice the precision if `lo` is within a few ulps of
//! `hi`; a larger `lo` costs only its own rounding error.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::float::{Float, Table, fma, horner, part, rough_half_reciprocal};

#[derive(Clone, Copy)]
pub struct Pair<F> {
    pub hi: F,
    pub lo: F,
}

impl<F: Float> Pair<F> {
    #[inline(always)]
    pub fn new(hi: F, lo: F) -> Self {
        Pair { hi, lo }
    }

    #[inline(always)]
    pub fn constant(table: &Table) -> Self {
        Pair::new(part(table, 0), part(table, 1))
    }

    /// `a + b` exactly, where `a` is the larger or is a multiple of `b`'s ulp.
    #[inline(always)]
    pub fn ordered_sum(a: F, b: F) -> Self {
        let hi = a + b;
        Pair::new(hi, (a - hi) + b)
    }

    /// `a + b` exactly.
    #[inline(always)]
    pub fn sum(a: F, b: F) -> Self {
        let hi = a + b;
        let b_part = hi - a;
        Pair::new(hi, (a - (hi - b_part)) + (b - b_part))
    }

    /// `a * b` exactly.
    #[inline(always)]
    pub fn product(a: F, b: F) -> Self {
        let hi = a * b;
        Pair::new(hi, fma(a, b, -hi))
    }

    /// `a * b + c`, where `c` dominates, so that taking the sum from it is exact.
    #[inline(always)]
    pub fn mul_add(a: F, b: F, c: F) -> Self {
        let hi = fma(a, b, c);
        Pair::new(hi, fma(a, b, c - hi))
    }

    /// `count * constant + self`, where `count` is an integer and `self` is about as large as the
    /// constant at most. The product's leading bits then cancel exactly.
    #[inline(always)]
    pub fn add_multiple(self, count: F, constant: &Table) -> Self {
        let constant = Pair::constant(constant);
        let hi = fma(count, constant.hi, self.hi);
        let error = fma(count, constant.hi, -hi) + self.hi;
        Pair::new(hi, error + fma(count, constant.lo, self.lo))
    }

    /// Adds a correction of about the size of `lo`.
    #[inline(always)]
    pub fn plus_small(self, small: F) -> Self {
        Pair::new(self.hi, self.lo + small)
    }

    /// `self * factor`, where `factor` is a power of two or its negative.
    #[inline(always)]
    pub fn scale(self, factor: F) -> Self {
        Pair::new(self.hi * factor, self.lo * factor)
    }

    #[inline(always)]
    pub fn normalise(self) -> Self {
        Pair::ordered_sum(self.hi, self.lo)
    }

    #[inline(always)]
    pub fn round(self) -> F {
        self.hi + self.lo
    }

    #[inline(always)]
    pub fn round_product(self, other: Self) -> F {
        fma(
            self.hi,
            other.hi,
            fma(self.hi, other.lo, self.lo * other.hi),
        )
    }

    /// A first quotient, and by how much its product with the divisor exceeds `self`.
    #[inline(always)]
    fn divide(self, divisor: Self, reciprocal: F) -> (F, F) {
        let quotient = self.hi * reciprocal;
        (
            quotient,
            fma(
                quotient,
                divisor.lo,
                fma(quotient, divisor.hi, -self.hi) - self.lo,
            ),
        )
    }

    /// `self / divisor`, given the divisor's rounded reciprocal.
    #[inline(always)]
    pub fn quotient(self, divisor: Self, reciprocal: F) -> Self {
        let (quotient, excess) = self.divide(divisor, reciprocal);
        Pair::new(quotient, -excess * reciprocal)
    }

    /// The same, rounded. It keeps the sign of a zero.
    #[inline(always)]
    pub fn round_quotient(self, divisor: Self, reciprocal: F) -> F {
        let (quotient, excess) = self.divide(divisor, reciprocal);
        fma(-excess, reciprocal, quotient)
    }

    /// A polynomial whose lowest `paired` coefficients have two parts each.
    #[inline(always)]
    pub fn polynomial(self, table: &Table, paired: usize) -> Self {
        let (pairs, rest) = F::row(table).split_at(2 * paired);
        assert!(paired <= 6);
        let sum = Pair::from(horner(rest, self.hi));
        let sum = sum
            .step(self, pairs, 5)
            .step(self, pairs, 4)
            .step(self, pairs, 3);
        sum.step(self, pairs, 2)
            .step(self, pairs, 1)
            .step(self, pairs, 0)
    }

    /// One step of Horner's rule, if `pairs` has a coefficient of this degree.
    #[inline(always)]
    fn step(self, x: Self, pairs: &[F], degree: usize) -> Self {
        let Some(&[hi, lo]) = pairs.as_chunks().0.get(degree) else {
            return self;
        };
        let product = self * x;
        Pair::sum(hi, product.hi).plus_small(lo + product.lo)
    }

    /// The square root to a twentieth of an ulp, with no division. `hi` must suit `root_in_range`.
    #[inline(always)]
    pub fn rough_sqrt(self) -> Self {
        let root = self.hi.root_in_range();
        let residual = fma(-root, root, self.hi) + self.lo;
        Pair::new(root, residual * rough_half_reciprocal(root))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let root = self.hi.square_root();
        // The addend only keeps a zero root from giving 0/0.
        let slope = fma(root, F::TWO, F::power_of_two(1 - F::MAX_EXPONENT));
        Pair::new(
            root,
            (fma(-root, root, self.hi) + self.lo) * (F::ONE / slope),
        )
    }
}

impl<F: Float> From<F> for Pair<F> {
    /// Adding negative zero changes nothing, so the compiler drops the additions of this `lo`.
    #[inline(always)]
    fn from(x: F) -> Self {
        Pair::new(x, -F::ZERO)
    }
}

impl<F: Float> Neg for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Pair::new(-self.hi, -self.lo)
    }
}

impl<F: Float, T: Into<Self>> Add<T> for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        Pair::sum(self.hi, other.hi)
            .plus_small(self.lo + other.lo)
            .normalise()
    }
}

impl<F: Float, T: Into<Self>> Sub<T> for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<F: Float> Mul<F> for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        let product = Pair::product(self.hi, factor);
        Pair::new(product.hi, fma(self.lo, factor, product.lo))
    }
}

impl<F: Float> Mul for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = self * other.hi;
        Pair::new(product.hi, fma(self.hi, other.lo, product.lo))
    }
}

impl<F: Float, T: Into<Self>> Div<T> for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        let divisor = divisor.into();
        self.quotient(divisor, F::ONE / divisor.hi)
    }
}
