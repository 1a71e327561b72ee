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

/// Takes each function's double and float names and its parameters, and then other definitions.
macro_rules! rounded {
    ($($name:ident $single:ident($($x:ident),*))*; $($others:tt)*) => {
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
                FORMAT.resolve_tie(single::$single($($x),*), || precise::$name($($x),*));)*
            $($others)*
        }
    };
}

rounded! {
    acos acosf(x)  acosh acoshf(x)  acospi acospif(x)
    asin asinf(x)  asinh asinhf(x)  asinpi asinpif(x)
    atan atanf(x)  atanh atanhf(x)  atanpi atanpif(x)
    cos cosf(x)    cosh coshf(x)    cospi cospif(x)
    sin sinf(x)    sinh sinhf(x)    sinpi sinpif(x)
    tan tanf(x)    tanh tanhf(x)    tanpi tanpif(x)
    exp expf(x)    exp2 exp2f(x)    exp10 exp10f(x)
    log logf(x)    log2 log2f(x)    log10 log10f(x)
    expm1 expm1f(x)    exp2m1 exp2m1f(x)    exp10m1 exp10m1f(x)
    log1p log1pf(x)    log2p1 log2p1f(x)    log10p1 log10p1f(x)
    erf erff(x)        erfc erfcf(x)        erfinv erfinvf(x)
    cbrt cbrtf(x)      rsqrt rsqrtf(x)      sqrt sqrtf(x)
    lgamma lgammaf(x)  tgamma tgammaf(x)
    atan2 atan2f(y, x) atan2pi atan2pif(y, x) hypot hypotf(x, y) pow powf(x, y);

    sincos(x: f32) -> (f32, f32) = (sin(x), cos(x));
    sincospi(x: f32) -> (f32, f32) = (sinpi(x), cospi(x));
    fma(x: f32, y: f32, z: f32) -> f32 =
        FORMAT.resolve_tie(single::fmaf(x, y, z), || to_odd(narrow::mul_add(x.into(), y.into(), z.into())));
}

// These serve both formats.
export! {
    __gpuc_quiet(x: f32) -> f32 = exact::quiet(x);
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
