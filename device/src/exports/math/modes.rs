//! The fast and the correctly rounded functions.

use super::{Out, with_second};
use crate::math::{correctly_rounded, fast};

export! {
    gpuc_fast_sinf(x: f32) -> f32 = fast::sin(x);
    gpuc_fast_cosf(x: f32) -> f32 = fast::cos(x);
    gpuc_fast_tanf(x: f32) -> f32 = fast::tan(x);
    gpuc_fast_expf(x: f32) -> f32 = fast::exp(x);
    gpuc_fast_exp2f(x: f32) -> f32 = fast::exp2(x);
    gpuc_fast_exp10f(x: f32) -> f32 = fast::exp10(x);
    gpuc_fast_logf(x: f32) -> f32 = fast::log(x);
    gpuc_fast_log2f(x: f32) -> f32 = fast::log2(x);
    gpuc_fast_log10f(x: f32) -> f32 = fast::log10(x);
    gpuc_fast_sqrtf(x: f32) -> f32 = fast::sqrt(x);
    gpuc_fast_rsqrtf(x: f32) -> f32 = fast::rsqrt(x);
    gpuc_fast_powf(x: f32, y: f32) -> f32 = fast::pow(x, y);
    gpuc_fast_divf(x: f32, y: f32) -> f32 = fast::div(x, y);
    gpuc_fast_sincosf(x: f32, sin: Out<f32>, cos: Out<f32>) =
        _ = sin.write(with_second((fast::sin(x), fast::cos(x)), cos));

    cr_expf(x: f32) -> f32 = correctly_rounded::exp(x);
    cr_exp2f(x: f32) -> f32 = correctly_rounded::exp2(x);
    cr_logf(x: f32) -> f32 = correctly_rounded::log(x);
    cr_log2f(x: f32) -> f32 = correctly_rounded::log2(x);
    cr_sinf(x: f32) -> f32 = correctly_rounded::sin(x);
    cr_cosf(x: f32) -> f32 = correctly_rounded::cos(x);
    cr_tanf(x: f32) -> f32 = correctly_rounded::tan(x);
    cr_atanf(x: f32) -> f32 = correctly_rounded::atan(x);
    cr_tanhf(x: f32) -> f32 = correctly_rounded::tanh(x);
}
