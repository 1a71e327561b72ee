//! Tells the results of `activemask` that `ptxas` can follow from those that are computed with.

use std::collections::HashSet;

use crate::op::{Action, Op};

/// A result is bare if anything but arithmetic takes it: a warp operation, a move, a store or a call.
pub fn mark_bare(ops: &mut [Op]) {
    let takes_mask = |op: &Op| matches!(op.action, Action::ActiveMask { .. });
    if !ops.iter().any(takes_mask) {
        return;
    }
    let passed_on: HashSet<usize> = (ops.iter())
        .filter(|op| is_move_or_store(op) || !matches!(op.action, Action::Compute(_)))
        .flat_map(|op| &op.slots[op.outputs as usize..])
        .filter(|input| !input.is_constant())
        .map(|input| input.index())
        .collect();
    for op in ops {
        if let Action::ActiveMask { bare } = &mut op.action {
            *bare = passed_on.contains(&op.slots[0].index());
        }
    }
}

fn is_move_or_store(op: &Op) -> bool {
    op.extracts.is_some() && (op.outputs == 0 || op.slots.len() == 2)
}
