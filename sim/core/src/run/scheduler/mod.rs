//! The chip's scheduler: which blocks are resident, and which warp runs next.
//!
//! It runs on one host thread, as does every op by which blocks communicate. Once a launch has proved
//! to be large, `cores` runs the rest on other threads too.

mod cores;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Instant;

use super::block::Block;
use super::context::Context;
use super::pacing::{Effort, IdleRounds};
use super::warp::latest_clock;
use super::{deadlock, report};
use crate::config::{Progress, Schedule};
use crate::error::{StopKind, Stopped};
use crate::worker::Worker;
use cores::Cores;

/// Under `random`, a warp may start up to this many cycles late.
const JITTER: u64 = 1024;
/// How many instructions may pass with nothing happening before the first search for a deadlock.
const FIRST_SEARCH: u64 = 1 << 16;
/// A search may cost one instruction for this many quiet ones.
const SEARCH_SHARE: u64 = 64;
/// Instructions of work between two reports of progress.
const REPORT_INTERVAL: u64 = 1 << 20;
/// Instructions of work after which a launch is worth further threads.
const LARGE_LAUNCH: u64 = 1 << 16;
/// In the queue, it stands for a block that comes back.
const WHOLE_BLOCK: u32 = u32::MAX;

type OnDeadlock<'a> = &'a mut dyn FnMut(&mut Worker) -> bool;

enum Slot {
    Here(Box<Block>),
    /// Its block runs ahead, and comes back at the time `due`. A new one's clocks count from then.
    Away {
        index: u64,
        due: u64,
        is_new: bool,
    },
    /// Its last block has ended.
    Empty,
}

struct Scheduler<'a> {
    context: Context<'a>,
    cores: Option<Cores<'a>>,
    slots: Vec<Slot>,
    started: u64,
    /// Warps that can run, by their clock: then their block slot, and their index in the block.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// For each slot, a bit for each warp that is in the queue.
    queued: Vec<u64>,
    /// The latest time that has left the queue.
    now: u64,
    idle: IdleRounds,
    effort: Effort,
    /// How many quiet instructions prompt a search for a deadlock.
    next_search: u64,
    began: Instant,
}

/// Runs a launch. `on_deadlock` may change memory, and says whether to go on.
pub fn to_end(context: Context, on_deadlock: OnDeadlock) -> Result<(), Stopped> {
    let (grid, now) = (context.grid, context.worker.stats.cycles);
    let started = (grid.block_slots(&context.worker.config)).min(grid.block_count());
    if let Some(weak) = &mut context.worker.weak {
        weak.start_launch(context.seed, &grid);
    }
    let alone = if context.may_run_ahead {
        LARGE_LAUNCH
    } else {
        u64::MAX
    };
    let mut scheduler = Scheduler {
        context,
        cores: None,
        slots: (0..started).map(|_| Slot::Empty).collect(),
        started: 0,
        queue: BinaryHeap::new(),
        queued: vec![0; started as usize],
        now,
        idle: IdleRounds::default(),
        effort: Effort::default(),
        next_search: FIRST_SEARCH,
        began: Instant::now(),
    };
    (0..started as usize).for_each(|slot| scheduler.start_next(slot, now));
    let result = scheduler.run(alone, on_deadlock);
    if result.is_ok() && !scheduler.is_done() {
        return scheduler.run_on_all_cores(on_deadlock);
    }
    if let Some(weak) = &mut scheduler.context.worker.weak {
        let kind = result.as_ref().err().map(|stopped| stopped.kind);
        weak.end_launch(matches!(kind, Some(StopKind::Trap | StopKind::Fault)));
    }
    result
}

impl Scheduler<'_> {
    fn is_done(&self) -> bool {
        self.slots.iter().all(|slot| matches!(slot, Slot::Empty))
    }

    /// Runs until the launch ends, or has done this much `work`.
    fn run(&mut self, work: u64, on_deadlock: OnDeadlock) -> Result<(), Stopped> {
        while let Some(Reverse((time, slot, warp))) = self.queue.pop() {
            self.now = self.now.max(time);
            if self.context.must_stop() {
                return self.stop(StopKind::Interrupted, "the kernel was interrupted");
            }
            let slot = slot as usize;
            if warp != WHOLE_BLOCK {
                self.step(slot, warp as usize)?;
            } else if matches!(self.slots[slot], Slot::Away { due, .. } if due == time) {
                self.take_back(slot)?;
                if !self.send_ahead(slot) {
                    self.refresh(slot);
                }
            }
            let is_due = self.effort.quiet >= self.next_search;
            if is_due && self.is_deadlocked()? && !on_deadlock(self.context.worker) {
                break;
            } else if self.effort.work >= work {
                return Ok(());
            }
        }
        if self.is_done() {
            return Ok(());
        }
        let cause = "deadlock: every thread waits for something that no thread can do any more";
        self.stop(StopKind::Deadlock, cause)
    }

    fn stop(&mut self, kind: StopKind, cause: &str) -> Result<(), Stopped> {
        for slot in 0..self.slots.len() {
            // A block that has ended is followed by one that is away too.
            while matches!(self.slots[slot], Slot::Away { .. }) {
                self.take_back(slot)?;
            }
        }
        let blocks = Vec::from_iter(self.slots.drain(..).filter_map(|slot| match slot {
            Slot::Here(block) => Some(*block),
            _ => None,
        }));
        let stacks = report::all_threads(&self.context, &blocks, self.started);
        Err(Stopped::new(kind, cause.to_owned(), stacks))
    }

    fn step(&mut self, slot: usize, index: usize) -> Result<(), Stopped> {
        self.queued[slot] &= !(1 << index);
        self.send_ahead(slot);
        let (context, Slot::Here(block)) = (&mut self.context, &mut self.slots[slot]) else {
            return Ok(());
        };
        if !block.warps[index].groups.can_run() {
            return Ok(());
        }
        let schedule = context.worker.config.schedule;
        let (policy, slice) = block.paces[index].plan(schedule, &mut context.rng);
        let outcome = block.take_turn(context, index, policy, slice);
        let outcome = outcome.map_err(|fault| report::fault(context, block, *fault))?;
        let (warp, stats) = (&mut block.warps[index], &mut context.worker.stats);
        block.paces[index].note(warp, outcome);
        stats.cycles = stats.cycles.max(warp.clock);
        if outcome.blocked {
            self.refresh(slot);
        } else {
            self.enqueue(slot, index..index + 1);
        }

        self.idle.note(outcome, self.queue.len());
        if let Some(weak) = &mut self.context.worker.weak {
            weak.end_turn(outcome.instructions, outcome.waited);
            if self.idle.is_long() {
                weak.send_to_host();
            }
        }
        self.add_effort(Effort::of(outcome));
        Ok(())
    }

    fn add_effort(&mut self, effort: Effort) {
        let reports = self.effort.work / REPORT_INTERVAL;
        self.effort.add(effort);
        if effort.is_eventful {
            self.next_search = FIRST_SEARCH;
        }
        if self.effort.work / REPORT_INTERVAL != reports
            && let Some(watcher) = &mut self.context.worker.watcher
        {
            let running = (self.slots.iter()).filter(|slot| !matches!(slot, Slot::Empty));
            watcher(Progress {
                elapsed: self.began.elapsed(),
                blocks_done: self.started - running.count() as u64,
                blocks: self.context.grid.block_count(),
                warp_instructions: self.effort.work,
            });
        }
    }

    /// Queues each of these warps that can run.
    fn enqueue(&mut self, slot: usize, warps: std::ops::Range<usize>) {
        let (Slot::Here(block), queued) = (&self.slots[slot], &mut self.queued[slot]) else {
            return;
        };
        for index in warps {
            let warp = &block.warps[index];
            if *queued >> index & 1 == 0 && warp.groups.can_run() {
                *queued |= 1 << index;
                let start = match self.context.worker.config.schedule {
                    Schedule::Random => warp.clock + self.context.rng.u64(..JITTER),
                    _ => warp.clock,
                };
                self.queue.push(Reverse((start, slot as u32, index as u32)));
            }
        }
    }

    /// Replaces a slot's block if it has ended, and queues each warp that can run.
    fn refresh(&mut self, slot: usize) {
        match &self.slots[slot] {
            Slot::Here(block) if block.is_done() => {
                self.start_next(slot, latest_clock(&block.warps));
            }
            Slot::Here(block) => self.enqueue(slot, 0..block.warps.len()),
            _ => {}
        }
    }

    /// Gives a slot to the next block, if there is one.
    fn start_next(&mut self, slot: usize, clock: u64) {
        let index = self.started;
        self.slots[slot] = Slot::Empty;
        if index == self.context.grid.block_count() {
            return;
        }
        self.started += 1;
        if self.cores.is_some() {
            self.expect_back(slot, index, clock, true);
        } else {
            let block = Block::new(&mut self.context, index, slot, clock);
            self.slots[slot] = Slot::Here(Box::new(block));
            self.refresh(slot);
        }
    }

    /// Each search that fails doubles the wait for the next, so searching costs a small share.
    fn is_deadlocked(&mut self) -> Result<bool, Stopped> {
        // The proof needs every resident block to stand still, and to see the same memory.
        for slot in 0..self.slots.len() {
            let is_eventful = self.take_back(slot)?;
            self.refresh(slot);
            if is_eventful {
                return Ok(false);
            }
        }
        let mut budget = self.effort.quiet / SEARCH_SHARE;
        self.next_search = self.effort.quiet * 2;
        for slot in 0..self.slots.len() {
            let (context, Slot::Here(block)) = (&mut self.context, &mut self.slots[slot]) else {
                continue;
            };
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
