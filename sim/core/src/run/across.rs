//! The ops that move values between a wave's lanes, its scalars and its rows.

use crate::checks::undefined;
use crate::error::Checked;
use crate::lanes::Lanes;
use crate::mask::{MAX_LANES, Mask, lanes_of};
use crate::op::Op;
use crate::registers::{Registers, Row};
use crate::shadow::Shadow;
use crate::wave::{Field, WaveOp};

#[inline(always)]
pub fn run(lanes: &mut Lanes, op: &Op, what: WaveOp, active: Mask) -> Checked {
    let (output, input) = (op.operands[0], op.operands[1]);
    let (all, registers) = (lanes.grid.warp_size.all(), &mut lanes.registers);
    match what {
        WaveOp::Broadcast(field) => {
            let value = field.get(registers.get(input, 0));
            registers.activate(active);
            registers.map(&[output], &|[]| value);
            share_shadow(registers, output, input, |bits, _| field.get(bits));
        }
        WaveOp::Spread(field) => {
            let bits = field.get(registers.get(input, 0));
            registers.activate(active);
            registers.spread(output, bits);
            share_shadow(registers, output, input, |bits, lane| {
                field.get(bits) >> lane & 1
            });
        }
        WaveOp::Ballot { bit, to } => {
            let asked = registers.get(op.operands[2], 0) & all;
            ballot(registers, (output, to), (input, bit), asked);
        }
        _ => return by_index(lanes, op, what, active),
    }
    Ok(())
}

/// Gives each active lane its `part` of a scalar's shadow.
#[inline(always)]
fn share_shadow(
    registers: &mut Registers,
    output: Row,
    scalar: Row,
    part: impl Fn(u64, usize) -> u64,
) {
    let shadow = registers.shadow(scalar, 0);
    if shadow.is_defined() {
        return registers.define(output);
    }
    for lane in lanes_of(registers.mask()) {
        let bits = part(shadow.bits, lane);
        registers.set_shadow(output, lane, Shadow { bits, ..shadow });
    }
}

#[inline(always)]
fn ballot(
    registers: &mut Registers,
    (output, to): (Row, Field),
    (input, bit): (Row, u8),
    asked: Mask,
) {
    let set = registers.bits_of(input, bit, asked);
    registers.set(output, 0, to.set(registers.get(output, 0), set));
    if registers.has_undefined() {
        let (mut shadow, mut doubtful) = (registers.shadow(output, 0), 0);
        for lane in lanes_of(registers.undefined_lanes(input) & asked) {
            let own = registers.shadow(input, lane);
            if own.bits >> bit & 1 != 0 {
                (shadow.cause, doubtful) = (own.cause, doubtful | 1 << lane);
            }
        }
        shadow.bits = to.set(shadow.bits, doubtful);
        registers.set_shadow(output, 0, shadow);
    }
}

#[inline(never)]
fn by_index(lanes: &mut Lanes, op: &Op, what: WaveOp, active: Mask) -> Checked {
    let [output, input, index] = *op.operands else {
        panic!("the op has a value and an index");
    };
    let last_lane = lanes.grid.warp_size.lanes() - 1;
    lanes.registers.activate(active);
    match what {
        WaveOp::Gather => gather(&mut lanes.registers, [output, input, index], last_lane),
        WaveOp::Scatter => {
            undefined::require(lanes, index, last_lane as u64, "an address")?;
            let (registers, mut sent) = (&mut lanes.registers, [(0, Shadow::default()); MAX_LANES]);
            for lane in lanes_of(active) {
                let to = registers.get(index, lane) as usize & last_lane;
                sent[to] = (registers.get(input, lane), registers.shadow(input, lane));
            }
            for lane in lanes_of(active) {
                registers.set(output, lane, sent[lane].0);
                registers.set_shadow(output, lane, sent[lane].1);
            }
        }
        WaveOp::ReadIndexed(rows) | WaveOp::WriteIndexed(rows) => {
            let shadow = lanes.registers.shadow(index, 0);
            if !shadow.is_defined() {
                return Err(undefined::fault(lanes, 0, shadow.cause, "an address"));
            }
            let steps = lanes.registers.get(index, 0);
            let moved = |row: Row| {
                (steps < rows.into()).then(|| Row::register(row.index() as u32 + steps as u32))
            };
            match what {
                WaveOp::ReadIndexed(_) => {
                    lanes.registers.copy(output, moved(input).unwrap_or(input))
                }
                _ => moved(output)
                    .into_iter()
                    .for_each(|to| lanes.registers.copy(to, input)),
            }
        }
        _ => unreachable!("the others have no index"),
    }
    Ok(())
}

/// The output is not the first input, which later lanes still read.
fn gather(registers: &mut Registers, [output, input, index]: [Row; 3], last_lane: usize) {
    for lane in lanes_of(registers.mask()) {
        let from = registers.get(index, lane) as usize & last_lane;
        registers.set(output, lane, registers.get(input, from));
        if registers.has_undefined() {
            let shadow = match registers.shadow(index, lane) {
                choice if choice.bits as usize & last_lane != 0 => Shadow::whole(choice.cause),
                _ => registers.shadow(input, from),
            };
            registers.set_shadow(output, lane, shadow);
        }
    }
}
