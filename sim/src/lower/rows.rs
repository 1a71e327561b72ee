//! Packs a function's virtual registers into few rows.
//!
//! Compilers use each PTX register once, so a function may name thousands. Sharing rows between
//! registers whose lives do not overlap keeps a warp's frame in the host's cache.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::Layout;
use crate::op::{Op, Slot};

#[derive(Clone, Copy)]
struct Life {
    first: u32,
    last: u32,
    /// Whether the first op that names the register overwrites it.
    starts_with_write: bool,
}

/// An op's slots, inputs first, each with whether the op is sure to overwrite it.
fn slots(op: &mut Op) -> impl Iterator<Item = (&mut Slot, bool)> {
    let always = op.guard.is_none();
    let (outputs, inputs) = op.slots.split_at_mut(op.outputs as usize);
    let reads = inputs
        .iter_mut()
        .chain(op.guard.as_mut().map(|guard| &mut guard.predicate));
    reads
        .map(|slot| (slot, false))
        .chain(outputs.iter_mut().map(move |slot| (slot, always)))
}

/// Renumbers all registers but the first `fixed`, and returns the number of rows.
pub fn pack(layout: &mut Layout, fixed: u32, registers: u32) -> u32 {
    let is_packed = |slot: &Slot| !slot.is_constant() && slot.index() >= fixed as usize;
    let mut lives: Vec<Option<Life>> = vec![None; registers as usize];
    for (address, op) in (0..).zip(&mut layout.ops) {
        for (slot, starts_with_write) in slots(op).filter(|(slot, _)| is_packed(slot)) {
            lives[slot.index()]
                .get_or_insert(Life {
                    first: address,
                    last: address,
                    starts_with_write,
                })
                .last = address;
        }
    }

    let span = |life: Life| {
        let (first, last) = (life.first as usize, life.last as usize);
        if life.starts_with_write && layout.block_starts[first] == layout.block_starts[last] {
            (life.first, life.last)
        } else {
            // The value may be carried around any loop that holds either end.
            (layout.regions[first].start, layout.regions[last].end - 1)
        }
    };
    let mut spans: Vec<_> = lives
        .iter()
        .enumerate()
        .filter_map(|(register, life)| Some((span((*life)?), register)))
        .collect();
    spans.sort_unstable();

    let mut row_of = vec![0; registers as usize];
    let mut rows = fixed;
    let mut busy_until = BinaryHeap::new();
    let mut free = Vec::new();
    for ((first, last), register) in spans {
        while let Some(&Reverse((end, row))) = busy_until.peek()
            && end < first
        {
            busy_until.pop();
            free.push(row);
        }
        row_of[register] = free.pop().unwrap_or(rows);
        rows = rows.max(row_of[register] + 1);
        busy_until.push(Reverse((last, row_of[register])));
    }
    for (slot, _) in layout
        .ops
        .iter_mut()
        .flat_map(slots)
        .filter(|(slot, _)| is_packed(slot))
    {
        *slot = Slot::register(row_of[slot.index()]);
    }
    rows
}
