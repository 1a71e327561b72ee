//! The encodings of the vector ALU.

use gpuc_sim::front_end::Field;

use super::reader::{LITERAL, Reader, VECTORS};
use crate::instruction::{Dpp, Form, Unused};
use crate::isa::{Extra, Kind, Lane, Meaning};
use crate::opcodes::Family;
use crate::operand::{FIRST_ACCUMULATOR, Operand, Place, Type, VCC, half};

/// As the first source, these say that a further word follows.
const SDWA: u32 = 249;
const DPP: u32 = 250;
const DPP8: u32 = 233;
const DPP8_OF_INACTIVE: u32 = 234;
/// Where the opcodes of VOP2 start among those of VOP3.
const FIRST_VOP2: u32 = 256;

/// The codes of an instruction's operands, as a source's field would have them.
struct Fields {
    output: u32,
    mask_output: u32,
    sources: [u32; 3],
}

/// Where those of VOP1 do.
fn first_vop1(r: &Reader) -> u32 {
    if r.is_gfx11() { 384 } else { 320 }
}

/// VOP1, VOP2 and VOPC.
pub fn short(r: &mut Reader) {
    let number = match r.bits(0, 25..31) {
        0x3f => first_vop1(r) + r.bits(0, 9..16),
        0x3e => r.bits(0, 17..25),
        number => FIRST_VOP2 + number,
    };
    let mut fields = Fields {
        output: r.bits(0, 17..25),
        mask_output: VCC.into(),
        sources: [r.bits(0, 0..9), VECTORS + r.bits(0, 9..17), VCC.into()],
    };
    let (meaning, is_sdwa) = (
        r.start(Family::Vop3, number, 1),
        fields.sources[0] == SDWA && !r.is_gfx11(),
    );
    r.it.form = if is_sdwa { Form::Sdwa } else { Form::Short };
    read_dpp(r, &mut fields);
    if is_sdwa {
        r.words = 2;
        let [first, second] = [23, 31].map(|bit| if r.bit(1, bit) { 0 } else { VECTORS });
        fields.sources[..2].copy_from_slice(&[first + r.bits(1, 0..8), second + r.bits(0, 9..17)]);
        if number < FIRST_VOP2 && r.bit(1, 15) {
            fields.mask_output = r.bits(1, 8..15);
        }
    }
    let Some(meaning) = meaning else {
        return r.note_literal(&fields.sources[..1]);
    };
    add_operands(r, meaning, &fields);
    if is_sdwa {
        read_sdwa(r, number < FIRST_VOP2);
    } else if r.is_gfx11() {
        // The top bit of a 16-bit operand's number chooses the half.
        for operand in r.it.outputs.iter_mut().chain(&mut r.it.inputs) {
            if let (Place::Vector(number), 16) = (operand.place, operand.ty.bits()) {
                (operand.place, operand.part) =
                    (Place::Vector(number & 0x7f), Some(half(number > 0x7f)));
            }
        }
    }
    if let Some(Dpp::Rows { .. }) = r.it.modifiers.dpp {
        for index in 0..r.it.inputs.len().min(2) {
            let bit = 20 + 2 * index as u32;
            (r.it.inputs[index].neg, r.it.inputs[index].abs) = (r.bit(1, bit), r.bit(1, bit + 1));
        }
    }
}

/// VOP3.
pub fn long(r: &mut Reader) {
    let (meaning, mut fields) = (r.start(Family::Vop3, r.bits(0, 16..26), 2), long_fields(r));
    read_dpp(r, &mut fields);
    let Some(meaning) = meaning else {
        return r.note_literal(&fields.sources);
    };
    let has_flag = meaning.outputs.len() == 2;
    fields.mask_output = if has_flag {
        r.bits(0, 8..15)
    } else {
        fields.output
    };
    add_operands(r, meaning, &fields);
    let [abs, op_sel] = [8..11, 11..15].map(|it| if has_flag { 0 } else { r.bits(0, it) });
    let (neg, has_halves) = (r.bits(1, 29..32), r.is_gfx11());
    (r.it.modifiers.clamp, r.it.modifiers.omod) = (r.bit(0, 15), r.bits(1, 27..29) as u8);
    r.it.modifiers.op_sel = op_sel as u8;
    let choose_half = |operand: &mut Operand, bit: usize| {
        let is_high = op_sel >> bit & 1 != 0;
        if operand.ty.bits() == 16 && (has_halves || is_high) {
            operand.part = Some(half(is_high));
        }
    };
    (r.it.outputs.iter_mut()).for_each(|it| choose_half(it, 3));
    for (index, operand) in r.it.inputs.iter_mut().take(3).enumerate() {
        (operand.abs, operand.neg) = (abs >> index & 1 != 0, neg >> index & 1 != 0);
        choose_half(
            operand,
            if meaning.accumulates && index == 2 {
                3
            } else {
                index
            },
        );
    }
}

/// VOP3P.
pub fn packed(r: &mut Reader) {
    let (meaning, mut fields) = (r.start(Family::Vop3p, r.bits(0, 16..23), 2), long_fields(r));
    read_dpp(r, &mut fields);
    let Some(meaning) = meaning else {
        return r.note_literal(&fields.sources);
    };
    add_operands(r, meaning, &fields);
    let [neg_hi, op_sel, neg_lo] =
        [r.bits(0, 8..11), r.bits(0, 11..14), r.bits(1, 29..32)].map(|it| it as u8);
    let (op_sel_hi, clamp) = (
        (r.bits(1, 27..29) | r.bits(0, 14..15) << 2) as u8,
        r.bit(0, 15),
    );
    let it = &mut r.it.modifiers;
    (it.neg_lo, it.neg_hi, it.op_sel, it.op_sel_hi, it.clamp) =
        (neg_lo, neg_hi, op_sel, op_sel_hi, clamp);
    if let Kind::Mixed(_) = meaning.kind {
        for (index, operand) in r.it.inputs.iter_mut().enumerate() {
            let has = |bits: u8| bits >> index & 1 != 0;
            (operand.neg, operand.abs) = (has(neg_lo), has(neg_hi));
            operand.ty = if has(op_sel_hi) { Type::F16 } else { Type::F32 };
            operand.part = has(op_sel_hi).then(|| half(has(op_sel)));
        }
    }
}

/// VOPD.
pub fn dual(r: &mut Reader) {
    let first = r.bits(1, 24..32);
    let second = r.bits(1, 17..24) << 1 | !first & 1;
    let [mut first, second] =
        [(0, 22..26, first), (1, 17..22, second)].map(|(word, opcode, output)| {
            let fields = Fields {
                output,
                mask_output: VCC.into(),
                sources: [
                    r.bits(word, 0..9),
                    VECTORS + r.bits(word, 9..17),
                    VCC.into(),
                ],
            };
            if let Some(meaning) = r.start(Family::Vopd, r.bits(0, opcode), 2) {
                add_operands(r, meaning, &fields);
            }
            (r.it.inputs.iter_mut()).for_each(|it| it.is_implicit |= it.is_mask);
            r.take()
        });
    if !second.opcode.name.is_empty() {
        first.partner = Some(Box::new(second));
        r.it = first;
    }
}

fn long_fields(r: &Reader) -> Fields {
    Fields {
        output: r.bits(0, 0..8),
        mask_output: 0,
        sources: [0, 9, 18].map(|at| r.bits(1, at..at + 9)),
    }
}

fn add_operands(r: &mut Reader, meaning: &Meaning, fields: &Fields) {
    let (name, extra) = (r.it.opcode.name, meaning.extra());
    let sets_only_exec = r.is_gfx11() && meaning.vector().is_some_and(|it| it.sets_exec);
    for &ty in meaning.outputs.iter().filter(|_| !sets_only_exec) {
        let output = match (ty, &meaning.kind) {
            (Type::Mask, _) => r.source(fields.mask_output, ty),
            (_, Kind::Lane(Lane::Read | Lane::ReadFirst)) => r.source(fields.output, ty),
            _ => Reader::vector(
                fields.output,
                ty,
                matches!(name, "v_accvgpr_write_b32" | "v_accvgpr_mov_b32"),
            ),
        };
        r.it.outputs.push(output);
    }
    let mut sources = fields.sources.into_iter();
    r.add_inputs(meaning, |r, index, ty| {
        match (extra, index + 1 == meaning.inputs.len()) {
            (Some(Extra::Literal(at)), _) if at == index => r.source(LITERAL, ty),
            (Some(Extra::Vcc), true) => r.source(VCC.into(), ty).implicit(),
            (Some(Extra::LaneNumber | Extra::Signs), true) => Operand::ABSENT,
            _ => r.source(
                sources.next().expect("at most three inputs have fields"),
                ty,
            ),
        }
    });
    if let (
        "v_accvgpr_read_b32" | "v_accvgpr_mov_b32",
        Some(Operand {
            place: Place::Vector(number),
            ..
        }),
    ) = (name, r.it.inputs.first_mut())
    {
        *number += FIRST_ACCUMULATOR;
    }
}

fn read_dpp(r: &mut Reader, fields: &mut Fields) {
    let word = r.words;
    r.it.modifiers.dpp = Some(match fields.sources[0] {
        DPP if r.is_gfx11() || word == 1 => Dpp::Rows {
            control: r.bits(word, 8..17),
            reads_inactive: r.is_gfx11() && r.bit(word, 18),
            reads_zero: r.bit(word, 19),
            bank_mask: r.bits(word, 24..28),
            row_mask: r.bits(word, 28..32),
        },
        code @ (DPP8 | DPP8_OF_INACTIVE) if r.is_gfx11() => Dpp::Eights {
            lanes: r.bits(word, 8..32),
            reads_inactive: code == DPP8_OF_INACTIVE,
        },
        _ => return,
    });
    (fields.sources[0], r.words) = (VECTORS + r.bits(word, 0..8), word + 1);
}

fn read_sdwa(r: &mut Reader, is_comparison: bool) {
    let select = |r: &Reader, at: u32| match r.bits(1, at..at + 3) as u8 {
        byte @ ..4 => Field {
            shift: 8 * byte,
            bits: 8,
        },
        word @ ..6 => half(word == 5),
        _ => Field { shift: 0, bits: 32 },
    };
    for (index, at) in (0..r.it.inputs.len()).zip([16, 24]) {
        let (part, [extends_sign, neg, abs]) =
            (Some(select(r, at)), [3, 4, 5].map(|bit| r.bit(1, at + bit)));
        r.it.inputs[index] = Operand {
            part,
            extends_sign,
            neg,
            abs,
            ..r.it.inputs[index]
        };
    }
    if !is_comparison && !r.it.outputs.is_empty() {
        r.it.outputs[0].part = Some(select(r, 8));
        r.it.modifiers.unused =
            [Unused::Zero, Unused::Sign, Unused::Keep, Unused::Zero][r.bits(1, 11..13) as usize];
        (r.it.modifiers.clamp, r.it.modifiers.omod) = (r.bit(1, 13), r.bits(1, 14..16) as u8);
    }
}
