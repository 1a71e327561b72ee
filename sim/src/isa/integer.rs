//! Integer arithmetic.

use super::{Decoded, Decoder};
use crate::types::Type;

/// The upper half of a product.
fn high(ty: Type, a: u64, b: u64) -> u64 {
    (ty.value(a).wrapping_mul(ty.value(b)) >> ty.bits) as u64
}

pub fn arithmetic(d: &mut Decoder) -> Decoded {
    if d.flag("cc") {
        return carry_chain(d, false, true);
    }
    let ty = d.ty()?;
    let mask = ty.mask();
    let rectifies = matches!(d.opcode, "min" | "max") && d.flag("relu");
    let saturates = matches!(d.opcode, "add" | "sub") && !ty.paired && d.flag("sat");
    match d.opcode {
        "min" | "max" if ty.paired || rectifies => clamped_extremum(d, ty, rectifies),
        "add" if ty.paired => d.map([ty; 2], move |operands| ty.each(operands, |[a, b]| a + b)),
        _ if ty.paired => Err("it has no packed form".into()),
        "add" if saturates => d.map([ty; 2], move |[a, b]| {
            ty.saturate(ty.value(a) + ty.value(b))
        }),
        "sub" if saturates => d.map([ty; 2], move |[a, b]| {
            ty.saturate(ty.value(a) - ty.value(b))
        }),
        "add" => d.map([ty; 2], move |[a, b]| a.wrapping_add(b) & mask),
        "sub" => d.map([ty; 2], move |[a, b]| a.wrapping_sub(b) & mask),
        "neg" => d.map([ty], move |[a]| a.wrapping_neg() & mask),
        "abs" => d.map([ty], move |[a]| (ty.extend(a) as i64).unsigned_abs()),
        "min" => d.map([ty; 2], move |[a, b]| {
            ty.rank(a).min(ty.rank(b)) ^ ty.sign()
        }),
        "max" => d.map([ty; 2], move |[a, b]| {
            ty.rank(a).max(ty.rank(b)) ^ ty.sign()
        }),
        "sad" => d.map([ty; 3], move |[a, b, c]| {
            ty.rank(a).abs_diff(ty.rank(b)).wrapping_add(c) & mask
        }),
        "div" => divide(d, ty, u64::wrapping_div, i64::wrapping_div),
        "rem" => divide(d, ty, u64::wrapping_rem, i64::wrapping_rem),
        "mul24" | "mad24" => multiply_24(d, ty),
        _ => multiply(d, ty),
    }
}

fn clamped_extremum(d: &mut Decoder, ty: Type, rectifies: bool) -> Decoded {
    let pick = if d.opcode == "min" {
        i128::min
    } else {
        i128::max
    };
    let floor = if rectifies { 0 } else { i128::MIN };
    d.map([ty; 2], move |operands| {
        ty.each(operands, |[a, b]| {
            pick(ty.value(a), ty.value(b)).max(floor) as u64
        })
    })
}

/// PTX leaves division by zero to the machine, which does not trap. It gives all ones here.
fn divide(
    d: &mut Decoder,
    ty: Type,
    unsigned: fn(u64, u64) -> u64,
    signed: fn(i64, i64) -> i64,
) -> Decoded {
    d.map([ty; 2], move |[a, b]| match (ty.extend(a), ty.extend(b)) {
        (_, 0) => u64::MAX,
        (a, b) if ty.is_signed() => signed(a as i64, b as i64) as u64,
        (a, b) => unsigned(a, b),
    })
}

fn multiply(d: &mut Decoder, ty: Type) -> Decoded {
    let mask = ty.mask();
    let low_32 = |a: u64, b: u64| u64::from(a as u32) * u64::from(b as u32);
    let wide = move |a, b| ty.extend(a).wrapping_mul(ty.extend(b));
    let part = d.required(&["lo", "hi", "wide"])?;
    let saturates = (d.opcode, part) == ("mad", "hi") && d.flag("sat");
    match (d.opcode, part) {
        (_, "wide") if ty.bits > 32 => Err("its result would have 128 bits".into()),
        ("mul", "lo") if ty.bits <= 32 => d.map([ty; 2], move |[a, b]| low_32(a, b) & mask),
        ("mul", "lo") => d.map([ty; 2], |[a, b]| a.wrapping_mul(b)),
        ("mul", "hi") => d.map([ty; 2], move |[a, b]| high(ty, a, b)),
        ("mul", _) => d.map([ty; 2], move |[a, b]| wide(a, b)),
        (_, "lo") if ty.bits <= 32 => d.map([ty; 3], move |[a, b, c]| {
            low_32(a, b).wrapping_add(c) & mask
        }),
        (_, "lo") => d.map([ty; 3], |[a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
        (_, "hi") if saturates => d.map([ty; 3], move |[a, b, c]| {
            ty.saturate(ty.value(high(ty, a, b)) + ty.value(c))
        }),
        (_, "hi") => d.map([ty; 3], move |[a, b, c]| {
            high(ty, a, b).wrapping_add(c) & mask
        }),
        _ => d.map([ty; 3], move |[a, b, c]| wide(a, b).wrapping_add(c)),
    }
}

fn multiply_24(d: &mut Decoder, ty: Type) -> Decoded {
    let shift = if d.required(&["lo", "hi"])? == "hi" {
        16
    } else {
        0
    };
    let factor = Type { bits: 24, ..ty };
    let product = move |a, b| ((factor.value(a) * factor.value(b)) >> shift) as u64;
    let saturates = d.opcode == "mad24" && d.flag("sat");
    match d.opcode {
        "mul24" => d.map([ty; 2], move |[a, b]| product(a, b)),
        _ if saturates => d.map([ty; 3], move |[a, b, c]| {
            ty.saturate(ty.value(product(a, b)) + ty.value(c))
        }),
        _ => d.map([ty; 3], move |[a, b, c]| product(a, b).wrapping_add(c)),
    }
}

pub fn with_carry(d: &mut Decoder) -> Decoded {
    let sets_carry = d.flag("cc");
    carry_chain(d, true, sets_carry)
}

fn carry_chain(d: &mut Decoder, uses_carry: bool, sets_carry: bool) -> Decoded {
    let ty = d.ty()?;
    let (output, [a, b]) = match d.opcode {
        "add" | "addc" | "sub" | "subc" => {
            let (output, operands) = d.output_and()?;
            (output, d.inputs(operands, [ty; 2])?)
        }
        "mad" | "madc" => {
            let (output, operands) = d.output_and()?;
            let [a, b, c] = d.inputs(operands, [ty; 3])?;
            let upper = d.required(&["lo", "hi"])? == "hi";
            (
                output,
                [
                    d.derive([a, b], move |[a, b]| {
                        if upper {
                            high(ty, a, b)
                        } else {
                            a.wrapping_mul(b)
                        }
                    }),
                    c,
                ],
            )
        }
        _ => return Err("it sets no carry".into()),
    };
    let carry_in = if uses_carry {
        d.builder.carry
    } else {
        d.builder.constant(0)
    };
    let carry_out = if sets_carry {
        d.builder.carry
    } else {
        d.builder.temporary()
    };
    let (output, subtracts, unsigned) = (
        d.output(output)?,
        d.opcode.starts_with("sub"),
        Type::unsigned(ty.bits),
    );
    d.assign_many(
        [output, carry_out],
        [a, b, carry_in],
        move |[a, b, carry]| {
            let term = unsigned.value(b) + i128::from(carry & 1);
            let exact = unsigned.value(a) + if subtracts { -term } else { term };
            [exact as u64 & ty.mask(), (exact >> ty.bits != 0).into()]
        },
    );
    Ok(())
}

pub fn dot_product(d: &mut Decoder) -> Decoded {
    let terms = if d.opcode == "dp4a" { 4 } else { 2 };
    let skipped = if terms == 2 && d.required(&["lo", "hi"])? == "hi" {
        2
    } else {
        0
    };
    let (left, right) = (
        Type {
            bits: 32 / terms,
            ..d.ty()?
        },
        Type { bits: 8, ..d.ty()? },
    );
    d.map([Type::U32; 3], move |[a, b, c]| {
        let term = |index| {
            left.extend(a >> (index * left.bits))
                .wrapping_mul(right.extend(b >> ((index + skipped) * 8)))
        };
        (0..terms).map(term).fold(c, u64::wrapping_add)
    })
}

/// The video instructions that nvcc still emits, in the form without selectors or saturation.
pub fn packed_distance(d: &mut Decoder) -> Decoded {
    let bits = if d.opcode == "vabsdiff4" { 8 } else { 16 };
    let [_, left, right] = [d.ty()?, d.ty()?, d.ty()?].map(|ty| Type { bits, ..ty });
    let accumulates = d.flag("add");
    d.map([Type::U32; 3], move |[a, b, c]| {
        let shifts = (0..32 / bits).map(|part| part * bits);
        let distance =
            |shift| (left.extend(a >> shift) as i64).abs_diff(right.extend(b >> shift) as i64);
        if accumulates {
            shifts.map(distance).fold(c, u64::wrapping_add)
        } else {
            let placed = |shift| (distance(shift) % (1 << bits)) << shift;
            shifts.map(placed).sum()
        }
    })
}
