//! Instructions that the scheduler carries out: branches, calls, endings and block barriers.

use super::{Decoded, Decoder};
use crate::StopKind;
use crate::lower::Name;
use crate::module::Symbol;
use crate::op::{Action, Slot};
use crate::syntax::Operand;
use crate::types::Type;

fn label(d: &Decoder, name: &str) -> Decoded<u32> {
    match d.builder.lookup(name) {
        Some(Name::Label(label)) => Ok(label),
        _ => Err(format!("`{name}` is not a label")),
    }
}

pub fn branch(d: &mut Decoder) -> Decoded {
    d.flag("uni");
    match (d.opcode, d.operands) {
        ("bra", [Operand::Name(target, 0)]) => d.push(Action::Jump(label(d, target)?), &[], &[]),
        ("brx", [index, Operand::Name(table, 0)])
            if let Some(Name::BranchTargets(table)) = d.builder.lookup(table) =>
        {
            d.required(&["idx"])?;
            let targets = d.builder.tables[table]
                .iter()
                .map(|target| label(d, target))
                .collect::<Decoded<_>>()?;
            let index = d.input(index, Type::U32)?;
            d.push(Action::JumpTable(targets), &[], &[index]);
        }
        _ => return Err("it needs a label".into()),
    }
    Ok(())
}

/// The rows of a call's results or arguments.
fn rows(d: &mut Decoder, list: &[Operand], are_results: bool) -> Decoded<Vec<Slot>> {
    let mut slots = Vec::new();
    for operand in list {
        match operand {
            Operand::Name(name, 0)
                if let Some(Name::Rows { first, bytes, .. }) = d.builder.lookup(name) =>
            {
                slots.extend((first..first + bytes.div_ceil(8) as u32).map(Slot::register));
            }
            _ if are_results => slots.push(d.output(operand)?),
            _ => slots.push(d.input(operand, Type::U64)?),
        }
    }
    Ok(slots)
}

pub fn call(d: &mut Decoder) -> Decoded {
    d.flag("uni");
    let (results, rest) = match d.operands {
        [Operand::List(results), rest @ ..] => (&results[..], rest),
        rest => (&[][..], rest),
    };
    let (name, arguments) = match rest {
        [Operand::Name(name, 0), Operand::List(arguments), ..] => (name, &arguments[..]),
        [Operand::Name(name, 0), ..] => (name, &[][..]),
        _ => return Err("it names no function".into()),
    };
    let (results, mut arguments) = (rows(d, results, true)?, rows(d, arguments, false)?);
    let action = match d.builder.lookup(name) {
        Some(Name::Symbol(Symbol::Function(callee))) => Action::Call(callee),
        Some(Name::Rows { .. }) => {
            arguments.push(d.register(name)?.0);
            Action::CallIndirect
        }
        _ => {
            return Err(format!(
                "the function `{name}` is not defined in this module; link it in"
            ));
        }
    };
    d.push(action, &results, &arguments);
    Ok(())
}

pub fn simple(d: &mut Decoder) -> Decoded {
    match (d.opcode, d.operands) {
        ("ret", []) => {
            d.flag("uni");
            d.push(d.builder.return_action(), &[], &[]);
        }
        ("exit", []) => d.push(Action::Exit, &[], &[]),
        ("trap", []) => d.push(Action::Stop(StopKind::Trap, "trap".into()), &[], &[]),
        ("brkpt", []) => d.push(Action::Stop(StopKind::Trap, "breakpoint".into()), &[], &[]),
        ("nanosleep", [duration]) => {
            let ty = d.ty()?;
            let duration = d.input(duration, ty)?;
            d.push(Action::Sleep, &[], &[duration]);
        }
        ("activemask", [output]) => {
            d.ty()?;
            let output = d.output(output)?;
            d.push(Action::ActiveMask { bare: false }, &[output], &[]);
        }
        _ => return Err("it has the wrong number of operands".into()),
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Count,
    All,
    Any,
}

/// A block barrier. Slots: the result, the barrier's number, the thread count, the predicate.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// Whether all threads must reach it by the same instruction.
    pub aligned: bool,
    /// Whether it gives a thread count. If not, it is for the whole block.
    pub counted: bool,
    /// False for `arrive`.
    pub waits: bool,
    pub reduction: Option<Reduction>,
}

pub fn barrier(d: &mut Decoder) -> Decoded {
    d.flag("cta");
    let aligned = d.flag("aligned") || d.opcode == "bar";
    let form = d.required(&["sync", "arrive", "red"])?;
    let (reduction, output, operands, predicate) = match d.operands {
        [output, operands @ .., predicate] if form == "red" => {
            let reduction = d.choice(&[
                ("popc", Reduction::Count),
                ("and", Reduction::All),
                ("or", Reduction::Any),
            ]);
            d.ty()?;
            (
                Some(reduction.ok_or("it names no reduction")?),
                d.output(output)?,
                operands,
                d.input(predicate, Type::PRED)?,
            )
        }
        operands => (None, d.builder.temporary(), operands, d.builder.constant(0)),
    };
    let (number, count) = match operands {
        [number] if form != "arrive" => (d.input(number, Type::U32)?, d.builder.constant(0)),
        [number, count] => (d.input(number, Type::U32)?, d.input(count, Type::U32)?),
        _ => return Err("it has the wrong number of operands".into()),
    };
    let barrier = Barrier {
        aligned,
        counted: operands.len() == 2,
        waits: form != "arrive",
        reduction,
    };
    d.push(
        Action::Barrier(barrier),
        &[output],
        &[number, count, predicate],
    );
    Ok(())
}
