//! Loads, of at most `MOST` elements of `SIZE` bytes in each lane.

use super::{invalid, is_followed, pieces, wave_stack, weakly};
use crate::checks::undefined;
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::{first_lane, lanes_of};
use crate::memory::{Access, Place};
use crate::op::{Load, MAX_ELEMENTS, Op};
use crate::registers::Row;
use crate::shadow::{Cause, Shadow};
use crate::weak::WeakAccess;

#[inline(always)]
pub fn run<const SIZE: u64, const MOST: usize>(lanes: &mut Lanes, op: &Op, load: &Load) -> Checked {
    // Loops that wait are made of strong loads.
    if load.access.order.scope.is_some() {
        note_poll(lanes, op, &load.access);
    }
    let (outputs, base) = operands::<MOST>(op);
    if wave_stack::is_likely::<SIZE>(lanes, &load.access, base) {
        match wave_stack::load::<SIZE>(lanes, &load.access, base, outputs) {
            0 => return Ok(()),
            rest => lanes.registers.activate(rest),
        }
    }
    let Some(vectors) = lanes.registers.vectors() else {
        if MOST == 1 && single::<SIZE>(lanes, op, load).is_some() {
            return Ok(());
        }
        return sparse::<SIZE, MOST>(lanes, op, load);
    };
    vectors.run(
        #[inline(always)]
        move || match dense::<SIZE>(lanes, op, outputs, base, load)? {
            true => Ok(()),
            false => sparse::<SIZE, MOST>(lanes, op, load),
        },
    )
}

/// The outputs, and the base address.
#[inline(always)]
fn operands<const MOST: usize>(op: &Op) -> (&[Row], Row) {
    let count = if MOST == 1 { 1 } else { op.outputs().len() };
    (&op.operands[..count], op.operands[count])
}

#[inline(never)]
fn note_poll(lanes: &mut Lanes, op: &Op, access: &Access) {
    let first = (lanes.registers).get(op.inputs()[0], first_lane(lanes.registers.mask()));
    lanes.note_poll(
        op.origin.line,
        access.space,
        first.wrapping_add(access.offset),
    );
}

/// The quick way, for one lane that reads a defined value from device memory. It changes nothing if it
/// gives up.
#[inline(never)]
fn single<const SIZE: u64>(lanes: &mut Lanes, op: &Op, load: &Load) -> Option<()> {
    let (mask, &[output, base]) = (lanes.registers.mask(), op.operands.first_chunk()?);
    if !mask.is_power_of_two() {
        return None;
    }
    let (lane, access) = (
        first_lane(mask),
        Access {
            bytes: SIZE,
            ..load.access
        },
    );
    let address = lanes.registers.get(base, lane).wrapping_add(access.offset);
    let space = access.space.resolve(address).0;
    if (lanes.worker.weak.as_ref()).is_some_and(|weak| weak.follows(&access, space)) {
        return None;
    }
    let (place, storage) = lanes.spaces.place(&access, lane, address)?;
    let word = place.bytes().part(0, SIZE);
    if storage?
        .undefined_bits(word)
        .is_some_and(|bits| bits.load() != 0)
    {
        return None;
    }
    (lanes.registers).set(output, lane, extend::<SIZE>(load.is_signed, word.load()));
    lanes.registers.define(output);
    Some(())
}

#[inline(never)]
fn sparse<const SIZE: u64, const MOST: usize>(lanes: &mut Lanes, op: &Op, load: &Load) -> Checked {
    let (outputs, base) = operands::<MOST>(op);
    if is_followed(lanes, &load.access, base) {
        run_weakly::<SIZE>(lanes, op, load)
    } else {
        by_lanes::<SIZE, MOST>(lanes, outputs, base, load, None)
    }
}

#[inline(never)]
fn run_weakly<const SIZE: u64>(lanes: &mut Lanes, op: &Op, load: &Load) -> Checked {
    weakly(lanes, op, &load.access, |lanes, weak| {
        by_weak_lanes::<SIZE>(lanes, op, load, weak)
    })
}

#[inline(never)]
fn by_weak_lanes<const SIZE: u64>(
    lanes: &mut Lanes,
    op: &Op,
    load: &Load,
    weak: &mut WeakAccess,
) -> Checked {
    by_lanes::<SIZE, MAX_ELEMENTS>(lanes, op.outputs(), op.inputs()[0], load, Some(weak))
}

#[inline(always)]
fn extend<const SIZE: u64>(is_signed: bool, value: u64) -> u64 {
    let sign = u64::from(is_signed) << (8 * SIZE - 1);
    (value ^ sign).wrapping_sub(sign)
}

/// The quick way, for many lanes that read defined values from one object. Says whether they do.
#[inline(always)]
fn dense<const SIZE: u64>(
    lanes: &mut Lanes,
    op: &Op,
    outputs: &[Row],
    base: Row,
    load: &Load,
) -> Checked<bool> {
    let (access, mask, mut list) = (&load.access, lanes.registers.mask(), None);
    let bases = lanes.registers.row(base);
    let Some(footprint) = &lanes.spaces.footprint(access, mask, bases, &mut list) else {
        return Ok(false);
    };
    if let Some(undefined) = footprint.span.undefined_bits()
        && !footprint.offsets.are_zero::<SIZE>(undefined)
    {
        return Ok(false);
    }
    if (lanes.worker.weak.as_ref()).is_some_and(|weak| weak.follows(access, footprint.space)) {
        let mut is_whole = true;
        weakly(
            lanes,
            op,
            access,
            #[inline(always)]
            |lanes, weak| {
                is_whole = weak.takes_whole_load(footprint, mask, &wanted(load)[..outputs.len()]);
                if is_whole {
                    Ok(())
                } else {
                    by_weak_lanes::<SIZE>(lanes, op, load, weak)
                }
            },
        )?;
        if !is_whole {
            return Ok(true);
        }
    }
    let is_signed = load.is_signed;
    for (index, &output) in outputs.iter().enumerate() {
        let row = lanes.registers.row_mut(output);
        footprint.gather::<SIZE>(index, row, |it| extend::<SIZE>(is_signed, it));
        lanes.registers.define(output);
    }
    Ok(true)
}

/// The bytes of each element that can race. A load that may cover a neighbour's does not use them.
fn wanted(load: &Load) -> &[u8; MAX_ELEMENTS] {
    if load.overreads {
        &[0; _]
    } else {
        &load.wanted
    }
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
    let (shadows, mut fresh) = (&mut [Shadow::default(); MOST][..outputs.len()], None);
    // Unless memory is weak, lanes that read one address get one value, even if the host is writing it.
    let (mut loaded_from, mut read_host) = (None, false);
    for lane in lanes_of(lanes.registers.mask()) {
        let address = lanes.registers.get(base, lane).wrapping_add(access.offset);
        if loaded_from != Some(address) {
            loaded_from = None;
            if let Some((place, storage)) = lanes.spaces.place(access, lane, address) {
                read_host |= matches!(place, Place::Host(_));
                if let Some(weak) = &mut weak {
                    weak.load::<SIZE>(lane, address, place, values, wanted(load))?;
                } else {
                    for (index, value) in values.iter_mut().enumerate() {
                        *value = place.bytes().element(index, SIZE).load();
                    }
                    loaded_from = (!matches!(place, Place::Private(_))).then_some(address);
                }
                for (index, shadow) in shadows.iter_mut().enumerate() {
                    let word = place.bytes().element(index, SIZE);
                    *shadow = storage.map_or_else(Shadow::default, |it| it.shadow(word));
                }
            } else {
                let weak = weak.as_deref_mut();
                let read = if access.is_split_at(address) {
                    in_pieces
                } else {
                    partly
                };
                read_host |= read(lanes, load, lane, address, (values, shadows), weak)?;
            }
            if !shadows.iter().all(|shadow| shadow.is_defined()) {
                settle::<SIZE>(lanes, load, (lane, address), shadows, &mut fresh);
            }
        }
        for ((&output, &value), &shadow) in outputs.iter().zip(&*values).zip(&*shadows) {
            (lanes.registers).set(output, lane, extend::<SIZE>(load.is_signed, value));
            lanes.registers.set_shadow(output, lane, shadow);
        }
    }
    if read_host {
        lanes.worker.stats.host_reads += 1;
        lanes.activity.read_outside = true;
    }
    Ok(())
}

/// Turns the shadows of memory into those of registers. All lanes share the cause in `fresh`.
#[cold]
fn settle<const SIZE: u64>(
    lanes: &Lanes,
    load: &Load,
    (lane, address): (usize, u64),
    shadows: &mut [Shadow],
    fresh: &mut Option<Cause>,
) {
    for (shadow, used) in shadows.iter_mut().zip(load.used) {
        // Code that overreads drops what it has no right to by arithmetic that no shadow can follow.
        let is_whole = shadow.bits == u64::MAX >> (64 - 8 * SIZE);
        if used == 0 || load.overreads && (!is_whole || load.access.order.scope.is_some()) {
            shadow.bits = 0;
        }
        shadow.bits = extend::<SIZE>(load.is_signed, shadow.bits);
        if !shadow.is_defined() && shadow.cause == Cause::FRESH {
            let new = || undefined::loaded_here(lanes, lane, load.access.space, address);
            shadow.cause = *fresh.get_or_insert_with(new);
        }
    }
}

/// Returns whether it read host memory.
#[inline(never)]
fn in_pieces(
    lanes: &mut Lanes,
    load: &Load,
    lane: usize,
    address: u64,
    (values, shadows): (&mut [u64], &mut [Shadow]),
    mut weak: Option<&mut WeakAccess>,
) -> Checked<bool> {
    let mut read_host = false;
    values.fill(0);
    shadows.fill(Shadow::default());
    pieces::each(&load.access, address, |piece, address, index, shift| {
        let Some((place, storage)) = lanes.spaces.place(piece, lane, address) else {
            return Err(invalid(lanes, piece, lane, address));
        };
        read_host |= matches!(place, Place::Host(_));
        let value = &mut [place.bytes().load()];
        if let Some(weak) = &mut weak {
            let read = match piece.bytes {
                1 => WeakAccess::load::<1>,
                2 => WeakAccess::load::<2>,
                4 => WeakAccess::load::<4>,
                _ => WeakAccess::load::<8>,
            };
            read(weak, lane, address, place, value, wanted(load))?;
        }
        values[index] |= value[0] << shift;
        let shadow = storage.map_or_else(Shadow::default, |it| it.shadow(place.bytes()));
        if !shadow.is_defined() {
            let bits = shadows[index].bits | shadow.bits << shift;
            shadows[index] = Shadow { bits, ..shadow };
        }
        Ok(())
    })?;
    Ok(read_host)
}

/// A load of invalid bytes is a fault, unless a hint excuses it or the compiler has only widened it.
/// Those bytes are then garbage. Returns whether it read host memory.
#[cold]
fn partly(
    lanes: &mut Lanes,
    load: &Load,
    lane: usize,
    address: u64,
    (values, shadows): (&mut [u64], &mut [Shadow]),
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
    shadows.fill(Shadow::default());
    for at in 0..access.bytes {
        let (index, byte) = ((at / size) as usize, at % size);
        let found = (lanes.spaces).place(&one_byte, lane, address.wrapping_add(at));
        let place = found.map(|(place, _)| place);
        if let Some(Place::Host(_)) = place {
            read_host = true;
            (weak.iter_mut()).for_each(|weak| weak.bypass(address.wrapping_add(at)));
        }
        if let Some((place, Some(storage))) = found
            && let Shadow {
                bits: bits @ 1..,
                cause,
            } = storage.shadow(place.bytes())
        {
            let bits = shadows[index].bits | bits << (8 * byte);
            shadows[index] = Shadow { bits, cause };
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
    Err(invalid(lanes, access, lane, address))
}
