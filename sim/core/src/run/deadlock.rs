//! Proves that a block will never do anything again.
//!
//! Blocks affect each other only through memory. So if a block, run in a fixed order, comes back to
//! a state that it was in before, and on the way changed no memory and read neither the host nor a
//! clock, it will go round for ever unless another block changes memory. If that holds for every
//! resident block, none will.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::block::Block;
use super::context::Context;
use super::groups::State;
use super::turn::Policy;
use super::warp::Warp;
use crate::config::Schedule;
use crate::error::Checked;

/// Short, so that a loop that waits is seen at each round.
const SLICE: u64 = 1;
/// Hashing this many bytes costs about as much as running an instruction.
const BYTES_PER_INSTRUCTION: u64 = 64;

/// Runs the block for real, and takes the cost in instructions from `budget`. False means that it
/// did something, or may yet.
pub fn is_stuck(block: &mut Block, context: &mut Context, budget: &mut u64) -> Checked<bool> {
    // The strict order goes first because it leaves lanes that are merely busy converged.
    if !repeats(block, context, Policy::Strict, budget)? {
        return Ok(false);
    }
    let starves_lanes = |warp: &Warp| warp.groups.in_state(State::Ready).count() > 1;
    let is_lockstep = context.worker.config.schedule == Schedule::Lockstep;
    if block.warps.iter().any(starves_lanes) && !is_lockstep {
        return repeats(block, context, Policy::Fair, budget);
    }
    Ok(true)
}

/// Brent's cycle detection, over rounds in which each warp takes one turn.
fn repeats(
    block: &mut Block,
    context: &mut Context,
    policy: Policy,
    budget: &mut u64,
) -> Checked<bool> {
    let (mut checkpoint, mut rounds) = (None, 0u64);
    while let Some(left) = budget.checked_sub(digest_cost(block)) {
        *budget = left;
        for index in 0..block.warps.len() {
            if !block.warps[index].groups.can_run() {
                continue;
            }
            let outcome = block.take_turn(context, index, policy, SLICE)?;
            *budget = budget.saturating_sub(outcome.instructions);
            if outcome.changed || outcome.read_outside || context.must_stop() {
                return Ok(false);
            }
        }
        let digest = Some(digest(block));
        if digest == checkpoint {
            return Ok(true);
        }
        rounds += 1;
        if rounds.is_power_of_two() {
            checkpoint = digest;
        }
    }
    Ok(false)
}

fn digest_cost(block: &Block) -> u64 {
    let bytes = |warp: &Warp| {
        let stacks = (warp.locals.iter()).map(|it| BYTES_PER_INSTRUCTION + it.touched_bytes());
        8 * warp.registers.used as u64
            + stacks.sum::<u64>()
            + warp.wave_stack.as_ref().map_or(0, |it| it.touched_bytes())
    };
    block.warps.iter().map(bytes).sum::<u64>() / BYTES_PER_INSTRUCTION
}

/// A hash of the state of all the block's threads.
fn digest(block: &Block) -> u64 {
    let mut hasher = DefaultHasher::new();
    block.barriers.hash(&mut hasher);
    for warp in &block.warps {
        (
            &warp.groups,
            &warp.registers,
            &warp.locals,
            &warp.wave_stack,
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}
