//! A resident block and its warps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::bare_masks::BareMasks;
use super::barrier::Barriers;
use super::calls::{NO_CALLER, call_site};
use super::groups::{Group, Groups, State};
use super::turn::{Outcome, Policy, Turn};
use crate::error::Fault;
use crate::lanes::{Chip, Lanes, Seat, WARP_SIZE};
use crate::memory::{LocalMemory, SharedMemory, SharedVariable};
use crate::module::{Function, Module};
use crate::op::Slot;
use crate::vector::Vectors;

/// A fault, and the warp of the block in which it happened.
pub type Blamed<T = ()> = Result<T, (usize, Box<Fault>)>;

pub struct Warp {
    pub groups: Groups,
    bare_masks: BareMasks,
    pub registers: Vec<u64>,
    /// One for each lane, live or not.
    pub locals: Vec<LocalMemory>,
    /// The warp's own time, in cycles. The warp that is furthest behind runs next.
    pub clock: u64,
}

impl Warp {
    /// Where a register of a lane is, for code that has no [`Lanes`].
    pub fn cell(&self, frame: u32, slot: Slot, lane: usize) -> usize {
        (frame as usize + slot.index()) * self.locals.len() + lane
    }

    pub fn read(&self, module: &Module, group: Group, slot: usize, lane: usize) -> u64 {
        let slot = module.code[group.pc as usize].slots[slot];
        if slot.is_constant() {
            module.constants[slot.index()][0]
        } else {
            self.registers[self.cell(group.frame, slot, lane)]
        }
    }

    /// The address at which a lane of `group` stands, then that of each call that led there.
    pub fn call_stack(&self, group: Group, lane: usize) -> impl Iterator<Item = u32> {
        let caller = move |&(_, frame): &(u32, u32)| {
            (frame != 0).then(|| call_site(self.registers[self.cell(frame, Slot::LINK, lane)]))
        };
        std::iter::successors(Some((group.pc, group.frame)), caller).map(|(pc, _)| pc)
    }
}

pub struct Block {
    /// Its index in the grid.
    pub index: u64,
    berth: u32,
    pub warps: Vec<Warp>,
    shared: SharedMemory,
    pub barriers: Barriers,
}

/// What every block of a launch runs with.
pub struct Context<'a> {
    pub module: &'a Module,
    pub kernel: &'a Function,
    pub chip: &'a mut Chip,
    pub rng: fastrand::Rng,
    pub stop: &'a AtomicBool,
    pub vectors: Option<Vectors>,
    pub shared: Arc<[SharedVariable]>,
}

impl Context<'_> {
    pub fn must_stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

impl Block {
    pub fn new(context: &Context, index: u64, berth: u32, clock: u64) -> Self {
        let chip = &*context.chip;
        let mut seeds = fastrand::Rng::with_seed(chip.config.seed ^ chip.grid.serial << 40 ^ index);
        let threads = chip.grid.threads_per_block() as usize;
        let warp = |first: usize| {
            let width = (threads - first).min(WARP_SIZE);
            let group = Group {
                pc: context.kernel.entry,
                frame: 0,
                mask: u32::MAX >> (WARP_SIZE - width),
                state: State::Ready,
            };
            let locals = (0..width)
                .map(|_| LocalMemory::new(seeds.u64(..)))
                .collect();
            Warp {
                groups: Groups(vec![group]),
                bare_masks: BareMasks::default(),
                registers: Vec::new(),
                locals,
                clock,
            }
        };
        let warps = (0..threads).step_by(WARP_SIZE).map(warp).collect();
        Self {
            index,
            berth,
            warps,
            shared: SharedMemory::new(context.shared.clone(), seeds.u64(..)),
            barriers: Barriers::default(),
        }
    }

    pub fn seat(&self, warp: usize) -> Seat {
        Seat {
            block: self.index,
            warp: warp as u32,
            berth: self.berth,
        }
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
    ) -> Blamed<Outcome> {
        let seat = self.seat(index);
        let Warp {
            groups,
            bare_masks,
            registers,
            locals,
            clock,
        } = &mut self.warps[index];
        let is_new = registers.is_empty();
        let lanes = Lanes {
            mask: groups.lanes(),
            base: 0,
            width: locals.len(),
            vectors: context.vectors.filter(|_| locals.len() == WARP_SIZE),
            registers,
            constants: &context.module.constants,
            locals,
            shared: &mut self.shared,
            chip: context.chip,
            seat,
            clock: *clock,
        };
        let mut turn = Turn {
            module: context.module,
            lanes,
            groups,
            bare_masks,
            rng: &mut context.rng,
            policy,
            outcome: Outcome::default(),
        };
        let started = if is_new {
            turn.lanes.push_frame(context.kernel, 0, NO_CALLER)
        } else {
            Ok(())
        };
        let result = started.and_then(|()| turn.take(slice));
        let outcome = turn.outcome;
        *clock = turn.lanes.clock;
        context.chip.stats.warp_instructions += outcome.instructions;
        result.map_err(|fault| (index, fault))?;
        if outcome.blocked {
            self.settle(context.module, context.chip.weak.as_deref_mut(), index)?;
        }
        Ok(outcome)
    }
}
