//! Stores, of elements of `SIZE` bytes.

use super::{is_weak, weakly};
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::lanes_of;
use crate::memory::Access;
use crate::op::Op;
use crate::registers::Row;
use crate::weak::WeakAccess;

#[inline(never)]
pub fn run<const SIZE: u64>(lanes: &mut Lanes, op: &Op, access: &Access) -> Checked {
    let (base, inputs) = (op.operands[0], &op.operands[1..]);
    if is_weak(lanes, access, base) {
        run_weakly::<SIZE>(lanes, op, access)
    } else if lanes.registers.is_dense() && by_runs::<SIZE>(lanes, base, inputs, access).is_some() {
        Ok(())
    } else {
        by_lanes::<SIZE>(lanes, base, inputs, access, None)
    }
}

#[inline(never)]
fn run_weakly<const SIZE: u64>(lanes: &mut Lanes, op: &Op, access: &Access) -> Checked {
    weakly(lanes, op, access, |lanes, weak| {
        by_lanes::<SIZE>(lanes, op.operands[0], &op.operands[1..], access, Some(weak))
    })
}

/// The quick way for many lanes. If it gives up, storing the same values again does no harm.
#[inline(never)]
fn by_runs<const SIZE: u64>(
    lanes: &mut Lanes,
    base: Row,
    inputs: &[Row],
    access: &Access,
) -> Option<()> {
    let (registers, bases) = (&lanes.registers, lanes.registers.row(base));
    // The last element goes first, so that a store that runs past its object writes nothing.
    for (index, &input) in inputs.iter().enumerate().rev() {
        let (values, mut changed) = (registers.row(input), false);
        let is_public = (lanes.spaces).visit_runs::<SIZE>(
            access,
            index,
            registers.mask(),
            bases,
            |lane, bytes| {
                changed |= bytes.replace(values[lane]);
            },
        );
        lanes.activity.changes += u64::from(changed && is_public != Some(false));
        is_public?;
    }
    Some(())
}

#[inline(always)]
fn by_lanes<const SIZE: u64>(
    lanes: &mut Lanes,
    base: Row,
    inputs: &[Row],
    access: &Access,
    mut weak: Option<&mut WeakAccess>,
) -> Checked {
    let mut changed = false;
    for lane in lanes_of(lanes.registers.mask()) {
        let address = lanes.registers.get(base, lane).wrapping_add(access.offset);
        let Some(place) = lanes.spaces.place(access, lane, address) else {
            return Err(lanes.spaces.invalid(access, lane, address));
        };
        for (index, &input) in inputs.iter().enumerate() {
            let (place, value) = (place.element(index, SIZE), lanes.registers.get(input, lane));
            changed |= match &mut weak {
                Some(weak) => weak.store(lane, address + index as u64 * SIZE, place, value)?,
                None => place.store(value),
            };
        }
    }
    lanes.activity.changes += u64::from(changed);
    Ok(())
}
