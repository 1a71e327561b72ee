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
    ceil(x: F) -> F = x.round_up();
    floor(x: F) -> F = x.round_down();
    trunc(x: F) -> F = x.truncate();
    rint(x: F) -> F = x.round_even();
    nearbyint(x: F) -> F = x.round_even();
    roundeven(x: F) -> F = x.round_even();
    round(x: F) -> F = exact::round(x);
    lrint(x: F) -> i64 = x.round_even() as i64;
    llrint(x: F) -> i64 = x.round_even() as i64;
    lround(x: F) -> i64 = exact::round(x) as i64;
    llround(x: F) -> i64 = exact::round(x) as i64;
    // The `x` forms differ only in an exception, and a GPU records none.
    fromfp(x: F, direction: c_int, width: u32) -> F = exact::whole(x, direction, width, true);
    fromfpx(x: F, direction: c_int, width: u32) -> F = exact::whole(x, direction, width, true);
    ufromfp(x: F, direction: c_int, width: u32) -> F = exact::whole(x, direction, width, false);
    ufromfpx(x: F, direction: c_int, width: u32) -> F = exact::whole(x, direction, width, false);

    fmod(x: F, y: F) -> F = Libm::<F>::fmod(x, y);
    remainder(x: F, y: F) -> F = Libm::<F>::remainder(x, y);
    drem(x: F, y: F) -> F = Libm::<F>::remainder(x, y);
    remquo(x: F, y: F, quotient: Out<c_int>) -> F = with_second(Libm::<F>::remquo(x, y), quotient);
    modf(x: F, whole: Out<F>) -> F = with_second(Libm::<F>::modf(x), whole);

    frexp(x: F, exponent: Out<c_int>) -> F = with_second(Libm::<F>::frexp(x), exponent);
    ldexp(x: F, n: c_int) -> F = Libm::<F>::scalbn(x, n);
    scalbn(x: F, n: c_int) -> F = Libm::<F>::scalbn(x, n);
    scalbln(x: F, n: i64) -> F = Libm::<F>::scalbn(x, n.clamp(-9999, 9999) as c_int);
    scalb(x: F, power: F) -> F = exact::scale_by_float(x, power, Libm::<F>::scalbn);
    significand(x: F) -> F = Libm::<F>::frexp(x).0 * 2.0;
    ilogb(x: F) -> c_int = Libm::<F>::ilogb(x);
    llogb(x: F) -> i64 = long_exponent(Libm::<F>::ilogb(x));
    logb(x: F) -> F = float_exponent(x, Libm::<F>::ilogb(x));

    fabs(x: F) -> F = x.abs();
    copysign(x: F, y: F) -> F = x.copysign(y);
    fdim(x: F, y: F) -> F = Libm::<F>::fdim(x, y);
    nextup(x: F) -> F = exact::next_up(x);
    nextdown(x: F) -> F = exact::next_down(x);
    nextafter(x: F, y: F) -> F = Libm::<F>::nextafter(x, y);
    nexttoward(x: F, y: f64) -> F = exact::next_toward(x, y);

    fmin(x: F, y: F) -> F = Extreme::Least.of_numbers(x, y);
    fmax(x: F, y: F) -> F = Extreme::Greatest.of_numbers(x, y);
    fminimum(x: F, y: F) -> F = Extreme::Least.of(x, y);
    fmaximum(x: F, y: F) -> F = Extreme::Greatest.of(x, y);
    fminimum_num(x: F, y: F) -> F = Extreme::Least.of_numbers(x, y);
    fmaximum_num(x: F, y: F) -> F = Extreme::Greatest.of_numbers(x, y);
    fminimum_mag(x: F, y: F) -> F = Extreme::LeastMagnitude.of(x, y);
    fmaximum_mag(x: F, y: F) -> F = Extreme::GreatestMagnitude.of(x, y);
    fminimum_mag_num(x: F, y: F) -> F = Extreme::LeastMagnitude.of_numbers(x, y);
    fmaximum_mag_num(x: F, y: F) -> F = Extreme::GreatestMagnitude.of_numbers(x, y);

    isnan(x: F) -> c_int = x.is_nan().into();
    nan(tag: Text) -> F = exact::tagged_nan(tag.bytes());
    getpayload(x: &F) -> F = exact::payload(*x);
    setpayload(out: Out<F>, payload: F) -> c_int =
        store_or_fail(out, exact::with_payload(payload, false));
    setpayloadsig(out: Out<F>, payload: F) -> c_int =
        store_or_fail(out, exact::with_payload(payload, true));
    totalorder(x: &F, y: &F) -> c_int = exact::total_order(*x, *y).into();
    totalordermag(x: &F, y: &F) -> c_int = exact::total_order(x.abs(), y.abs()).into();
    // Cells, because the two may be the same object.
    canonicalize(out: &Cell<F>, x: &Cell<F>) -> c_int = {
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
