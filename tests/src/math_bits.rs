//! What `programs/math/bits.c` must print: the same digests, from the host build of the library.

use anyhow::{Result, ensure};
use gpuc::exports::math::{elementary, exact};
use gpuc_ulp::functions::{self, Code};

const INPUTS: u64 = 8192;

fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x ^ x >> 32
}

fn input(index: u64, salt: u64, fraction_bits: u32, bias: u64) -> u64 {
    let random = mix(2 * index + salt + 1);
    let (pick, sign, top, kind) = (
        random >> 52 & 2047,
        random >> 63,
        2 * bias + 1,
        index / 32 % 8,
    );
    let exponent = match kind {
        0 => pick & top,
        1 if pick % 4 == 0 => top - pick / 4 % 2,
        1 => pick / 4 % 3,
        2..5 => bias - 8 + pick % 19,
        _ => bias - 2 + pick % 4,
    };
    let has_few_bits = kind == 2 || (kind == 1 && index % 2 == 1);
    let fraction = random
        & if has_few_bits {
            1 << (fraction_bits - 1)
        } else {
            (1 << fraction_bits) - 1
        };
    (sign * (top + 1) + exponent) << fraction_bits | fraction
}

fn digest(code: Code, takes_order: bool, least: f64) -> u64 {
    let one = |index| {
        let single = |salt| f32::from_bits(input(index, salt, 23, 127) as u32);
        let double = |salt| f64::from_bits(input(index, salt, 52, 1023));
        let order = f32::from((index % 13) as u8) - 3.0;
        let [x, y, result] = match code {
            Code::Single(code) => {
                let second = if takes_order { order } else { single(1) };
                [single(0), single(1), code(single(0), second)].map(f64::from)
            }
            Code::Double(code) => {
                let second = if takes_order { order.into() } else { double(1) };
                [double(0), double(1), code(double(0), second)]
            }
        };
        let is_left_out = result.is_nan() || [x, y, result].iter().any(|it| it.abs() < least);
        mix(mix(index).wrapping_add(if is_left_out { 1 } else { result.to_bits() }))
    };
    (0..INPUTS).map(one).fold(0, u64::wrapping_add)
}

/// Exact functions, most of which the back ends do themselves.
fn exact_functions() -> Vec<(String, Code)> {
    let mut list = Vec::new();
    macro_rules! add {
        ($module:ident, $name:ident, |$x:ident, $y:pat_param| $arguments:tt) => {
            list.push((concat!(stringify!($name), "f").into(), Code::Single(|$x, $y| $module::single::$name $arguments)));
            list.push((stringify!($name).into(), Code::Double(|$x, $y| $module::double::$name $arguments)));
        };
    }
    add!(elementary, sqrt, |x, _| (x));
    add!(exact, round, |x, _| (x));
    add!(exact, rint, |x, _| (x));
    add!(exact, floor, |x, _| (x));
    add!(exact, logb, |x, _| (x));
    add!(exact, fmod, |x, y| (x, y));
    add!(exact, remainder, |x, y| (x, y));
    add!(exact, fminimum, |x, y| (x, y));
    list
}

/// Arguments and results that are smaller than `least` are left out.
pub fn verify(stdout: &str, least: f64) -> Result<()> {
    let rounded = functions::all()
        .into_iter()
        .map(|function| (function.takes_order(), (function.name, function.code)));
    let exact = exact_functions().into_iter().map(|it| (false, it));
    let mut differing = Vec::new();
    for (takes_order, (name, code)) in rounded.chain(exact) {
        let expected = format!("{name} {:016x}", digest(code, takes_order, least));
        if !stdout.lines().any(|line| line == expected) {
            differing.push(name);
        }
    }
    ensure!(
        differing.is_empty(),
        "missing, or not the host build's bits: {}",
        differing.join(" ")
    );
    Ok(())
}
