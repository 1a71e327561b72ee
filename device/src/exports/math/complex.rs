//! The Rust half of `complex.h`. Rust cannot spell how each target passes a `_Complex`, so
//! `complex.c` has the C names, and these take the parts and write the result.

use super::Out;
use crate::math::complex::{self, Complex};

fn store(out: Out<[f64; 2]>, z: Complex) {
    out.write([z.re, z.im]);
}

macro_rules! unary {
    ($($name:ident = $function:ident;)*) => {
        export! {$(
            $name(re: f64, im: f64, out: Out<[f64; 2]>) =
                store(out, complex::$function(Complex::new(re, im)));
        )*}
    };
}

unary! {
    __gpuc_cacos = acos;
    __gpuc_cacosh = acosh;
    __gpuc_casin = asin;
    __gpuc_casinh = asinh;
    __gpuc_catan = atan;
    __gpuc_catanh = atanh;
    __gpuc_ccos = cos;
    __gpuc_ccosh = cosh;
    __gpuc_cexp = exp;
    __gpuc_clog = log;
    __gpuc_cproj = proj;
    __gpuc_csin = sin;
    __gpuc_csinh = sinh;
    __gpuc_csqrt = sqrt;
    __gpuc_ctan = tan;
    __gpuc_ctanh = tanh;
}

export! {
    __gpuc_cmul(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::mul(Complex::new(a, b), Complex::new(c, d)));
    __gpuc_cdiv(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::div(Complex::new(a, b), Complex::new(c, d)));
    __gpuc_cpow(a: f64, b: f64, c: f64, d: f64, out: Out<[f64; 2]>) =
        store(out, complex::pow(Complex::new(a, b), Complex::new(c, d)));
}
