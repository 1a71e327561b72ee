//! Proves that a block will never do anything again.
//!
//! Blocks affect each other only through memory. So if a block, run in a fixed order, comes back to
//! a state that it was in before, and on the way changed no memory and read neither the host nor a
//! clock, it will go round for ever unless another block changes memory. If that holds for every
//! resident block, none will.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::block::{Blamed, Block, Context};
use super::groups::State;
use super::turn::Policy;
use crate::Schedule;

/// Short, so that a loop that waits is seen at each round.
const SLICE: u64 = 1;
/// Hashing this many bytes costs about as much as running an instruction.
const BYTES_PER_INSTRUCTION: usize = 64;

impl Block {
    /// Runs the block for real, and takes the cost in instructions from `budget`. False means that
    /// it did something, or may yet.
    pub fn is_stuck(&mut self, context: &mut Context, budget: &mut u64) -> Blamed<bool> {
        // The strict order goes first because it leaves lanes that are merely busy converged.
        if !self.repeats(context, Policy::Strict, budget)? {
            return Ok(false);
        }
        let starves_lanes = self
            .warps
            .iter()
            .any(|warp| warp.groups.in_state(State::Ready).count() > 1);
        if starves_lanes && context.chip.config.schedule != Schedule::Lockstep {
            return self.repeats(context, Policy::Fair, budget);
        }
        Ok(true)
    }

    /// Brent's cycle detection, over rounds in which each warp takes one turn.
    fn repeats(&mut self, context: &mut Context, policy: Policy, budget: &mut u64) -> Blamed<bool> {
        let (mut landmark, mut rounds) = (None, 0u64);
        while let Some(left) = budget.checked_sub(self.digest_cost()) {
            *budget = left;
            for index in 0..self.warps.len() {
                if !self.warps[index].groups.can_run() {
                    continue;
                }
                let outcome = self.take_turn(context, index, policy, SLICE)?;
                *budget = budget.saturating_sub(outcome.instructions);
                if outcome.changed || outcome.looked_outside || context.must_stop() {
                    return Ok(false);
                }
            }
            let digest = Some(self.digest());
            if digest == landmark {
                return Ok(true);
            }
            rounds += 1;
            if rounds.is_power_of_two() {
                landmark = digest;
            }
        }
        Ok(false)
    }

    fn digest_cost(&self) -> u64 {
        let registers = self
            .warps
            .iter()
            .map(|warp| size_of_val(&warp.registers[..]));
        let stacks = self
            .warps
            .iter()
            .flat_map(|warp| &warp.locals)
            .map(|local| BYTES_PER_INSTRUCTION + local.touched_bytes());
        (registers.chain(stacks).sum::<usize>() / BYTES_PER_INSTRUCTION) as u64
    }

    /// A hash of the state of all the block's threads.
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.barriers.hash(&mut hasher);
        for warp in &self.warps {
            (&warp.groups, &warp.registers).hash(&mut hasher);
            warp.locals
                .iter()
                .for_each(|local| local.state().hash(&mut hasher));
        }
        hasher.finish()
    }
}
