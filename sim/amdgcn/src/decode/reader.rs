//! Reads the fields of one instruction, and builds it.

use std::ops::Range;

use gpuc_sim::front_end::WarpSize;

use crate::chip::Chip;
use crate::instruction::{Form, Instruction};
use crate::isa::Meaning;
use crate::opcodes::{Family, Opcodes};
use crate::operand::{FIRST_ACCUMULATOR, M0, NULL, Operand, Place, SCC, Type};

/// In a field for a source, the codes from here on name vector registers.
pub const VECTORS: u32 = 256;
pub const LITERAL: u32 = 255;

pub struct Reader<'a> {
    pub chip: Chip,
    warp_size: WarpSize,
    opcodes: &'static Opcodes,
    code: &'a [u8],
    /// How many words come before any literal.
    pub words: u32,
    has_literal: bool,
    pub it: Instruction,
}

fn blank(address: u32) -> Instruction {
    Instruction {
        address,
        bytes: 4,
        family: Family::Sopp,
        form: Form::Long,
        number: 0,
        opcode: Default::default(),
        outputs: Default::default(),
        inputs: Default::default(),
        modifiers: Default::default(),
        partner: None,
        lacks: None,
    }
}

impl<'a> Reader<'a> {
    pub fn new(
        (chip, warp_size): (Chip, WarpSize),
        opcodes: &'static Opcodes,
        code: &'a [u8],
        address: u32,
    ) -> Self {
        Self {
            chip,
            warp_size,
            opcodes,
            code,
            words: 1,
            has_literal: false,
            it: blank(address),
        }
    }

    pub fn finish(mut self) -> Instruction {
        self.it.bytes = 4 * (self.words + u32::from(self.has_literal));
        match self.it.opcode.name.is_empty() || self.it.bytes as usize > self.code.len() {
            true => blank(self.it.address),
            false => self.it,
        }
    }

    /// Takes the instruction so far, and starts another in the same words.
    pub fn take(&mut self) -> Instruction {
        let next = blank(self.it.address);
        std::mem::replace(&mut self.it, next)
    }

    pub fn is_gfx11(&self) -> bool {
        self.chip.is_gfx11()
    }

    pub fn bits(&self, word: u32, range: Range<u32>) -> u32 {
        let bytes = self
            .code
            .get(4 * word as usize..)
            .and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |it| u32::from_le_bytes(*it)) << (32 - range.end)
            >> (32 - range.end + range.start)
    }

    pub fn bit(&self, word: u32, at: u32) -> bool {
        self.bits(word, at..at + 1) != 0
    }

    pub fn signed(&self, word: u32, range: Range<u32>) -> i32 {
        let unused = 32 - range.len() as u32;
        (self.bits(word, range) << unused) as i32 >> unused
    }

    /// Looks the opcode up. If the simulator lacks it, its operands are not decoded.
    pub fn start(&mut self, family: Family, number: u32, words: u32) -> Option<&'static Meaning> {
        (self.it.family, self.it.number, self.words) = (family, number, words);
        self.it.opcode = self.opcodes.get(family, number);
        self.it.meaning()
    }

    /// Counts the literal that any of these fields asks for, also if no operand is made of it.
    pub fn note_literal(&mut self, codes: &[u32]) {
        self.has_literal |= codes.contains(&LITERAL);
    }

    /// An operand of a field that can name anything.
    pub fn source(&mut self, code: u32, ty: Type) -> Operand {
        let place = match code {
            124 if self.is_gfx11() => Place::Scalar(NULL),
            125 if self.is_gfx11() => Place::Scalar(M0),
            128..=192 => Place::Integer(code as i32 - 128),
            193..=208 => Place::Integer(192 - code as i32),
            240..=248 => Place::inline_float(code - 240),
            LITERAL => {
                self.has_literal = true;
                Place::Literal(self.bits(self.words, 0..32))
            }
            VECTORS.. => Place::Vector((code - VECTORS) as u16),
            _ => Place::Scalar(code as u8),
        };
        let mut operand = Operand::new(place, ty);
        if ty == Type::Mask {
            let is_wide = self.warp_size == WarpSize::Lanes64;
            (operand.ty, operand.is_mask) = (if is_wide { Type::U64 } else { Type::U32 }, true);
        }
        operand
    }

    pub fn vector(number: u32, ty: Type, is_accumulator: bool) -> Operand {
        let first = if is_accumulator { FIRST_ACCUMULATOR } else { 0 };
        Operand::new(Place::Vector(first + number as u16), ty)
    }

    /// Adds the inputs of a meaning. `next` gives each that has a field, from its index and its type.
    pub fn add_inputs(
        &mut self,
        meaning: &Meaning,
        mut next: impl FnMut(&mut Self, usize, Type) -> Operand,
    ) {
        for (index, &ty) in meaning.inputs.iter().enumerate() {
            let operand = match ty {
                _ if meaning.accumulates && index == meaning.inputs.len() - 1 => Operand {
                    ty,
                    ..self.it.outputs[0]
                }
                .implicit(),
                Type::Flag => Operand::new(Place::Scalar(SCC), ty).implicit(),
                _ => next(self, index, ty),
            };
            self.it.inputs.push(operand);
        }
    }
}
