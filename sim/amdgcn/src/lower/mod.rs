//! Makes a module of a code object.
//!
//! `modes`, `across`, `scalar`, `vector`, `memory` and `control` each lower some instructions, and
//! `hint` the hints; `pending` follows loads that are not waited for, and `launch` starts a kernel.

mod across;
mod control;
mod hint;
mod launch;
mod memory;
mod modes;
mod pending;
mod scalar;
mod vector;

use gpuc_sim::front_end::{Action, Function, NO_OP, Op, Origin, Terms, WarpSize, WaveOp, Waves};
use gpuc_sim::{Module, StopKind};
use gpuc_sim_sources::Table;

pub use control::CLOCK_RATE;
pub use launch::Driver;

use crate::builder::{Builder, Lowered, Marks, Setting, exec};
use crate::decode::{self, Target};
use crate::hints::Hints;
use crate::instruction::Instruction;
use crate::isa::{Control, Kind};
use crate::lines::Lines;
use crate::object::{CodeObject, Descriptor, LoadError, Piece, damaged};
use crate::print;
use pending::Pending;

const TERMS: Terms = Terms {
    line: "address",
    active_mask: "",
    safe_active_mask: "",
};

pub fn target(object: &CodeObject, descriptors: &[Descriptor]) -> Result<Target, LoadError> {
    let chip = object.chip()?;
    let usual = if chip.is_gfx11() {
        WarpSize::Lanes32
    } else {
        WarpSize::Lanes64
    };
    let warp_size = descriptors.first().map_or(usual, Descriptor::warp_size);
    match descriptors.iter().all(|it| it.warp_size() == warp_size)
        && (chip.is_gfx11() || warp_size == usual)
    {
        true => Ok(Target { chip, warp_size }),
        false => Err(damaged(
            "its kernels disagree with each other or with the chip about the size of a wave",
        )),
    }
}

pub fn module(object: &CodeObject, driver: &Driver) -> Result<Module, LoadError> {
    let (descriptors, pieces) = (object.descriptors()?, object.pieces()?);
    let target = target(object, &descriptors)?;
    let mut module = Module::new(target.warp_size, TERMS, driver.variables_end);
    let most = |kind: usize| {
        descriptors
            .iter()
            .map(|it| it.registers(target.chip)[kind])
            .fold(0, u32::max)
    };
    let lanes = target.warp_size as u32;
    let mut setting = Setting {
        chip: target.chip,
        lanes,
        base: object.map_into(&mut module)?,
        registers: [most(0), most(1)],
        stack_scale: if descriptors.iter().any(Descriptor::has_stack_buffer) {
            lanes.into()
        } else {
            1
        },
        modes: descriptors
            .iter()
            .fold(0, |all, it| all | (it.mode() ^ modes::DEFAULT) & modes::ALL),
    };
    let hints = Hints::read(object)?;
    let mut table = Table::new(&hints.notes);
    let program = Program {
        object,
        descriptors: &descriptors,
        pieces: &pieces,
        target,
        driver,
        hints,
        lines: Lines::read(object, &mut table),
        table: &table,
    };
    // Few modules change a mode, so it is quicker to start again for those.
    loop {
        let written = program.lower(Builder::new(&mut module, setting))?;
        if written & !setting.modes == 0 {
            module.sources = table.finish();
            return Ok(module);
        }
        setting.modes |= written;
    }
}

struct Program<'a> {
    object: &'a CodeObject<'a>,
    descriptors: &'a [Descriptor],
    pieces: &'a [Piece<'a>],
    target: Target,
    driver: &'a Driver,
    hints: Hints<'a>,
    lines: Lines,
    table: &'a Table,
}

impl Program<'_> {
    /// Replaces the module's code. Returns the bits of `MODE` that it writes.
    fn lower(&self, mut b: Builder) -> Result<u32, LoadError> {
        (b.module.code, b.module.functions) = Default::default();
        let first = self.pieces.first().map_or(0, |it| it.address);
        let end =
            (self.pieces.iter()).fold(first, |end, it| end.max(it.address + it.code.len() as u32));
        let mut ops = vec![NO_OP; (end - first) as usize / 4];
        for piece in self.pieces {
            self.start_function(&mut b, piece)?;
            let code = decode::all(self.target, piece.code, piece.address);
            let starts = function(&mut b, self, &code);
            (code.iter().zip(starts))
                .for_each(|(it, op)| ops[(it.address - first) as usize / 4] = op);
        }
        if let Some(lost) = self
            .object
            .kernels
            .iter()
            .find(|it| !b.module.has_kernel(&it.name))
        {
            return Err(damaged(format!("`{}` starts at no function", lost.name)));
        }
        let nowhere = b.module.code.len() as u32;
        b.push_scalar(
            Action::Stop(StopKind::Fault, "a wave has left the code".into()),
            &[],
            &[],
        );
        let waves = Waves {
            exec: exec(),
            start: b.setting.base + u64::from(first),
            ops,
        };
        for target in b.module.code.iter_mut().flat_map(Op::targets_mut) {
            *target = waves
                .op_at(b.setting.base + u64::from(*target))
                .unwrap_or(nowhere);
        }
        (b.module.functions.iter_mut()).for_each(|it| it.rows = b.rows);
        b.module.waves = Some(waves);
        Ok(b.written_modes)
    }

    fn start_function(&self, b: &mut Builder, piece: &Piece) -> Result<(), LoadError> {
        let mut kernels = self.object.kernels.iter().zip(self.descriptors);
        let (kernel, entry) = (
            kernels.find(|it| it.1.entry == piece.address.into()),
            b.module.code.len() as u32,
        );
        (b.is_in_kernel, b.indexed) = (kernel.is_some(), 0);
        if let Some((info, descriptor)) = kernel {
            let (address, index) = (
                b.setting.base.wrapping_add(descriptor.address),
                b.module.functions.len() as u32,
            );
            (b.module.kernels).insert(
                info.name.clone(),
                launch::kernel(info, address, index, self.driver),
            );
            b.start_instruction(Origin {
                line: piece.address,
                source: None,
                region: entry,
            });
            launch::prologue(b, info, descriptor).map_err(|what| {
                damaged(format!("the descriptor of `{}` needs {what}", info.name))
            })?;
        }
        b.module.functions.push(Function {
            symbol: piece.symbol.to_owned(),
            is_kernel: kernel.is_some(),
            entry,
            ..Function::default()
        });
        Ok(())
    }
}

/// Returns the index of each instruction's first op.
fn function(b: &mut Builder, program: &Program, code: &[Instruction]) -> Vec<u32> {
    let (pending, loop_ends) = (Pending::of(b, code), loop_ends(code));
    let (mut starts, mut region, mut region_end) = (Vec::new(), 0, 0);
    for (index, it) in code.iter().enumerate() {
        let start = b.module.code.len();
        starts.push(start as u32);
        if it.address >= region_end {
            region = start as u32;
        }
        region_end = region_end.max(loop_ends[index]);
        b.start_instruction(Origin {
            line: it.address,
            source: program.lines.at(it.address),
            region,
        });
        b.marks = Marks {
            is_strong: program.hints.is_strong(it.address),
            overreads: program.hints.overreads(it.address),
        };
        pending.before(b, code, index);
        let own = b.module.code.len();
        let lowered = match program.hints.statement_at(it.address) {
            Some(text) => hint::lower(b, text, program.table),
            None => instruction(b, it),
        };
        match lowered {
            Ok(()) => pending.after(b, code, index),
            Err(what) => {
                b.module.code.truncate(own);
                b.push_scalar(
                    Action::Stop(StopKind::Unsupported, lacking(b, it, &what).into()),
                    &[],
                    &[],
                );
            }
        }
        if b.module.code.len() == own {
            b.push_scalar(Action::Wave(WaveOp::Nothing), &[], &[]);
        }
        b.module.code.last_mut().expect("it has an op").is_counted = true;
    }
    starts
}

/// For each instruction at which loops start, the address at which the longest ends.
fn loop_ends(code: &[Instruction]) -> Vec<u32> {
    let mut ends = vec![0; code.len()];
    for it in code
        .iter()
        .filter(|it| matches!(it.control(), Some(Control::Branch(_))))
    {
        if let Ok(start) = code.binary_search_by_key(&it.target(), |it| it.address) {
            ends[start] = it.next();
        }
    }
    ends
}

fn lacking(b: &Builder, it: &Instruction, what: &str) -> String {
    let (chip, text) = (b.setting.chip, print::text(b.setting.chip, it));
    match (it.opcode.name, what) {
        ("", _) => format!(
            "the word at address {:#x} is no instruction that the simulator knows for {chip}",
            it.address
        ),
        (_, "") => format!("the simulator lacks the instruction `{text}`"),
        _ => format!("the simulator lacks {what}, in `{text}`"),
    }
}

fn instruction(b: &mut Builder, it: &Instruction) -> Lowered {
    let meaning = it.meaning().ok_or("")?;
    if let Some(what) = it.lacks {
        return Err(what.into());
    } else if let Some(partner) = &it.partner {
        return vector::dual(b, it, partner);
    } else if b.indexed != 0
        && matches!(
            it.control(),
            Some(Control::Branch(_) | Control::SetPc | Control::SwapPc)
        )
    {
        return Err("a branch while registers are indexed".into());
    }
    match meaning.kind {
        Kind::Scalar(rule, body) => scalar::alu(b, it, rule, body),
        Kind::SetExec { body, saves_old } => scalar::set_exec(b, it, body, saves_old),
        Kind::Control(what) => control::lower(b, it, what),
        Kind::Vector(ref op) => vector::lower(b, it, meaning, op),
        Kind::Packed(name) => vector::packed(b, it, name),
        Kind::PackedMove => vector::packed_move(b, it),
        Kind::Mixed(part) => vector::mixed(b, it, part),
        Kind::Lane(what) => across::lower(b, it, what),
        Kind::Memory(what) => memory::lower(b, it, what),
    }
}
