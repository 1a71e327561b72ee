use gpuc::math::complex::{self, Complex};

use crate::host::{host_function, same};

/// Passed as `double _Complex` is, on x86-64 and AArch64.
#[repr(C)]
struct Parts(f64, f64);

extern "C" fn identity(z: Parts) -> Parts {
    z
}

fn grid(magnitudes: &[f64]) -> Vec<Complex> {
    let values: Vec<_> = magnitudes.iter().flat_map(|&x| [x, -x]).collect();
    values
        .iter()
        .flat_map(|&re| values.iter().map(move |&im| Complex::new(re, im)))
        .collect()
}

fn is_close(ours: f64, host: f64) -> bool {
    let is_near = (ours - host).abs() <= (host.abs() * 8.0 * f64::EPSILON).max(1e-323);
    same(ours, host) || (is_near && host.is_finite() && ours.signum() == host.signum())
}

#[test]
fn each_function_is_within_its_bound() {
    gpuc_fit::mpfr::load().unwrap();
    for function in gpuc_ulp::complex::all() {
        let worst = function.sample(1, 500);
        assert!(worst.ulps < function.bound, "{}: {worst:?}", function.name);
    }
}

#[test]
fn the_tangent_is_within_its_bound_where_all_its_roundings_go_one_way() {
    gpuc_fit::mpfr::load().unwrap();
    let functions = gpuc_ulp::complex::all();
    let tan = functions.iter().find(|it| it.name == "ctan").unwrap();
    let z = Complex::new(-0.9999999849958351, 2.239811798526564e-3);
    assert!(tan.error::<6>(z, z) < tan.bound);
}

#[test]
fn special_and_extreme_values_agree_with_the_host() {
    let magnitudes = [
        0.0,
        5e-324,
        1e-300,
        1e-160,
        1e-20,
        0.5,
        1.0,
        2.0,
        30.0,
        710.0,
        1400.0,
        1e20,
        1e160,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut wrong = Vec::new();
    for function in gpuc_ulp::complex::all()
        .iter()
        .filter(|it| !["cdiv", "cpow"].contains(&it.name))
    {
        let host = host_function(function.name, identity as extern "C" fn(_) -> _);
        for z in grid(&magnitudes) {
            let (ours, Parts(re, im)) = ((function.code)(z, z), host(Parts(z.re, z.im)));
            // Where one part is NaN, or would be, Annex G mostly leaves the other's sign open.
            let is_open = re.is_nan() || im.is_nan() || (!z.re.is_finite() && !z.im.is_finite());
            let sign = |x: f64| if is_open { x.abs() } else { x };
            if !(is_close(sign(ours.re), sign(re)) && is_close(sign(ours.im), sign(im))) {
                wrong.push(format!(
                    "{}({z:?}) = {ours:?}, not {re:e} {im:e}",
                    function.name
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn products_and_quotients_keep_infinities_and_zeros() {
    let is_infinite = |z: Complex| z.re.is_infinite() || z.im.is_infinite();
    let is_finite = |z: Complex| z.re.is_finite() && z.im.is_finite();
    let is_zero = |z: Complex| z.re == 0.0 && z.im == 0.0;
    let is_nonzero = |z| is_infinite(z) || (is_finite(z) && !is_zero(z));
    let all = grid(&[0.0, 1e-310, 2.0, f64::MAX, f64::INFINITY, f64::NAN]);
    for (&z, &w) in all.iter().flat_map(|z| all.iter().map(move |w| (z, w))) {
        let (product, quotient) = (complex::mul(z, w), complex::div(z, w));
        if (is_infinite(z) && is_nonzero(w)) || (is_nonzero(z) && is_infinite(w)) {
            assert!(is_infinite(product), "{z:?} * {w:?} = {product:?}");
        }
        if (is_infinite(z) && is_finite(w)) || (is_nonzero(z) && is_zero(w)) {
            assert!(is_infinite(quotient), "{z:?} / {w:?} = {quotient:?}");
        }
        if is_finite(z) && is_infinite(w) {
            assert!(is_zero(quotient), "{z:?} / {w:?} = {quotient:?}");
        }
    }
}

#[test]
fn a_quotient_survives_parts_at_the_ends_of_the_range() {
    for z in grid(&[5e-324, 1e-200, 3.0, f64::MAX]) {
        let quotient = complex::div(z, z);
        assert_eq!((quotient.re, quotient.im), (1.0, 0.0), "{z:?}");
    }
}
