//! Turns machine code into instructions. `reader` has what the encodings share.

mod memory;
mod reader;
mod scalar;
mod vector;

use gpuc_sim::front_end::WarpSize;

use crate::chip::Chip;
use crate::instruction::Instruction;
use crate::opcodes::{Family, Opcodes};
use reader::Reader;

/// What decides how code is read.
#[derive(Clone, Copy)]
pub struct Target {
    pub chip: Chip,
    pub warp_size: WarpSize,
}

/// The instructions in `code`, which lies at `address`. A word that is none gives one with no name.
pub fn all(target: Target, code: &[u8], address: u32) -> Vec<Instruction> {
    let (opcodes, mut instructions, mut at) = (Opcodes::of(target.chip), Vec::new(), 0);
    while at + 4 <= code.len() {
        let mut reader = Reader::new(
            (target.chip, target.warp_size),
            opcodes,
            &code[at..],
            address + at as u32,
        );
        one(&mut reader);
        let instruction = instructions.push_mut(reader.finish());
        at += instruction.bytes as usize;
    }
    instructions
}

fn one(r: &mut Reader) {
    match (r.bits(0, 26..32), r.is_gfx11()) {
        (..0b10_0000, _) => vector::short(r),
        (..0b11_0000, _) => scalar::alu(r),
        (0b11_0000, false) | (0b11_1101, true) => memory::scalar(r),
        (0b11_0100, false) if r.bits(0, 23..26) == 0b111 => vector::packed(r),
        (0b11_0011, true) if r.bits(0, 24..26) == 0 => vector::packed(r),
        (0b11_0100, false) | (0b11_0101, true) => vector::long(r),
        (0b11_0010, true) => vector::dual(r),
        (0b11_0110, _) => memory::lds(r),
        (0b11_0111, _) => memory::flat(r),
        (0b11_1000, _) => memory::buffer(r),
        (0b11_1010, _) => _ = r.start(Family::Mtbuf, r.bits(0, 15..19), 2),
        (0b11_1100, false) => _ = r.start(Family::Mimg, r.bits(0, 18..25), 2),
        (0b11_1100, true) => _ = r.start(Family::Mimg, r.bits(0, 18..26), 2 + r.bits(0, 0..1)),
        _ => {}
    }
}
