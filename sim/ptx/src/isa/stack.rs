//! Instructions that change a frame's local memory.

use gpuc_sim::front_end::{Action, MemoryOp, Row};

use super::decoder::{Decoded, Decoder, WRONG_OPERAND_COUNT};
use super::opcode::{Opcode, opcode};
use crate::syntax::Operand;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[opcode("alloca stacksave stackrestore", dynamic).since(0, 73)];

/// An operand with nothing above its type's bits.
fn whole_input(d: &mut Decoder, operand: &Operand, ty: Type) -> Decoded<Row> {
    Ok(match d.input(operand, ty)? {
        row if ty.bits == 64 => row,
        row => d.derive([row], move |[value]| value & ty.mask()),
    })
}

fn dynamic(d: &mut Decoder) -> Decoded {
    let ty = d.ty()?;
    d.builder.function.allocates |= d.opcode != "stacksave";
    match (d.opcode, d.operands) {
        ("alloca", [output, size, align @ ..]) if align.len() < 2 => {
            let align = (align.first()).map_or(Ok(d.constant(8)), |it| d.input(it, Type::U32))?;
            let (output, size) = (d.output(output)?, whole_input(d, size, ty)?);
            d.push(MemoryOp::Allocate, &[output], &[size, align]);
        }
        ("stacksave", [output]) => {
            let output = d.output(output)?;
            d.push(Action::query(|it, []| [it.stack_top()]), &[output], &[]);
        }
        ("stackrestore", [saved]) => {
            let (saved, variables) = (whole_input(d, saved, ty)?, d.builder.function.locals.len());
            d.push(MemoryOp::Deallocate { variables }, &[], &[saved]);
        }
        _ => return Err(WRONG_OPERAND_COUNT.into()),
    }
    Ok(())
}
