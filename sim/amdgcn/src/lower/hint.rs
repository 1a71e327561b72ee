//! The hints that talk to the simulator's checks, and count lines.

use gpuc_sim::front_end::{Action, Hint, MemoryOp, Row, Space};
use gpuc_sim_sources::Table;

use crate::builder::{Builder, Lowered, Scalar};
use crate::instruction::Unused;
use crate::operand::{Operand, Place, Type, VCC};

pub fn lower(b: &mut Builder, text: &str, table: &Table) -> Lowered {
    let (name, operands) = text.split_once(' ').unwrap_or((text, ""));
    let words = Vec::from_iter(name.split('.').skip(1));
    let operands = Vec::from_iter(operands.split(',').map(str::trim));
    statement(b, &words, &operands, table).ok_or_else(|| format!("the hint `{text}`"))
}

fn statement(b: &mut Builder, words: &[&str], operands: &[&str], table: &Table) -> Option<()> {
    let hint = match (words, operands) {
        (["count"], [id, index]) => {
            let counter = table.counter(number(id)?, number(index)?)?;
            b.push(Action::count(std::slice::from_ref(counter)), &[], &[]);
            return Some(());
        }
        (["undefined", labels @ ..], [output]) => {
            let name = labels.iter().find_map(|it| it.strip_prefix("of_"));
            return undefine(b, &register(output)?, name);
        }
        (["output", ty], [operand]) => {
            let size = ty
                .get(1..)?
                .parse()
                .ok()
                .filter(|it: &u32| (1..=64).contains(it))?;
            let (bits, input) = (u64::MAX >> (64 - size), value(b, operand)?);
            b.push(MemoryOp::Hint(Hint::OutputValue { bits }), &[], &[input]);
            return Some(());
        }
        (["output"], [_, _]) => Hint::Output,
        ([word @ ("forbid" | "allow")], [_, _]) => Hint::Forbidden(*word == "forbid"),
        ([word @ ("define" | "undefine")], [_, _]) => Hint::Defined(*word == "define"),
        (["allocate"], [_, _]) => Hint::Allocate,
        (["resolve"], [_]) => Hint::Resolve,
        (["free"], [_]) => Hint::Free,
        _ => return None,
    };
    let mut inputs: Vec<Row> = operands
        .iter()
        .map(|it| value(b, it))
        .collect::<Option<_>>()?;
    let address = register(operands[0]);
    if address.is_some_and(|it| it.ty == Type::U32) {
        inputs[0] = b.map([inputs[0]], |[offset]| Space::Local.window() + offset);
    }
    if !matches!(hint, Hint::Allocate | Hint::Resolve | Hint::Free) {
        b.push(MemoryOp::Hint(hint), &[], &inputs);
        return Some(());
    }
    let result = b.result_of(MemoryOp::Hint(hint), &inputs);
    b.write(&address?, result, Unused::Keep).ok()
}

fn undefine(b: &mut Builder, output: &Operand, name: Option<&str>) -> Option<()> {
    let hint = MemoryOp::Hint(Hint::UndefinedValue(name.map(Box::from)));
    if let Place::Vector(_) = output.place {
        let garbage = b.result_of(hint, &[]);
        return b.write(output, garbage, Unused::Keep).ok();
    }
    let (garbage, output) = (b.temporary(), b.scalar_output(output).ok()?);
    b.push_scalar(hint, &[garbage], &[]);
    b.move_scalar(output, Scalar::whole(garbage));
    Some(())
}

/// A constant or a register's value in each lane, in 64 bits.
fn value(b: &mut Builder, text: &str) -> Option<Row> {
    let Some(operand) = register(text) else {
        return Some(b.constant(number(text)?));
    };
    let row = b.input(&operand).ok()?;
    Some(match operand.ty {
        Type::U32 => b.map([row], |[it]| (it as u32).into()),
        _ => row,
    })
}

fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// One register or a pair, as LLVM writes it.
fn register(text: &str) -> Option<Operand> {
    let (place, ty) = match text {
        "vcc" => (Place::Scalar(VCC), Type::U64),
        "vcc_lo" => (Place::Scalar(VCC), Type::U32),
        "vcc_hi" => (Place::Scalar(VCC + 1), Type::U32),
        _ => {
            let (kind, numbers) = text.split_at_checked(1)?;
            let numbers = numbers.trim_matches(['[', ']']);
            let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
            let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
            let ty = *[Type::U32, Type::U64].get(usize::from(last.checked_sub(first)?))?;
            match kind {
                "v" => (Place::Vector(first.into()), ty),
                "s" => (Place::Scalar(first), ty),
                _ => return None,
            }
        }
    };
    Some(Operand::new(place, ty))
}
