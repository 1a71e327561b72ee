//! The exact functions must give the host's very bits.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use gpuc::exports::math::{elementary, exact};
use gpuc_ulp::inputs::{Family, Inputs};

use crate::host::{host_function, same};

fn pairs(single: bool) -> Vec<(f64, f64)> {
    let mut inputs = Inputs::new(1, single);
    let mut special = inputs.special();
    special.extend([0.5f32.next_down().into(), 0.5f64.next_down(), 2.5, -2.5]);
    let mut pairs: Vec<_> = special
        .iter()
        .flat_map(|&x| special.iter().map(move |&y| (x, y)))
        .collect();
    pairs.extend((0..3000).map(|_| inputs.next(Family::Ratio)));
    pairs
}

/// Calls our function and the host's through `$call`, which turns the results into doubles.
macro_rules! compare {
    ($module:path, $float:ty, [$($name:ident)*] $signature:ty, |$f:ident, $x:ident, $y:pat_param| $call:expr) => {$({
        use $module as ours;
        let ours: $signature = ours::$name;
        let host = host_function(stringify!($name), ours);
        for (x, y) in pairs(size_of::<$float>() == 4) {
            let ($x, $y) = (x as $float, y as $float);
            let [a, b] = [ours, host].map(|$f| $call.map(f64::from));
            let agree = a.iter().zip(b).all(|(&a, b)| same(a, b));
            assert!(agree, "{}({x:e}, {y:e}) = {a:?}, not {b:?}", stringify!($name));
        }
    })*};
}

/// The same, for float and for double.
macro_rules! compare_both {
    ($module:ident, $single:tt $double:tt $($rest:tt)*) => {
        { type F = f32; compare!($module::single, F, $single $($rest)*); }
        { type F = f64; compare!($module::double, F, $double $($rest)*); }
    };
}

/// The result of a call, and what it stored.
fn with_out<A: Into<f64>, B: Into<f64> + Default>(
    call: impl Fn(&mut MaybeUninit<B>) -> A,
) -> [f64; 2] {
    let mut out = MaybeUninit::new(B::default());
    let result = call(&mut out);
    #[allow(unsafe_code)]
    // SAFETY: it began initialised.
    [result.into(), unsafe { out.assume_init() }.into()]
}

#[test]
fn rounding_matches_the_host() {
    compare_both!(exact,
        [ceilf floorf truncf rintf nearbyintf roundf roundevenf]
        [ceil floor trunc rint nearbyint round roundeven]
        extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    compare_both!(exact, [lrintf llrintf lroundf llroundf] [lrint llrint lround llround]
        extern "C" fn(F) -> i64, |f, x, _| [if x.abs() < 9e18 { f(x) as f64 } else { 0.0 }]);
}

#[test]
fn remainders_match_the_host() {
    compare_both!(exact, [fmodf remainderf] [fmod remainder]
        extern "C" fn(F, F) -> F, |f, x, y| [f(x, y)]);
    compare_both!(exact, [modff] [modf]
        extern "C" fn(F, &mut MaybeUninit<F>) -> F, |f, x, _| with_out(|out| f(x, out)));
    // C promises the quotient's sign and three bits.
    compare_both!(exact, [remquof] [remquo]
    extern "C" fn(F, F, &mut MaybeUninit<i32>) -> F, |f, x, y| {
        let [rest, quotient] = with_out(|out| f(x, y, out));
        [rest, quotient % 8.0 + 0.0]
    });
}

#[test]
fn exponents_match_the_host() {
    compare_both!(exact, [frexpf] [frexp]
        extern "C" fn(F, &mut MaybeUninit<i32>) -> F, |f, x, _| with_out(|out| f(x, out)));
    compare_both!(exact, [ldexpf scalbnf] [ldexp scalbn]
        extern "C" fn(F, i32) -> F, |f, x, y| [f(x, y as i32), f(x, -1060), f(x, -140)]);
    compare_both!(exact, [scalblnf] [scalbln] extern "C" fn(F, i64) -> F, |f, x, y| [f(x, y as i64)]);
    compare_both!(exact, [logbf] [logb] extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    // What zero and NaN give differs between hosts.
    compare_both!(exact, [ilogbf] [ilogb]
        extern "C" fn(F) -> i32, |f, x, _| [if x.abs() > 0.0 { f(x) } else { 0 }]);
    compare_both!(exact, [llogbf] [llogb]
        extern "C" fn(F) -> i64, |f, x, _| [if x.abs() > 0.0 { f(x) as f64 } else { 0.0 }]);
}

#[test]
fn neighbours_and_extremes_match_the_host() {
    compare_both!(exact, [nextupf nextdownf fabsf] [nextup nextdown fabs]
        extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    compare_both!(exact,
        [nextafterf fdimf copysignf fminimumf fmaximumf fminimum_numf fmaximum_numf fminimum_magf
            fmaximum_magf fminimum_mag_numf fmaximum_mag_numf]
        [nextafter fdim copysign fminimum fmaximum fminimum_num fmaximum_num fminimum_mag
            fmaximum_mag fminimum_mag_num fmaximum_mag_num]
        extern "C" fn(F, F) -> F, |f, x, y| [f(x, y)]);
    // C lets these return either zero.
    compare_both!(exact, [fminf fmaxf] [fmin fmax] extern "C" fn(F, F) -> F, |f, x, y| [f(x, y) + 0.0]);
    compare_both!(exact, [totalorderf totalordermagf] [totalorder totalordermag]
        extern "C" fn(&F, &F) -> i32, |f, x, y| [f(&x, &y)]);
    assert_eq!(
        exact::single::nexttowardf(1.0, 1f64.next_up()),
        1f32.next_up()
    );
    assert_eq!(exact::single::nexttowardf(0.0, -1e-300), -f32::from_bits(1));
}

#[test]
fn the_sign_of_gamma_matches_the_host() {
    compare_both!(elementary, [lgammaf_r] [lgamma_r]
        extern "C" fn(F, &mut MaybeUninit<i32>) -> F, |f, x, _| [with_out(|out| f(x, out))[1]]);
}

#[test]
fn payloads_match_the_host() {
    compare_both!(exact, [setpayloadf setpayloadsigf] [setpayload setpayloadsig]
        extern "C" fn(&mut MaybeUninit<F>, F) -> i32, |f, x, _| with_out(|out| f(out, x)));
    compare_both!(exact, [getpayloadf] [getpayload] extern "C" fn(&F) -> F, |f, x, _| [f(&x)]);

    let [_, nan] = with_out(|out| exact::double::setpayload(out, 12345.0));
    assert_eq!(nan.to_bits(), f64::NAN.to_bits() | 12345);
    assert_eq!(exact::double::getpayload(&nan), 12345.0);

    let host = host_function("nan", exact::double::nan as extern "C" fn(_) -> f64);
    let tags: [&CStr; 7] = [
        c"",
        c"12",
        c"0x1F",
        c"017",
        c"09",
        c"word",
        c"0xfffffffffffffffff",
    ];
    for tag in tags {
        assert_eq!(
            exact::double::nan(tag.into()).to_bits(),
            host(tag.into()).to_bits(),
            "{tag:?}"
        );
    }
}
