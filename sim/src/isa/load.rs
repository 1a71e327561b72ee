//! `ld`.

use super::transfer::{Form, MAX_ELEMENTS, Transfer};
use super::{Decoded, Decoder};
use crate::error::Checked;
use crate::lanes::{Lanes, WARP_SIZE, first_lane, lanes_of};
use crate::lower::Usage;
use crate::memory::{Access, Element, Place, Use, read_value, resolve};
use crate::op::Slot;
use crate::types::Space;
use crate::vector::Vectors;

struct Load {
    transfer: Transfer,
    /// Whether `sim.overread` has marked it.
    overreads: bool,
    /// Its destinations, as `usage` knows them.
    registers: Vec<Slot>,
    usage: Usage,
}

pub fn decode(d: &mut Decoder) -> Decoded {
    let overreads = std::mem::take(&mut d.builder.overread);
    let form = Form::decode(d)?;
    let [outputs, address] = d.exactly()?;
    let (outputs, element) = (form.elements(d, outputs, Use::Load)?, form.element);
    if let Some(fields) = form.param_fields(d, address, Use::Load)? {
        for (output, (row, shift, _)) in outputs.into_iter().zip(fields) {
            d.assign(output, [row], move |[row]| element.extend(row >> shift));
        }
        return Ok(());
    }
    let address = d.address(address, form.space)?;
    let load = Load {
        transfer: form.transfer(address, Use::Load),
        overreads,
        registers: outputs.clone(),
        usage: d.builder.usage.clone(),
    };
    let run = match (element.bytes(), form.count) {
        (1, 1) => load_lanes::<1, 1>,
        (2, 1) => load_lanes::<2, 1>,
        (4, 1) => load_lanes::<4, 1>,
        (8, 1) => load_lanes::<8, 1>,
        (1, _) => load_lanes::<1, MAX_ELEMENTS>,
        (2, _) => load_lanes::<2, MAX_ELEMENTS>,
        (4, _) => load_lanes::<4, MAX_ELEMENTS>,
        _ => load_lanes::<8, MAX_ELEMENTS>,
    };
    if matches!(address.space, Space::Shared | Space::Global)
        && address.base.is_constant()
        && load.transfer.order.scope.is_none()
    {
        d.builder.speculation.loads.push(d.builder.ops.len());
    }
    d.compute(&outputs, &[address.base], move |lanes, slots| {
        run(lanes, slots, &load)
    });
    Ok(())
}

/// Loads at most `MOST` elements of `SIZE` bytes in each lane.
fn load_lanes<const SIZE: usize, const MOST: usize>(
    lanes: &mut Lanes,
    slots: &[Slot],
    load: &Load,
) -> Checked {
    let (outputs, base) = slots.split_at(if MOST == 1 { 1 } else { slots.len() - 1 });
    let (base, transfer) = (base[0], &load.transfer);
    let Transfer {
        access,
        offset,
        element,
        order,
        line,
    } = *transfer;
    // Loops that wait are made of volatile and atomic loads.
    if order.scope.is_some() {
        lanes.note_poll(
            line,
            access,
            lanes.get(base, first_lane(lanes.mask)).wrapping_add(offset),
        );
    }
    if lanes.chip.weak.is_some() && !lanes.are_all_private(transfer, base) {
        return load_weakly::<SIZE>(lanes, outputs, base, load);
    }
    if let Some(vectors) = lanes.vectors_for(lanes.mask)
        && load_plain::<SIZE>(lanes, vectors, outputs, base, transfer).is_some()
    {
        return Ok(());
    }
    let mut values = [0; MOST];
    // Lanes that read one address get one value, even if the host is writing it.
    let mut loaded_from = None;
    let mut read_host = false;
    for lane in lanes_of(lanes.mask) {
        let address = lanes.get(base, lane).wrapping_add(offset);
        if loaded_from != Some(address) {
            let values = &mut values[..outputs.len()];
            if let Some(place) = lanes.place(access, lane, address) {
                values
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, value)| *value = place.load::<SIZE>(index));
                read_host |= matches!(place, Place::Host(_));
                loaded_from = (!matches!(place, Place::Private(_))).then_some(address);
            } else {
                read_host |= load_partly(lanes, load, lane, address, values)?;
                loaded_from = None;
            }
        }
        outputs
            .iter()
            .zip(values)
            .for_each(|(&output, value)| lanes.set(output, lane, element.extend(value)));
    }
    lanes.note_host_read(read_host);
    Ok(())
}

#[inline(never)]
fn load_weakly<const SIZE: usize>(
    lanes: &mut Lanes,
    outputs: &[Slot],
    base: Slot,
    load: &Load,
) -> Checked {
    let transfer = &load.transfer;
    let Transfer {
        access,
        offset,
        order,
        line,
        ..
    } = *transfer;
    lanes.weakly(access, order, line, |lanes, step| {
        if step.is_plain_and_fresh()
            && let Some(vectors) = lanes.vectors_for(lanes.mask)
            && lanes.reach_only(transfer, base, |space| !step.checks_races_in(space))
            && load_plain::<SIZE>(lanes, vectors, outputs, base, transfer).is_some()
        {
            return Ok(());
        }
        let mut values = [0; MAX_ELEMENTS];
        let values = &mut values[..outputs.len()];
        for lane in lanes_of(lanes.mask) {
            let address = lanes.get(base, lane).wrapping_add(offset);
            let element = |index: usize| Element {
                lane,
                address: address + (index * SIZE) as u64,
                bytes: SIZE,
            };
            if let Some(place) = lanes.place(access, lane, address) {
                for (index, value) in values.iter_mut().enumerate() {
                    *value = step.load::<SIZE>(element(index), &place, index);
                }
                // A load that may cover a neighbour's bytes does not use them.
                if step.checks_races_in(access.resolve(address).0) && !load.overreads {
                    for (index, &register) in load.registers.iter().enumerate() {
                        let used = load.usage.wanted(register) & u8::MAX >> (8 - SIZE);
                        step.check_race(lanes.shared, element(index), used, false)?;
                    }
                }
            } else {
                for at in (0..access.bytes).step_by(8) {
                    let byte = Access { bytes: 1, ..access };
                    if let Some(Place::Host(span)) =
                        lanes.place(byte, lane, address.wrapping_add(at))
                    {
                        step.bypass(span);
                    }
                }
                step.read_host |= load_partly(lanes, load, lane, address, values)?;
            }
            for (&output, &value) in outputs.iter().zip(&*values) {
                lanes.set(output, lane, transfer.element.extend(value));
            }
        }
        lanes.note_host_read(step.read_host);
        Ok(())
    })
}

/// The quick way for many lanes. It changes nothing if it gives up.
#[inline(never)]
fn load_plain<const SIZE: usize>(
    lanes: &mut Lanes,
    vectors: Vectors,
    outputs: &[Slot],
    base: Slot,
    transfer: &Transfer,
) -> Option<()> {
    let (bases, sign) = (*lanes.row(base), transfer.element.sign());
    let mut values = [0; WARP_SIZE];
    for (index, &output) in outputs.iter().enumerate() {
        lanes.visit_plain(transfer.access, &bases, transfer.offset, |lane, bytes| {
            values[lane] = (read_value(&bytes[index * SIZE..][..SIZE]) ^ sign).wrapping_sub(sign);
        })?;
        vectors.blend(lanes, output, &values);
    }
    Some(())
}

/// A refused load is a fault, unless a hint excuses it or the compiler has only widened it. Its
/// invalid bytes are then garbage. Returns whether it read host memory.
#[cold]
fn load_partly(
    lanes: &mut Lanes,
    load: &Load,
    lane: usize,
    address: u64,
    values: &mut [u64],
) -> Checked<bool> {
    let Transfer {
        access, element, ..
    } = load.transfer;
    let mut garbage = fastrand::Rng::with_seed(lanes.chip.config.seed ^ address);
    let (mut valid, mut lacks_needed_byte, mut read_host) = (0, false, false);
    values.fill(0);
    for at in 0..access.bytes {
        let (index, byte) = ((at / element.bytes()) as usize, at % element.bytes());
        let place = lanes.place(
            Access { bytes: 1, ..access },
            lane,
            address.wrapping_add(at),
        );
        valid += u64::from(place.is_some());
        lacks_needed_byte |= place.is_none() && load.usage.needs(load.registers[index], byte);
        read_host |= matches!(place, Some(Place::Host(_)));
        values[index] |=
            place.map_or_else(|| garbage.u64(..256), |place| place.load::<1>(0)) << (8 * byte);
    }
    // A sign would spread from an invalid byte, and a volatile load is never widened.
    let is_widened = 2 * valid > access.bytes
        && !lacks_needed_byte
        && !element.is_signed()
        && load.transfer.order.scope.is_none();
    if address.is_multiple_of(access.bytes) && (is_widened || load.overreads && valid > 0) {
        return Ok(read_host);
    }
    Err(lanes.refusal(access, lane, address))
}

impl Lanes<'_> {
    #[inline]
    fn note_host_read(&mut self, happened: bool) {
        self.chip.stats.host_reads += u64::from(happened);
        self.chip.activity.outside_reads += u64::from(happened);
    }

    /// Notes a read by which the lanes may be waiting for another thread.
    pub fn note_poll(&mut self, line: u32, access: Access, address: u64) {
        if access.space != Space::Local && resolve(address).0 != Space::Local {
            self.chip.activity.poll(line, address);
            if access.resolve(address).0 != Space::Shared {
                self.wait_for_memory();
            }
        }
    }
}
