//! The vector ALU, with its modifiers.

use gpuc_sim::front_end::{Field, Row};
use gpuc_softfloat::Rounding;
use smallvec::SmallVec;

use super::{across, modes};
use crate::builder::{Builder, Lowered, lane};
use crate::instruction::{Form, Instruction, Modifiers, Unused};
use crate::isa::{Extra, Flag, Meaning, Vector, meaning_of};
use crate::opcodes::Family;
use crate::operand::{EXEC, NULL, Operand, Place, Type, half};

type Inputs = SmallVec<[(Row, Type); 4]>;

/// On gfx9, those from here on have only the long form.
const FIRST_ONLY_LONG: u32 = 448;
/// The bit of `s_set_gpr_idx_on` for the output.
const INDEXED_OUTPUT: u32 = 8;

pub fn lower(b: &mut Builder, it: &Instruction, meaning: &Meaning, op: &Vector) -> Lowered {
    let inputs = inputs(b, it, op)?;
    let (ty, rows) = (
        meaning.outputs[0],
        SmallVec::<[Row; 4]>::from_iter(inputs.iter().map(|it| it.0)),
    );
    if ty == Type::Mask {
        let holds = b.result_of((op.build)(), &rows);
        for output in &it.outputs {
            let output = b.scalar_output(output)?;
            b.ballot(output, holds, 0);
        }
        if op.sets_exec {
            b.ballot(b.lanes_in(EXEC), holds, 0);
        }
        return Ok(());
    }
    let mask = it
        .outputs
        .get(1)
        .filter(|it| it.place != Place::Scalar(NULL));
    let flag = match (&op.flag, mask) {
        (Some(Flag::Computed(build)), Some(_)) => Some(b.result_of(build(), &rows)),
        _ => None,
    };
    let (output, is_indexed) = (&it.outputs[0], b.indexed & INDEXED_OUTPUT != 0);
    let row = if is_indexed {
        b.temporary()
    } else {
        b.row_for(output)?
    };
    let (exact, value) = compute(b, op, (row, ty), &inputs, it.modifiers)?;
    if let Some(mask) = mask {
        let mask = b.scalar_output(mask)?;
        // A ballot into `EXEC` would change the lanes of the ops after it.
        if mask.row == b.mask {
            return Err("a carry into EXEC".into());
        }
        b.ballot(
            mask,
            flag.unwrap_or(exact),
            if flag.is_some() { 0 } else { 32 },
        );
    }
    if is_indexed {
        return across::write_indexed(b, output, value);
    }
    b.write(output, value, rest_of_register(b, it))
}

/// What becomes of the bits of the output's register that the result does not fill.
fn rest_of_register(b: &Builder, it: &Instruction) -> Unused {
    let name = it.opcode.name;
    let is_newer = it.number >= FIRST_ONLY_LONG && !name.contains("legacy")
        || name.starts_with("v_mac_")
        || it
            .meaning()
            .is_some_and(|it| matches!(it.extra(), Some(Extra::Literal(_))));
    match it.form {
        Form::Sdwa => it.modifiers.unused,
        _ if b.setting.chip.is_gfx11() || is_newer => Unused::Keep,
        _ => Unused::Zero,
    }
}

/// The value of the input with this index. DPP takes the first from another lane.
fn input(b: &mut Builder, it: &Instruction, index: usize) -> Lowered<Row> {
    let operand = &it.inputs[index];
    let Some(dpp) = it.modifiers.dpp.filter(|_| index == 0) else {
        return b.input(operand);
    };
    let raw = b.raw(operand)?;
    let moved = across::dpp(b, dpp, raw)?;
    Ok(b.modified(operand, moved))
}

fn inputs(b: &mut Builder, it: &Instruction, op: &Vector) -> Lowered<Inputs> {
    let (modifiers, mut inputs) = (it.modifiers, Inputs::new());
    let is_packed = it.family == Family::Vop3p && !it.opcode.name.starts_with("v_accvgpr");
    if is_packed && (modifiers.op_sel != 0 || modifiers.op_sel_hi & 3 != 3) {
        return Err("op_sel on this instruction".into());
    }
    for (index, operand) in it.inputs.iter().enumerate() {
        let mut row = match (operand.place, op.extra) {
            (Place::Absent, Some(Extra::Signs)) => b.constant(modifiers.neg_lo.into()),
            (Place::Absent, ..) => lane(),
            (Place::Vector(_), ..)
                if b.indexed >> index & 1 != 0 && operand.ty.registers() == 1 =>
            {
                let raw = across::read_indexed(b, operand)?;
                b.modified(operand, raw)
            }
            _ => input(b, it, index)?,
        };
        let negated = [modifiers.neg_lo, modifiers.neg_hi].map(|bits| u64::from(bits) >> index & 1);
        if is_packed && op.extra.is_none() && negated != [0; 2] {
            let signs = if operand.ty == Type::F32 {
                negated[0] << 31
            } else {
                negated[0] << 15 | negated[1] << 31
            };
            row = b.map([row], move |[bits]| bits ^ signs);
        }
        if !it.opcode.name.contains("class") {
            row = modes::flushed(b, row, operand.ty, false);
        }
        inputs.push((row, operand.ty));
    }
    Ok(inputs)
}

/// Runs an op, into `row` if no later step needs its inputs. Returns its result, and that after the
/// modes and the output's modifiers.
fn compute(
    b: &mut Builder,
    op: &Vector,
    (row, ty): (Row, Type),
    inputs: &[(Row, Type)],
    modifiers: Modifiers,
) -> Lowered<(Row, Row)> {
    let exact = op.exact.filter(|_| modes::may_round(b, ty));
    let row = if exact.is_some() || modes::may_flush(b, ty) {
        b.temporary()
    } else {
        row
    };
    let rows = SmallVec::<[Row; 4]>::from_iter(inputs.iter().map(|it| it.0));
    let flow = &mut b.push((op.build)(), &[row], &rows).flow;
    (flow.is_arithmetic, flow.is_monotone) = (op.is_arithmetic, op.is_monotone);
    let mut value = exact.map_or(row, |exact| modes::rounded(b, row, exact, ty, inputs));
    if modifiers.clamp || modifiers.omod != 0 {
        value = clamped(b, value, ty, modifiers)?;
    }
    Ok((row, modes::flushed(b, value, ty, true)))
}

fn clamped(b: &mut Builder, value: Row, ty: Type, modifiers: Modifiers) -> Lowered<Row> {
    let (factor, clamps) = (
        [1.0, 2.0, 4.0, 0.5][usize::from(modifiers.omod)],
        modifiers.clamp,
    );
    match ty.format() {
        Some(format) => Ok(b.map([value], move |[bits]| {
            let scaled = format.decode(bits) * factor;
            // A NaN is clamped to zero.
            let value = if !clamps {
                scaled
            } else if scaled > 0.0 {
                scaled.min(1.0)
            } else {
                0.0
            };
            format.encode(value, Rounding::NearestEven)
        })),
        None if ty.bits() == 64 || modifiers.omod != 0 => {
            Err("this modifier on this result".into())
        }
        None => {
            let greatest = (1 << (ty.bits() - u32::from(ty.is_signed()))) - 1;
            let least: i64 = if ty.is_signed() { !greatest } else { 0 };
            Ok(b.map([value], move |[exact]| {
                (exact as i64).clamp(least, greatest) as u64
            }))
        }
    }
}

fn plain(name: &str) -> (&'static Meaning, &'static Vector) {
    let meaning = meaning_of(name).expect("the plain form is listed");
    (
        meaning,
        meaning.vector().expect("it is a vector instruction"),
    )
}

/// One of the two values in a packed operand.
fn element(operand: &Operand, ty: Type, is_high: bool) -> Operand {
    match operand.ty {
        Type::Singles => operand.word(is_high.into(), ty),
        _ => Operand {
            part: Some(half(is_high)),
            ..operand.word(0, ty)
        },
    }
}

pub fn packed(b: &mut Builder, it: &Instruction, name: &str) -> Lowered {
    let ((meaning, op), mut modifiers) = (plain(name), it.modifiers);
    if it.family != Family::Vop3p {
        (modifiers.op_sel, modifiers.op_sel_hi) = (0, 0b111);
    }
    let mut results = [lane(); 2];
    let halves = [
        (modifiers.op_sel, modifiers.neg_lo),
        (modifiers.op_sel_hi, modifiers.neg_hi),
    ];
    for (result, (chosen, negated)) in results.iter_mut().zip(halves) {
        let mut inputs = Inputs::new();
        for (index, (operand, &ty)) in it.inputs.iter().zip(&meaning.inputs).enumerate() {
            let row = b.input(&Operand {
                neg: negated >> index & 1 != 0,
                ..element(operand, ty, chosen >> index & 1 != 0)
            })?;
            inputs.push((modes::flushed(b, row, ty, false), ty));
        }
        let row = b.temporary();
        *result = compute(b, op, (row, meaning.outputs[0]), &inputs, modifiers)?.1;
    }
    write_both(b, it, meaning.outputs[0], results)
}

fn write_both(b: &mut Builder, it: &Instruction, ty: Type, values: [Row; 2]) -> Lowered {
    if it.modifiers.dpp.is_some() {
        return Err("DPP on this instruction".into());
    }
    for (value, is_high) in values.into_iter().zip([false, true]) {
        b.write(&element(&it.outputs[0], ty, is_high), value, Unused::Keep)?;
    }
    Ok(())
}

pub fn packed_move(b: &mut Builder, it: &Instruction) -> Lowered {
    let mut values = [lane(); 2];
    for (index, value) in values.iter_mut().enumerate() {
        let row = b.input(&element(
            &it.inputs[index],
            Type::U32,
            it.modifiers.op_sel >> index & 1 != 0,
        ))?;
        *value = b.temporary();
        b.copy(*value, row);
    }
    write_both(b, it, Type::U32, values)
}

pub fn mixed(b: &mut Builder, it: &Instruction, part: Option<Field>) -> Lowered {
    let convert = |b: &mut Builder, name, from: (Row, Type), to, modifiers| {
        let row = b.temporary();
        compute(b, plain(name).1, (row, to), &[from], modifiers).map(|it| it.1)
    };
    let mut inputs = Inputs::new();
    for (index, operand) in it.inputs.iter().enumerate() {
        let mut row = input(b, it, index)?;
        row = modes::flushed(b, row, operand.ty, false);
        if operand.ty == Type::F16 {
            row = convert(
                b,
                "v_cvt_f32_f16",
                (row, Type::F16),
                Type::F32,
                Modifiers::default(),
            )?;
        }
        inputs.push((row, Type::F32));
    }
    let row = b.temporary();
    let mut value = compute(
        b,
        plain("v_fma_f32").1,
        (row, Type::F32),
        &inputs,
        it.modifiers,
    )?
    .1;
    if part.is_some() {
        value = convert(
            b,
            "v_cvt_f16_f32",
            (value, Type::F32),
            Type::F16,
            Modifiers::default(),
        )?;
    }
    b.write(
        &Operand {
            part,
            ..it.outputs[0]
        },
        value,
        Unused::Keep,
    )
}

/// Both halves read before either writes.
pub fn dual(b: &mut Builder, it: &Instruction, partner: &Instruction) -> Lowered {
    let mut results = SmallVec::<[_; 2]>::new();
    let must_wait = partner
        .inputs
        .iter()
        .any(|input| it.outputs.iter().any(|it| it.overlaps(input)));
    for half in [it, partner] {
        let meaning = half.meaning().ok_or("one half")?;
        let op = meaning.vector().expect("each half is a vector instruction");
        let inputs = inputs(b, half, op)?;
        let row = if must_wait {
            b.temporary()
        } else {
            b.row_for(&half.outputs[0])?
        };
        results.push(compute(b, op, (row, meaning.outputs[0]), &inputs, half.modifiers)?.1);
    }
    b.write(&it.outputs[0], results[0], Unused::Keep)?;
    b.write(&partner.outputs[0], results[1], Unused::Keep)
}
