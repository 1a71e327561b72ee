//! The functions whose results are rounded.

use core::ffi::c_int;

use super::{Out, with_second};
use crate::math;
use crate::math::narrow::{self, to_float};

each_precision! {
    [acosf acos acosl] (x: F) -> F = math::acos(x);
    [acoshf acosh acoshl] (x: F) -> F = math::acosh(x);
    [acospif acospi acospil] (x: F) -> F = math::acospi(x);
    [asinf asin asinl] (x: F) -> F = math::asin(x);
    [asinhf asinh asinhl] (x: F) -> F = math::asinh(x);
    [asinpif asinpi asinpil] (x: F) -> F = math::asinpi(x);
    [atanf atan atanl] (x: F) -> F = math::atan(x);
    [atanhf atanh atanhl] (x: F) -> F = math::atanh(x);
    [atanpif atanpi atanpil] (x: F) -> F = math::atanpi(x);
    [cbrtf cbrt cbrtl] (x: F) -> F = math::cbrt(x);
    [cosf cos cosl] (x: F) -> F = math::cos(x);
    [coshf cosh coshl] (x: F) -> F = math::cosh(x);
    [cospif cospi cospil] (x: F) -> F = math::cospi(x);
    [erff erf erfl] (x: F) -> F = math::erf(x);
    [erfcf erfc erfcl] (x: F) -> F = math::erfc(x);
    [erfinvf erfinv erfinvl] (x: F) -> F = math::erfinv(x);
    [expf exp expl] (x: F) -> F = math::exp(x);
    [exp10f exp10 exp10l] (x: F) -> F = math::exp10(x);
    [exp10m1f exp10m1 exp10m1l] (x: F) -> F = math::exp10m1(x);
    [exp2f exp2 exp2l] (x: F) -> F = math::exp2(x);
    [exp2m1f exp2m1 exp2m1l] (x: F) -> F = math::exp2m1(x);
    [expm1f expm1 expm1l] (x: F) -> F = math::expm1(x);
    [logf log logl] (x: F) -> F = math::log(x);
    [log10f log10 log10l] (x: F) -> F = math::log10(x);
    [log10p1f log10p1 log10p1l] (x: F) -> F = math::log10p1(x);
    [log1pf log1p log1pl] (x: F) -> F = math::log1p(x);
    [log2f log2 log2l] (x: F) -> F = math::log2(x);
    [log2p1f log2p1 log2p1l] (x: F) -> F = math::log2p1(x);
    [rsqrtf rsqrt rsqrtl] (x: F) -> F = math::rsqrt(x);
    [sinf sin sinl] (x: F) -> F = math::sin(x);
    [sinhf sinh sinhl] (x: F) -> F = math::sinh(x);
    [sinpif sinpi sinpil] (x: F) -> F = math::sinpi(x);
    [sqrtf sqrt sqrtl] (x: F) -> F = math::sqrt(x);
    [tanf tan tanl] (x: F) -> F = math::tan(x);
    [tanhf tanh tanhl] (x: F) -> F = math::tanh(x);
    [tanpif tanpi tanpil] (x: F) -> F = math::tanpi(x);
    [tgammaf tgamma tgammal] (x: F) -> F = math::tgamma(x);
    [atan2f atan2 atan2l] (y: F, x: F) -> F = math::atan2(y, x);
    [atan2pif atan2pi atan2pil] (y: F, x: F) -> F = math::atan2pi(y, x);
    [hypotf hypot hypotl] (x: F, y: F) -> F = math::hypot(x, y);
    [powf pow powl] (x: F, y: F) -> F = math::pow(x, y);
    [fmaf fma fmal] (x: F, y: F, z: F) -> F = math::fma(x, y, z);
    [lgammaf lgamma lgammal] (x: F) -> F = math::lgamma(x).0;
    [lgammaf_r lgamma_r lgammal_r] (x: F, sign: Out<c_int>) -> F =
        with_second(math::lgamma(x), sign);
    [sincosf sincos sincosl] (x: F, sin: Out<F>, cos: Out<F>) =
        _ = sin.write(with_second(math::sincos(x), cos));
    [sincospif sincospi sincospil] (x: F, sin: Out<F>, cos: Out<F>) =
        _ = sin.write(with_second(math::sincospi(x), cos));
}

// Those that round to a narrower type.
export! {
    fadd(x: f64, y: f64) -> f32 = to_float(narrow::add(x, y));
    fsub(x: f64, y: f64) -> f32 = to_float(narrow::add(x, -y));
    fmul(x: f64, y: f64) -> f32 = to_float(narrow::mul(x, y));
    fdiv(x: f64, y: f64) -> f32 = to_float(narrow::div(x, y));
    fsqrt(x: f64) -> f32 = to_float(narrow::sqrt(x));
    ffma(x: f64, y: f64, z: f64) -> f32 = to_float(narrow::mul_add(x, y, z));
    faddl(x: f64, y: f64) -> f32 = to_float(narrow::add(x, y));
    fsubl(x: f64, y: f64) -> f32 = to_float(narrow::add(x, -y));
    fmull(x: f64, y: f64) -> f32 = to_float(narrow::mul(x, y));
    fdivl(x: f64, y: f64) -> f32 = to_float(narrow::div(x, y));
    fsqrtl(x: f64) -> f32 = to_float(narrow::sqrt(x));
    ffmal(x: f64, y: f64, z: f64) -> f32 = to_float(narrow::mul_add(x, y, z));
    daddl(x: f64, y: f64) -> f64 = x + y;
    dsubl(x: f64, y: f64) -> f64 = x - y;
    dmull(x: f64, y: f64) -> f64 = x * y;
    ddivl(x: f64, y: f64) -> f64 = x / y;
    dsqrtl(x: f64) -> f64 = math::sqrt(x);
    dfmal(x: f64, y: f64, z: f64) -> f64 = math::fma(x, y, z);
}
