//! A resident block.

use std::mem;

use super::bare_masks::BareMasks;
use super::barrier::Barriers;
use super::calls::{NO_CALLER, push_frame};
use super::context::Context;
use super::groups::{Group, Groups};
use super::pacing::Pace;
use super::turn::{Outcome, Policy, Turn};
use super::warp::Warp;
use crate::error::Checked;
use crate::grid::WarpPosition;
use crate::lanes::{Activity, Lanes};
use crate::mask::low_lanes;
use crate::memory::{Cache, Fresh, LocalMemory, SharedMemory, Spaces, WaveStack};
use crate::registers::Registers;
use crate::weak::WeakMemory;

pub struct Block {
    /// Its index in the grid.
    pub index: u64,
    slot: usize,
    pub warps: Vec<Warp>,
    /// One for each warp.
    pub paces: Vec<Pace>,
    /// Instructions since it last ran an op that communicates. Until then, the most there can be.
    pub since_communication: u64,
    shared: SharedMemory,
    pub barriers: Barriers,
    /// If it may run ahead, this takes the place of the worker's during its turns.
    weak: Option<Box<WeakMemory>>,
}

impl Block {
    pub fn new(context: &mut Context, index: u64, slot: usize, clock: u64) -> Self {
        let (grid, mut seeds) = (context.grid, fastrand::Rng::with_seed(context.seed ^ index));
        let has_own_check = context.may_run_ahead && context.worker.config.checks.races;
        if let Some(weak) = context.worker.weak.as_mut().filter(|_| !has_own_check) {
            weak.start_block(slot, grid.warps_per_block());
        }
        let (threads, size) = (grid.threads_per_block(), grid.warp_size.lanes());
        let is_tracked = context.worker.config.checks.uninitialised;
        let mut fresh = || Fresh::garbage(seeds.u64(..), is_tracked);
        let warp = |first: usize| {
            let width = (threads - first).min(size);
            let own_stacks = if grid.has_waves { 0 } else { width };
            Warp {
                groups: Groups(vec![Group::ready(
                    context.kernel.entry,
                    0,
                    low_lanes(width),
                )]),
                bare_masks: BareMasks::NONE,
                registers: Default::default(),
                width: if grid.has_waves { size } else { width },
                locals: (0..own_stacks).map(|_| LocalMemory::new(fresh())).collect(),
                wave_stack: grid
                    .has_waves
                    .then(|| WaveStack::new(size, grid.stack, fresh())),
                clock,
            }
        };
        Self {
            index,
            slot,
            warps: (0..threads).step_by(size).map(warp).collect(),
            paces: vec![Pace::default(); grid.warps_per_block()],
            since_communication: u64::MAX,
            shared: SharedMemory::new(context.shared.clone(), fresh()),
            barriers: Barriers::default(),
            weak: has_own_check.then(|| WeakMemory::for_block(&grid)),
        }
    }

    /// Puts a block that has run ahead into its slot, and its clocks forward.
    pub fn settle(&mut self, slot: usize, delay: u64) {
        self.slot = slot;
        self.warps.iter_mut().for_each(|warp| warp.clock += delay);
    }

    pub fn can_run(&self) -> bool {
        self.warps.iter().any(|warp| warp.groups.can_run())
    }

    pub fn is_done(&self) -> bool {
        self.warps.iter().all(|warp| warp.groups.0.is_empty())
    }

    /// Gives a turn to a warp that can run.
    pub fn take_turn(
        &mut self,
        context: &mut Context,
        index: usize,
        policy: Policy,
        slice: u64,
    ) -> Checked<Outcome> {
        let Some(own) = self.weak.take() else {
            return self.run_turn(context, index, policy, slice);
        };
        let workers = context.worker.weak.replace(own);
        let result = self.run_turn(context, index, policy, slice);
        self.weak = mem::replace(&mut context.worker.weak, workers);
        result
    }

    fn run_turn(
        &mut self,
        context: &mut Context,
        index: usize,
        policy: Policy,
        slice: u64,
    ) -> Checked<Outcome> {
        let position = WarpPosition {
            block: self.index,
            block_slot: self.slot,
            warp: index,
        };
        let (warp, module) = (&mut self.warps[index], context.module);
        let values = mem::take(&mut warp.registers);
        let mut lanes = Lanes {
            registers: Registers::new(values, warp.width, &module.constants),
            spaces: Spaces {
                locals: &mut warp.locals,
                wave_stack: warp.wave_stack.as_mut(),
                shared: &self.shared,
                params: context.params.bytes(),
                global: context.memory,
                cache: Cache::default(),
            },
            grid: &context.grid,
            worker: context.worker,
            position,
            module: module.id,
            pc: 0,
            clock: warp.clock,
            activity: Activity::default(),
        };
        if lanes.registers.values.is_empty() {
            lanes.registers.activate(warp.groups.lanes());
            push_frame(&mut lanes, context.kernel, 0, NO_CALLER).map_err(|it| it.in_warp(index))?;
        }
        let mut turn = Turn {
            module,
            lanes,
            groups: &mut warp.groups,
            bare_masks: &mut warp.bare_masks,
            rng: &mut context.rng,
            policy,
            outcome: Outcome::default(),
        };
        let result = match &module.waves {
            Some(waves) => turn.take_as_wave(waves, slice),
            None => turn.take(slice),
        };
        let outcome = turn.outcome;
        (warp.registers, warp.clock) = (turn.lanes.registers.values, turn.lanes.clock);
        context.worker.stats.warp_instructions += outcome.instructions;
        self.since_communication = u64::from(!outcome.communicates)
            * (self.since_communication).saturating_add(outcome.instructions);
        result.map_err(|fault| fault.in_warp(index))?;
        if outcome.blocked {
            (self.barriers).note_blocked(context, &mut self.warps, position)?;
        }
        Ok(outcome)
    }
}
