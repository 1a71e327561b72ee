//! Tells the results of `activemask` that `ptxas` can follow from those that are computed with.

use std::collections::HashSet;

use gpuc_sim::front_end::{Action, Op};

/// A result is bare if anything but arithmetic takes it: a warp operation, a move, a store or a call.
pub fn mark_bare(ops: &mut [Op]) {
    if !(ops.iter()).any(|op| matches!(op.action, Action::ActiveMask { .. })) {
        return;
    }
    let passed_on: HashSet<usize> = (ops.iter())
        .filter(|op| is_move_or_store(op) || !op.is_straight())
        .flat_map(Op::inputs)
        .filter(|input| !input.is_constant())
        .map(|input| input.index())
        .collect();
    for op in ops {
        if let Action::ActiveMask { is_bare } = &mut op.action {
            *is_bare = passed_on.contains(&op.operands[0].index());
        }
    }
}

fn is_move_or_store(op: &Op) -> bool {
    op.flow.byte_sources.is_some() && (op.outputs().is_empty() || op.inputs().len() == 1)
}
