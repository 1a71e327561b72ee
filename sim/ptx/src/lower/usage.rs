//! Which bytes of each register a function goes on to use.
//!
//! LLVM turns three adjacent loads into one aligned load of four elements, even at the end of an
//! object. That is safe on a chip, and a correct program must not fault for it.

use gpuc_sim::front_end::{Action, MemoryOp, Op, Row};

/// Tells each load which of its bytes matter. Callers use the first `fixed` registers, and the
/// `early` ones may be loaded although the source does not ask for them.
pub fn mark_loads(ops: &mut [Op], fixed: u32, registers: u32, early: &[Row]) {
    let mut used = vec![0; registers as usize];
    used[..fixed as usize].fill(u8::MAX);
    // Uses flow backwards, so only a loop can call for another round.
    while (ops.iter().rev()).fold(false, |grew, op| add_uses(op, &mut used) | grew) {}
    let mut wanted = used.clone();
    early.iter().for_each(|row| wanted[row.index()] = 0);
    for op in ops {
        if let Action::Memory(what) = &mut op.action
            && let MemoryOp::Load(load) = &mut **what
        {
            for (index, output) in op.operands[..op.output_count as usize].iter().enumerate() {
                load.used[index] = used[output.index()];
                load.wanted[index] = wanted[output.index()];
            }
        }
    }
}

/// Marks the bytes that an op uses of its inputs, and returns whether any is new.
fn add_uses(op: &Op, used: &mut [u8]) -> bool {
    let given = op.outputs().first().map_or(u8::MAX, |it| used[it.index()]);
    let of_values = op.flow.byte_sources.map_or(u8::MAX, |sources| {
        let bytes = (0..8).filter(|byte| given >> byte & 1 != 0);
        bytes.fold(0, |all, byte| all | sources[byte])
    });
    let mut grew = false;
    let mut mark = |row: Row, bytes: u8| {
        if !row.is_constant() {
            grew |= bytes & !used[row.index()] != 0;
            used[row.index()] |= bytes;
        }
    };
    op.inputs().iter().for_each(|&row| mark(row, of_values));
    op.guard.iter().for_each(|it| mark(it.predicate, u8::MAX));
    // An access needs all of its address.
    if let (Action::Memory(_), [address, ..]) = (&op.action, op.inputs()) {
        mark(*address, u8::MAX);
    }
    grew
}
