//! The fast and the correctly rounded functions.

use super::{Out, with_second};

/// Defines `PREFIX_NAMEf` for each function of a module of `math`.
macro_rules! variants {
    ($module:ident $prefix:literal $($name:ident($($x:ident),*))*) => {
        pub mod $module {$(
            #[cfg_attr(gpu, unsafe(export_name = concat!($prefix, stringify!($name), "f")))]
            pub extern "C" fn $name($($x: f32),*) -> f32 { crate::math::$module::$name($($x),*) }
        )*}
    };
}

macro_rules! fast {
    ($($rows:tt)*) => { variants!(fast "gpuc_fast_" $($rows)* div(x, y)); };
}

macro_rules! correctly_rounded {
    ($($rows:tt)*) => { variants!(correctly_rounded "cr_" $($rows)*); };
}

gpuc_math_table::each_fast!(fast);
gpuc_math_table::each_correctly_rounded!(correctly_rounded);

export! {
    gpuc_fast_sincosf(x: f32, sin: Out<f32>, cos: Out<f32>) =
        _ = sin.write(with_second((fast::sin(x), fast::cos(x)), cos));
}
