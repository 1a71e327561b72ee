//! `math.h`, `complex.h`, `fenv.h` and `gpuc/math.h`.

/// Defines each function three times, in the modules `single`, `double` and `long`, where `F` is
/// the type. `long double` is `double` on both targets, and NVPTX has no aliases.
macro_rules! each_precision {
    (@module $module:ident $float:ident $suffix:literal
        $($name:ident $parameters:tt $(-> $result:ty)? = $body:expr;)*) => {
        pub mod $module {
            use super::*;
            type F = $float;
            $(
                #[cfg_attr(gpu, unsafe(export_name = concat!(stringify!($name), $suffix)))]
                pub extern "C" fn $name $parameters $(-> $result)? { $body }
            )*
        }
    };
    ($($functions:tt)*) => {
        each_precision!(@module single f32 "f" $($functions)*);
        each_precision!(@module double f64 "" $($functions)*);
        each_precision!(@module long f64 "l" $($functions)*);
    };
}

pub mod complex;
pub mod elementary;
pub mod exact;
pub mod fenv;
pub mod half;
pub mod modes;
pub mod runtime;
pub mod special;

/// A pointer that a result is written to.
type Out<'a, T> = &'a mut core::mem::MaybeUninit<T>;

/// Returns the first result, and stores the second.
fn with_second<A, B>((first, second): (A, B), out: Out<B>) -> A {
    out.write(second);
    first
}
