//! `ld`.

use super::transfer::{Form, MAX_ELEMENTS, Transfer};
use super::{Decoded, Decoder};
use crate::error::Checked;
use crate::lanes::{Lanes, WARP_SIZE, first_lane, lanes_of};
use crate::lower::Usage;
use crate::memory::{Access, Place, Use, read_value, resolve};
use crate::op::Slot;
use crate::types::Space;
use crate::vector::Vectors;

struct Load {
    transfer: Transfer,
    /// For a volatile or atomic load, its line. Loops that wait are made of these.
    poll: Option<u32>,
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
        poll: form.is_strong.then_some(d.builder.origin.ptx_line),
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
    } = *transfer;
    if let Some(line) = load.poll {
        lanes.note_poll(
            line,
            access,
            lanes.get(base, first_lane(lanes.mask)).wrapping_add(offset),
        );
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
    if read_host {
        lanes.chip.stats.host_reads += 1;
        lanes.chip.activity.outside_reads += 1;
    }
    Ok(())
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
        && load.poll.is_none();
    if address.is_multiple_of(access.bytes) && (is_widened || load.overreads && valid > 0) {
        return Ok(read_host);
    }
    Err(lanes.refusal(access, lane, address))
}

impl Lanes<'_> {
    /// Notes a read by which the lanes may be waiting for another thread.
    pub fn note_poll(&mut self, line: u32, access: Access, address: u64) {
        if access.space != Space::Local && resolve(address).0 != Space::Local {
            self.chip.activity.poll(line, address);
        }
    }
}
