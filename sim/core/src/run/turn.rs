//! One turn of one warp: the interpreter's loop, and the choice of which lanes run.

use super::bare_masks::BareMasks;
use super::calls;
use super::collectives::Collectives;
use super::groups::{Group, Groups, State};
use crate::access;
use crate::checks::{probe, undefined};
use crate::error::{Checked, Fault};
use crate::lanes::Lanes;
use crate::mask::{Mask, first_lane, lanes_of};
use crate::module::Module;
use crate::op::{Action, Op};

/// Under the random policy, a warp with this many groups is split no further, except where an op
/// reads the active lanes. More would cost time and find little.
const MAX_RANDOM_GROUPS: usize = 3;
/// Under the other policies, a turn may run this many instructions over, to reach the end of a loop.
const MAX_OVERRUN: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// The group that is furthest behind runs, and the turn ends if it waits.
    Strict,
    /// The group that is furthest behind runs, and steps aside if it waits.
    Yielding,
    /// Every group gets a slice, so that not even a loop that polls nothing starves the others.
    Fair,
    Random,
}

/// What a warp did with its turn.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub instructions: u64,
    /// Whether it used up its slice, rather than waiting or ending.
    pub preempted: bool,
    /// Whether some of its lanes spun or slept.
    pub waited: bool,
    /// Whether it was left with no lane that could run.
    pub blocked: bool,
    /// Whether it did anything that another thread could notice.
    pub changed: bool,
    /// Whether it read host memory or a clock.
    pub read_outside: bool,
    /// Whether it reached an op that communicates.
    pub communicates: bool,
    /// The shortest sleep that it asked for.
    pub sleep: Option<u64>,
}

/// Why a group stopped running.
enum Pause {
    /// Its lanes are back among the warp's groups, or have exited.
    Regroup,
    /// After these two it is not yet back, and the policy decides whether others may run.
    Waiting,
    Preempted,
}

pub struct Turn<'a> {
    pub module: &'a Module,
    pub lanes: Lanes<'a>,
    pub groups: &'a mut Groups,
    pub bare_masks: &'a mut BareMasks,
    pub rng: &'a mut fastrand::Rng,
    pub policy: Policy,
    pub outcome: Outcome,
}

impl Turn<'_> {
    /// Runs about `slice` instructions. After a fault, the groups say where every lane stood.
    pub fn take(&mut self, slice: u64) -> Checked {
        let mut deadline = slice;
        while let Some(mut group) = self.pick() {
            let pause = self.run(&mut group, deadline);
            let preempted = match pause.inspect_err(|_| self.groups.0.push(group))? {
                Pause::Regroup => continue,
                Pause::Waiting => false,
                Pause::Preempted => true,
            };
            if !preempted {
                self.bare_masks.note_wait(group.mask);
            }
            self.groups.join(group.in_state(State::Yielded));
            self.outcome.preempted |= preempted;
            self.outcome.waited |= !preempted;
            self.lanes.activity.forget_polls();
            match self.policy {
                Policy::Fair => deadline = self.outcome.instructions + slice,
                Policy::Yielding | Policy::Random if !preempted => {}
                _ => break,
            }
        }
        self.groups.wake();
        self.end();
        Ok(())
    }

    pub fn end(&mut self) {
        self.outcome.changed = self.lanes.activity.changes != 0;
        self.outcome.read_outside = self.lanes.activity.read_outside;
        self.outcome.blocked = !self.groups.can_run();
    }

    /// A turn normally ends where a loop repeats, so that a loop that waits is seen to repeat. After
    /// this many instructions it ends anywhere.
    #[inline(always)]
    pub fn cutoff(&self, deadline: u64) -> u64 {
        deadline + u64::from(self.policy != Policy::Random) * MAX_OVERRUN
    }

    #[inline]
    fn pick(&mut self) -> Option<Group> {
        if self.policy != Policy::Random {
            return self.groups.take_furthest_behind();
        }
        let mut group = if self.rng.bool() {
            self.groups.take_furthest_behind()
        } else {
            self.groups.take_any(self.rng)
        }?;
        if self.groups.0.len() + 1 < MAX_RANDOM_GROUPS && self.rng.u8(..8) == 0 {
            self.split(&mut group);
        }
        Some(group)
    }

    /// Leaves a random part of a group behind.
    fn split(&mut self, group: &mut Group) {
        let pivot: Mask = 1 << self.rng.u32(..self.lanes.grid.warp_size as u32);
        let kept = group.only(match self.rng.u8(..4) {
            0 => pivot,
            1 => !pivot,
            2 => pivot - 1,
            _ => self.rng.u64(..),
        });
        if kept.mask != 0 && kept.mask != group.mask {
            self.groups.join(group.only(!kept.mask));
            *group = kept;
        }
    }

    /// Sends the lanes of `group` that are not `active` on to the next op. Says whether there were any.
    #[inline(always)]
    fn skip_inactive(&mut self, group: &mut Group, active: Mask) -> bool {
        let diverges = active != group.mask;
        if diverges {
            self.groups.join(group.only(!active).advanced());
            group.mask = active;
        }
        diverges
    }

    /// Runs a group until it meets other lanes, splits, waits or passes `deadline`.
    #[inline(always)]
    fn run(&mut self, group: &mut Group, deadline: u64) -> Checked<Pause> {
        let code = &self.module.code[..];
        let cutoff = self.cutoff(deadline);
        let mut meeting = self.groups.next_meeting(group.pc, group.frame);
        self.lanes.registers.select(group.frame, group.mask);
        let mut ops = code[group.pc as usize..].iter();
        while group.pc < meeting {
            if self.outcome.instructions >= cutoff {
                return Ok(Pause::Preempted);
            }
            let op = ops.next().expect("a function's last op leaves it");
            self.outcome.instructions += u64::from(op.is_counted);
            self.lanes.clock += 1;
            let mut active = group.mask;
            if let Some(guard) = op.guard {
                self.lanes.registers.activate(active);
                undefined::require(
                    &self.lanes,
                    guard.predicate,
                    undefined::PREDICATE,
                    "a branch",
                )?;
                let set = self.lanes.registers.ballot(guard.predicate);
                active = if guard.negated { active ^ set } else { set };
                if active == 0 {
                    group.pc += 1;
                    continue;
                }
            }
            if op.communicates {
                self.outcome.communicates = true;
                if self.lanes.worker.runs_ahead {
                    self.outcome.instructions -= u64::from(op.is_counted);
                    self.lanes.clock -= 1;
                    return Ok(Pause::Preempted);
                }
            }
            if let Action::Compute(compute) = &op.action {
                self.lanes.registers.activate(active);
                if self.lanes.registers.has_undefined() {
                    probe::compute(&mut self.lanes, op, compute);
                } else {
                    (compute.run)(&mut self.lanes, &op.operands);
                }
                group.pc += 1;
            } else if let Action::Memory(what) = &op.action {
                self.lanes.registers.activate(active);
                self.lanes.pc = group.pc;
                access::run(&mut self.lanes, op, what)?;
                group.pc += 1;
                if std::mem::take(&mut self.lanes.activity.is_stalled) {
                    return Ok(Pause::Preempted);
                }
            } else if let Action::Jump(target) = op.action {
                let (repeats, diverges) = (target <= group.pc, self.skip_inactive(group, active));
                (group.pc, ops) = (target, code[target as usize..].iter());
                if repeats && self.lanes.activity.is_spinning {
                    return Ok(Pause::Waiting);
                } else if repeats && self.outcome.instructions >= deadline {
                    return Ok(Pause::Preempted);
                } else if diverges || repeats && !self.groups.0.is_empty() {
                    break;
                }
            } else {
                self.skip_inactive(group, active);
                // A copy, so that the loop can keep its own in the host's registers.
                let mut copy = *group;
                let pause = self.control(op, &mut copy);
                *group = copy;
                if let Some(pause) = pause? {
                    return Ok(pause);
                }
                meeting = self.groups.next_meeting(group.pc - 1, group.frame);
            }
        }
        self.groups.join(*group);
        Ok(Pause::Regroup)
    }

    /// Runs an op that changes how lanes are grouped. None means that `group` runs on.
    #[inline(never)]
    fn control(&mut self, op: &Op, group: &mut Group) -> Checked<Option<Pause>> {
        let (module, inputs, lanes) = (self.module, op.inputs(), &mut self.lanes);
        if lanes.registers.has_undefined() {
            lanes.registers.activate(group.mask);
            check_control(lanes, op)?;
        }
        let first_input = |lane| lanes.registers.get(inputs[0], lane) as u32;
        match &op.action {
            Action::Compute(_) | Action::Memory(_) | Action::Jump(_) => {
                unreachable!("the interpreter's loop runs these")
            }
            Action::Wave(_) => unreachable!("a wave has a loop of its own"),
            Action::JumpTable(targets) => {
                let (index, count) = (|lane| first_input(lane) as usize, targets.len());
                if let Some(lane) = lanes_of(group.mask).find(|&lane| index(lane) >= count) {
                    let message = format!("branch to entry {} of a table of {count}", index(lane));
                    return Err(Fault::new(lane, message));
                }
                for lane in lanes_of(group.mask) {
                    (self.groups).join(Group::ready(targets[index(lane)], group.frame, 1 << lane));
                }
            }
            Action::Call(callee) => {
                let callee = &module.functions[*callee as usize];
                (self.groups).join(calls::call(lanes, module, *group, inputs, callee)?);
            }
            Action::CallIndirect => {
                let (arguments, pointer) = inputs.split_at(inputs.len() - 1);
                while group.mask != 0 {
                    lanes.registers.select(group.frame, group.mask);
                    let (mask, address) = lanes.registers.same_as_first(pointer[0]);
                    let Some(callee) = module.function_with_address(address) else {
                        let message =
                            format!("call through {address:#x}, which is not a function's address");
                        return Err(Fault::new(first_lane(mask), message));
                    };
                    let entered = calls::call(lanes, module, group.only(mask), arguments, callee)?;
                    self.groups.join(entered);
                    group.mask &= !mask;
                }
            }
            Action::Return => {
                while group.mask != 0 {
                    let returned = calls::leave(lanes, module, *group);
                    self.groups.join(returned);
                    group.mask &= !returned.mask;
                }
            }
            Action::Exit => {
                lanes.activity.changes += 1;
                Collectives::new(module, lanes, self.groups).complete_all();
            }
            Action::ActiveMask { is_bare } => {
                if self.policy == Policy::Random && self.rng.u8(..3) == 0 {
                    self.split(group);
                }
                if *is_bare {
                    self.bare_masks.note_read(group.mask);
                }
                let (registers, mask) = (&mut self.lanes.registers, group.mask);
                registers.activate(mask);
                registers.map(&op.operands, &|[]| mask);
                group.pc += 1;
                return Ok(None);
            }
            Action::Sleep { longest } => {
                let duration = u64::from(first_input(first_lane(group.mask)));
                self.outcome.sleep = Some(duration.min(self.outcome.sleep.unwrap_or(*longest)));
                group.pc += 1;
                return Ok(Some(Pause::Waiting));
            }
            Action::Collective(_) => {
                Collectives::new(module, lanes, self.groups).arrive(*group, self.bare_masks)?;
            }
            Action::Barrier(_) => self.groups.join(group.in_state(State::AtBarrier)),
            Action::Stop(kind, cause) => {
                return Err(Fault::of_kind(
                    *kind,
                    first_lane(group.mask),
                    cause.to_string(),
                ));
            }
        }
        Ok(Some(Pause::Regroup))
    }
}

/// Faults if an undefined value decides what an op does with its lanes.
#[cold]
fn check_control(lanes: &mut Lanes, op: &Op) -> Checked {
    use undefined::{INDEX, PREDICATE, WHOLE, require};
    let all = lanes.grid.warp_size.all();
    match (&op.action, op.inputs()) {
        (Action::JumpTable(_), &[index]) => require(lanes, index, INDEX, "a branch"),
        (Action::CallIndirect, &[.., pointer]) => require(lanes, pointer, WHOLE, "a call"),
        (Action::Collective(_), &[mask, ..]) => {
            require(lanes, mask, all, "a warp operation's mask")
        }
        (Action::Barrier(_), &[number, count, predicate]) => {
            for (row, bits) in [(number, INDEX), (count, INDEX), (predicate, PREDICATE)] {
                require(lanes, row, bits, "a barrier")?;
            }
            lanes.registers.define(op.outputs()[0]);
            Ok(())
        }
        (Action::ActiveMask { .. }, _) => {
            lanes.registers.define(op.outputs()[0]);
            Ok(())
        }
        _ => Ok(()),
    }
}
