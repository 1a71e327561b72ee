//! Loads, of at most `MOST` elements of `SIZE` bytes in each lane.

use super::{is_weak, reaches_only, weakly};
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::{MAX_LANES, first_lane, lanes_of};
use crate::memory::{Access, Place};
use crate::op::{Load, MAX_ELEMENTS, Op};
use crate::registers::Row;
use crate::weak::WeakAccess;

#[inline(never)]
pub fn run<const SIZE: u64, const MOST: usize>(lanes: &mut Lanes, op: &Op, load: &Load) -> Checked {
    let count = if MOST == 1 { 1 } else { op.outputs().len() };
    let (outputs, base, access) = (&op.operands[..count], op.operands[count], &load.access);
    // Loops that wait are made of strong loads.
    if access.order.scope.is_some() {
        let first = lanes
            .registers
            .get(base, first_lane(lanes.registers.mask()));
        lanes.note_poll(
            op.origin.line,
            access.space,
            first.wrapping_add(access.offset),
        );
    }
    if is_weak(lanes, access, base) {
        run_weakly::<SIZE>(lanes, op, load)
    } else if lanes.registers.is_dense() && by_runs::<SIZE>(lanes, outputs, base, load).is_some() {
        Ok(())
    } else {
        by_lanes::<SIZE, MOST>(lanes, outputs, base, load, None)
    }
}

#[inline(never)]
fn run_weakly<const SIZE: u64>(lanes: &mut Lanes, op: &Op, load: &Load) -> Checked {
    let (outputs, base) = (op.outputs(), op.inputs()[0]);
    weakly(lanes, op, &load.access, |lanes, weak| {
        if weak.is_plain_and_fresh()
            && lanes.registers.is_dense()
            && reaches_only(lanes, &load.access, base, |space| {
                !weak.checks_races_in(space)
            })
            && by_runs::<SIZE>(lanes, outputs, base, load).is_some()
        {
            return Ok(());
        }
        by_lanes::<SIZE, MAX_ELEMENTS>(lanes, outputs, base, load, Some(weak))
    })
}

#[inline(always)]
fn extend<const SIZE: u64>(is_signed: bool, value: u64) -> u64 {
    let sign = u64::from(is_signed) << (8 * SIZE - 1);
    (value ^ sign).wrapping_sub(sign)
}

/// The quick way for many lanes. It changes no register if it gives up.
#[inline(never)]
fn by_runs<const SIZE: u64>(
    lanes: &mut Lanes,
    outputs: &[Row],
    base: Row,
    load: &Load,
) -> Option<()> {
    let (registers, rows) = (&mut lanes.registers, lanes.worker.scratch(outputs.len()));
    let is_signed = load.is_signed;
    for (index, values) in rows.iter_mut().enumerate() {
        let bases = registers.row(base);
        (lanes.spaces).visit_runs::<SIZE>(
            &load.access,
            index,
            registers.mask(),
            bases,
            |lane, bytes| {
                values[lane % MAX_LANES] = extend::<SIZE>(is_signed, bytes.load());
            },
        )?;
    }
    (outputs.iter().zip(rows)).for_each(|(&output, values)| registers.set_row(output, values));
    Some(())
}

#[inline(always)]
fn by_lanes<const SIZE: u64, const MOST: usize>(
    lanes: &mut Lanes,
    outputs: &[Row],
    base: Row,
    load: &Load,
    mut weak: Option<&mut WeakAccess>,
) -> Checked {
    let (access, values) = (&load.access, &mut [0; MOST][..outputs.len()]);
    // Unless memory is weak, lanes that read one address get one value, even if the host is writing it.
    let (mut loaded_from, mut read_host) = (None, false);
    for lane in lanes_of(lanes.registers.mask()) {
        let address = lanes.registers.get(base, lane).wrapping_add(access.offset);
        if loaded_from != Some(address) {
            loaded_from = None;
            if let Some(place) = lanes.spaces.place(access, lane, address) {
                read_host |= matches!(place, Place::Host(_));
                if let Some(weak) = &mut weak {
                    // A load that may cover a neighbour's bytes does not use them.
                    let wanted = if load.overreads {
                        &[][..]
                    } else {
                        &load.wanted
                    };
                    weak.load::<SIZE>(lane, address, place, values, wanted)?;
                } else {
                    for (index, value) in values.iter_mut().enumerate() {
                        *value = place.bytes().element(index, SIZE).load();
                    }
                    loaded_from = (!matches!(place, Place::Private(_))).then_some(address);
                }
            } else {
                read_host |= partly(lanes, load, lane, address, values, weak.as_deref_mut())?;
            }
        }
        for (&output, &value) in outputs.iter().zip(&*values) {
            (lanes.registers).set(output, lane, extend::<SIZE>(load.is_signed, value));
        }
    }
    if read_host {
        lanes.worker.stats.host_reads += 1;
        lanes.activity.read_outside = true;
    }
    Ok(())
}

/// A load of invalid bytes is a fault, unless a hint excuses it or the compiler has only widened it.
/// Those bytes are then garbage. Returns whether it read host memory.
#[cold]
fn partly(
    lanes: &mut Lanes,
    load: &Load,
    lane: usize,
    address: u64,
    values: &mut [u64],
    mut weak: Option<&mut WeakAccess>,
) -> Checked<bool> {
    let (access, size) = (&load.access, load.access.element_bytes);
    let one_byte = Access {
        bytes: 1,
        ..*access
    };
    let mut garbage = fastrand::Rng::with_seed(lanes.worker.config.seed ^ address);
    let (mut valid, mut lacks_used_byte, mut read_host) = (0, false, false);
    values.fill(0);
    for at in 0..access.bytes {
        let (index, byte) = ((at / size) as usize, at % size);
        let place = lanes
            .spaces
            .place(&one_byte, lane, address.wrapping_add(at));
        if let Some(Place::Host(_)) = place {
            read_host = true;
            (weak.iter_mut()).for_each(|weak| weak.bypass(address.wrapping_add(at)));
        }
        valid += u64::from(place.is_some());
        lacks_used_byte |= place.is_none() && load.used[index] >> byte & 1 != 0;
        let value = place.map_or_else(|| garbage.u64(..256), |place| place.bytes().load());
        values[index] |= value << (8 * byte);
    }
    // A sign would spread from an invalid byte, and a strong load is never widened.
    let may_widen = !load.is_signed && access.order.scope.is_none();
    let is_widened = may_widen && 2 * valid > access.bytes && !lacks_used_byte;
    if address.is_multiple_of(access.bytes) && (is_widened || load.overreads && valid > 0) {
        return Ok(read_host);
    }
    Err(lanes.spaces.invalid(access, lane, address))
}
