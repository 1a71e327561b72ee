//! Instructions that change a frame's local memory.

use super::{Decoded, Decoder};
use crate::error::Fault;
use crate::lanes::{Lanes, lanes_of};
use crate::op::{Action, Op, Origin, Slot};
use crate::types::Type;

const MAX_ALIGN: u64 = 1 << 23;

impl Lanes<'_> {
    /// The fault of a lane that needs more stack than the launch allows.
    pub fn overflow(&self, lane: usize, needed: u64) -> Box<Fault> {
        let (limit, advice) = (
            self.chip.grid.stack,
            "raise the stack size, or look for endless recursion",
        );
        Fault::new(
            lane,
            format!("stack overflow: {needed} bytes are needed and the limit is {limit}; {advice}"),
        )
    }
}

/// An op that copies a parameter's rows into the frame's `object`th local variable.
pub fn spill_param(first: u32, bytes: u64, object: usize, origin: Origin) -> Op {
    let run = move |lanes: &mut Lanes, _: &[Slot]| {
        for lane in lanes_of(lanes.mask) {
            let address = lanes.locals[lane]
                .address_of((lanes.get(Slot::STACK, lane) >> 32) as usize + object);
            for (row, offset) in (first..).zip((0..bytes).step_by(8)) {
                let value = lanes.get(Slot::register(row), lane).to_le_bytes();
                if let Some(part) =
                    lanes.locals[lane].bytes(address + offset, (bytes - offset).min(8))
                {
                    part.copy_from_slice(&value[..part.len()]);
                }
            }
        }
        Ok(())
    };
    Op::synthetic(Action::Compute(Box::new(run)), origin)
}

pub fn dynamic(d: &mut Decoder) -> Decoded {
    let ty = d.ty()?;
    match (d.opcode, d.operands) {
        ("alloca", [output, size, align @ ..]) if align.len() < 2 => {
            let align = align
                .first()
                .map_or(Ok(d.builder.constant(8)), |align| d.input(align, Type::U32))?;
            let (output, size) = (d.output(output)?, d.input(size, ty)?);
            d.builder.function.has_alloca = true;
            d.compute(&[output], &[size, align], move |lanes, slots| {
                for lane in lanes_of(lanes.mask) {
                    let (size, stack) = (
                        lanes.get(slots[1], lane) & ty.mask(),
                        lanes.get(Slot::STACK, lane),
                    );
                    // An empty object costs a byte, so that a loop cannot make them without end.
                    let needed = size.max(1).saturating_add(stack & Type::U32.mask());
                    if needed > lanes.chip.grid.stack {
                        return Err(lanes.overflow(lane, needed));
                    }
                    let address =
                        lanes.locals[lane].push(size, lanes.get(slots[2], lane).min(MAX_ALIGN));
                    lanes.set(Slot::STACK, lane, stack + size.max(1));
                    lanes.set(slots[0], lane, address);
                }
                Ok(())
            });
        }
        ("stacksave", [output]) => {
            let output = d.output(output)?;
            d.assign_in_context(output, Slot::STACK, |lanes, lane, _| {
                lanes.locals[lane].top()
            });
        }
        ("stackrestore", [saved]) => {
            let (saved, variables) = (d.input(saved, ty)?, d.builder.function.locals.len());
            d.builder.function.has_alloca = true;
            d.assign_in_context(Slot::STACK, saved, move |lanes, lane, saved| {
                let mut stack = lanes.get(Slot::STACK, lane);
                let local = &mut lanes.locals[lane];
                while local.object_count() > (stack >> 32) as usize + variables
                    && let Some(size) = local.pop_above(saved & ty.mask())
                {
                    stack = stack.saturating_sub(size.max(1));
                }
                stack
            });
        }
        _ => return Err("it has the wrong number of operands".into()),
    }
    Ok(())
}
