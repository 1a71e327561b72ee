//! Stores, of elements of `SIZE` bytes.

use super::{invalid, is_followed, pieces, wave_stack, weakly};
use crate::checks::undefined;
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::lanes_of;
use crate::memory::{Access, Footprint, GlobalMemory, Located};
use crate::op::Op;
use crate::registers::Row;
use crate::shadow::{Cause, Shadow};
use crate::weak::WeakAccess;

const HOST_RESULT: &str = "a result that the host can read";

#[inline(never)]
pub fn run<const SIZE: u64>(lanes: &mut Lanes, op: &Op, access: &Access) -> Checked {
    let (base, inputs) = (op.operands[0], &op.operands[1..]);
    if wave_stack::is_likely::<SIZE>(lanes, access, base) {
        match wave_stack::store::<SIZE>(lanes, access, base, inputs) {
            0 => return Ok(()),
            rest => lanes.registers.activate(rest),
        }
    }
    if let Some(vectors) = lanes.registers.vectors()
        && vectors.run(
            #[inline(always)]
            || dense::<SIZE>(lanes, op, access),
        )?
    {
        Ok(())
    } else if is_followed(lanes, access, base) {
        run_weakly::<SIZE>(lanes, op, access)
    } else {
        by_lanes::<SIZE>(lanes, base, inputs, access, None)
    }
}

#[inline(never)]
fn run_weakly<const SIZE: u64>(lanes: &mut Lanes, op: &Op, access: &Access) -> Checked {
    weakly(lanes, op, access, |lanes, weak| {
        by_weak_lanes::<SIZE>(lanes, op, access, weak)
    })
}

#[inline(never)]
fn by_weak_lanes<const SIZE: u64>(
    lanes: &mut Lanes,
    op: &Op,
    access: &Access,
    weak: &mut WeakAccess,
) -> Checked {
    by_lanes::<SIZE>(lanes, op.operands[0], &op.operands[1..], access, Some(weak))
}

/// The quick way, for many lanes that write defined values to one object. Says whether they do.
#[inline(always)]
fn dense<const SIZE: u64>(lanes: &mut Lanes, op: &Op, access: &Access) -> Checked<bool> {
    let (base, inputs, mask) = (op.operands[0], &op.operands[1..], lanes.registers.mask());
    if lanes.registers.any_undefined(inputs) != 0 {
        return Ok(false);
    }
    let (bases, mut list) = (lanes.registers.row(base), None);
    let Some(footprint) = &lanes.spaces.footprint(access, mask, bases, &mut list) else {
        return Ok(false);
    };
    let mut is_whole = true;
    if (lanes.worker.weak.as_ref()).is_some_and(|weak| weak.follows(access, footprint.space)) {
        weakly(
            lanes,
            op,
            access,
            #[inline(always)]
            |lanes, weak| {
                is_whole = weak.takes_whole_store(footprint, mask);
                if is_whole {
                    Ok(())
                } else {
                    by_weak_lanes::<SIZE>(lanes, op, access, weak)
                }
            },
        )?;
    }
    if is_whole {
        scatter::<SIZE>(lanes, inputs, footprint);
    }
    Ok(true)
}

#[inline(always)]
fn scatter<const SIZE: u64>(lanes: &mut Lanes, inputs: &[Row], to: &Footprint) {
    let mut changed = false;
    if let Some(undefined) = to.span.undefined_bits()
        && !to.offsets.are_zero::<SIZE>(undefined)
    {
        for index in 0..inputs.len() {
            (to.offsets).visit::<SIZE>(undefined, index, |_, bits| bits.store(0));
        }
    }
    for (index, &input) in inputs.iter().enumerate() {
        let values = lanes.registers.row(input);
        (to.offsets).visit::<SIZE>(to.span.bytes, index, |lane, word| {
            changed |= word.replace(values[lane])
        });
    }
    lanes.activity.changes += u64::from(changed);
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
        let Some((place, storage)) = lanes.spaces.place(access, lane, address) else {
            changed |= in_pieces(lanes, inputs, access, (lane, address), weak.as_deref_mut())?;
            continue;
        };
        for (index, &input) in inputs.iter().enumerate() {
            let value = (
                lanes.registers.get(input, lane),
                lanes.registers.shadow(input, lane),
            );
            let (to, address) = (
                (place.element(index, SIZE), storage),
                address + index as u64 * SIZE,
            );
            if let Some(cause) = unseen_by_host(to, address, value.1) {
                return Err(undefined::fault(lanes, lane, cause, HOST_RESULT));
            }
            changed |= write(to, (lane, address), value, weak.as_deref_mut())?;
        }
    }
    lanes.activity.changes += u64::from(changed);
    Ok(())
}

/// Memory that the host shares has no shadow, so a store there is the last chance to find the cause.
#[inline(always)]
fn unseen_by_host((place, storage): Located, address: u64, shadow: Shadow) -> Option<Cause> {
    let is_lost = storage.is_none()
        && shadow.bits << (64 - 8 * place.bytes().len()) != 0
        && shadow.cause.is_computed()
        && !GlobalMemory::is_device_address(address);
    is_lost.then_some(shadow.cause)
}

/// Writes one word, and says whether others could notice.
#[inline(always)]
fn write(
    (place, storage): Located,
    (lane, address): (usize, u64),
    (value, shadow): (u64, Shadow),
    weak: Option<&mut WeakAccess>,
) -> Checked<bool> {
    if let Some(storage) = storage {
        storage.set_shadow(place.bytes(), shadow);
    }
    match weak {
        Some(weak) => weak.store(lane, address, place, value),
        None => Ok(place.store(value)),
    }
}

/// For a store that has no one place: it is misaligned, or else invalid.
#[inline(never)]
fn in_pieces(
    lanes: &mut Lanes,
    inputs: &[Row],
    access: &Access,
    (lane, address): (usize, u64),
    mut weak: Option<&mut WeakAccess>,
) -> Checked<bool> {
    if !access.is_split_at(address) {
        return Err(invalid(lanes, access, lane, address));
    }
    let mut changed = false;
    pieces::each(access, address, |piece, address, index, shift| {
        let mut shadow = lanes.registers.shadow(inputs[index], lane);
        shadow.bits >>= shift;
        let value = lanes.registers.get(inputs[index], lane) >> shift;
        let Some(to) = lanes.spaces.place(piece, lane, address) else {
            return Err(invalid(lanes, piece, lane, address));
        };
        if let Some(cause) = unseen_by_host(to, address, shadow) {
            return Err(undefined::fault(lanes, lane, cause, HOST_RESULT));
        }
        changed |= write(to, (lane, address), (value, shadow), weak.as_deref_mut())?;
        Ok(())
    })?;
    Ok(changed)
}
