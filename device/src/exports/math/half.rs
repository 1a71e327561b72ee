//! The rounded functions of `_Float16` and `__bf16`, on floats.
//!
//! Each takes 16-bit numbers that have been widened, and returns a float that rounds to its result.
//! `half.c` gives them their C names and types, and the driver calls them in place of intrinsics.
//! They have Rust's calling convention for the reason that `runtime.rs` gives.

use super::elementary::{double, single};
use crate::math::half::{self, Format, to_odd};
use crate::math::{exact, narrow};

/// Defines each function in the modules `f16` and `bf16`, where `FORMAT` is the format, and exports
/// it as `__gpuc_f16_NAME` and `__gpuc_bf16_NAME`.
macro_rules! each_format {
    ($($functions:tt)*) => {
        each_format_module!(f16 F16 $($functions)*);
        each_format_module!(bf16 Bf16 $($functions)*);
    };
}

macro_rules! each_format_module {
    ($module:ident $format:ident $($name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {
        pub mod $module {
            use super::*;
            const FORMAT: Format = Format::$format;
            $(
                #[cfg_attr(gpu, unsafe(export_name =
                    concat!("__gpuc_", stringify!($module), "_", stringify!($name))))]
                pub fn $name $parameters -> $result { $body }
            )*
        }
    };
}

macro_rules! rounded {
    ($($name:ident($($x:ident),*))*) => {
        /// Out of line, because about one argument in 8,000 gets here.
        mod precise {
            use super::*;
            $(
                #[cold]
                #[inline(never)]
                pub fn $name($($x: f32),*) -> f32 { to_odd(double::$name($($x.into()),*).into()) }
            )*
        }
        each_format! {
            $($name($($x: f32),*) -> f32 =
                FORMAT.resolve_tie(single::$name($($x),*), || precise::$name($($x),*));)*
            sincos(x: f32) -> (f32, f32) = (sin(x), cos(x));
            sincospi(x: f32) -> (f32, f32) = (sinpi(x), cospi(x));
            fma(x: f32, y: f32, z: f32) -> f32 = FORMAT.resolve_tie(single::fma(x, y, z), || {
                to_odd(narrow::mul_add(x.into(), y.into(), z.into()))
            });
        }
    };
}

gpuc_math_table::each_rounded!(rounded);

// These serve both formats.
export! {
    __gpuc_quiet(x: f32) -> f32 = exact::quiet(x);
    __gpuc_whole(x: f32, direction: i32, width: u32, is_signed: i32) -> f32 =
        exact::whole(x, direction, width, is_signed != 0);
    __gpuc_odd_add(x: f64, y: f64) -> f32 = to_odd(narrow::add(x, y));
    __gpuc_odd_mul(x: f64, y: f64) -> f32 = to_odd(narrow::mul(x, y));
    __gpuc_odd_div(x: f64, y: f64) -> f32 = to_odd(narrow::div(x, y));
    __gpuc_odd_sqrt(x: f64) -> f32 = to_odd(narrow::sqrt(x));
    __gpuc_odd_fma(x: f64, y: f64, z: f64) -> f32 = to_odd(narrow::mul_add(x, y, z));
}

macro_rules! from_integers {
    ($($from_signed:ident $signed:ty, $from_unsigned:ident $unsigned:ty;)*) => {$(
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub fn $from_signed(n: $signed) -> f32 {
            half::from_integer(n.unsigned_abs().into(), n < 0)
        }

        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub fn $from_unsigned(n: $unsigned) -> f32 {
            half::from_integer(n.into(), false)
        }
    )*};
}

from_integers! {
    __gpuc_odd_from_i32 i32, __gpuc_odd_from_u32 u32;
    __gpuc_odd_from_i64 i64, __gpuc_odd_from_u64 u64;
    __gpuc_odd_from_i128 i128, __gpuc_odd_from_u128 u128;
}
