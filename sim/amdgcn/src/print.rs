//! Writes an instruction in LLVM's syntax, for reports and for the tests against LLVM's disassembler.

use gpuc_sim::front_end::Field;

use crate::chip::Chip;
use crate::instruction::{Dpp, Form, Instruction, Unused};
use crate::isa::{Kind, Memory};
use crate::opcodes::Family;
use crate::operand::{EXEC, FIRST_ACCUMULATOR, M0, NULL, Operand, Place, SHARED_BASE, VCC, VCCZ};

/// Encodings have no suffix, and the operand of a wait, a message or a hardware register is a number.
/// An instruction that the simulator lacks has only its name.
pub fn text(chip: Chip, it: &Instruction) -> String {
    let halves = Vec::from_iter(it.halves().map(|half| one(chip, half)));
    halves.join(" :: ")
}

fn one(chip: Chip, it: &Instruction) -> String {
    let name = match it.family {
        Family::Vopd => it.opcode.name.replacen("v_", "v_dual_", 1),
        _ => it.opcode.name.to_owned(),
    };
    let shows_halves = chip.is_gfx11() && it.family == Family::Vop3;
    let operands = it.outputs.iter().chain(&it.inputs);
    let operands = operands.filter(|it| !it.is_implicit && it.place != Place::Absent);
    let mut operands = Vec::from_iter(operands.map(|it| operand(chip, it, shows_halves)));
    let mut words = Vec::new();
    match it.family {
        _ if it.meaning().is_none() => {}
        Family::Sopk if it.inputs.iter().any(|it| it.ty.is_signed()) => {
            let immediate = it
                .inputs
                .iter()
                .find(|it| matches!(it.place, Place::Integer(_)));
            let bits = immediate.and_then(Operand::constant).unwrap_or(0);
            operands[1] = format!("{:#x}", bits as u16);
        }
        Family::Vop3 | Family::Vop3p => of_alu(chip, it, &mut words),
        // With no register for an offset, the constant takes its place.
        Family::Smem
            if it.inputs.get(1).is_some_and(|offset| {
                offset.place == Place::Absent
                    || offset.place == Place::Scalar(NULL) && it.modifiers.offset != 0
            }) =>
        {
            operands.truncate(2);
            operands.push(it.modifiers.offset.to_string());
            of_caches(chip, it, &mut words);
        }
        _ => of_memory(chip, it, &mut words),
    }
    let parts = [name, operands.join(", "), words.join(" ")];
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" ")
}

fn registers(prefix: &str, first: u16, count: u16) -> String {
    match count {
        1 => format!("{prefix}{first}"),
        _ => format!("{prefix}[{first}:{}]", first + count - 1),
    }
}

fn scalar(chip: Chip, number: u8, count: u16) -> String {
    let pair = |name: &str| {
        format!(
            "{name}{}",
            if count == 2 {
                ""
            } else {
                ["_lo", "_hi"][usize::from(number & 1)]
            }
        )
    };
    let special = |names: &[&str], first: u8| format!("src_{}", names[usize::from(number - first)]);
    match number {
        102 | 103 if !chip.is_gfx11() => pair("flat_scratch"),
        104 | 105 if !chip.is_gfx11() => pair("xnack_mask"),
        _ if number & !1 == VCC => pair("vcc"),
        _ if number & !1 == EXEC => pair("exec"),
        108..M0 => registers("ttmp", u16::from(number) - 108, count),
        M0 => "m0".into(),
        NULL => "null".into(),
        235..=238 => special(
            &[
                "shared_base",
                "shared_limit",
                "private_base",
                "private_limit",
            ],
            SHARED_BASE,
        ),
        251..=253 => special(&["vccz", "execz", "scc"], VCCZ),
        _ => registers("s", number.into(), count),
    }
}

pub fn operand(chip: Chip, it: &Operand, shows_halves: bool) -> String {
    let count = it.ty.registers();
    let mut text = match it.place {
        Place::Scalar(number) => scalar(chip, number, count),
        Place::Vector(number @ FIRST_ACCUMULATOR..) => {
            registers("a", number - FIRST_ACCUMULATOR, count)
        }
        Place::Vector(number) => match it.part.filter(|_| shows_halves) {
            Some(half) => format!("v{number}.{}", if half.shift == 0 { 'l' } else { 'h' }),
            None => registers("v", number, count),
        },
        Place::Integer(value) => value.to_string(),
        Place::Float(value) => format!("{value:?}"),
        Place::Literal(bits) if it.ty.bits() == 16 => format!("{:#x}", bits as u16),
        Place::Literal(bits) => format!("{bits:#x}"),
        Place::Off | Place::Absent => "off".into(),
    };
    if it.extends_sign {
        text = format!("sext({text})");
    }
    if it.abs {
        text = format!("|{text}|");
    }
    match (it.neg, it.abs || it.constant().is_none()) {
        (true, true) => format!("-{text}"),
        (true, false) => format!("neg({text})"),
        _ => text,
    }
}

fn list(name: &str, values: impl Iterator<Item = u32>) -> String {
    format!(
        "{name}:[{}]",
        Vec::from_iter(values.map(|it| it.to_string())).join(",")
    )
}

fn selection(part: Field) -> String {
    match part.bits {
        8 => format!("BYTE_{}", part.shift / 8),
        16 => format!("WORD_{}", part.shift / 16),
        _ => "DWORD".into(),
    }
}

fn of_alu(chip: Chip, it: &Instruction, words: &mut Vec<String>) {
    let modifiers = it.modifiers;
    let count = it
        .inputs
        .iter()
        .filter(|it| it.is_present() && !it.is_mask)
        .count() as u32;
    let mut add = |name, bits: u8, usual: u8, output: Option<u32>| {
        let places = (0..count).chain(output);
        if places.clone().any(|at| (bits ^ usual) >> at & 1 != 0) {
            words.push(list(name, places.map(|at| u32::from(bits) >> at & 1)));
        }
    };
    match it.meaning().map(|it| &it.kind) {
        _ if it.opcode.name.starts_with("v_accvgpr") || it.opcode.name == "v_cndmask_b16" => {}
        Some(Kind::Lane(_)) => add("op_sel", modifiers.op_sel, 0, None),
        _ if it.family == Family::Vop3 => {
            add("op_sel", modifiers.op_sel, 0, it.outputs.first().map(|_| 3))
        }
        Some(Kind::Mixed(_)) => {
            add("op_sel", modifiers.op_sel, 0, None);
            add("op_sel_hi", modifiers.op_sel_hi, 0, None);
        }
        _ => {
            add("op_sel", modifiers.op_sel, 0, None);
            add("op_sel_hi", modifiers.op_sel_hi, 0b111, None);
            add("neg_lo", modifiers.neg_lo, 0, None);
            add("neg_hi", modifiers.neg_hi, 0, None);
        }
    }
    words.extend(modifiers.clamp.then(|| "clamp".into()));
    words.extend(
        [None, Some("mul:2"), Some("mul:4"), Some("div:2")][usize::from(modifiers.omod)]
            .map(String::from),
    );
    if it.form == Form::Sdwa {
        if let Some(part) = it.outputs.first().and_then(|it| it.part) {
            let unused = match modifiers.unused {
                Unused::Zero => "PAD",
                Unused::Sign => "SEXT",
                Unused::Keep => "PRESERVE",
            };
            words.push(format!(
                "dst_sel:{} dst_unused:UNUSED_{unused}",
                selection(part)
            ));
        }
        let parts = it
            .inputs
            .iter()
            .take(2)
            .filter_map(|it| it.part)
            .enumerate();
        words.extend(parts.map(|(index, part)| format!("src{index}_sel:{}", selection(part))));
    }
    modifiers
        .dpp
        .into_iter()
        .for_each(|dpp| of_dpp(chip, dpp, words));
}

fn of_dpp(chip: Chip, dpp: Dpp, words: &mut Vec<String>) {
    let reads_inactive = match dpp {
        Dpp::Eights {
            lanes,
            reads_inactive,
        } => {
            words.push(list("dpp8", (0..8).map(|at| lanes >> (3 * at) & 7)));
            reads_inactive
        }
        Dpp::Rows {
            control,
            row_mask,
            bank_mask,
            reads_zero,
            reads_inactive,
        } => {
            let by = |name: &str| format!("{name}:{}", control & 15);
            words.push(match control {
                ..0x100 => list("quad_perm", (0..4).map(|at| control >> (2 * at) & 3)),
                0x100..0x110 => by("row_shl"),
                0x110..0x120 => by("row_shr"),
                0x120..0x130 => by("row_ror"),
                0x130..0x140 => format!(
                    "wave_{}:1",
                    ["shl", "rol", "shr", "ror"][control as usize >> 2 & 3]
                ),
                0x140 => "row_mirror".into(),
                0x141 => "row_half_mirror".into(),
                0x142 => "row_bcast:15".into(),
                0x143 => "row_bcast:31".into(),
                0x150..0x160 => by(if chip.is_gfx11() {
                    "row_share"
                } else {
                    "row_newbcast"
                }),
                _ => by("row_xmask"),
            });
            words.push(format!("row_mask:{row_mask:#x} bank_mask:{bank_mask:#x}"));
            words.extend(reads_zero.then(|| "bound_ctrl:1".into()));
            reads_inactive
        }
    };
    words.extend(reads_inactive.then(|| "fi:1".into()));
}

fn of_memory(chip: Chip, it: &Instruction, words: &mut Vec<String>) {
    let modifiers = it.modifiers;
    words.extend(modifiers.idxen.then(|| "idxen".into()));
    words.extend(modifiers.offen.then(|| "offen".into()));
    let offsets = match it.meaning().map(|it| &it.kind) {
        Some(Kind::Memory(Memory::LoadTwo { .. } | Memory::StoreTwo { .. })) => [
            ("offset0", modifiers.offset & 0xff),
            ("offset1", modifiers.offset >> 8),
        ],
        _ => [("offset", modifiers.offset), ("", 0)],
    };
    let given = offsets.into_iter().filter(|it| it.1 != 0);
    words.extend(given.map(|(name, offset)| format!("{name}:{offset}")));
    of_caches(chip, it, words);
}

fn of_caches(chip: Chip, it: &Instruction, words: &mut Vec<String>) {
    let names = match chip {
        // There its operations on caches have fixed bits.
        Chip::Gfx90a if it.inputs.is_empty() => return,
        Chip::Gfx942 if it.family != Family::Smem => ["sc0", "nt", "sc1"],
        Chip::Gfx1100 => ["glc", "slc", "dlc"],
        _ => ["glc", "slc", "scc"],
    };
    let set = names.into_iter().zip(it.modifiers.cache).filter(|it| it.1);
    words.extend(set.map(|(name, _)| name.to_owned()));
}
