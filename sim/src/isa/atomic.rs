//! Atomic read-modify-writes.

use super::float::{Style, pick_extremum};
use super::{Decoded, Decoder, ordering};
use crate::error::Checked;
use crate::lanes::{Lanes, first_lane, lanes_of};
use crate::memory::{Access, Element, Place, Step, Use, read_value};
use crate::op::Slot;
use crate::softfloat::{Format, Rounding};
use crate::types::{Space, Type};

const OPERATIONS: [&str; 10] = [
    "add", "and", "or", "xor", "inc", "dec", "min", "max", "exch", "cas",
];

/// The new value, from the old one, the operands, and whether the memory is shared.
type Update = Box<dyn Fn(u128, [u128; 2], bool) -> u128 + Send + Sync>;

fn update(operation: &str, ty: Type) -> Decoded<Update> {
    let is_min = operation == "min";
    let on_integers: fn(Type, u64, u64) -> u64 = match (operation, ty.format()) {
        ("exch", _) => return Ok(Box::new(|_, [new, _], _| new)),
        ("cas", _) => {
            return Ok(Box::new(
                |old, [expected, new], _| if old == expected { new } else { old },
            ));
        }
        ("add", Some(format)) => {
            return Ok(Box::new(move |old, [term, _], is_shared| {
                // In global memory, `f32` sums flush subnormal numbers.
                let style = Style {
                    flushes: format == Format::SINGLE && !is_shared,
                    ..Style::plain(format)
                };
                let sum = |terms: [u64; 2]| {
                    style.result(format.add(terms.map(|x| style.operand(x)), Rounding::NearestEven))
                };
                ty.each([old as u64, term as u64], sum).into()
            }));
        }
        ("min" | "max", Some(format)) => {
            return Ok(Box::new(move |old, [b, _], _| {
                ty.each([old as u64, b as u64], |pair| {
                    pick_extremum(format, is_min, pair)
                })
                .into()
            }));
        }
        (_, Some(_)) => return Err("it needs an integer type".into()),
        ("add", _) => |_, old, b| old.wrapping_add(b),
        ("and", _) => |_, old, b| old & b,
        ("or", _) => |_, old, b| old | b,
        ("xor", _) => |_, old, b| old ^ b,
        ("inc", _) => |_, old, b| if old >= b { 0 } else { old + 1 },
        ("dec", _) => |_, old, b| if old == 0 || old > b { b } else { old - 1 },
        ("min", _) => |ty, old, b| if ty.rank(b) < ty.rank(old) { b } else { old },
        _ => |ty, old, b| if ty.rank(b) > ty.rank(old) { b } else { old },
    };
    Ok(Box::new(move |old, [b, _], _| {
        on_integers(ty, old as u64, b as u64).into()
    }))
}

pub fn read_modify_write(d: &mut Decoder) -> Decoded {
    let operation = d.required(&OPERATIONS)?;
    let mut order = ordering::of_update(d);
    d.flag("noftz");
    let is_wide = matches!(operation, "exch" | "cas") && d.flag("b128");
    let (space, ty) = (d.space(), if is_wide { Type::U64 } else { d.ty()? });
    let (output, address, operands) = match (d.opcode, d.operands) {
        ("atom", [output, address, operands @ ..]) => (Some(output), address, operands),
        ("red", [address, operands @ ..]) => (None, address, operands),
        _ => return Err("it has too few operands".into()),
    };
    if operands.len() != 1 + usize::from(operation == "cas") {
        return Err("it has the wrong number of operands".into());
    }

    // Every value takes two slots, of which the upper matters only with 128 bits.
    let (address, zero, unused) = (
        d.address(address, space)?,
        d.builder.constant(0),
        d.builder.temporary(),
    );
    let outputs = match output {
        Some(output) if is_wide => d.wide_register(output)?,
        Some(output) => [d.output(output)?, unused],
        None => [unused; 2],
    };
    let mut inputs = [address.base, zero, zero, zero, zero];
    for (halves, operand) in inputs[1..].chunks_mut(2).zip(operands) {
        halves.copy_from_slice(&if is_wide {
            d.wide_register(operand)?
        } else {
            [d.input(operand, ty)?, zero]
        });
    }
    let access = Access {
        space: address.space,
        bytes: ty.bytes() << u32::from(is_wide),
        purpose: Use::Atomic,
    };
    let atomic = Atomic {
        access,
        offset: address.offset,
        update: update(operation, ty)?,
    };
    let line = d.builder.origin.ptx_line;
    order.is_indivisible = is_wide;
    d.compute(&outputs, &inputs, move |lanes, slots| {
        let polled = lanes
            .get(slots[2], first_lane(lanes.mask))
            .wrapping_add(address.offset);
        if lanes.chip.weak.is_some() {
            lanes.weakly(access, order, line, |lanes, step| {
                atomic.run(lanes, slots, Some(step))
            })?;
        } else {
            atomic.run(lanes, slots, None)?;
        }
        lanes.note_poll(line, access, polled);
        Ok(())
    });
    Ok(())
}

struct Atomic {
    access: Access,
    offset: u64,
    update: Update,
}

impl Atomic {
    #[inline(always)]
    fn run(&self, lanes: &mut Lanes, slots: &[Slot], mut step: Option<&mut Step>) -> Checked {
        let access = self.access;
        let mask = u128::MAX >> (128 - 8 * access.bytes);
        for lane in lanes_of(lanes.mask) {
            let join = |halves: &[Slot]| {
                u128::from(lanes.get(halves[1], lane)) << 64
                    | u128::from(lanes.get(halves[0], lane))
            };
            let operands = [join(&slots[3..]) & mask, join(&slots[5..]) & mask];
            let target = lanes.get(slots[2], lane).wrapping_add(self.offset);
            let is_shared = access.resolve(target).0 == Space::Shared;
            let update = |old| (self.update)(old, operands, is_shared) & mask;
            let Some(Place::Public(bytes)) = lanes.place(access, lane, target) else {
                return Err(lanes.refusal(access, lane, target));
            };
            let newest = bytes
                .chunks(8)
                .rev()
                .fold(0, |upper, half| upper << 64 | u128::from(read_value(half)));
            let halves = (0..access.bytes).step_by(8).map(|offset| Element {
                lane,
                address: target + offset,
                bytes: access.bytes.min(8) as usize,
            });
            let (old, new) = match &mut step {
                Some(step) => update_weakly(step, halves.clone(), newest, update),
                None => (newest, update(newest)),
            };
            bytes.copy_from_slice(&new.to_le_bytes()[..bytes.len()]);
            if let Some(step) = &mut step {
                for half in halves {
                    step.check_race(lanes.shared, half, u8::MAX >> (8 - half.bytes), true)?;
                }
            }
            lanes.set(slots[0], lane, old as u64);
            lanes.set(slots[1], lane, (old >> 64) as u64);
            lanes.chip.activity.changes += u64::from(new != newest);
            lanes.chip.stats.device_atomics += 1;
            if !is_shared {
                lanes.queue_atomic(target);
            }
        }
        Ok(())
    }
}

/// The value that it reads, and the one that memory is to hold.
fn update_weakly(
    step: &mut Step,
    mut halves: impl Iterator<Item = Element>,
    newest: u128,
    update: impl Fn(u128) -> u128,
) -> (u128, u128) {
    let lower = halves.next().expect("an access has a byte");
    let Some(upper) = halves.next() else {
        let (old, new) = step.write(lower, newest as u64, |old| update(old.into()) as u64);
        return (old.into(), new.into());
    };
    // An indivisible write is always the last.
    let new = update(newest);
    step.write(lower, newest as u64, |_| new as u64);
    step.write(upper, (newest >> 64) as u64, |_| (new >> 64) as u64);
    (newest, new)
}
