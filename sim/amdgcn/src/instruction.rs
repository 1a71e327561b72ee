//! A decoded instruction.

use smallvec::SmallVec;

use crate::isa::{Control, Kind, Meaning};
use crate::opcodes::{Family, Opcode};
use crate::operand::Operand;

/// The encodings that share the opcodes of [`Family::Vop3`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// VOP1, VOP2 or VOPC.
    Short,
    Long,
    Sdwa,
}

/// Which lane each lane takes its first input from.
#[derive(Clone, Copy)]
pub enum Dpp {
    /// Within each row of 16.
    Rows {
        control: u32,
        row_mask: u32,
        bank_mask: u32,
        /// Whether a lane that has no source gets zero. If not, it does nothing.
        reads_zero: bool,
        reads_inactive: bool,
    },
    /// Within each 8, by 3 bits for each lane.
    Eights { lanes: u32, reads_inactive: bool },
}

/// What SDWA does with the rest of the output's register.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Unused {
    #[default]
    Zero,
    Sign,
    Keep,
}

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub clamp: bool,
    /// 1, 2 and 3 multiply the result by 2, 4 and a half.
    pub omod: u8,
    /// A bit for each input. `op_sel` has a fourth for the output.
    pub op_sel: u8,
    pub op_sel_hi: u8,
    pub neg_lo: u8,
    pub neg_hi: u8,
    pub unused: Unused,
    pub dpp: Option<Dpp>,
    pub offset: i32,
    /// The cache bits: GLC or SC0, SLC or NT, and SCC, SC1 or DLC.
    pub cache: [bool; 3],
    /// Whether a buffer's address has an offset, and an index.
    pub offen: bool,
    pub idxen: bool,
}

pub struct Instruction {
    /// In the code object.
    pub address: u32,
    pub bytes: u32,
    pub family: Family,
    pub form: Form,
    pub number: u32,
    pub opcode: Opcode,
    /// In the order of assembly.
    pub outputs: SmallVec<[Operand; 2]>,
    pub inputs: SmallVec<[Operand; 4]>,
    pub modifiers: Modifiers,
    /// The second half of a dual instruction.
    pub partner: Option<Box<Self>>,
    /// Something about it that the simulator lacks.
    pub lacks: Option<&'static str>,
}

impl Instruction {
    pub fn meaning(&self) -> Option<&'static Meaning> {
        self.opcode.meaning
    }

    pub fn control(&self) -> Option<Control> {
        match self.meaning()?.kind {
            Kind::Control(control) => Some(control),
            _ => None,
        }
    }

    /// The value of its last input, which is a constant.
    pub fn immediate(&self) -> u32 {
        self.inputs.last().and_then(Operand::constant).unwrap_or(0) as u32
    }

    pub fn next(&self) -> u32 {
        self.address + self.bytes
    }

    /// Where a branch or a direct call goes.
    pub fn target(&self) -> u32 {
        (self.next()).wrapping_add_signed(4 * i32::from(self.immediate() as i16))
    }

    /// Itself, and its partner.
    pub fn halves(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.partner.as_deref())
    }
}
