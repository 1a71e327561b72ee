//! Calls each float method that `std` has too. The test builds this with `std`, as the reference.

use core::hint::black_box;

#[cfg(target_os = "cuda")]
use gpuc::Float;

macro_rules! sample {
    ($float:ty, $report:ident) => {
        let [x, y, z]: [$float; 3] = black_box([0.625, 2.5, -7.75]);
        let values = [
            x.acos(),
            y.acosh(),
            x.asin(),
            z.asinh(),
            z.atan(),
            x.atan2(z),
            x.atanh(),
            z.cbrt(),
            z.ceil(),
            z.cos(),
            z.cosh(),
            z.exp(),
            z.exp2(),
            x.exp_m1(),
            z.floor(),
            y.hypot(z),
            y.ln(),
            x.ln_1p(),
            y.log10(),
            y.log2(),
            x.mul_add(y, z),
            y.powf(z),
            y.round(),
            y.round_ties_even(),
            z.sin(),
            z.sinh(),
            y.sqrt(),
            z.tan(),
            x.tanh(),
            z.trunc(),
            z.sin_cos().0,
            z.sin_cos().1,
            y.powi(-3),
            y.log(x),
            z.fract(),
            z.div_euclid(y),
            z.div_euclid(-y),
            z.rem_euclid(-y),
            z % y,
        ];
        for value in values {
            $report(stringify!($float), f64::from(value));
        }
    };
}

pub fn each(mut report: impl FnMut(&str, f64)) {
    sample!(f32, report);
    sample!(f64, report);
}
