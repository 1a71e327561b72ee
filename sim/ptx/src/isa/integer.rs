//! Integer arithmetic.

use gpuc_sim::front_end::Action;

use super::decoder::{Decoded, Decoder};
use super::opcode::{ALL, Opcode, lacking, opcode};
use crate::syntax::Instruction;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[
    overload("add sub mad", |d| carry_chain(d, false)).when(|it| it.has("cc") && is_integer(it)),
    opcode("addc subc madc", |d| carry_chain(d, true)).typed(ALL),
    overload("add", add).later(&[("s16x2 u16x2", 90, 80)]),
    overload("sub", subtract),
    overload("neg", |d| {
        unpacked(d, |ty, [a]| a.wrapping_neg() & ty.mask())
    }),
    overload("abs", |d| {
        unpacked(d, |ty, [a]| (ty.extend(a) as i64).unsigned_abs())
    }),
    overload("min max", extremum).later(&[("s16x2 u16x2 relu", 90, 80)]),
    overload("mul mad", multiply),
    overload("div", |d| divide(d, u64::wrapping_div, i64::wrapping_div)),
    opcode("rem", |d| divide(d, u64::wrapping_rem, i64::wrapping_rem)).typed(ALL),
    opcode("sad", |d| unpacked(d, sum_of_difference)),
    opcode("mul24 mad24", multiply_24),
    opcode("dp2a dp4a", dot_product),
    opcode("vabsdiff2 vabsdiff4", packed_distance),
    lacking("vabsdiff vadd vmad vmax vmin vset vshl vshr vsub"),
    lacking("vadd2 vavrg2 vmax2 vmin2 vset2 vsub2"),
    lacking("vadd4 vavrg4 vmax4 vmin4 vset4 vsub4"),
];

/// The integer form of an opcode that also has floating-point ones.
const fn overload(names: &'static str, decode: fn(&mut Decoder) -> Decoded) -> Opcode {
    opcode(names, decode).when(is_integer).typed(ALL)
}

fn is_integer(instruction: &Instruction) -> bool {
    (instruction.modifiers().filter_map(Type::parse)).all(|ty| ty.format().is_none())
}

fn unpacked_type(d: &mut Decoder) -> Decoded<Type> {
    let ty = Some(d.ty()?).filter(|ty| !ty.paired);
    Ok(ty.ok_or("it has no packed form")?)
}

/// As [`Decoder::map_typed`], for an instruction that has no packed form.
fn unpacked<const N: usize>(
    d: &mut Decoder,
    f: impl Fn(Type, [u64; N]) -> u64 + Copy + Send + Sync + 'static,
) -> Decoded {
    let ty = unpacked_type(d)?;
    d.map([ty; N], move |inputs| f(ty, inputs))
}

/// The upper half of a product.
fn high(ty: Type, a: u64, b: u64) -> u64 {
    (ty.value(a).wrapping_mul(ty.value(b)) >> ty.bits) as u64
}

fn add(d: &mut Decoder) -> Decoded {
    if d.flag("sat") {
        return unpacked(d, |ty, [a, b]| ty.saturate(ty.value(a) + ty.value(b)));
    }
    let ty = d.ty()?;
    let mask = ty.mask();
    if ty.paired {
        return d.map([ty; 2], move |pairs| ty.each(pairs, |[a, b]| a + b));
    }
    d.map([ty; 2], move |[a, b]| a.wrapping_add(b) & mask)
}

fn subtract(d: &mut Decoder) -> Decoded {
    if d.flag("sat") {
        return unpacked(d, |ty, [a, b]| ty.saturate(ty.value(a) - ty.value(b)));
    }
    let ty = unpacked_type(d)?;
    let mask = ty.mask();
    d.map([ty; 2], move |[a, b]| a.wrapping_sub(b) & mask)
}

fn sum_of_difference(ty: Type, [a, b, c]: [u64; 3]) -> u64 {
    ty.rank(a).abs_diff(ty.rank(b)).wrapping_add(c) & ty.mask()
}

fn extremum(d: &mut Decoder) -> Decoded {
    let (ty, is_min, is_relu) = (d.ty()?, d.opcode == "min", d.flag("relu"));
    if ty.paired || is_relu {
        let pick = if is_min { i128::min } else { i128::max };
        let floor = if is_relu { 0 } else { i128::MIN };
        let element = move |[a, b]: [u64; 2]| pick(ty.value(a), ty.value(b)).max(floor) as u64;
        d.map([ty; 2], move |operands| ty.each(operands, element))
    } else if is_min {
        d.map([ty; 2], move |[a, b]| {
            ty.rank(a).min(ty.rank(b)) ^ ty.sign()
        })
    } else {
        d.map([ty; 2], move |[a, b]| {
            ty.rank(a).max(ty.rank(b)) ^ ty.sign()
        })
    }
}

/// PTX leaves division by zero to the machine, which does not trap. It gives all ones here.
fn divide(d: &mut Decoder, unsigned: fn(u64, u64) -> u64, signed: fn(i64, i64) -> i64) -> Decoded {
    unpacked(d, move |ty, [a, b]| match (ty.extend(a), ty.extend(b)) {
        (_, 0) => u64::MAX,
        (a, b) if ty.is_signed() => signed(a as i64, b as i64) as u64,
        (a, b) => unsigned(a, b),
    })
}

fn multiply(d: &mut Decoder) -> Decoded {
    let ty = unpacked_type(d)?;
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

/// Whether it is the `.hi` form, rather than `.lo`.
fn is_high(d: &mut Decoder) -> Decoded<bool> {
    Ok(d.required(&["lo", "hi"])? == "hi")
}

fn multiply_24(d: &mut Decoder) -> Decoded {
    let (ty, shift) = (unpacked_type(d)?, if is_high(d)? { 16 } else { 0 });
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

fn carry_chain(d: &mut Decoder, uses_carry: bool) -> Decoded {
    let (sets_carry, ty, carry) = (d.flag("cc"), d.ty()?, d.builder.carry);
    let (output, [a, b]) = if d.opcode.starts_with("mad") {
        let (output, operands) = d.output_and()?;
        let [a, b, c] = d.inputs(operands, [ty; 3])?;
        let product = match is_high(d)? {
            true => d.derive([a, b], move |[a, b]| high(ty, a, b)),
            false => d.derive([a, b], |[a, b]| a.wrapping_mul(b)),
        };
        (output, [product, c])
    } else {
        let (output, operands) = d.output_and()?;
        (output, d.inputs(operands, [ty; 2])?)
    };
    let carry_in = if uses_carry { carry } else { d.constant(0) };
    let carry_out = if sets_carry { carry } else { d.temporary() };
    let (subtracts, unsigned) = (d.opcode.starts_with("sub"), Type::unsigned(ty.bits));
    let sum = Action::query(move |_, [a, b, carry]| {
        let term = unsigned.value(b) + i128::from(carry & 1);
        let exact = unsigned.value(a) + if subtracts { -term } else { term };
        [exact as u64 & ty.mask(), (exact >> ty.bits != 0).into()]
    });
    let output = d.output(output)?;
    d.push(sum, &[output, carry_out], &[a, b, carry_in]);
    Ok(())
}

fn dot_product(d: &mut Decoder) -> Decoded {
    let terms = if d.opcode == "dp4a" { 4 } else { 2 };
    let skipped = if terms == 2 && is_high(d)? { 2 } else { 0 };
    let [left, right] = [(d.ty()?, 32 / terms), (d.ty()?, 8)].map(|(ty, bits)| Type { bits, ..ty });
    d.map([Type::U32; 3], move |[a, b, c]| {
        let term = |index| {
            left.extend(a >> (index * left.bits))
                .wrapping_mul(right.extend(b >> ((index + skipped) * 8)))
        };
        (0..terms).map(term).fold(c, u64::wrapping_add)
    })
}

/// The video instructions that nvcc still emits, in the form without selectors or saturation.
fn packed_distance(d: &mut Decoder) -> Decoded {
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
