//! One turn of one warp: the interpreter's loop, and the choice of which lanes run.

use super::bare_masks::BareMasks;
use super::groups::{Group, Groups, State};
use crate::error::{Checked, Fault};
use crate::lanes::{Activity, Lanes, first_lane, lanes_of};
use crate::module::Module;
use crate::op::{Action, Op};

/// PTX caps `nanosleep` at a millisecond.
const MAX_SLEEP: u64 = 1_000_000;
/// Under the random policy, a warp with this many groups is split no further, except where
/// `activemask` would show it. More would cost time and find little.
const MAX_RANDOM_GROUPS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// The hindmost group runs, and the turn ends if it waits.
    Strict,
    /// The hindmost group runs, and steps aside if it waits.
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
    pub looked_outside: bool,
    /// The shortest `nanosleep` that it ran.
    pub sleep: Option<u64>,
}

/// Why a group stopped running. Its lanes are back among the warp's groups, or have exited.
enum Pause {
    Regroup,
    /// Not yet put back: the policy decides whether others may run.
    Waiting(Group),
    Preempted(Group),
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
        let Activity {
            changes,
            outside_reads,
            ..
        } = self.lanes.chip.activity;
        self.lanes.chip.activity.forget_polls();
        while let Some(mut group) = self.pick() {
            let (group, preempted) = match self
                .run(&mut group, deadline)
                .inspect_err(|_| self.groups.0.push(group))?
            {
                Pause::Regroup => continue,
                Pause::Waiting(group) => {
                    self.bare_masks.note_wait(group.mask);
                    (group, false)
                }
                Pause::Preempted(group) => (group, true),
            };
            self.groups.join(Group {
                state: State::Yielded,
                ..group
            });
            self.outcome.preempted |= preempted;
            self.outcome.waited |= !preempted;
            self.lanes.chip.activity.forget_polls();
            match self.policy {
                Policy::Fair => deadline = self.outcome.instructions + slice,
                Policy::Yielding | Policy::Random if !preempted => {}
                _ => break,
            }
        }
        self.groups.wake();
        self.outcome.changed = self.lanes.chip.activity.changes != changes;
        self.outcome.looked_outside = self.lanes.chip.activity.outside_reads != outside_reads;
        self.outcome.blocked = !self.groups.can_run();
        Ok(())
    }

    #[inline]
    fn pick(&mut self) -> Option<Group> {
        if self.policy != Policy::Random {
            return self.groups.take_hindmost();
        }
        let mut group = if self.rng.bool() {
            self.groups.take_hindmost()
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
        let pivot = 1 << self.rng.u32(..32);
        let kept = group.mask
            & match self.rng.u8(..4) {
                0 => pivot,
                1 => !pivot,
                2 => pivot - 1,
                _ => self.rng.u32(..),
            };
        if kept != 0 && kept != group.mask {
            self.groups.join(Group {
                mask: group.mask & !kept,
                ..*group
            });
            group.mask = kept;
        }
    }

    /// Runs a group until it meets other lanes, splits, waits or passes `deadline`.
    fn run(&mut self, group: &mut Group, deadline: u64) -> Checked<Pause> {
        let code = &self.module.code[..];
        // A turn normally ends where a loop repeats, so that a loop that waits is seen to repeat.
        let cutoff = if self.policy == Policy::Random {
            deadline
        } else {
            deadline + (1 << 16)
        };
        let mut meeting = self.groups.next_meeting(*group);
        self.lanes.select(*group);
        while group.pc < meeting {
            if self.outcome.instructions >= cutoff {
                return Ok(Pause::Preempted(*group));
            }
            let op = &code[group.pc as usize];
            self.outcome.instructions += u64::from(op.counted);
            self.lanes.clock += 1;
            let active = op
                .guard
                .map_or(group.mask, |guard| self.lanes.passing(guard, group.mask));
            if active == 0 {
                group.pc += 1;
            } else if let Action::Compute(compute) = &op.action {
                self.lanes.mask = active;
                compute(&mut self.lanes, &op.slots)?;
                group.pc += 1;
                if self.lanes.chip.activity.stalled {
                    self.lanes.chip.activity.stalled = false;
                    return Ok(Pause::Preempted(*group));
                }
            } else if let Action::Jump(target) = op.action {
                let repeats = target <= group.pc;
                let diverges = active != group.mask;
                if diverges {
                    self.groups.join(Group {
                        mask: group.mask & !active,
                        ..group.advanced()
                    });
                }
                *group = Group {
                    pc: target,
                    mask: active,
                    ..*group
                };
                if repeats && self.lanes.chip.activity.spinning {
                    return Ok(Pause::Waiting(*group));
                } else if repeats && self.outcome.instructions >= deadline {
                    return Ok(Pause::Preempted(*group));
                } else if diverges || repeats && !self.groups.0.is_empty() {
                    break;
                }
            } else {
                if active != group.mask {
                    self.groups.join(Group {
                        mask: group.mask & !active,
                        ..group.advanced()
                    });
                    group.mask = active;
                }
                if let Some(pause) = self.control(op, group)? {
                    return Ok(pause);
                }
                self.lanes.select(*group);
                meeting = self.groups.next_meeting(Group {
                    pc: group.pc.saturating_sub(1),
                    ..*group
                });
            }
        }
        self.groups.join(*group);
        Ok(Pause::Regroup)
    }

    /// Runs an op that changes how lanes are grouped. None means that `group` runs on.
    #[inline(never)]
    fn control(&mut self, op: &Op, group: &mut Group) -> Checked<Option<Pause>> {
        let module = self.module;
        self.lanes.mask = group.mask;
        let inputs = &op.slots[op.outputs as usize..];
        match &op.action {
            Action::Compute(_) | Action::Jump(_) => {
                unreachable!("the interpreter's loop runs these")
            }
            Action::JumpTable(targets) => {
                let index = |lane| self.lanes.get(inputs[0], lane) as u32 as usize;
                if let Some(lane) = lanes_of(group.mask).find(|&lane| index(lane) >= targets.len())
                {
                    return Err(Fault::new(
                        lane,
                        format!(
                            "branch to entry {} of a table of {}",
                            index(lane),
                            targets.len()
                        ),
                    ));
                }
                for lane in lanes_of(group.mask) {
                    self.groups.join(Group {
                        pc: targets[index(lane)],
                        mask: 1 << lane,
                        ..*group
                    });
                }
            }
            Action::Call(callee) => {
                let entered = self.lanes.call(
                    module,
                    *group,
                    op,
                    inputs,
                    &module.functions[*callee as usize],
                )?;
                self.groups.join(entered);
            }
            Action::CallIndirect => {
                let (arguments, pointer) = inputs.split_at(inputs.len() - 1);
                while group.mask != 0 {
                    self.lanes.select(*group);
                    let (mask, address) = self.lanes.agreeing(pointer[0], group.mask);
                    let Some(callee) = module.function_with_address(address) else {
                        return Err(Fault::new(
                            first_lane(mask),
                            format!("call through {address:#x}, which is not a function's address"),
                        ));
                    };
                    let entered =
                        self.lanes
                            .call(module, Group { mask, ..*group }, op, arguments, callee)?;
                    self.groups.join(entered);
                    group.mask &= !mask;
                }
            }
            Action::Return => {
                while group.mask != 0 {
                    let returned = self.lanes.leave(module, *group);
                    self.groups.join(returned);
                    group.mask &= !returned.mask;
                }
            }
            Action::Exit => {
                self.lanes.chip.activity.changes += 1;
                self.complete_collectives();
            }
            Action::ActiveMask { bare } => {
                if self.policy == Policy::Random && self.rng.u8(..3) == 0 {
                    self.split(group);
                }
                if *bare {
                    self.bare_masks.note_taken(group.mask);
                }
                lanes_of(group.mask)
                    .for_each(|lane| self.lanes.set(op.slots[0], lane, group.mask.into()));
                group.pc += 1;
                return Ok(None);
            }
            Action::Sleep => {
                let duration = u64::from(self.lanes.get(inputs[0], first_lane(group.mask)) as u32);
                self.outcome.sleep = Some(duration.min(self.outcome.sleep.unwrap_or(MAX_SLEEP)));
                return Ok(Some(Pause::Waiting(group.advanced())));
            }
            Action::Collective(kind) => {
                if self.meet(*group, *kind)? {
                    self.groups.join(group.advanced());
                }
            }
            Action::Barrier(_) => self.groups.join(Group {
                state: State::AtBarrier,
                ..*group
            }),
            Action::Stop(kind, message) => {
                return Err(Fault::of_kind(
                    *kind,
                    first_lane(group.mask),
                    message.to_string(),
                ));
            }
        }
        Ok(Some(Pause::Regroup))
    }
}
