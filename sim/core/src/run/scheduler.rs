//! The chip's scheduler: which blocks are resident, and which warp runs next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Instant;

use super::block::Block;
use super::context::Context;
use super::pacing::{IdleRounds, Pace};
use super::warp::latest_clock;
use super::{deadlock, report};
use crate::config::{Progress, Schedule};
use crate::error::{StopKind, Stopped};
use crate::worker::Worker;

/// Under `random`, a warp may start up to this many cycles late.
const JITTER: u64 = 1024;
/// How many instructions may pass with nothing happening before the first search for a deadlock.
const FIRST_SEARCH: u64 = 1 << 16;
/// Instructions spent in waiting count this many times, as a deadlock is then more likely.
const WAITING_WEIGHT: u64 = 16;
/// A search may cost one instruction for this many quiet ones.
const SEARCH_SHARE: u64 = 64;
/// Instructions of work between two reports of progress.
const REPORT_INTERVAL: u64 = 1 << 20;

/// What the scheduler keeps for one warp of a block slot.
#[derive(Clone, Copy, Default)]
struct Entry {
    is_queued: bool,
    pace: Pace,
}

struct Scheduler<'a> {
    context: Context<'a>,
    /// One for each block slot. A block that has ended stays until the next one takes its place.
    blocks: Vec<Block>,
    started: u64,
    entries: Vec<Vec<Entry>>,
    /// Warps that can run, by their clock: then their block slot, and their index in the block.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    idle: IdleRounds,
    /// Instructions since anything happened, and how many prompt a search for a deadlock.
    quiet: u64,
    next_search: u64,
    began: Instant,
    /// Instructions in the turns that did more than wait.
    work: u64,
}

/// Runs a launch. `on_deadlock` may change memory, and says whether to go on.
pub fn to_end(
    mut context: Context,
    on_deadlock: &mut dyn FnMut(&mut Worker) -> bool,
) -> Result<(), Stopped> {
    let (grid, now) = (context.grid, context.worker.stats.cycles);
    let started = (grid.block_slots(&context.worker.config)).min(grid.block_count());
    if let Some(weak) = &mut context.worker.weak {
        weak.start_launch(context.seed, grid.warp_size);
    }
    let blocks = (0..started).map(|index| Block::new(&mut context, index, index as usize, now));
    let mut scheduler = Scheduler {
        blocks: blocks.collect(),
        context,
        started,
        entries: vec![vec![Entry::default(); grid.warps_per_block()]; started as usize],
        queue: BinaryHeap::new(),
        idle: IdleRounds::default(),
        quiet: 0,
        next_search: FIRST_SEARCH,
        began: Instant::now(),
        work: 0,
    };
    let result = scheduler.run(on_deadlock);
    if let Some(weak) = &mut scheduler.context.worker.weak {
        let kind = result.as_ref().err().map(|stopped| stopped.kind);
        weak.end_launch(matches!(kind, Some(StopKind::Trap | StopKind::Fault)));
    }
    result
}

impl Scheduler<'_> {
    fn run(&mut self, on_deadlock: &mut dyn FnMut(&mut Worker) -> bool) -> Result<(), Stopped> {
        (0..self.blocks.len()).for_each(|slot| self.refresh(slot));
        while let Some(Reverse((_, slot, warp))) = self.queue.pop() {
            if self.context.must_stop() {
                return self.stop(StopKind::Interrupted, "the kernel was interrupted");
            }
            self.step(slot as usize, warp as usize)?;
            let is_due = self.quiet >= self.next_search;
            if is_due && self.is_deadlocked()? && !on_deadlock(self.context.worker) {
                break;
            }
        }
        if self.blocks.iter().all(Block::is_done) {
            return Ok(());
        }
        let cause = "deadlock: every thread waits for something that no thread can do any more";
        self.stop(StopKind::Deadlock, cause)
    }

    fn stop(&self, kind: StopKind, cause: &str) -> Result<(), Stopped> {
        let stacks = report::all_threads(&self.context, &self.blocks, self.started);
        Err(Stopped::new(kind, cause.to_owned(), stacks))
    }

    fn step(&mut self, slot: usize, index: usize) -> Result<(), Stopped> {
        let (block, entry) = (&mut self.blocks[slot], &mut self.entries[slot][index]);
        let context = &mut self.context;
        entry.is_queued = false;
        if !block.warps[index].groups.can_run() {
            return Ok(());
        }
        let (policy, slice) = (entry.pace).plan(context.worker.config.schedule, &mut context.rng);
        let outcome = block.take_turn(context, index, policy, slice);
        let outcome = outcome.map_err(|fault| report::fault(context, block, *fault))?;
        let (warp, stats) = (&mut block.warps[index], &mut context.worker.stats);
        entry.pace.note(warp, outcome);
        stats.cycles = stats.cycles.max(warp.clock);
        if outcome.blocked {
            self.refresh(slot);
        } else {
            self.enqueue(slot, index);
        }

        if outcome.changed || outcome.read_outside {
            (self.quiet, self.next_search) = (0, FIRST_SEARCH);
        } else {
            self.quiet += outcome.instructions * if outcome.waited { WAITING_WEIGHT } else { 1 };
        }
        self.idle.note(outcome, self.queue.len());
        if let Some(weak) = &mut self.context.worker.weak {
            weak.end_turn(outcome.instructions, outcome.waited);
            if self.idle.is_long() {
                weak.send_to_host();
            }
        }
        if outcome.changed || !outcome.waited {
            self.add_work(outcome.instructions);
        }
        Ok(())
    }

    fn add_work(&mut self, instructions: u64) {
        let reports = self.work / REPORT_INTERVAL;
        self.work += instructions;
        if self.work / REPORT_INTERVAL != reports
            && let Some(watcher) = &mut self.context.worker.watcher
        {
            let running = self.blocks.iter().filter(|block| !block.is_done());
            watcher(Progress {
                elapsed: self.began.elapsed(),
                blocks_done: self.started - running.count() as u64,
                blocks: self.context.grid.block_count(),
                warp_instructions: self.work,
            });
        }
    }

    fn enqueue(&mut self, slot: usize, index: usize) {
        let (warp, entry) = (
            &self.blocks[slot].warps[index],
            &mut self.entries[slot][index],
        );
        if warp.groups.can_run() && !std::mem::replace(&mut entry.is_queued, true) {
            let start = match self.context.worker.config.schedule {
                Schedule::Random => warp.clock + self.context.rng.u64(..JITTER),
                _ => warp.clock,
            };
            self.queue.push(Reverse((start, slot as u32, index as u32)));
        }
    }

    /// Replaces a slot's block if it has ended, and queues each warp that can run.
    fn refresh(&mut self, slot: usize) {
        let block = &mut self.blocks[slot];
        if self.started < self.context.grid.block_count() && block.is_done() {
            *block = Block::new(
                &mut self.context,
                self.started,
                slot,
                latest_clock(&block.warps),
            );
            self.started += 1;
        }
        (0..block.warps.len()).for_each(|index| self.enqueue(slot, index));
    }

    /// Each search that fails doubles the wait for the next, so searching costs a small share.
    fn is_deadlocked(&mut self) -> Result<bool, Stopped> {
        let mut budget = self.quiet / SEARCH_SHARE;
        self.next_search = self.quiet * 2;
        for slot in 0..self.blocks.len() {
            let (block, context) = (&mut self.blocks[slot], &mut self.context);
            // A loop that reads a stale value repeats too, but not for ever.
            (context.worker.weak.iter_mut()).for_each(|weak| weak.is_strict = true);
            let is_stuck = deadlock::is_stuck(block, context, &mut budget);
            let is_stuck = is_stuck.map_err(|fault| report::fault(context, block, *fault))?;
            (context.worker.weak.iter_mut()).for_each(|weak| weak.is_strict = false);
            self.refresh(slot);
            if !is_stuck {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
