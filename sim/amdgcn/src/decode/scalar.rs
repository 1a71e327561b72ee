//! The encodings of the scalar ALU and of control flow.

use super::reader::{LITERAL, Reader};
use crate::isa::Control;
use crate::opcodes::Family;
use crate::operand::{Operand, Place, Type};

pub fn alu(r: &mut Reader) {
    let (family, number, fields) = match r.bits(0, 23..30) {
        0x7f => (Family::Sopp, r.bits(0, 16..23), 0),
        0x7e => (Family::Sopc, r.bits(0, 16..23), 2),
        0x7d => (Family::Sop1, r.bits(0, 8..16), 1),
        0x60.. => (Family::Sopk, r.bits(0, 23..28), 0),
        number => (Family::Sop2, number, 2),
    };
    let (register, sources) = (r.bits(0, 16..23), [r.bits(0, 0..8), r.bits(0, 8..16)]);
    let Some(meaning) = r.start(family, number, 1) else {
        return r.note_literal(&sources[..fields]);
    };
    if let Some(&ty) = meaning.outputs.first() {
        let output = r.source(register, ty);
        r.it.outputs.push(output);
    }
    let integer = |value: i32, ty| Operand::new(Place::Integer(value), ty);
    r.add_inputs(meaning, |r, index, ty: Type| {
        match (family, r.it.control(), index) {
            (_, Some(Control::Ask), _) | (_, Some(Control::IndexOn), 1) => {
                integer(sources[index] as i32, ty)
            }
            (_, Some(Control::SetRegister), 1) if r.it.opcode.name.contains("imm32") => {
                r.source(LITERAL, ty)
            }
            (_, Some(Control::SetRegister), 1) => r.source(register, ty),
            (Family::Sopk, control, 0)
                if meaning.outputs.is_empty() && control != Some(Control::SetRegister) =>
            {
                r.source(register, ty)
            }
            (Family::Sopk, ..) if ty.is_signed() => integer(r.signed(0, 0..16), ty),
            (Family::Sopk | Family::Sopp, ..) => integer(r.bits(0, 0..16) as i32, ty),
            _ => r.source(sources[index], ty),
        }
    });
}
