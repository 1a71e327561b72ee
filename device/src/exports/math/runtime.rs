//! What the driver puts in place of operations that a back end lacks.

use crate::math::{self, int128};

export! {
    __powisf2(x: f32, n: i32) -> f32 = math::powi(x, n);
    __powidf2(x: f64, n: i32) -> f64 = math::powi(x, n);
    __floattisf(n: i128) -> f32 = int128::from_signed(n);
    __floattidf(n: i128) -> f64 = int128::from_signed(n);
    __floatuntisf(n: u128) -> f32 = int128::from_unsigned(n);
    __floatuntidf(n: u128) -> f64 = int128::from_unsigned(n);
    __fixsfti(x: f32) -> i128 = int128::to_signed(x);
    __fixdfti(x: f64) -> i128 = int128::to_signed(x);
    __fixunssfti(x: f32) -> u128 = int128::to_unsigned(x);
    __fixunsdfti(x: f64) -> u128 = int128::to_unsigned(x);
}
