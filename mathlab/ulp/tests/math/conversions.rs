use fastrand::Rng;
use gpuc::exports::math::elementary;
use gpuc::math::{self, int128};
use gpuc_fit::mpfr::{self, Big};
use gpuc_math_table::Family;
use gpuc_ulp::inputs::Inputs;

use crate::host::{host_function, same};

#[test]
fn wide_integers_convert_as_rusts_casts_do() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100_000 {
        // Few bits, then a gap, then perhaps one more: ties and near ties.
        let n = (rng.u128(..) >> rng.u32(..128) << rng.u32(..128)) | u128::from(rng.bool());
        assert_eq!(int128::from_unsigned::<f32>(n), n as f32);
        assert_eq!(int128::from_unsigned::<f64>(n), n as f64);
        assert_eq!(int128::from_signed::<f32>(n as i128), n as i128 as f32);
        assert_eq!(int128::from_signed::<f64>(n as i128), n as i128 as f64);
    }
    let random = (0..100_000).map(|_| (rng.f64() - 0.5) * 2f64.powi(rng.i32(-2..135)));
    for x in random
        .chain(Inputs::new(0, false).special())
        .chain([-(2f64.powi(127))])
    {
        assert_eq!(
            (int128::to_signed(x), int128::to_unsigned(x)),
            (x as i128, x as u128)
        );
        let x = x as f32;
        assert_eq!(
            (int128::to_signed(x), int128::to_unsigned(x)),
            (x as i128, x as u128)
        );
    }
}

#[test]
fn narrowing_operations_round_once() {
    let mut inputs = Inputs::new(1, true);
    let [add, sub, mul, div] = [
        ("fadd", elementary::fadd as extern "C" fn(_, _) -> _),
        ("fsub", elementary::fsub),
        ("fmul", elementary::fmul),
        ("fdiv", elementary::fdiv),
    ]
    .map(|(name, ours)| {
        let host = host_function(name, ours);
        move |x, y| assert!(same(ours(x, y), host(x, y)), "{name}({x:e}, {y:e})")
    });
    let sqrt = host_function("fsqrt", elementary::fsqrt as extern "C" fn(_) -> _);
    let fma = host_function("ffma", elementary::ffma as extern "C" fn(_, _, _) -> _);
    for _ in 0..20_000 {
        // Operands whose result in double is a tie between floats, though the exact one is not.
        let (x, y) = inputs.next(Family::Ratio);
        let tie = (x + f64::from((x as f32).next_up())) / 2.0;
        let tiny = y * 1e-305;
        add(tie, tiny);
        sub(tie, tiny);
        mul(tie / y, y);
        div(tie * y, y);
        div(tie * tiny, tiny);
        let square = (tie * tie).next_up();
        assert!(
            same(elementary::fsqrt(square), sqrt(square)),
            "fsqrt({square:e})"
        );
        for (a, b, c) in [(tiny, tiny, tie), (tie / y, y, 0.0), (x, y, tie - x * y)] {
            assert!(
                same(elementary::ffma(a, b, c), fma(a, b, c)),
                "ffma({a:e}, {b:e}, {c:e})"
            );
        }
    }
}

#[test]
fn powi_keeps_the_parity_of_an_exponent_that_a_float_cannot_hold() {
    mpfr::load().unwrap();
    let (x, n) = (-1f32.next_up(), (1 << 24) + 1);
    let exact = Big::<2>::of(x.into()).apply2("pow", Big::of(n.into()));
    assert_eq!(math::powi(x, n), exact.to_f32());
}
