//! The methods that floats have in `std` and lack in `core`.

/// Each row is a method with the C functions for `f32` and `f64` that take the same arguments.
macro_rules! float_trait {
    ($($method:ident($($name:ident),*) = $single:ident, $double:ident;)*) => {
        /// With this in scope, `x.sin()` and its kin mean what they do in `std`.
        pub trait Float: Copy {
            $(fn $method(self $(, $name: Self)*) -> Self;)*
            fn sin_cos(self) -> (Self, Self);
            fn powi(self, exponent: i32) -> Self;
            fn log(self, base: Self) -> Self;
            fn fract(self) -> Self;
            fn div_euclid(self, divisor: Self) -> Self;
            fn rem_euclid(self, divisor: Self) -> Self;
        }

        float_impl!(f32, sincosf, __gpuc_powif, $($method($($name),*) = $single;)*);
        float_impl!(f64, sincos, __gpuc_powi, $($method($($name),*) = $double;)*);
    };
}

macro_rules! float_impl {
    ($float:ty, $sincos:ident, $powi:ident, $($method:ident($($name:ident),*) = $function:ident;)*) => {
        unsafe extern "C" {
            $(safe fn $function(x: $float $(, $name: $float)*) -> $float;)*
            safe fn $sincos(x: $float, sin: &mut $float, cos: &mut $float);
            safe fn $powi(x: $float, exponent: i32) -> $float;
        }

        impl Float for $float {
            $(#[inline]
            fn $method(self $(, $name: Self)*) -> Self {
                $function(self $(, $name)*)
            })*

            #[inline]
            fn sin_cos(self) -> (Self, Self) {
                let (mut sin, mut cos) = (0.0, 0.0);
                $sincos(self, &mut sin, &mut cos);
                (sin, cos)
            }

            #[inline]
            fn powi(self, exponent: i32) -> Self {
                $powi(self, exponent)
            }

            #[inline]
            fn log(self, base: Self) -> Self {
                Float::ln(self) / Float::ln(base)
            }

            #[inline]
            fn fract(self) -> Self {
                self - Float::trunc(self)
            }

            #[inline]
            fn div_euclid(self, divisor: Self) -> Self {
                let step = if self % divisor < 0.0 { divisor.signum() } else { 0.0 };
                Float::trunc(self / divisor) - step
            }

            #[inline]
            fn rem_euclid(self, divisor: Self) -> Self {
                let rest = self % divisor;
                if rest < 0.0 { rest + divisor.abs() } else { rest }
            }
        }
    };
}

float_trait! {
    acos() = acosf, acos;
    acosh() = acoshf, acosh;
    asin() = asinf, asin;
    asinh() = asinhf, asinh;
    atan() = atanf, atan;
    atan2(other) = atan2f, atan2;
    atanh() = atanhf, atanh;
    cbrt() = cbrtf, cbrt;
    ceil() = ceilf, ceil;
    cos() = cosf, cos;
    cosh() = coshf, cosh;
    erf() = erff, erf;
    erfc() = erfcf, erfc;
    exp() = expf, exp;
    exp2() = exp2f, exp2;
    exp_m1() = expm1f, expm1;
    floor() = floorf, floor;
    gamma() = tgammaf, tgamma;
    hypot(other) = hypotf, hypot;
    ln() = logf, log;
    ln_1p() = log1pf, log1p;
    log10() = log10f, log10;
    log2() = log2f, log2;
    mul_add(factor, addend) = fmaf, fma;
    powf(exponent) = powf, pow;
    round() = roundf, round;
    round_ties_even() = roundevenf, roundeven;
    sin() = sinf, sin;
    sinh() = sinhf, sinh;
    sqrt() = sqrtf, sqrt;
    tan() = tanf, tan;
    tanh() = tanhf, tanh;
    trunc() = truncf, trunc;
}
