//! Loads and stores, and the hints by which device code tells the simulator what they may touch.

use super::address::Address;
use super::{Decoded, Decoder};
use crate::error::{Checked, Fault};
use crate::lanes::{Lanes, WARP_SIZE, first_lane, lanes_of};
use crate::lower::Name;
use crate::memory::{Access, Place, Use, read_value, resolve};
use crate::op::Slot;
use crate::syntax::Operand;
use crate::types::{Space, Type};
use crate::vector::Vectors;

pub const SCOPES: [&str; 4] = ["cta", "cluster", "gpu", "sys"];
const MAX_ELEMENTS: usize = 8;

#[derive(Clone, Copy)]
struct Transfer {
    access: Access,
    offset: u64,
    element: Type,
    /// For a volatile or atomic load, its line. Loops that wait are made of these.
    poll: Option<u32>,
    overreads: bool,
}

/// The modifiers that loads and stores share.
struct Form {
    space: Space,
    element: Type,
    is_strong: bool,
    is_wide: bool,
    count: usize,
}

impl Form {
    fn decode(d: &mut Decoder) -> Decoded<Self> {
        let is_strong = d
            .one_of(&["volatile", "relaxed", "acquire", "release"])
            .is_some();
        d.one_of(&SCOPES);
        // None of these changes what a correct program reads.
        while d
            .one_of(&[
                "weak", "mmio", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt",
            ])
            .is_some()
        {}
        while d
            .take(|word| (word.starts_with("L1::") || word.starts_with("L2::")).then_some(()))
            .is_some()
        {}
        let is_wide = d.flag("b128");
        let (ty, count) = if is_wide {
            (Type::U64, 2)
        } else {
            (
                d.ty()?,
                d.choice(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1),
            )
        };
        let element = if ty.paired {
            Type::unsigned(2 * ty.bits)
        } else {
            ty
        };
        Ok(Self {
            space: d.space(),
            element,
            is_strong,
            is_wide,
            count,
        })
    }

    /// The slot of each element that is loaded or stored.
    fn elements(&self, d: &mut Decoder, operand: &Operand, purpose: Use) -> Decoded<Vec<Slot>> {
        let operands = match operand {
            _ if self.is_wide => return Ok(d.wide_register(operand)?.into()),
            Operand::List(elements) => elements,
            single => std::slice::from_ref(single),
        };
        if operands.len() != self.count {
            return Err(format!("it needs {} elements", self.count));
        }
        operands
            .iter()
            .map(|operand| {
                if purpose == Use::Load {
                    d.output(operand)
                } else {
                    d.input(operand, self.element)
                }
            })
            .collect()
    }

    fn transfer(&self, address: Address, purpose: Use) -> Transfer {
        let access = Access {
            space: address.space,
            bytes: self.element.bytes() * self.count as u64,
            purpose,
        };
        Transfer {
            access,
            offset: address.offset,
            element: self.element,
            poll: None,
            overreads: false,
        }
    }

    /// If the address names a call's parameter, which lives in registers: the row and first bit
    /// of each element, and whether the element is all that the row holds.
    fn param_fields(
        &self,
        d: &Decoder,
        address: &Operand,
    ) -> Decoded<Option<Vec<(Slot, u64, bool)>>> {
        let (Space::Param, &Operand::Address(Some(name), offset)) = (self.space, address) else {
            return Ok(None);
        };
        let Some(Name::Rows {
            first,
            bytes,
            is_param: true,
        }) = d.builder.lookup(name)
        else {
            return Ok(None);
        };
        let size = self.element.bytes();
        if !offset.is_multiple_of(size) || offset.saturating_add(size * self.count as u64) > bytes {
            return Err(format!("it is misaligned or out of bounds in `{name}`"));
        }
        let field = |at: u64| {
            (
                Slot::register(first + (at / 8) as u32),
                at % 8 * 8,
                size == (bytes - at / 8 * 8).min(8),
            )
        };
        Ok(Some(
            (0..self.count as u64)
                .map(|index| field(offset + index * size))
                .collect(),
        ))
    }
}

pub fn load(d: &mut Decoder) -> Decoded {
    let overreads = std::mem::take(&mut d.builder.overread);
    let form = Form::decode(d)?;
    let [outputs, address] = d.exactly()?;
    let (outputs, element) = (form.elements(d, outputs, Use::Load)?, form.element);
    if let Some(fields) = form.param_fields(d, address)? {
        for (output, (row, shift, _)) in outputs.into_iter().zip(fields) {
            d.assign(output, [row], move |[row]| element.extend(row >> shift));
        }
        return Ok(());
    }
    let address = d.address(address, form.space)?;
    let poll = form.is_strong.then_some(d.builder.origin.ptx_line);
    let transfer = Transfer {
        poll,
        overreads,
        ..form.transfer(address, Use::Load)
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
        run(lanes, slots, &transfer)
    });
    Ok(())
}

/// Loads at most `MOST` elements of `SIZE` bytes in each lane.
fn load_lanes<const SIZE: usize, const MOST: usize>(
    lanes: &mut Lanes,
    slots: &[Slot],
    transfer: &Transfer,
) -> Checked {
    let (outputs, base) = slots.split_at(if MOST == 1 { 1 } else { slots.len() - 1 });
    let (
        base,
        Transfer {
            access,
            offset,
            element,
            ..
        },
    ) = (base[0], *transfer);
    if let Some(line) = transfer.poll {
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
                read_host |= load_partly(lanes, transfer, lane, address, values)?;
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

/// A refused load is a fault, unless it may overread and has a valid byte. Its other bytes are
/// then garbage. Returns whether it read host memory.
#[cold]
fn load_partly(
    lanes: &mut Lanes,
    transfer: &Transfer,
    lane: usize,
    address: u64,
    values: &mut [u64],
) -> Checked<bool> {
    let Transfer {
        access, element, ..
    } = *transfer;
    let mut read_host = None;
    if transfer.overreads && address.is_multiple_of(access.bytes) {
        let mut garbage = fastrand::Rng::with_seed(lanes.chip.config.seed ^ address);
        values.fill(0);
        for at in 0..access.bytes {
            let place = lanes.place(Access { bytes: 1, ..access }, lane, address + at);
            read_host = place
                .as_ref()
                .map(|place| matches!(place, Place::Host(_)))
                .or(read_host);
            let byte = place.map_or_else(|| garbage.u64(..256), |place| place.load::<1>(0));
            values[(at / element.bytes()) as usize] |= byte << (at % element.bytes() * 8);
        }
    }
    read_host.ok_or_else(|| lanes.refusal(access, lane, address))
}

impl Lanes<'_> {
    /// Notes a read by which the lanes may be waiting for another thread.
    pub fn note_poll(&mut self, line: u32, access: Access, address: u64) {
        if access.space != Space::Local && resolve(address).0 != Space::Local {
            self.chip.activity.poll(line, address);
        }
    }
}

pub fn store(d: &mut Decoder) -> Decoded {
    let form = Form::decode(d)?;
    let [address, values] = d.exactly()?;
    let (mut inputs, mask) = (form.elements(d, values, Use::Store)?, form.element.mask());
    if let Some(fields) = form.param_fields(d, address)? {
        for (input, (row, shift, fills_row)) in inputs.into_iter().zip(fields) {
            if fills_row {
                d.assign(row, [input], |[value]| value);
            } else {
                d.assign(row, [row, input], move |[row, value]| {
                    row & !(mask << shift) | (value & mask) << shift
                });
            }
        }
        return Ok(());
    }
    let address = d.address(address, form.space)?;
    let transfer = form.transfer(address, Use::Store);
    let run = match form.element.bytes() {
        1 => store_lanes::<1>,
        2 => store_lanes::<2>,
        4 => store_lanes::<4>,
        _ => store_lanes::<8>,
    };
    inputs.insert(0, address.base);
    d.compute(&[], &inputs, move |lanes, slots| {
        run(lanes, slots, &transfer)
    });
    Ok(())
}

fn store_lanes<const SIZE: usize>(
    lanes: &mut Lanes,
    slots: &[Slot],
    transfer: &Transfer,
) -> Checked {
    let (base, inputs, Transfer { access, offset, .. }) = (slots[0], &slots[1..], *transfer);
    if lanes.vectors_for(lanes.mask).is_some()
        && store_plain::<SIZE>(lanes, base, inputs, transfer).is_some()
    {
        return Ok(());
    }
    let mut values = [0; MAX_ELEMENTS];
    let mut changed = false;
    for lane in lanes_of(lanes.mask) {
        let address = lanes.get(base, lane).wrapping_add(offset);
        values
            .iter_mut()
            .zip(inputs)
            .for_each(|(value, &input)| *value = lanes.get(input, lane));
        let Some(mut place) = lanes.place(access, lane, address) else {
            return Err(lanes.refusal(access, lane, address));
        };
        for (index, &value) in values[..inputs.len()].iter().enumerate() {
            changed |= place.store::<SIZE>(index, value);
        }
    }
    lanes.chip.activity.changes += u64::from(changed);
    Ok(())
}

/// The quick way for many lanes. If it gives up, storing the same values again does no harm.
#[inline(never)]
fn store_plain<const SIZE: usize>(
    lanes: &mut Lanes,
    base: Slot,
    inputs: &[Slot],
    transfer: &Transfer,
) -> Option<()> {
    let bases = *lanes.row(base);
    for (index, &input) in inputs.iter().enumerate() {
        let values = *lanes.row(input);
        let mut changed = false;
        let is_public =
            lanes.visit_plain(transfer.access, &bases, transfer.offset, |lane, bytes| {
                let (old, new) = (
                    &mut bytes[index * SIZE..][..SIZE],
                    &values[lane].to_le_bytes()[..SIZE],
                );
                changed |= old != new;
                old.copy_from_slice(new);
            });
        lanes.chip.activity.changes += u64::from(changed && is_public != Some(false));
        is_public?;
    }
    Some(())
}

/// There are no caches to fill, and a prefetch never faults.
pub fn prefetch(d: &mut Decoder) -> Decoded {
    d.space();
    d.required(&["L1", "L2", "L2::evict_last", "L2::evict_normal"])?;
    d.compute(&[], &[], |_, _| Ok(()));
    Ok(())
}

pub fn hint(d: &mut Decoder) -> Decoded {
    let forbidden = match d.required(&["forbid", "allow", "overread"])? {
        "overread" => {
            d.builder.overread = true;
            return d.exactly::<0>().map(drop);
        }
        hint => hint == "forbid",
    };
    let inputs = d.inputs(d.exactly()?, [Type::U64; 2])?;
    d.compute(&[], &inputs, move |lanes, slots| {
        for lane in lanes_of(lanes.mask) {
            let (address, bytes) = (lanes.get(slots[0], lane), lanes.get(slots[1], lane));
            if bytes != 0 && !lanes.chip.memory.set_forbidden(address, bytes, forbidden) {
                let rule = "only a range within one variable or allocation of device memory can be forbidden or allowed";
                return Err(Fault::new(lane, format!("invalid hint for {bytes} bytes at {address:#x}: {rule}")));
            }
        }
        Ok(())
    });
    Ok(())
}
