//! The fast and the correctly rounded functions.

use super::{Out, with_second};
use crate::math;

/// Defines `module`, which exports each function of `source` between a prefix and a suffix.
macro_rules! variants {
    ($module:ident = $source:path, $prefix:literal $float:ident $suffix:literal
        $($name:ident($($x:ident),*))*) => {
        pub mod $module {
            use $source as source;
            $(
                #[cfg_attr(gpu, unsafe(export_name = concat!($prefix, stringify!($name), $suffix)))]
                pub extern "C" fn $name($($x: $float),*) -> $float { source::$name($($x),*) }
            )*
        }
    };
}

macro_rules! fast {
    ($($rows:tt)*) => {
        variants!(fast = crate::math::fast, "gpuc_fast_" f32 "f" $($rows)* div(x, y));
    };
}

macro_rules! correctly_rounded {
    ([$($single:tt)*] [$($double:tt)*]) => {
        variants!(single = crate::math::correctly_rounded::single, "cr_" f32 "f" $($single)*);
        variants!(double = crate::math::correctly_rounded::double, "cr_" f64 "" $($double)*);
    };
}

gpuc_math_table::each_fast!(fast);
gpuc_math_table::each_correctly_rounded!(correctly_rounded);

export! {
    gpuc_fast_sincosf(x: f32, sin: Out<f32>, cos: Out<f32>) =
        _ = sin.write(with_second((math::fast::sin(x), math::fast::cos(x)), cos));
    cr_sincosf(x: f32, sin: Out<f32>, cos: Out<f32>) =
        _ = sin.write(with_second((single::sin(x), single::cos(x)), cos));
    cr_sincos(x: f64, sin: Out<f64>, cos: Out<f64>) =
        _ = sin.write(with_second((double::sin(x), double::cos(x)), cos));
}

// The linker gives these to the chips that have the instruction.
#[cfg(target_arch = "nvptx64")]
export! {
    __gpuc_sm75_fast_tanhf(x: f32) -> f32 = crate::arch::float::approximate::tanh(x);
    __gpuc_sm75_fast_erff(x: f32) -> f32 = __gpuc_sm75_fast_tanhf(math::fast::erf_as_tanh(x));
}
