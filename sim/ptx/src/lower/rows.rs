//! Packs a function's virtual registers into few rows.
//!
//! Compilers use each PTX register once, so a function may name thousands. Sharing rows between
//! registers whose lives do not overlap keeps a warp's frame in the host's cache.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gpuc_sim::front_end::{Op, Row};

use super::layout::Layout;

#[derive(Clone, Copy)]
struct Life {
    first: u32,
    last: u32,
    /// Whether the first op that names the register overwrites it.
    starts_with_write: bool,
}

/// An op's registers from `fixed` on, inputs first, each with whether the op is sure to overwrite it.
fn registers_of(op: &mut Op, fixed: u32) -> impl Iterator<Item = (&mut Row, bool)> {
    let always = op.guard.is_none();
    let (outputs, inputs) = op.operands.split_at_mut(op.output_count as usize);
    let predicate = op.guard.as_mut().map(|guard| &mut guard.predicate);
    let reads = inputs.iter_mut().chain(predicate).map(|row| (row, false));
    let all = reads.chain(outputs.iter_mut().map(move |row| (row, always)));
    all.filter(move |(row, _)| !row.is_constant() && row.index() >= fixed as usize)
}

/// Renumbers all registers but the first `fixed`, and returns the number of rows.
pub fn pack(layout: &mut Layout, fixed: u32, registers: u32) -> u32 {
    let mut lives: Vec<Option<Life>> = vec![None; registers as usize];
    for (address, op) in (0..).zip(&mut layout.ops) {
        for (register, starts_with_write) in registers_of(op, fixed) {
            let life = lives[register.index()].get_or_insert(Life {
                first: address,
                last: address,
                starts_with_write,
            });
            life.last = address;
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
    let mut spans: Vec<_> = (lives.iter().enumerate())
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
    for (register, _) in layout.ops.iter_mut().flat_map(|op| registers_of(op, fixed)) {
        *register = Row::register(row_of[register.index()]);
    }
    rows
}
