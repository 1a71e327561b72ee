//! What moves values between lanes, or between registers by an index.

use gpuc_sim::front_end::{Action, Field, Row, WaveOp};

use crate::builder::{Builder, Lowered, Scalar, lane};
use crate::instruction::{Dpp, Instruction, Unused};
use crate::isa::Lane;
use crate::operand::{EXEC, M0, Operand, Place, Type};

/// The number of a lane that is not there.
const NONE: u8 = u8::MAX;

/// A row that holds `source` of each lane's number.
fn by_lane(b: &mut Builder, source: impl Fn(u8) -> u8) -> Row {
    let table: [u8; 64] = std::array::from_fn(|lane| source(lane as u8));
    b.map([lane()], move |[lane]| table[lane as usize % 64].into())
}

/// Each lane's value from the lane that `source` names, or else zero, and whether it has got one.
fn pull(b: &mut Builder, value: Row, source: Row, reads_inactive: bool) -> (Row, Row) {
    let readable = if reads_inactive {
        b.constant(u64::MAX)
    } else {
        b.broadcast(b.lanes_in(EXEC))
    };
    let is_there = b.map([source, readable], |[lane, lanes]| {
        u64::from(lane < 64) & lanes >> (lane % 64)
    });
    let pulled = b.result_of(Action::Wave(WaveOp::Gather), &[value, source]);
    (
        b.map([pulled, is_there], |[value, is_there]| {
            value & is_there.wrapping_neg()
        }),
        is_there,
    )
}

fn source_in_rows(control: u32, lane: u8, lanes: u8) -> Option<u8> {
    let (row, within, by) = (lane & !15, lane & 15, control as u8 & 15);
    let if_below = |lane: u8, end: u8| if lane < end { lane } else { NONE };
    let in_row = |within: u8| if within < 16 { row | within } else { NONE };
    Some(match control {
        ..=0xff => lane & !3 | (control >> (2 * (lane & 3))) as u8 & 3,
        0x101..=0x10f => in_row(within + by),
        0x111..=0x11f => in_row(within.wrapping_sub(by)),
        0x121..0x130 => row | within.wrapping_sub(by) & 15,
        0x130 => if_below(lane + 1, lanes),
        0x134 => (lane + 1) % lanes,
        0x138 => if_below(lane.wrapping_sub(1), lanes),
        0x13c => (lane + lanes - 1) % lanes,
        0x140 => lane ^ 15,
        0x141 => lane ^ 7,
        0x142 => if_below(row.wrapping_sub(1), lanes),
        0x143 => {
            if lane < 32 {
                NONE
            } else {
                31
            }
        }
        0x150..0x160 => row | by,
        0x160..0x170 => lane ^ by,
        _ => return None,
    })
}

/// Moves an instruction's first input between lanes, and masks off those that are to do nothing.
pub fn dpp(b: &mut Builder, dpp: Dpp, value: Row) -> Lowered<Row> {
    let lanes = b.setting.lanes as u8;
    match dpp {
        Dpp::Eights {
            lanes,
            reads_inactive,
        } => {
            let source = by_lane(b, |lane| lane & !7 | (lanes >> (3 * (lane & 7))) as u8 & 7);
            Ok(pull(b, value, source, reads_inactive).0)
        }
        Dpp::Rows {
            control,
            row_mask,
            bank_mask,
            reads_zero,
            reads_inactive,
        } => {
            source_in_rows(control, 0, lanes).ok_or("this kind of DPP")?;
            let source = by_lane(b, |lane| {
                source_in_rows(control, lane, lanes).unwrap_or(NONE)
            });
            let (pulled, is_there) = pull(b, value, source, reads_inactive);
            let is_enabled = by_lane(b, |lane| {
                (row_mask >> (lane / 16) & bank_mask >> (lane / 4 % 4)) as u8 & 1
            });
            let runs = b.map([is_enabled, is_there], move |[is_enabled, is_there]| {
                is_enabled & (is_there | u64::from(reads_zero))
            });
            b.keep_lanes(runs);
            Ok(pulled)
        }
    }
}

/// The number that is added to an indexed register's.
fn index(b: &mut Builder) -> Lowered<Row> {
    let mut m0 = b.scalar(&Operand::new(Place::Scalar(M0), Type::U32))?;
    if !b.setting.chip.is_gfx11() {
        m0.field = Field { shift: 0, bits: 8 };
    }
    Ok(b.alone(m0))
}

pub fn read_indexed(b: &mut Builder, operand: &Operand) -> Lowered<Row> {
    let (first, index) = (b.register(operand, 0)?, index(b)?);
    Ok(b.result_of(
        Action::Wave(WaveOp::ReadIndexed(b.rows_from(first))),
        &[first, index],
    ))
}

pub fn write_indexed(b: &mut Builder, operand: &Operand, value: Row) -> Lowered {
    let (first, index) = (b.register(operand, 0)?, index(b)?);
    b.push(
        Action::Wave(WaveOp::WriteIndexed(b.rows_from(first))),
        &[first],
        &[value, index],
    );
    Ok(())
}

pub fn lower(b: &mut Builder, it: &Instruction, what: Lane) -> Lowered {
    let (output, input, last) = (
        &it.outputs[0],
        &it.inputs[0],
        u64::from(b.setting.lanes - 1),
    );
    let offset = it.modifiers.offset as u64;
    if it.modifiers.dpp.is_some() {
        return Err("DPP on this instruction".into());
    }
    let value = match what {
        Lane::Read | Lane::ReadFirst => return read_lane(b, it, what),
        Lane::Write => {
            b.mask = match it.inputs[1].constant() {
                Some(lane) => b.constant(1 << (lane & last)),
                None => {
                    let lane = b.scalar(&it.inputs[1])?;
                    b.map_scalar([lane], move |[lane]| 1 << (lane & last))
                }
            };
            let (scalar, row) = (b.scalar(input)?, b.register(output, 0)?);
            b.push(
                Action::Wave(WaveOp::Broadcast(scalar.field)),
                &[row],
                &[scalar.row],
            );
            return Ok(());
        }
        Lane::Swap => {
            let (first, second) = (b.input(input)?, b.input(output)?);
            let [first, second] = [first, second].map(|row| b.map([row], |[it]| it));
            b.write(input, second, Unused::Keep)?;
            first
        }
        Lane::Relative { reads, writes } => {
            let value = if reads {
                read_indexed(b, input)?
            } else {
                b.input(input)?
            };
            if writes {
                return write_indexed(b, output, value);
            }
            value
        }
        Lane::PermuteRow { crosses } => {
            let (value, low, high) = (
                b.input(input)?,
                b.input(&it.inputs[1])?,
                b.input(&it.inputs[2])?,
            );
            let selectors = b.join(low, high);
            let other_row = u64::from(crosses) << 4;
            let source = b.map([lane(), selectors], move |[lane, all]| {
                lane & !15 ^ other_row | all >> (4 * (lane & 15)) & 15
            });
            let (pulled, is_there) = pull(b, value, source, it.modifiers.op_sel & 1 != 0);
            if it.modifiers.op_sel & 2 == 0 {
                b.keep_lanes(is_there);
            }
            pulled
        }
        Lane::SwapHalves if b.setting.lanes == 32 => return Ok(()),
        Lane::SwapHalves => {
            let (value, source) = (b.input(input)?, by_lane(b, |lane| lane ^ 32));
            pull(b, value, source, true).0
        }
        Lane::Swizzle => {
            let [and, or, xor] = [0, 5, 10].map(|at| (offset >> at) as u8 & 31);
            let source = match offset {
                ..0x8000 => by_lane(b, |lane| lane & 32 | (lane & and | or) ^ xor),
                0x8000..0xc000 => {
                    by_lane(b, |lane| lane & !3 | (offset >> (2 * (lane & 3))) as u8 & 3)
                }
                _ => return Err("a swizzle that rotates or serves an FFT".into()),
            };
            let value = b.input(input)?;
            pull(b, value, source, false).0
        }
        Lane::Push | Lane::Pull => {
            // gfx11 permutes each half of 64 lanes by itself.
            let reach = if b.setting.chip.is_gfx11() { 31 } else { last };
            let (address, value) = (b.input(input)?, b.input(&it.inputs[1])?);
            let other = b.map([address, lane()], move |[address, lane]| {
                lane & !reach | address.wrapping_add(offset) >> 2 & reach
            });
            match what {
                Lane::Push => b.result_of(Action::Wave(WaveOp::Scatter), &[value, other]),
                _ => pull(b, value, other, false).0,
            }
        }
    };
    b.write(output, value, Unused::Keep)
}

fn read_lane(b: &mut Builder, it: &Instruction, what: Lane) -> Lowered {
    let lane = match what {
        // With no lane active this is 64, which is lane 0.
        Lane::ReadFirst => {
            b.map_scalar([b.lanes_in(EXEC)], |[lanes]| lanes.trailing_zeros().into())
        }
        _ => {
            let lane = b.scalar(&it.inputs[1])?;
            b.alone(lane)
        }
    };
    let (value, output, row) = (
        b.temporary(),
        b.scalar_output(&it.outputs[0])?,
        b.register(&it.inputs[0], 0)?,
    );
    b.push_scalar(Action::Wave(WaveOp::Gather), &[value], &[row, lane]);
    b.move_scalar(output, Scalar::whole(value));
    Ok(())
}
