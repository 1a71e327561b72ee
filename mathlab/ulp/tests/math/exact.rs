//! The exact functions must give the host's very bits.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use gpuc::exports::math::{elementary, exact};
use gpuc_math_table::Family;
use gpuc_ulp::inputs::Inputs;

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
    ($ours:expr, $name:expr, $float:ty, $signature:ty, |$f:ident, $x:ident, $y:pat_param| $call:expr) => {{
        type F = $float;
        let ours: $signature = $ours;
        let host = host_function($name, ours);
        for (x, y) in pairs(size_of::<F>() == 4) {
            let ($x, $y) = (x as F, y as F);
            let [a, b] = [ours, host].map(|$f| $call.map(f64::from));
            let agree = a.iter().zip(b).all(|(&a, b)| same(a, b));
            assert!(agree, "{}({x:e}, {y:e}) = {a:?}, not {b:?}", $name);
        }
    }};
}

/// The same for each of the named exact functions, in float and in double.
macro_rules! compare_both {
    ([] $($rest:tt)*) => {};
    ([$name:ident $($more:ident)*] $($rest:tt)*) => {
        compare!(exact::single::$name, concat!(stringify!($name), "f"), f32, $($rest)*);
        compare!(exact::double::$name, stringify!($name), f64, $($rest)*);
        compare_both!([$($more)*] $($rest)*);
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
    compare_both!([ceil floor trunc rint nearbyint round roundeven]
        extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    compare_both!([lrint llrint lround llround]
        extern "C" fn(F) -> i64, |f, x, _| [if x.abs() < 9e18 { f(x) as f64 } else { 0.0 }]);
}

/// Before version 2.43, glibc's own `fromfp` gives an integer, so the witness is its other functions.
#[test]
fn rounding_to_a_width_matches_the_host_or_is_nan() {
    let like: extern "C" fn(f64) -> f64 = exact::double::ceil;
    let host = ["ceil", "floor", "trunc", "round", "roundeven"].map(|it| host_function(it, like));
    for x in pairs(true).into_iter().map(|it| f64::from(it.0 as f32)) {
        for (direction, width) in (0..5).flat_map(|it| [0, 1, 2, 9, 40].map(|width| (it, width))) {
            let whole = host[direction as usize](x) as i128;
            let expected = |least: i128| {
                let fits = x.abs() < 1e18 && (least..least + (1 << width)).contains(&whole);
                let fits = fits && width != 0;
                if fits { whole as f64 } else { f64::NAN }
            };
            let signed = exact::double::fromfp(x, direction, width) + 0.0;
            let unsigned = exact::single::ufromfpx(x as f32, direction, width) + 0.0;
            let agree = same(signed, expected(-(1 << width) / 2)) && same(unsigned, expected(0));
            assert!(agree, "fromfp({x:e}, {direction}, {width})");
        }
    }
}

#[test]
fn remainders_match_the_host() {
    compare_both!([fmod remainder drem]
        extern "C" fn(F, F) -> F, |f, x, y| [f(x, y)]);
    compare_both!([modf]
        extern "C" fn(F, &mut MaybeUninit<F>) -> F, |f, x, _| with_out(|out| f(x, out)));
    // C promises the quotient's sign and three bits.
    compare_both!([remquo]
    extern "C" fn(F, F, &mut MaybeUninit<i32>) -> F, |f, x, y| {
        let [rest, quotient] = with_out(|out| f(x, y, out));
        [rest, quotient % 8.0 + 0.0]
    });
}

#[test]
fn exponents_match_the_host() {
    compare_both!([frexp]
        extern "C" fn(F, &mut MaybeUninit<i32>) -> F, |f, x, _| with_out(|out| f(x, out)));
    compare_both!([ldexp scalbn]
        extern "C" fn(F, i32) -> F, |f, x, y| [f(x, y as i32), f(x, -1060), f(x, -140)]);
    compare_both!([scalbln] extern "C" fn(F, i64) -> F, |f, x, y| [f(x, y as i64)]);
    compare_both!([scalb] extern "C" fn(F, F) -> F, |f, x, y| [f(x, y), f(x, y.round())]);
    compare_both!([logb significand] extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    // What zero and NaN give differs between hosts.
    compare_both!([ilogb]
        extern "C" fn(F) -> i32, |f, x, _| [if x.abs() > 0.0 { f(x) } else { 0 }]);
    compare_both!([llogb]
        extern "C" fn(F) -> i64, |f, x, _| [if x.abs() > 0.0 { f(x) as f64 } else { 0.0 }]);
}

#[test]
fn neighbours_and_extremes_match_the_host() {
    compare_both!([nextup nextdown fabs]
        extern "C" fn(F) -> F, |f, x, _| [f(x)]);
    compare_both!([nextafter fdim copysign fminimum fmaximum fminimum_num fmaximum_num fminimum_mag
            fmaximum_mag fminimum_mag_num fmaximum_mag_num]
        extern "C" fn(F, F) -> F, |f, x, y| [f(x, y)]);
    // C lets these return either zero.
    compare_both!([fmin fmax] extern "C" fn(F, F) -> F, |f, x, y| [f(x, y) + 0.0]);
    compare_both!([totalorder totalordermag]
        extern "C" fn(&F, &F) -> i32, |f, x, y| [f(&x, &y)]);
    assert_eq!(
        exact::single::nexttoward(1.0, 1f64.next_up()),
        1f32.next_up()
    );
    assert_eq!(exact::single::nexttoward(0.0, -1e-300), -f32::from_bits(1));
}

#[test]
fn the_sign_of_gamma_matches_the_host() {
    compare!(
        elementary::lgammaf_r,
        "lgammaf_r",
        f32,
        extern "C" fn(F, &mut MaybeUninit<i32>) -> F,
        |f, x, _| [with_out(|out| f(x, out))[1]]
    );
    compare!(
        elementary::lgamma_r,
        "lgamma_r",
        f64,
        extern "C" fn(F, &mut MaybeUninit<i32>) -> F,
        |f, x, _| [with_out(|out| f(x, out))[1]]
    );
}

#[test]
fn payloads_match_the_host() {
    compare_both!([setpayload setpayloadsig]
        extern "C" fn(&mut MaybeUninit<F>, F) -> i32, |f, x, _| with_out(|out| f(out, x)));
    compare_both!([getpayload] extern "C" fn(&F) -> F, |f, x, _| [f(&x)]);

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
