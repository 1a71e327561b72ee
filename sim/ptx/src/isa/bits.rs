//! Logic, shifts and bit fields.

use super::decoder::{Decoded, Decoder, Pure};
use super::opcode::{ALL, Opcode, opcode};
use crate::syntax::Operand;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[
    opcode("and", and).typed(ALL),
    opcode("or", |d| bitwise(d, true, |[a, b]| a | b).map(drop)).typed(ALL),
    opcode("xor", |d| bitwise(d, false, |[a, b]| a ^ b).map(drop)).typed(ALL),
    opcode("not", |d| d.map_typed(|ty, [a]| !a & ty.mask())).typed(ALL),
    opcode("cnot", |d| {
        d.map_typed(|ty, [a]| (a & ty.mask() == 0).into())
    }),
    opcode("lop3", |d| d.map_typed(look_up)),
    opcode("shl shr", shift).typed(2),
    opcode("shf", funnel_shift),
    opcode("popc", |d| d.map_typed(count_ones)),
    opcode("clz", |d| d.map_typed(leading_zeros)),
    opcode("brev", |d| d.map_typed(reverse)).typed(ALL),
    opcode("bfe", extract).typed(2),
    opcode("bfi", insert),
    opcode("bfind", find),
    opcode("fns", |d| d.map_typed(find_nth)),
    opcode("bmsk", make_mask).since(70, 76),
    opcode("szext", extend).since(70, 76),
    opcode("prmt", permute),
];

const U32: Type = Type::U32;
/// What a search gives that finds no bit.
const NOT_FOUND: u64 = u32::MAX as u64;

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// It `decides` if one input alone can settle the result, as with `and` and `or`.
fn bitwise(d: &mut Decoder, decides: bool, f: impl Pure<2>) -> Decoded<Type> {
    let ty = d.ty()?;
    d.map([ty; 2], f)?;
    d.moves_bytes(ty.bytes() as u32, |byte| [byte]);
    d.flow().is_choice = decides && ty == Type::PRED;
    Ok(ty)
}

fn and(d: &mut Decoder) -> Decoded {
    let ty = bitwise(d, true, |[a, b]| a & b)?;
    if let [_, _, Operand::Literal(kept)] = d.operands {
        let is_kept = |byte| (kept.bits(ty) >> (8 * byte)) as u8 != 0;
        d.moves_bytes(ty.bytes() as u32, |byte| is_kept(byte).then_some(byte));
    }
    Ok(())
}

fn look_up(_: Type, [a, b, c, table]: [u64; 4]) -> u64 {
    let term = |row: u64| {
        let literal = |bit: u64, value: u64| if row & bit != 0 { value } else { !value };
        literal(4, a) & literal(2, b) & literal(1, c)
    };
    let rows = (0..8).filter(|row| table >> row & 1 != 0);
    rows.fold(0, |sum, row| sum | term(row))
}

fn count_ones(ty: Type, [a]: [u64; 1]) -> u64 {
    (a & ty.mask()).count_ones().into()
}

fn leading_zeros(ty: Type, [a]: [u64; 1]) -> u64 {
    ((a & ty.mask()).leading_zeros() - (64 - ty.bits)).into()
}

fn reverse(ty: Type, [a]: [u64; 1]) -> u64 {
    a.reverse_bits() >> (64 - ty.bits)
}

fn extract(d: &mut Decoder) -> Decoded {
    let ty = d.ty()?;
    d.map(
        [ty, U32, U32],
        move |[a, position, length]| match u32::from(length as u8).min(ty.bits) {
            0 => 0,
            bits => Type { bits, ..ty }.extend(shift_right(ty, a, (position as u8).into())),
        },
    )
}

fn insert(d: &mut Decoder) -> Decoded {
    let ty = d.ty()?;
    d.map([ty, ty, U32, U32], |[field, base, position, length]| {
        let position = (position as u8).into();
        let hole = low_bits((length as u8).into()).unbounded_shl(position);
        base & !hole | field.unbounded_shl(position) & hole
    })
}

#[inline]
fn shift_right(ty: Type, value: u64, amount: u32) -> u64 {
    // A rank is the value plus a bias, so shifting both and subtracting rounds down.
    let amount = amount.min(ty.bits - u32::from(ty.is_signed()));
    (ty.rank(value).unbounded_shr(amount)).wrapping_sub(ty.sign().unbounded_shr(amount))
}

fn shift(d: &mut Decoder) -> Decoded {
    let (ty, is_left) = (d.ty()?, d.opcode == "shl");
    let (mask, sign) = (ty.mask(), ty.sign());
    let (output, [value, amount]) = d.output_and()?;
    let (output, value) = (d.output(output)?, d.input(value, ty)?);
    let fixed = match amount {
        Operand::Literal(literal) => Some(literal.bits(U32) as u32),
        _ => None,
    };
    // One amount for all lanes lets the host shift several at once.
    match fixed.filter(|&amount| amount < ty.bits) {
        Some(by) if is_left => d.assign(output, [value], move |[a]| a << by & mask),
        Some(by) => d.assign(output, [value], move |[a]| {
            ((a & mask ^ sign) >> by).wrapping_sub(sign >> by)
        }),
        None if is_left => {
            let inputs = [value, d.input(amount, U32)?];
            d.assign(output, inputs, move |[a, by]| {
                a.unbounded_shl(by as u32) & mask
            });
        }
        None => {
            let inputs = [value, d.input(amount, U32)?];
            d.assign(output, inputs, move |[a, by]| shift_right(ty, a, by as u32));
        }
    }
    if let Some(amount @ 0..64) = fixed {
        let source = move |bit: u32| match bit + amount {
            _ if is_left => bit.checked_sub(amount),
            from if from < ty.bits => Some(from),
            _ => ty.is_signed().then_some(ty.bits - 1),
        };
        let sources = |byte: u32| [0, 7].map(|bit| Some(source(8 * byte + bit)? / 8));
        d.moves_bytes(ty.bytes() as u32, |byte| {
            sources(byte).into_iter().flatten()
        });
    }
    Ok(())
}

fn find(d: &mut Decoder) -> Decoded {
    let (as_shift, ty) = (d.flag("shiftamt"), d.ty()?);
    d.map([ty], move |[a]| {
        let significant = if ty.value(a) < 0 { !a } else { a } & ty.mask();
        significant.checked_ilog2().map_or(NOT_FOUND, |top| {
            if as_shift { ty.bits - 1 - top } else { top }.into()
        })
    })
}

fn find_nth(_: Type, [mask, base, offset]: [u64; 3]) -> u64 {
    let (base, offset) = (base & 31, offset as i32);
    let is_set = |position: &u64| mask >> position & 1 != 0;
    let skipped = (offset.unsigned_abs() as usize).saturating_sub(1);
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.unwrap_or(NOT_FOUND)
}

/// How an instruction reads a count of bits: it either wraps at 32 or stops there.
fn bit_count(d: &mut Decoder) -> Decoded<impl Fn(u64) -> u32 + Copy + use<>> {
    let wraps = d.required(&["wrap", "clamp"])? == "wrap";
    let mask = if wraps { 31 } else { u32::MAX };
    Ok(move |value| (value as u32 & mask).min(32))
}

fn make_mask(d: &mut Decoder) -> Decoded {
    let count = bit_count(d)?;
    d.map_typed(move |_, [position, length]| low_bits(count(length)) << count(position))
}

fn extend(d: &mut Decoder) -> Decoded {
    let count = bit_count(d)?;
    d.map_typed(move |ty, [a, bits]| match count(bits) {
        0 => 0,
        bits => Type { bits, ..ty }.extend(a),
    })
}

fn funnel_shift(d: &mut Decoder) -> Decoded {
    let (count, join) = (bit_count(d)?, |low, high: u64| {
        high << 32 | low & U32.mask()
    });
    if d.required(&["l", "r"])? == "l" {
        d.map_typed(move |_, [a, b, by]| join(a, b) << count(by) >> 32)
    } else {
        d.map_typed(move |_, [a, b, by]| join(a, b) >> count(by) & U32.mask())
    }
}

fn permute(d: &mut Decoder) -> Decoded {
    // Each mode is four selectors of the general form, chosen by two bits.
    let mode: Option<[u64; 4]> = d.choice(&[
        ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
        ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
        ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
        ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
        ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
        ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
    ]);
    d.ty()?;
    d.map([U32; 3], move |[a, b, c]| {
        let bytes = (b << 32 | a & U32.mask()).to_le_bytes();
        let selectors = mode.map_or(c, |mode| mode[c as usize & 3]);
        let picked = [0, 4, 8, 12].map(|shift| {
            let byte = bytes[(selectors >> shift) as usize & 7];
            if selectors >> shift & 8 == 0 {
                byte
            } else {
                (byte as i8 >> 7) as u8
            }
        });
        u32::from_le_bytes(picked).into()
    })?;
    if let (None, [_, _, Operand::Literal(_), Operand::Literal(selectors)]) = (mode, d.operands) {
        let picked = [0, 4, 8, 12].map(|shift| (selectors.bits(U32) >> shift) as u32 & 7);
        d.moves_bytes(4, |byte| Some(picked[byte as usize]).filter(|&it| it < 4));
    }
    Ok(())
}
