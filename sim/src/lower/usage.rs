//! Which bytes of each register a function goes on to use.
//!
//! LLVM turns three adjacent loads into one aligned load of four elements, even at the end of an
//! object. That is safe on a chip, and a correct program must not fault for it.

use std::sync::{Arc, OnceLock};

use crate::op::{Op, Slot};

/// Loads hold one of these from when they are decoded. It is filled at the end of their function.
#[derive(Clone, Default)]
pub struct Usage(Arc<OnceLock<Vec<u8>>>);

impl Usage {
    /// The first `fixed` registers are seen by callers too.
    pub fn record(&self, ops: &[Op], fixed: u32, registers: u32) {
        let mut is_read = vec![false; registers as usize];
        let mut bytes = vec![0; registers as usize];
        is_read[..fixed as usize].fill(true);
        bytes[..fixed as usize].fill(u8::MAX);
        ops.iter()
            .flat_map(registers_read)
            .for_each(|register| is_read[register] = true);
        for op in ops {
            let used = match op.extracts {
                None => u8::MAX,
                Some(part) if is_read[op.slots[0].index()] => part,
                Some(_) => 0,
            };
            registers_read(op).for_each(|register| bytes[register] |= used);
        }
        self.0.get_or_init(|| bytes);
    }

    /// Takes a register as it was numbered when it was decoded.
    pub fn needs(&self, register: Slot, byte: u64) -> bool {
        self.0
            .get()
            .is_none_or(|bytes| bytes[register.index()] >> byte & 1 != 0)
    }
}

fn registers_read(op: &Op) -> impl Iterator<Item = usize> {
    op.slots[op.outputs as usize..]
        .iter()
        .filter(|slot| !slot.is_constant())
        .map(|slot| slot.index())
}
