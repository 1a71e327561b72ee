//! The 16-bit formats by their definition, and the list of their rounded functions.

use std::cmp::Ordering;

use gpuc::exports::math::half::{bf16, f16};
use gpuc_fit::mpfr::Big;

const SIGN: u16 = 0x8000;

/// It rounds by searching a table of its numbers, and so shares nothing with the library.
pub struct Format {
    pub suffix: &'static str,
    /// Each number from zero up, by its bits. Infinity stands as the next power of two.
    sizes: Vec<f64>,
}

impl Format {
    pub fn both() -> [Self; 2] {
        [Self::new("f16", 5), Self::new("bf16", 8)]
    }

    fn new(suffix: &'static str, exponent_bits: i32) -> Self {
        let (unit, bias) = (1 << (15 - exponent_bits), (1 << (exponent_bits - 1)) - 1);
        let size = |bits: i32| {
            let (exponent, fraction) = (bits / unit, f64::from(bits % unit) / f64::from(unit));
            (f64::from(exponent.min(1)) + fraction) * 2f64.powi(exponent.max(1) - bias)
        };
        let sizes = (0..=0x8000 - unit).map(size).collect();
        Self { suffix, sizes }
    }

    pub fn value(&self, bits: u16) -> f64 {
        let index = usize::from(bits & !SIGN);
        let size = match index.cmp(&(self.sizes.len() - 1)) {
            Ordering::Less => self.sizes[index],
            Ordering::Equal => f64::INFINITY,
            Ordering::Greater => f64::NAN,
        };
        if bits & SIGN == 0 { size } else { -size }
    }

    /// The bits of the nearest number. Every NaN gives 0x7fff.
    pub fn round(&self, x: f64) -> u16 {
        self.round_near(x, || 0.0)
    }

    pub fn round_big<const LIMBS: usize>(&self, x: Big<LIMBS>) -> u16 {
        // The scale keeps a difference of the least doubles' product from vanishing.
        let lost = || ((x - x.to_f64()) * 1e300 * 1e300).to_f64();
        self.round_near(x.to_f64(), lost)
    }

    /// Rounds a number whose nearest double is `x`. The sign of `lost` says on which side it is.
    pub fn round_near(&self, x: f64, lost: impl Fn() -> f64) -> u16 {
        if x.is_nan() {
            return !SIGN;
        }
        let below = self.sizes.partition_point(|&size| size <= x.abs()) - 1;
        let goes_up = self.sizes.get(below + 1).is_some_and(|above| {
            let tie = (self.sizes[below] + above) / 2.0;
            match x.abs() - tie {
                0.0 if lost() == 0.0 => below % 2 == 1,
                0.0 => (lost() > 0.0) == (x > 0.0),
                excess => excess > 0.0,
            }
        });
        (below as u16 + u16::from(goes_up)) | if x.is_sign_negative() { SIGN } else { 0 }
    }
}

/// A function's name for doubles, its number of arguments, and its code for each of
/// [`Format::both`]. A function of one argument ignores the second.
pub type Function = (&'static str, usize, [fn(f32, f32) -> f32; 2]);

macro_rules! list {
    (@one $name:ident($x:ident)) => { (stringify!($name), 1, [|x, _| f16::$name(x), |x, _| bf16::$name(x)]) };
    (@one $name:ident($x:ident, $y:ident)) => { (stringify!($name), 2, [f16::$name, bf16::$name]) };
    ($($name:ident $x:tt)*) => { &[$(list!(@one $name $x)),*] };
}

pub const FUNCTIONS: &[Function] = gpuc_math_table::each_rounded!(list);
