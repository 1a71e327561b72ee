//! What the driver calls in place of operations that a back end lacks or approximates.
//!
//! These have Rust's calling convention, under which a pair is returned as an LLVM struct and an
//! `i128` is passed whole. That gives each the type of the intrinsic or instruction it replaces.

use libm::Libm;

use super::modes;
use crate::math::{self, int128};

/// Defines each function for double, and with an `f` after its name for float.
macro_rules! replacements {
    (@module $module:ident $float:ident $suffix:literal
        $($name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {
        pub mod $module {
            use super::*;
            type F = $float;
            $(
                #[cfg_attr(gpu, unsafe(export_name = concat!(stringify!($name), $suffix)))]
                pub fn $name $parameters -> $result { $body }
            )*
        }
    };
    ($($functions:tt)*) => {
        replacements!(@module single f32 "f" $($functions)*);
        replacements!(@module double f64 "" $($functions)*);
    };
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub fn __gpuc_fast_sincosf(x: f32) -> (f32, f32) {
    (math::fast::sin(x), math::fast::cos(x))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub fn __gpuc_cr_sincosf(x: f32) -> (f32, f32) {
    (modes::single::sin(x), modes::single::cos(x))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub fn __gpuc_cr_sincos(x: f64) -> (f64, f64) {
    (modes::double::sin(x), modes::double::cos(x))
}

replacements! {
    __gpuc_sincos(x: F) -> (F, F) = math::sincos(x);
    __gpuc_sincospi(x: F) -> (F, F) = math::sincospi(x);
    __gpuc_modf(x: F) -> (F, F) = Libm::<F>::modf(x);
    __gpuc_frexp(x: F) -> (F, i32) = Libm::<F>::frexp(x);
    __gpuc_powi(x: F, n: i32) -> F = math::powi(x, n);
    __gpuc_from_i128(n: i128) -> F = int128::from_signed(n);
    __gpuc_from_u128(n: u128) -> F = int128::from_unsigned(n);
    __gpuc_to_i128(x: F) -> i128 = int128::to_signed(x);
    __gpuc_to_u128(x: F) -> u128 = int128::to_unsigned(x);
}
