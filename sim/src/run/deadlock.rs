//! Proves that a block will never do anything again.
//!
//! Blocks affect each other only through memory. So if a block, run in a fixed order, comes back to
//! a state that it was in before, and on the way changed no memory and read neither the host nor a
//! clock, it will go round for ever unless another block changes memory. If that holds for every
//! resident block, none will.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::block::{Blamed, Block, Context};
use super::turn::Policy;
use crate::Schedule;

/// Short, so that a loop that waits is seen at each round.
const SLICE: u64 = 1;
/// Hashing this many bytes costs about as much as running an instruction.
const BYTES_PER_INSTRUCTION: usize = 256;

impl Block {
    /// Runs the block for real, for about `budget` instructions at most. False means that it did
    /// something, or may yet.
    pub fn is_stuck(&mut self, context: &mut Context, budget: u64) -> Blamed<bool> {
        // The strict order goes first because it leaves lanes that are merely busy converged.
        Ok(self.repeats(context, Policy::Strict, budget)?
            && (context.chip.config.schedule == Schedule::Lockstep
                || self.repeats(context, Policy::Fair, budget)?))
    }

    /// Brent's cycle detection, over rounds in which each warp takes one turn.
    fn repeats(&mut self, context: &mut Context, policy: Policy, budget: u64) -> Blamed<bool> {
        let events =
            |context: &Context| context.chip.activity.changes + context.chip.activity.outside_reads;
        let events_before = events(context);
        let (mut landmark, mut rounds, mut spent) = (None, 0u64, 0);
        while spent <= budget {
            for index in 0..self.warps.len() {
                if self.warps[index].groups.can_run() {
                    spent += self.take_turn(context, index, policy, SLICE)?.instructions;
                }
                if events(context) != events_before {
                    return Ok(false);
                }
            }
            let (digest, bytes) = self.digest();
            if landmark == Some(digest) {
                return Ok(true);
            }
            rounds += 1;
            spent += 1 + (bytes / BYTES_PER_INSTRUCTION) as u64;
            if rounds.is_power_of_two() {
                landmark = Some(digest);
            }
        }
        Ok(false)
    }

    /// A hash of the state of all the block's threads, and how many bytes went into it.
    fn digest(&self) -> (u64, usize) {
        let mut hasher = DefaultHasher::new();
        let mut bytes = 0;
        self.barriers.hash(&mut hasher);
        for warp in &self.warps {
            (&warp.groups, &warp.registers).hash(&mut hasher);
            bytes += size_of_val(&warp.registers[..]);
            for local in &warp.locals {
                local.state().hash(&mut hasher);
                bytes += local.touched_bytes();
            }
        }
        (hasher.finish(), bytes)
    }
}
