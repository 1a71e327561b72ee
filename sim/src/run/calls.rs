//! Entering and leaving frames.

use super::demangle;
use super::groups::{Group, State};
use crate::error::{Checked, Fault};
use crate::lanes::{Lanes, first_lane, lanes_of};
use crate::module::{CALL_OVERHEAD, Function, Module};
use crate::op::{Op, Slot};

/// The link of a kernel's frame.
pub const NO_CALLER: u64 = u64::MAX;

/// The call that a frame's link leads back to: its address, and the caller's frame.
pub fn call_site(link: u64) -> (u32, u32) {
    (link as u32, (link >> 32) as u32)
}

fn frame_row(frame: u32, row: usize) -> Slot {
    Slot::register(frame + row as u32)
}

impl Lanes<'_> {
    pub(super) fn select(&mut self, group: Group) {
        self.mask = group.mask;
        self.base = group.frame as usize * self.width;
    }

    /// Makes a frame for the active lanes, `above` rows above the current one.
    pub(super) fn push_frame(&mut self, function: &Function, above: u32, link: u64) -> Checked {
        let end = self.base + (above + function.rows) as usize * self.width;
        if self.registers.len() < end {
            self.registers.resize(end, 0);
        }
        let cost = function.frame_bytes + if link == NO_CALLER { 0 } else { CALL_OVERHEAD };
        let stack = frame_row(above, Slot::STACK.index());
        self.map(&[frame_row(above, Slot::LINK.index())], |[]| link);
        self.map(&[stack, Slot::STACK], |[stack]| {
            u64::from(stack as u32) + cost
        });
        let limit = self.chip.grid.stack;
        if let Some(lane) = lanes_of(self.mask).find(|&lane| self.get(stack, lane) > limit) {
            return Err(self.overflow(lane, self.get(stack, lane)));
        }
        for lane in lanes_of(if function.has_objects() { self.mask } else { 0 }) {
            let local = &mut self.locals[lane];
            let first_object = local.object_count() as u64;
            for variable in &function.locals {
                local.push(variable.bytes, variable.align);
            }
            self.set(stack, lane, first_object << 32 | self.get(stack, lane));
        }
        Ok(())
    }

    /// Takes `group`, which stands at the call `op`, into `callee`.
    pub(super) fn call(
        &mut self,
        module: &Module,
        group: Group,
        op: &Op,
        arguments: &[Slot],
        callee: &Function,
    ) -> Checked<Group> {
        // C lets a callee ignore arguments, as `main` does, but not find more than were passed.
        if arguments.len() < callee.param_rows as usize
            || op.outputs > callee.result_rows
            || callee.kernel.is_some()
        {
            let message = format!(
                "a call does not match the signature of `{}`",
                demangle(&callee.name)
            );
            return Err(Fault::new(first_lane(group.mask), message));
        }
        let above = module.function_at(group.pc).rows;
        self.select(group);
        self.push_frame(
            callee,
            above,
            u64::from(group.frame) << 32 | u64::from(group.pc),
        )?;
        let first_param = above + Slot::HEADER_ROWS + callee.result_rows;
        for (index, &argument) in arguments[..callee.param_rows as usize].iter().enumerate() {
            self.map(&[frame_row(first_param, index), argument], |[value]| value);
        }
        Ok(Group {
            pc: callee.entry,
            frame: group.frame + above,
            mask: group.mask,
            state: State::Ready,
        })
    }

    /// Returns those lanes of `group` that have the same caller as its first.
    pub(super) fn leave(&mut self, module: &Module, group: Group) -> Group {
        self.select(group);
        let (mask, link) = self.agreeing(Slot::LINK, group.mask);
        let has_objects = module.function_at(group.pc).has_objects();
        for lane in lanes_of(if has_objects { mask } else { 0 }) {
            let first_object = self.get(Slot::STACK, lane) >> 32;
            self.locals[lane].truncate(first_object as usize);
        }
        let (pc, frame) = call_site(link);
        let (caller, call) = (
            Group {
                pc,
                frame,
                mask,
                state: State::Ready,
            },
            &module.code[pc as usize],
        );
        self.select(caller);
        for (index, &result) in call.slots[..call.outputs as usize].iter().enumerate() {
            self.map(
                &[
                    result,
                    frame_row(group.frame - frame + Slot::HEADER_ROWS, index),
                ],
                |[value]| value,
            );
        }
        caller.advanced()
    }
}
