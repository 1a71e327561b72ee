//! The functions whose results are exact.

use core::cell::Cell;
use core::ffi::{CStr, c_char, c_int};
use core::marker::PhantomData;

use libm::Libm;

use super::{Out, with_second};
use crate::arch::float::Hardware;
use crate::math::Float;
use crate::math::exact::{self, Extreme};

each_precision! {
    [ceilf ceil ceill] (x: F) -> F = x.round_up();
    [floorf floor floorl] (x: F) -> F = x.round_down();
    [truncf trunc truncl] (x: F) -> F = x.truncate();
    [rintf rint rintl] (x: F) -> F = x.round_even();
    [nearbyintf nearbyint nearbyintl] (x: F) -> F = x.round_even();
    [roundevenf roundeven roundevenl] (x: F) -> F = x.round_even();
    [roundf round roundl] (x: F) -> F = exact::round(x);
    [lrintf lrint lrintl] (x: F) -> i64 = x.round_even() as i64;
    [llrintf llrint llrintl] (x: F) -> i64 = x.round_even() as i64;
    [lroundf lround lroundl] (x: F) -> i64 = exact::round(x) as i64;
    [llroundf llround llroundl] (x: F) -> i64 = exact::round(x) as i64;

    [fmodf fmod fmodl] (x: F, y: F) -> F = Libm::<F>::fmod(x, y);
    [remainderf remainder remainderl] (x: F, y: F) -> F = Libm::<F>::remainder(x, y);
    [remquof remquo remquol] (x: F, y: F, quotient: Out<c_int>) -> F =
        with_second(Libm::<F>::remquo(x, y), quotient);
    [modff modf modfl] (x: F, whole: Out<F>) -> F = with_second(Libm::<F>::modf(x), whole);

    [frexpf frexp frexpl] (x: F, exponent: Out<c_int>) -> F =
        with_second(Libm::<F>::frexp(x), exponent);
    [ldexpf ldexp ldexpl] (x: F, n: c_int) -> F = Libm::<F>::scalbn(x, n);
    [scalbnf scalbn scalbnl] (x: F, n: c_int) -> F = Libm::<F>::scalbn(x, n);
    [scalblnf scalbln scalblnl] (x: F, n: i64) -> F =
        Libm::<F>::scalbn(x, n.clamp(-9999, 9999) as c_int);
    [ilogbf ilogb ilogbl] (x: F) -> c_int = Libm::<F>::ilogb(x);
    [llogbf llogb llogbl] (x: F) -> i64 = long_exponent(Libm::<F>::ilogb(x));
    [logbf logb logbl] (x: F) -> F = float_exponent(x, Libm::<F>::ilogb(x));

    [fabsf fabs fabsl] (x: F) -> F = x.abs();
    [copysignf copysign copysignl] (x: F, y: F) -> F = x.copysign(y);
    [fdimf fdim fdiml] (x: F, y: F) -> F = Libm::<F>::fdim(x, y);
    [nextupf nextup nextupl] (x: F) -> F = exact::next_up(x);
    [nextdownf nextdown nextdownl] (x: F) -> F = exact::next_down(x);
    [nextafterf nextafter nextafterl] (x: F, y: F) -> F = Libm::<F>::nextafter(x, y);
    [nexttowardf nexttoward nexttowardl] (x: F, y: f64) -> F = exact::next_toward(x, y);

    [fminf fmin fminl] (x: F, y: F) -> F = Extreme::Least.of_numbers(x, y);
    [fmaxf fmax fmaxl] (x: F, y: F) -> F = Extreme::Greatest.of_numbers(x, y);
    [fminimumf fminimum fminimuml] (x: F, y: F) -> F = Extreme::Least.of(x, y);
    [fmaximumf fmaximum fmaximuml] (x: F, y: F) -> F = Extreme::Greatest.of(x, y);
    [fminimum_numf fminimum_num fminimum_numl] (x: F, y: F) -> F = Extreme::Least.of_numbers(x, y);
    [fmaximum_numf fmaximum_num fmaximum_numl] (x: F, y: F) -> F =
        Extreme::Greatest.of_numbers(x, y);
    [fminimum_magf fminimum_mag fminimum_magl] (x: F, y: F) -> F = Extreme::LeastMagnitude.of(x, y);
    [fmaximum_magf fmaximum_mag fmaximum_magl] (x: F, y: F) -> F =
        Extreme::GreatestMagnitude.of(x, y);
    [fminimum_mag_numf fminimum_mag_num fminimum_mag_numl] (x: F, y: F) -> F =
        Extreme::LeastMagnitude.of_numbers(x, y);
    [fmaximum_mag_numf fmaximum_mag_num fmaximum_mag_numl] (x: F, y: F) -> F =
        Extreme::GreatestMagnitude.of_numbers(x, y);

    [isnanf isnan isnanl] (x: F) -> c_int = x.is_nan().into();
    [nanf nan nanl] (tag: Text) -> F = exact::tagged_nan(tag.bytes());
    [getpayloadf getpayload getpayloadl] (x: &F) -> F = exact::payload(*x);
    [setpayloadf setpayload setpayloadl] (out: Out<F>, payload: F) -> c_int =
        store_or_fail(out, exact::with_payload(payload, false));
    [setpayloadsigf setpayloadsig setpayloadsigl] (out: Out<F>, payload: F) -> c_int =
        store_or_fail(out, exact::with_payload(payload, true));
    [totalorderf totalorder totalorderl] (x: &F, y: &F) -> c_int =
        exact::total_order(*x, *y).into();
    [totalordermagf totalordermag totalordermagl] (x: &F, y: &F) -> c_int =
        exact::total_order(x.abs(), y.abs()).into();
    // Cells, because the two may be the same object.
    [canonicalizef canonicalize canonicalizel] (out: &Cell<F>, x: &Cell<F>) -> c_int = {
        out.set(exact::quiet(x.get()));
        0
    };
}

/// A C string, as a parameter.
#[repr(transparent)]
pub struct Text<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> From<&'a CStr> for Text<'a> {
    fn from(text: &'a CStr) -> Self {
        Text(text.as_ptr(), PhantomData)
    }
}

impl Text<'_> {
    fn bytes(&self) -> &[u8] {
        // SAFETY: it came from a `CStr`, or from a C caller that must pass a string.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }
}

fn store_or_fail<F: Float>(out: Out<F>, value: Option<F>) -> c_int {
    out.write(value.unwrap_or(F::ZERO));
    value.is_none().into()
}

fn long_exponent(exponent: c_int) -> i64 {
    match exponent {
        c_int::MIN => i64::MIN,
        c_int::MAX => i64::MAX,
        _ => exponent.into(),
    }
}

fn float_exponent<F: Float>(x: F, exponent: c_int) -> F {
    if x == F::ZERO {
        -F::INFINITY
    } else if x.is_finite() {
        F::from_int(exponent)
    } else {
        x * x
    }
}
