//! What `programs/half/bits.c` must print. The rounded functions are those of the library's host
//! build, which `mathlab` checks against MPFR. The rest is worked out here.

use anyhow::{Result, ensure};
use gpuc_ulp::half::{FUNCTIONS, Format};

const OPERATORS: &str = "add sub mul div less fused scale from_double from_float from_int from_long \
    to_int ceil floor trunc rint round";
const EXACT_FUNCTIONS: &str = "fma fabs logb nearbyint roundeven nextup nextdown";

fn mix(x: u32) -> u32 {
    x.wrapping_mul(0x9e37_79b1) ^ x.wrapping_mul(0x85eb_ca6b) >> 15
}

fn arguments(format: &Format, index: u32) -> [f64; 3] {
    let near = index ^ mix(index) >> if index % 2 == 1 { 16 } else { 22 };
    [index, near, mix(index) >> 8].map(|bits| format.value(bits as u16))
}

/// The next number above `x`.
fn next_up(format: &Format, x: f64) -> f64 {
    let bits = format.round(x);
    let neighbours = [1, bits.wrapping_sub(1), bits.wrapping_add(1)].map(|it| format.value(it));
    let above = neighbours.into_iter().filter(|&it| it > x);
    above.reduce(f64::min).unwrap_or(x)
}

/// A double has over twice the bits, so one operation on 16-bit numbers can be rounded twice.
fn exact(format: &Format, name: &str, index: u32) -> u16 {
    let [x, y, z] = arguments(format, index);
    let tie = (x + format.value(index as u16 ^ 1)) / 2.0;
    format.round(match name {
        "add" => x + y,
        "sub" => x - y,
        "mul" => x * y,
        "div" => x / y,
        "less" => f64::from(x < y),
        "fused" | "fma" => {
            // The product is exact, and so is this, Knuth's error of a sum.
            let sum = x * y + z;
            let part = sum - z;
            return format.round_near(sum, || (x * y - part) + (z - (sum - part)));
        }
        "scale" => x * 2f64.powi((mix(index) >> 26) as i32 - 32),
        "from_double" => tie * (1.0 + [0.0, 1.0, -1.0][index as usize % 3] * 2f64.powi(-40)),
        "from_float" => tie,
        "from_int" => f64::from(((index << 16) | (index % 3)) as i32 >> (index % 32 / 8 * 5)),
        "from_long" => {
            let n = u64::from(index) << (index % 49) | u64::from(index % 2);
            return format.round_near(n as f64, || (i128::from(n) - n as f64 as i128) as f64);
        }
        "to_int" if x.abs() < 1e9 => f64::from(x as i32 % 100),
        "to_int" => 0.0,
        "ceil" => x.ceil(),
        "floor" => x.floor(),
        "trunc" => x.trunc(),
        "round" => x.round(),
        "rint" | "nearbyint" | "roundeven" => x.round_ties_even(),
        "fabs" => x.abs(),
        "logb" => x.abs().log2().floor(),
        "nextup" => next_up(format, x),
        "nextdown" => -next_up(format, -x),
        _ => unreachable!("{name} is in neither list"),
    })
}

pub fn verify(stdout: &str) -> Result<()> {
    let mut differing = Vec::new();
    for (which, format) in Format::both().iter().enumerate() {
        let mut check = |name: &str, result: &dyn Fn(u32) -> u16| {
            let terms = (0..1 << 16).map(|index| mix(index << 16 | u32::from(result(index))));
            let name = format!("{name} {}", format.suffix);
            let expected = format!("{name} {:08x}", terms.fold(0, u32::wrapping_add));
            if !stdout.lines().any(|line| line == expected) {
                differing.push(name);
            }
        };
        for name in OPERATORS.split_whitespace() {
            check(name, &|index| exact(format, name, index));
        }
        if stdout.starts_with("operators only\n") {
            continue;
        }
        for name in EXACT_FUNCTIONS.split_whitespace() {
            check(name, &|index| exact(format, name, index));
        }
        let floats = |index| arguments(format, index).map(|x| x as f32);
        for &(name, _, code) in FUNCTIONS {
            let result = |index| {
                let [x, y, _] = floats(index);
                format.round(code[which](x, y).into())
            };
            check(name, &result);
            if matches!(name, "exp" | "sqrt") {
                check(&format!("builtin_{name}"), &result);
            }
        }
    }
    ensure!(
        differing.is_empty(),
        "missing, or not the right bits: {}",
        differing.join(", ")
    );
    Ok(())
}
