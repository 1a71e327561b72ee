//! Finds, in SASS, where `ptxas` has trusted an active mask to be the same in all lanes that meet.

use std::collections::HashSet;

use super::listing::{Instruction, Listing};

/// How many results of `activemask` there are, and each instruction that takes one unchecked.
pub fn unchecked_uses(sass: &Listing) -> (usize, Vec<String>) {
    let sources = (0..sass.code.len()).filter(|&at| is_active_mask(&sass.code[at]));
    let mut pending: Vec<_> = sources
        .map(|at| (at + 1, &*sass.code[at].operands[0]))
        .collect();
    let (count, mut seen, mut found) = (pending.len(), HashSet::new(), Vec::new());
    while let Some((at, register)) = pending.pop() {
        if !seen.insert((at, register)) {
            continue;
        }
        let instruction = &sass.code[at];
        let operands = &instruction.operands;
        let place = |operand: usize| operands.get(operand).is_some_and(|it| it == register);
        // A checked branch has a guard, which says whether the lanes' masks agree.
        let is_unchecked = instruction.opcode == "warpsync"
            || (instruction.opcode == "bra.div" && !instruction.is_guarded);
        if is_unchecked && place(0) {
            found.push(format!(
                "{} {register} in {}",
                instruction.opcode, instruction.function
            ));
        }
        let moves = sass.is(at, &["mov", "umov", "r2ur"])
            || instruction.opcode.starts_with("imad.mov")
            || instruction.opcode == "imad.u32" && operands[1] == "RZ";
        let copy = (moves && operands[0].contains('R') && place(operands.len() - 1))
            .then(|| &*operands[0]);
        let stays = instruction.is_guarded || !writes(instruction, register);
        for next in sass.successors(at).chain(sass.callee(at)) {
            pending.extend(
                copy.into_iter()
                    .chain(stays.then_some(register))
                    .map(|it| (next, it)),
            );
        }
    }
    (count, found)
}

/// It is a vote in which every lane says yes.
fn is_active_mask(instruction: &Instruction) -> bool {
    matches!(&*instruction.opcode, "vote.any" | "voteu.any")
        && instruction.operands.len() == 3
        && instruction.operands[2] == "PT"
}

fn writes(instruction: &Instruction, register: &str) -> bool {
    let (opcode, operands) = (&instruction.opcode, &instruction.operands);
    let only_reads = [
        "warpsync",
        "bra",
        "nanosleep",
        "ret",
        "bar",
        "isetp",
        "uisetp",
    ];
    if only_reads.iter().any(|it| opcode.starts_with(it)) {
        return false;
    }
    // The result may follow a predicate, and may be the first of several registers.
    let result = operands
        .iter()
        .take(2)
        .find(|it| !it.trim_start_matches('U').starts_with('P'));
    let width = match () {
        () if opcode.contains(".128") => 4,
        () if opcode.contains(".64") || opcode.contains(".wide") || opcode.starts_with("cs2r") => 2,
        () => 1,
    };
    let split = |name: &str| {
        let (bank, number) = name.split_once('R')?;
        Some((bank.len(), number.parse::<u32>().ok()?))
    };
    let pair = result.and_then(|it| split(it)).zip(split(register));
    pair.is_some_and(|(first, own)| first.0 == own.0 && (first.1..first.1 + width).contains(&own.1))
}
