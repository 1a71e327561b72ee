//! The methods that floats have in `std` and lack in `core`.

/// Each row is a method, and the C function that takes the same arguments.
macro_rules! float_trait {
    ($($method:ident($($name:ident),*) = $function:ident;)*) => {
        /// With this in scope, methods such as `x.sin()` mean what they do in `std`.
        pub trait Float: Copy {
            $(fn $method(self $(, $name: Self)*) -> Self;)*
            fn sin_cos(self) -> (Self, Self);
            fn powi(self, exponent: i32) -> Self;
            fn log(self, base: Self) -> Self;
            fn fract(self) -> Self;
            fn div_euclid(self, divisor: Self) -> Self;
            fn rem_euclid(self, divisor: Self) -> Self;
        }

        float_impl!(f32, "f", sincosf, __gpuc_powif, $($method($($name),*) = $function;)*);
        float_impl!(f64, "", sincos, __gpuc_powi, $($method($($name),*) = $function;)*);
    };
}

macro_rules! float_impl {
    (
        $float:ty, $suffix:literal, $sincos:ident, $powi:ident,
        $($method:ident($($name:ident),*) = $function:ident;)*
    ) => {
        unsafe extern "C" {
            safe fn $sincos(x: $float, sin: &mut $float, cos: &mut $float);
            safe fn $powi(x: $float, exponent: i32) -> $float;
        }

        impl Float for $float {
            $(#[inline]
            fn $method(self $(, $name: Self)*) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!(stringify!($function), $suffix)]
                    safe fn $function(x: $float $(, $name: $float)*) -> $float;
                }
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

gpuc_math_table::each_method!(float_trait);
