//! Branches, calls, barriers, clocks and the hardware's registers.

use std::time::{SystemTime, UNIX_EPOCH};

use gpuc_sim::StopKind;
use gpuc_sim::front_end::{Action, Barrier, Field, Guard, Thread, WaveOp};

use super::{modes, scalar};
use crate::builder::{Builder, Lowered, Scalar, mode, pair, scc};
use crate::chip::Chip;
use crate::instruction::Instruction;
use crate::isa::Control;
use crate::operand::{M0, Operand, Place, SCC, Type};

/// The ticks in a second of `s_memrealtime` and of gfx11's message for the time.
pub const CLOCK_RATE: u64 = 100_000_000;
const STACK_POINTER: Operand = Operand::new(Place::Scalar(32), Type::U32);
const CYCLES_PER_SLEEP: u64 = 64;

/// The numbers of traps, messages and the hardware's registers.
const DEBUG_TRAP: u32 = 3;
const INTERRUPT: u32 = 1;
const FREE_REGISTERS: u32 = 3;
const GET_REAL_TIME: u32 = 131;
const MODE: u32 = 1;
const HW_ID: u32 = 4;
const XCC_ID: u32 = 20;
const HW_ID1: u32 = 23;
const SHADER_CYCLES: u32 = 29;

pub fn lower(b: &mut Builder, it: &Instruction, what: Control) -> Lowered {
    let (number, is_gfx11) = (it.immediate(), b.setting.chip.is_gfx11());
    match what {
        Control::Nothing | Control::Wait | Control::WaitForVector | Control::WaitForScalar => {}
        Control::End => _ = b.push_scalar(Action::Exit, &[], &[]),
        Control::Branch(condition) => {
            // It holds the address, until all ops have their places.
            b.push_scalar(Action::Jump(it.target()), &[], &[]).guard = condition.map(|it| Guard {
                predicate: if it.register == SCC {
                    scc()
                } else {
                    pair(it.register)
                },
                negated: it.is_zero,
            });
        }
        Control::Barrier => barrier(b),
        Control::Sleep => {
            let cycles = CYCLES_PER_SLEEP * u64::from(number & 0x7f);
            let duration = b.constant(cycles);
            b.push_scalar(Action::Sleep { longest: cycles }, &[], &[duration]);
        }
        // With no debugger, the runtime lets the wave go on.
        Control::Trap if number == DEBUG_TRAP => {}
        Control::Trap => _ = b.push_scalar(Action::Stop(StopKind::Trap, "trap".into()), &[], &[]),
        Control::GetPc => save_next(b, it)?,
        Control::SetPc => {
            let (target, top, scale) = (
                b.scalar(&it.inputs[0])?.row,
                b.scalar(&STACK_POINTER)?,
                b.setting.stack_scale,
            );
            let top = b.map_scalar([top], move |[top]| top / scale);
            b.push_scalar(Action::Wave(WaveOp::JumpTo), &[], &[target, top]);
        }
        Control::SwapPc | Control::Call => {
            let target = match what {
                Control::Call => b.constant(b.setting.base + u64::from(it.target())),
                _ => {
                    let target = b.scalar(&it.inputs[0])?;
                    b.map_scalar([target], |[it]| it)
                }
            };
            save_next(b, it)?;
            b.push_scalar(Action::Wave(WaveOp::Call), &[], &[target]);
        }
        Control::GetRegister => get_register(b, it)?,
        Control::SetRegister => match hardware_register(it) {
            (MODE, field) => {
                let value = b.scalar(&it.inputs[1])?;
                set_mode(b, field, value);
            }
            (other, _) => return Err(format!("writes to the hardware's register {other}")),
        },
        Control::SetMode(shift) => {
            let value = b.scalar(&it.inputs[0])?;
            set_mode(b, Field { shift, bits: 4 }, value);
        }
        // An interrupt only wakes a host that would otherwise poll.
        Control::Message if number == INTERRUPT || number == FREE_REGISTERS && is_gfx11 => {}
        Control::Ask if number == GET_REAL_TIME => {
            read(b, it, Action::read_clock(real_time), Field::WHOLE)?
        }
        Control::Message | Control::Ask => return Err("this message".into()),
        Control::RealTime => read(b, it, Action::read_clock(real_time), Field::WHOLE)?,
        Control::Cycles => read(b, it, Action::read_clock(|it| it.cycles()), Field::WHOLE)?,
        Control::IndexOn => {
            let (m0, index) = (
                b.scalar(&Operand::new(Place::Scalar(M0), Type::U32))?,
                b.scalar(&it.inputs[0])?,
            );
            let operands = u64::from(number & 15) << 12;
            b.set_scalar(m0, [m0, index], move |[old, index]| {
                old & !0xf0ff | operands | index & 0xff
            });
            b.indexed = number & 15;
        }
        Control::IndexOff => b.indexed = 0,
        Control::ReadRelative => scalar::relative(b, it, true)?,
        Control::WriteRelative => scalar::relative(b, it, false)?,
    }
    Ok(())
}

fn barrier(b: &mut Builder) {
    let barrier = Barrier {
        is_aligned: true,
        is_for_cluster: false,
        has_count: false,
        waits: true,
        reduction: None,
    };
    let zero = b.constant(0);
    b.push_scalar(Action::Barrier(barrier), &[], &[zero; 3]);
}

fn save_next(b: &mut Builder, it: &Instruction) -> Lowered {
    let (output, next) = (
        b.scalar_output(&it.outputs[0])?,
        b.setting.base + u64::from(it.next()),
    );
    b.set_scalar(output, [], move |[]| next);
    Ok(())
}

/// Real time, because device code uses it to wait for the host and for people.
fn real_time(_: Thread) -> u64 {
    let since = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    (since.as_nanos() * u128::from(CLOCK_RATE) / 1_000_000_000) as u64
}

/// Sets the output to a field of what an op gives.
fn read(b: &mut Builder, it: &Instruction, action: Action, field: Field) -> Lowered {
    let (row, output) = (b.temporary(), b.scalar_output(&it.outputs[0])?);
    b.push_scalar(action, &[row], &[]);
    b.move_scalar(output, Scalar { row, field });
    Ok(())
}

/// The register's number, and the bits of it that an instruction means.
fn hardware_register(it: &Instruction) -> (u32, Field) {
    let code = it.inputs[0].constant().unwrap_or(0) as u32;
    (
        code & 63,
        Field {
            shift: (code >> 6 & 31) as u8,
            bits: (code >> 11 & 31) as u8 + 1,
        },
    )
}

fn set_mode(b: &mut Builder, field: Field, value: Scalar) {
    b.written_modes |= field.set(0, u64::MAX) as u32 & modes::ALL;
    b.move_scalar(Scalar { row: mode(), field }, value);
}

fn get_register(b: &mut Builder, it: &Instruction) -> Lowered {
    let (number, field) = hardware_register(it);
    // A wave's number is split into its slot and its SIMD, and a multiprocessor's into its own, its
    // array's and its engine's.
    let place = |of: fn(u64, u64) -> u64| {
        let query = move |it: Thread| {
            let (multiprocessor, wave) = it.multiprocessor_and_warp();
            of(multiprocessor as u64, wave as u64)
        };
        Action::query_warp(query).reading_chip()
    };
    let action = match (number, b.setting.chip) {
        (MODE, _) => {
            let output = b.scalar_output(&it.outputs[0])?;
            b.move_scalar(output, Scalar { row: mode(), field });
            return Ok(());
        }
        (HW_ID, Chip::Gfx90a | Chip::Gfx942) => place(|unit, wave| wave & 63 | (unit & 0xff) << 8),
        (XCC_ID, Chip::Gfx942) => place(|unit, _| unit >> 8),
        (HW_ID1, Chip::Gfx1100) => place(|unit, wave| {
            wave & 15 | wave >> 4 << 8 | (unit & 15) << 10 | (unit >> 4 & 1) << 16 | unit >> 5 << 18
        }),
        (SHADER_CYCLES, Chip::Gfx1100) => Action::read_clock(|it| it.cycles() & 0xf_ffff),
        _ => return Err(format!("the hardware's register {number}")),
    };
    read(b, it, action, field)
}
