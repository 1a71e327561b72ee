//! One turn of a wave, whose lanes have one address and are masked off by its own code.

use super::groups::{Group, State};
use super::turn::Turn;
use crate::access::{self, overflow};
use crate::checks::{probe, undefined};
use crate::config::MAX_STACK;
use crate::error::{Checked, Fault};
use crate::mask::{Mask, first_lane};
use crate::op::{Action, Guard, Op};
use crate::run::across;
use crate::wave::{WaveOp, Waves};

/// The column of the scalars.
const SCALAR: Mask = 1;
/// The least stack that a function takes which calls another.
const LEAST_FRAME: u64 = 4;

impl Turn<'_> {
    pub fn take_as_wave(&mut self, waves: &Waves, slice: u64) -> Checked {
        let mut group = self.groups.0.pop().expect("a wave that runs has one group");
        let result = self.run_wave(waves, &mut group, slice);
        if group.mask != 0 {
            self.groups.0.push(group);
        }
        self.end();
        result.map_err(|mut fault| {
            // What the whole wave does is blamed on its first thread that is not masked off.
            let op = &self.module.code[group.pc as usize];
            if op.guard.is_none() || group.mask >> fault.lane & 1 == 0 {
                let running = self.lanes.registers.get(waves.exec, 0) & group.mask;
                fault.lane = first_lane(if running == 0 { group.mask } else { running });
            }
            fault
        })
    }

    #[inline(always)]
    fn run_wave(&mut self, waves: &Waves, group: &mut Group, deadline: u64) -> Checked {
        let (code, cutoff) = (&self.module.code[..], self.cutoff(deadline));
        let all = self.lanes.grid.warp_size.all();
        while self.outcome.instructions < cutoff {
            let op = &code[group.pc as usize];
            let active = match op.guard {
                None => SCALAR,
                Some(guard) => {
                    if self.lanes.registers.has_undefined() {
                        self.check_guard(op, guard, all)?;
                    }
                    let lanes = self.lanes.registers.get(guard.predicate, 0) & all;
                    if guard.negated {
                        Mask::from(lanes == 0)
                    } else {
                        lanes
                    }
                }
            };
            if op.communicates && active != 0 {
                self.outcome.communicates = true;
                if self.lanes.worker.runs_ahead {
                    break;
                }
            }
            self.outcome.instructions += u64::from(op.is_counted);
            self.lanes.clock += u64::from(op.is_counted);
            let lanes = &mut self.lanes;
            match &op.action {
                _ if active == 0 => {}
                Action::Compute(compute) => {
                    lanes.registers.activate(active);
                    if lanes.registers.has_undefined() {
                        probe::compute(lanes, op, compute);
                    } else {
                        (compute.run)(lanes, &op.operands);
                    }
                }
                Action::Wave(WaveOp::Nothing) => {}
                Action::Wave(WaveOp::Call | WaveOp::JumpTo) => {
                    group.pc = self.jump_to(waves, op, group.pc)?;
                    continue;
                }
                &Action::Wave(what) => across::run(lanes, op, what, active)?,
                Action::Memory(what) => {
                    lanes.registers.activate(active);
                    lanes.pc = group.pc;
                    access::run(lanes, op, what)?;
                    if std::mem::take(&mut lanes.activity.is_stalled) {
                        group.pc += 1;
                        break;
                    }
                }
                &Action::Jump(target) => {
                    let repeats = target <= std::mem::replace(&mut group.pc, target);
                    if repeats && lanes.activity.is_spinning {
                        self.outcome.waited = true;
                        return Ok(());
                    } else if repeats && self.outcome.instructions >= deadline {
                        break;
                    }
                    continue;
                }
                _ => return self.pause(op, group),
            }
            group.pc += 1;
        }
        self.outcome.preempted = true;
        Ok(())
    }

    /// Runs an op that ends the turn.
    #[inline(never)]
    fn pause(&mut self, op: &Op, group: &mut Group) -> Checked {
        match &op.action {
            Action::Exit => (self.lanes.activity.changes, group.mask) = (1, 0),
            Action::Barrier(_) => group.state = State::AtBarrier,
            Action::Sleep { longest } => {
                let duration = self.lanes.registers.get(op.inputs()[0], 0);
                (self.outcome.sleep, self.outcome.waited) = (Some(duration.min(*longest)), true);
                group.pc += 1;
            }
            Action::Stop(kind, cause) => return Err(Fault::of_kind(*kind, 0, cause.to_string())),
            _ => unreachable!("a wave has no frames, and no lanes to bring together"),
        }
        Ok(())
    }

    #[inline(always)]
    fn check_guard(&self, op: &Op, guard: Guard, all: Mask) -> Checked {
        let shadow = self.lanes.registers.shadow(guard.predicate, 0);
        let doubtful = shadow.bits & all;
        if doubtful == 0 {
            return Ok(());
        }
        // One lane that is sure to be set decides a jump.
        let sure = self.lanes.registers.get(guard.predicate, 0) & all & !doubtful;
        if sure != 0 && matches!(op.action, Action::Jump(_)) {
            return Ok(());
        }
        let lane = first_lane(doubtful);
        Err(undefined::fault(
            &self.lanes,
            lane,
            shadow.cause,
            "a branch",
        ))
    }

    /// Returns the index of the op to go to.
    #[inline(never)]
    fn jump_to(&mut self, waves: &Waves, op: &Op, pc: u32) -> Checked<u32> {
        let (lanes, inputs) = (&mut self.lanes, op.inputs());
        lanes.registers.activate(SCALAR);
        undefined::require(lanes, inputs[0], undefined::WHOLE, "a call")?;
        let address = lanes.registers.get(inputs[0], 0);
        let is_call = matches!(op.action, Action::Wave(WaveOp::Call));
        let target = waves.op_at(address).ok_or_else(|| {
            let message = match is_call {
                true => format!("call through {address:#x}, which is not a function's address"),
                false => format!(
                    "return or tail call to {address:#x}, where there is no code; look for a store past the end of a local variable"
                ),
            };
            Fault::new(0, message)
        })?;
        let calls = &mut lanes.registers.values.calls;
        if is_call {
            calls.push(pc);
            let least = calls.len() as u64 * LEAST_FRAME;
            if least > MAX_STACK {
                return Err(overflow(0, least, lanes.grid.stack));
            }
        } else if calls.pop_if(|call| *call + 1 == target).is_some() {
            let top = lanes.registers.get(inputs[1], 0);
            (lanes.spaces.wave_stack.iter_mut()).for_each(|stack| stack.discard_from(top));
        }
        Ok(target)
    }
}
