//! The simulator's front end for AMD. It turns a code object into a [`Module`], which `gpuc-sim` runs.
//!
//! The modules, from the bottom up: `chip` and `operand` are plain types; `isa` says what each
//! instruction does, and `opcodes` which number it has; an `instruction` is what `decode` makes of machine code,
//! and `print` writes one; `object` reads the file, and `hints` and `lines` what is there for the checks
//! and the reports; `waits` finds loads that are used too early; `builder` holds a wave's rows; and `lower` makes the module.

mod builder;
mod chip;
mod decode;
mod hints;
mod instruction;
mod isa;
mod lines;
mod lower;
mod object;
mod opcodes;
mod operand;
mod print;
mod waits;

use gpuc_sim::Module;

pub use chip::Chip;
pub use lower::{CLOCK_RATE, Driver};
pub use object::{Argument, CodeObject, KernelInfo, LoadError};

/// An instruction, as the decoder has read it.
pub struct Line {
    pub address: u32,
    /// In LLVM's syntax, with no suffix for the encoding. It is empty for a word that is no instruction.
    pub text: String,
    /// If not, the text may lack operands.
    pub is_simulated: bool,
}

impl CodeObject<'_> {
    /// Decodes all the code. An instruction that the simulator lacks stops only a launch that reaches it.
    pub fn load(&self, driver: &Driver) -> Result<Module, LoadError> {
        lower::module(self, driver)
    }

    pub fn disassemble(&self) -> Result<Vec<Line>, LoadError> {
        let target = lower::target(self, &self.descriptors()?)?;
        let pieces = self.pieces()?.into_iter();
        let instructions = pieces.flat_map(|it| decode::all(target, it.code, it.address));
        Ok(Vec::from_iter(instructions.map(|it| {
            Line {
                address: it.address,
                text: print::text(target.chip, &it),
                is_simulated: it
                    .halves()
                    .all(|it| it.meaning().is_some() && it.lacks.is_none()),
            }
        })))
    }
}
