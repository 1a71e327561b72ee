//! The functions whose results are rounded.

use core::ffi::c_int;

use super::{Out, with_second};
use crate::math;
use crate::math::narrow::{self, to_float};

macro_rules! rounded {
    ($($name:ident($($x:ident),*))*) => {
        each_precision! {
            $($name($($x: F),*) -> F = math::$name($($x),*);)*
            fma(x: F, y: F, z: F) -> F = math::fma(x, y, z);
            sincos(x: F, sin: Out<F>, cos: Out<F>) =
                _ = sin.write(with_second(math::sincos(x), cos));
            sincospi(x: F, sin: Out<F>, cos: Out<F>) =
                _ = sin.write(with_second(math::sincospi(x), cos));
        }
    };
}

gpuc_math_table::each_rounded!(rounded);

// The type's suffix stands inside these names.
export! {
    lgammaf_r(x: f32, sign: Out<c_int>) -> f32 = with_second(math::lgamma_r(x), sign);
    lgamma_r(x: f64, sign: Out<c_int>) -> f64 = with_second(math::lgamma_r(x), sign);
    lgammal_r(x: f64, sign: Out<c_int>) -> f64 = with_second(math::lgamma_r(x), sign);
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
