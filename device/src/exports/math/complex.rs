//! The Rust half of `complex.h`. Rust cannot spell how each target passes a `_Complex`, so
//! `complex.c` has the C names, and these take the parts and write the result.

use super::Out;
use crate::math::complex::{self, Complex};

fn store(out: Out<[f64; 2]>, z: Complex) {
    out.write([z.re, z.im]);
}

/// Exports each function as `__gpuc_cNAME`.
macro_rules! unary {
    ($($name:ident)*) => {$(
        #[cfg_attr(gpu, unsafe(export_name = concat!("__gpuc_c", stringify!($name))))]
        pub extern "C" fn $name(re: f64, im: f64, out: Out<[f64; 2]>) {
            store(out, complex::$name(Complex::new(re, im)));
        }
    )*};
}

unary!(acos acosh asin asinh atan atanh cos cosh exp log proj sin sinh sqrt tan tanh);

export! {
    __gpuc_cmul(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::mul(Complex::new(a, b), Complex::new(c, d)));
    __gpuc_cdiv(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::div(Complex::new(a, b), Complex::new(c, d)));
    __gpuc_cpow(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::pow(Complex::new(a, b), Complex::new(c, d)));
}
