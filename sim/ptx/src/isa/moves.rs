//! `mov`, which also packs and unpacks vectors.

use gpuc_sim::front_end::Action;

use super::decoder::{Decoded, Decoder};
use super::opcode::{ALL, Opcode, opcode};
use crate::syntax::Operand;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[opcode("mov", mov).typed(ALL)];

fn mov(d: &mut Decoder) -> Decoded {
    if d.flag("b128") {
        return move_wide(d);
    }
    let ty = d.ty()?;
    match d.exactly()? {
        [Operand::List(parts), whole] => match parts.len() {
            1 => unpack::<1>(d, ty, parts, whole),
            2 => unpack::<2>(d, ty, parts, whole),
            _ => unpack::<4>(d, ty, parts, whole),
        },
        [whole, Operand::List(parts)] => match parts.len() {
            1 => pack::<1>(d, ty, whole, parts),
            2 => pack::<2>(d, ty, whole, parts),
            _ => pack::<4>(d, ty, whole, parts),
        },
        _ => d
            .map([ty], |[a]| a)
            .map(|()| d.moves_bytes(8, |byte| [byte])),
    }
}

fn part_type<'a, const N: usize>(
    whole: Type,
    parts: &'a [Operand<'a>],
) -> Decoded<(Type, &'a [Operand<'a>; N])> {
    let parts = parts.as_array().ok_or("a vector needs 2 or 4 elements")?;
    Ok((Type::unsigned(whole.bytes() as u32 * 8 / N as u32), parts))
}

fn pack<const N: usize>(d: &mut Decoder, ty: Type, whole: &Operand, parts: &[Operand]) -> Decoded {
    let (part, parts) = part_type::<N>(ty, parts)?;
    let (output, inputs) = (d.output(whole)?, d.inputs(parts, [part; N])?);
    d.assign(output, inputs, move |values| {
        (0..N).fold(0, |whole, index| {
            whole | (values[index] & part.mask()) << (index as u32 * part.bits)
        })
    });
    Ok(())
}

fn unpack<const N: usize>(
    d: &mut Decoder,
    ty: Type,
    parts: &[Operand],
    whole: &Operand,
) -> Decoded {
    let (part, parts) = part_type::<N>(ty, parts)?;
    let input = d.input(whole, ty)?;
    // The parts are narrower than the whole, so none of them can be the same register.
    for (index, operand) in (0..).zip(parts) {
        let output = d.output(operand)?;
        d.assign(output, [input], move |[whole]| {
            whole >> (index * part.bits) & part.mask()
        });
        d.moves_bytes(part.bytes() as u32, |byte| [index * part.bits / 8 + byte]);
    }
    Ok(())
}

fn move_wide(d: &mut Decoder) -> Decoded {
    let [to, from] = d.exactly()?;
    let outputs = match to {
        Operand::List(parts) if let [low, high] = &parts[..] => [d.output(low)?, d.output(high)?],
        _ => d.wide_register(to)?,
    };
    let inputs = match from {
        Operand::List(parts) if let Some(halves) = parts.as_array() => {
            d.inputs(halves, [Type::U64; 2])?
        }
        _ => d.wide_register(from)?,
    };
    d.push(
        Action::query(|_, [low, high]| [low, high]),
        &outputs,
        &inputs,
    );
    Ok(())
}
