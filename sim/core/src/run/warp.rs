//! A warp between its turns.

use super::bare_masks::BareMasks;
use super::groups::{Group, Groups};
use crate::memory::{LocalMemory, WaveStack};
use crate::module::Module;
use crate::registers::{RegisterFile, Row, call_site};

pub struct Warp {
    pub groups: Groups,
    pub bare_masks: BareMasks,
    /// Empty until its first turn.
    pub registers: RegisterFile,
    /// The number of columns in a row. A wave keeps scalars in the lanes that have no thread, so it has all.
    pub width: usize,
    /// One for each lane, live or not. A wave has the other instead.
    pub locals: Vec<LocalMemory>,
    pub wave_stack: Option<WaveStack>,
    /// The warp's own time, in cycles. The warp that is furthest behind runs next.
    pub clock: u64,
}

impl Warp {
    /// The index in `registers` of a lane's register.
    pub fn cell(&self, frame: u32, row: Row, lane: usize) -> usize {
        (frame as usize + row.index()) * self.width + lane
    }

    /// A lane's value of an input of the op at which `group` stands.
    #[inline(always)]
    pub fn input(&self, module: &Module, group: Group, index: usize, lane: usize) -> u64 {
        match module.code[group.pc as usize].inputs()[index] {
            row if row.is_constant() => module.constants[row.index()],
            row => self.registers[self.cell(group.frame, row, lane)],
        }
    }

    /// Whether it is quick to see that all lanes of `group` have the same inputs and call stack.
    pub fn is_uniform(&self, module: &Module, group: Group) -> bool {
        let mut frame = group.frame;
        while frame != 0 {
            let links = &self.registers[self.cell(frame, Row::LINK, 0)..][..self.width];
            if links.iter().fold(0, |all, link| all | link ^ links[0]) != 0 {
                return false;
            }
            frame = call_site(links[0]).1;
        }
        (module.code[group.pc as usize].inputs().iter()).all(|row| row.is_constant())
    }

    /// The address at which a lane of `group` stands, then that of each call that led there.
    pub fn call_stack(&self, group: Group, lane: usize) -> impl Iterator<Item = u32> {
        (self.registers).call_stack(self.width, (group.pc, group.frame), lane)
    }
}

/// The latest time of any of these warps.
pub fn latest_clock(warps: &[Warp]) -> u64 {
    warps.iter().map(|warp| warp.clock).max().unwrap_or(0)
}
