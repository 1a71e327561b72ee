//! The scalar ALU.

use gpuc_sim::front_end::{Action, Field, WaveOp};

use crate::builder::{Builder, Lowered, Scalar, exec, pair, scc};
use crate::instruction::Instruction;
use crate::isa::Scc;
use crate::operand::{EXEC, M0, Operand, Place, Type};

pub fn alu(b: &mut Builder, it: &Instruction, rule: Scc, body: fn([i128; 3]) -> i128) -> Lowered {
    let zero = b.constant(0);
    let (mut rows, mut parts) = ([zero; 4], [(Field::WHOLE, Type::U64); 3]);
    for (index, operand) in it.inputs.iter().enumerate() {
        let scalar = b.scalar(operand)?;
        (rows[index], parts[index]) = (scalar.row, (scalar.field, operand.ty));
    }
    let (output, ty) = match it.outputs.first() {
        Some(operand) => (b.scalar_output(operand)?, operand.ty),
        None => (Scalar::whole(b.temporary()), Type::U64),
    };
    if output.field != Field::WHOLE {
        rows[3] = output.row;
    }
    let action = Action::scalar(move |rows: [u64; 4]| {
        let exact = body(std::array::from_fn(|index| {
            parts[index].1.integer(parts[index].0.get(rows[index]))
        }));
        let flag = match rule {
            Scc::Keep => false,
            Scc::NonZero => ty.integer(exact as u64) != 0,
            Scc::Bit(bit) => exact >> bit & 1 != 0,
            Scc::Overflow => ty.integer(exact as u64) != exact,
        };
        [output.field.set(rows[3], exact as u64), flag.into()]
    });
    let outputs = [output.row, scc()];
    let op = b.push_scalar(
        action,
        &outputs[..2 - usize::from(rule == Scc::Keep)],
        &rows,
    );
    // LLVM sets a field as `old ^ (old ^ new) & mask`, so undefined bits in both inputs are taken to cancel.
    op.flow.is_monotone = it.opcode.name.starts_with("s_xor_b");
    Ok(())
}

pub fn set_exec(
    b: &mut Builder,
    it: &Instruction,
    body: fn(u64, u64) -> u64,
    saves_old: bool,
) -> Lowered {
    let (output, input) = (b.scalar_output(&it.outputs[0])?, b.scalar(&it.inputs[0])?);
    let lanes = b
        .scalar(&Operand::new(Place::Scalar(EXEC), it.inputs[0].ty))?
        .field;
    let action = Action::scalar(move |[value, both, rest]: [u64; 3]| {
        let old = lanes.get(both);
        let new = lanes.get(body(input.field.get(value), old));
        [
            output.field.set(rest, if saves_old { old } else { new }),
            lanes.set(both, new),
            (new != 0).into(),
        ]
    });
    let rest = if output.field == Field::WHOLE {
        b.constant(0)
    } else {
        output.row
    };
    b.push_scalar(
        action,
        &[output.row, exec(), scc()],
        &[input.row, exec(), rest],
    );
    Ok(())
}

/// A move whose input, or else whose output, is so many registers higher as `M0` says.
pub fn relative(b: &mut Builder, it: &Instruction, reads: bool) -> Lowered {
    let (input, output) = (it.inputs[0], it.outputs[0]);
    let Place::Scalar(first) = (if reads { input } else { output }).place else {
        return Err("an index into a constant".into());
    };
    let (index, bits) = (
        b.scalar(&Operand::new(Place::Scalar(M0), Type::U32))?,
        input.ty.bits() as u8,
    );
    let number = move |index: u64| u64::from(first) + index;
    let field = move |index: u64| Field {
        shift: 32 * (number(index) % 2) as u8,
        bits,
    };
    let (row, both) = (
        b.map_scalar([index], move |[it]| number(it) / 2),
        b.temporary(),
    );
    b.push_scalar(
        Action::Wave(WaveOp::ReadIndexed(64)),
        &[both],
        &[pair(0), row],
    );
    let both = Scalar::whole(both);
    if reads {
        let output = b.scalar_output(&output)?;
        b.set_scalar(output, [both, index], move |[both, index]| {
            field(index).get(both)
        });
    } else {
        let input = b.scalar(&input)?;
        let both = b.map_scalar([both, index, input], move |[both, index, new]| {
            field(index).set(both, new)
        });
        b.push_scalar(
            Action::Wave(WaveOp::WriteIndexed(64)),
            &[pair(0)],
            &[both, row],
        );
    }
    Ok(())
}
