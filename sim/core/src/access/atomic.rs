//! Atomic read-modify-writes.

use super::weakly;
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::{first_lane, lanes_of};
use crate::memory::{Access, Place, Space};
use crate::op::{Op, Update};
use crate::weak::WeakAccess;

#[inline(never)]
pub fn run(lanes: &mut Lanes, op: &Op, access: &Access, update: &Update) -> Checked {
    let first = (lanes.registers).get(op.inputs()[0], first_lane(lanes.registers.mask()));
    if lanes.worker.weak.is_some() {
        weakly(lanes, op, access, |lanes, weak| {
            by_lanes(lanes, op, access, update, Some(weak))
        })?;
    } else {
        by_lanes(lanes, op, access, update, None)?;
    }
    lanes.note_poll(
        op.origin.line,
        access.space,
        first.wrapping_add(access.offset),
    );
    Ok(())
}

#[inline(always)]
fn by_lanes(
    lanes: &mut Lanes,
    op: &Op,
    access: &Access,
    update: &Update,
    mut weak: Option<&mut WeakAccess>,
) -> Checked {
    let [low, high, base, a_low, a_high, b_low, b_high] = *op.operands else {
        panic!("an atomic operation has seven operands");
    };
    let mask = u128::MAX >> (128 - 8 * access.bytes);
    for lane in lanes_of(lanes.registers.mask()) {
        let get = |row| lanes.registers.get(row, lane);
        let join = |low, high| (u128::from(get(high)) << 64 | u128::from(get(low))) & mask;
        let operands = [join(a_low, a_high), join(b_low, b_high)];
        let address = get(base).wrapping_add(access.offset);
        let is_shared = access.space.resolve(address).0 == Space::Shared;
        let update = |old| update(old, operands, is_shared) & mask;
        let Some(Place::Public(bytes)) = lanes.spaces.place(access, lane, address) else {
            return Err(lanes.spaces.invalid(access, lane, address));
        };
        let (old, changed) = match &mut weak {
            Some(weak) => weak.update(lane, address, bytes, update)?,
            None => bytes.update(update),
        };
        lanes.registers.set(low, lane, old as u64);
        lanes.registers.set(high, lane, (old >> 64) as u64);
        lanes.activity.changes += u64::from(changed);
        lanes.worker.stats.device_atomics += 1;
        if !is_shared {
            lanes.clock = lanes.worker.queue_atomic(address, lanes.clock);
        }
    }
    Ok(())
}
