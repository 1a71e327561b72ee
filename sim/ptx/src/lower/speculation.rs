//! Which loads may run although the source does not ask for them.
//!
//! LLVM moves a load from a variable's own address out of a condition, and drops the value if the
//! condition fails. That load may race in a program that does not, so the race check must skip it.

use gpuc_sim::front_end::{Action, MemoryOp, Op, Row, Space};

/// A search gives up after this many ops, and the load is then taken to be early.
const MOST_STEPS: usize = 512;

/// The destinations of the loads whose values are dropped on some path. `results` are the registers
/// that the function returns.
pub fn early_loads(ops: &[Op], labels: &[usize], results: &[Row]) -> Vec<Row> {
    let dropped = |(index, op): (usize, &Op)| {
        let outputs = op.outputs().iter().copied();
        Vec::from_iter(outputs.filter(|&it| !is_always_used(ops, labels, results, index + 1, it)))
    };
    let loads = ops.iter().enumerate().filter(|(_, op)| may_move(op));
    loads.flat_map(dropped).collect()
}

/// Whether it is a plain load from a constant address in shared or global memory.
fn may_move(op: &Op) -> bool {
    let Action::Memory(what) = &op.action else {
        return false;
    };
    matches!(&**what, MemoryOp::Load(load)
        if matches!(load.access.space, Space::Shared | Space::Global)
            && load.access.order.scope.is_none()
            && op.inputs()[0].is_constant())
}

/// Whether, on every path from `start`, the value gets to a store, a branch or another function.
fn is_always_used(ops: &[Op], labels: &[usize], results: &[Row], start: usize, value: Row) -> bool {
    let (mut paths, mut visited) = (vec![(start, vec![value])], Vec::new());
    while let Some((index, mut derived)) = paths.pop() {
        if visited.contains(&index) {
            continue;
        }
        let Some(op) = ops.get(index).filter(|_| visited.len() < MOST_STEPS) else {
            return false;
        };
        visited.push(index);
        let uses = |rows: &[Row]| rows.iter().any(|row| derived.contains(row));
        let ignored = if op.flow.is_choice { 2 } else { 0 };
        let is_input = op.guard.is_none() && uses(&op.inputs()[ignored..]);
        if op.guard.is_some_and(|guard| uses(&[guard.predicate])) {
            continue;
        }
        match op.action {
            _ if is_input && op.is_straight() && op.output_count > 0 => {
                derived.extend(op.outputs())
            }
            _ if is_input => continue,
            Action::Return if uses(results) => {}
            Action::Jump(label) => paths.push((labels[label as usize], derived.clone())),
            _ if op.ends_block() => return false,
            _ => {}
        }
        if !op.ends_block() || op.guard.is_some() {
            paths.push((index + 1, derived));
        }
    }
    true
}
