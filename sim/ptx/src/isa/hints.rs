//! Advice to the chip, and the comments that talk to the simulator's checks.

use gpuc_sim::Schedule;
use gpuc_sim::front_end::{Action, Hint, MemoryOp};

use super::decoder::{Decoded, Decoder};
use super::opcode::{Opcode, opcode};
use crate::syntax::Operand;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[
    opcode("prefetch prefetchu", prefetch),
    opcode("setmaxnreg", |d| {
        while d
            .one_of(&["inc", "dec", "sync", "aligned", "u32"])
            .is_some()
        {}
        d.do_nothing()
    })
    .since(90, 80),
    opcode("pmevent", |d| {
        d.flag("mask");
        d.do_nothing()
    }),
    opcode("sim", count).when(|it| it.has("count")).uncounted(),
    opcode("sim", for_simulator).uncounted(),
];

/// There are no caches to fill, and a prefetch never faults.
fn prefetch(d: &mut Decoder) -> Decoded {
    d.space();
    d.required(&["L1", "L2", "L2::evict_last", "L2::evict_normal"])?;
    d.push(Action::query(|_, []| []), &[], &[]);
    Ok(())
}

fn count(d: &mut Decoder) -> Decoded {
    d.flag("count");
    let counter = match d.exactly()? {
        [Operand::Literal(id), Operand::Literal(index)] => {
            (d.builder.linker.positions).counter(id.bits(Type::U64), index.bits(Type::U64))
        }
        _ => None,
    };
    let counter = counter.ok_or("no `sim.counters` lists this counter")?;
    d.push(Action::count(std::slice::from_ref(counter)), &[], &[]);
    Ok(())
}

fn for_simulator(d: &mut Decoder) -> Decoded {
    let hint = d.required(&[
        "forbid",
        "allow",
        "overread",
        "allocate",
        "resolve",
        "free",
        "define",
        "undefine",
        "undefined",
        "output",
        "lockstep",
    ])?;
    match hint {
        "lockstep" => {
            let output = d.output(&d.exactly::<1>()?[0])?;
            let query =
                Action::query_warp(|it| (it.config().schedule == Schedule::Lockstep).into());
            d.push(query, &[output], &[]);
            Ok(())
        }
        "overread" => {
            d.builder.overread = true;
            d.exactly::<0>().map(drop)
        }
        "forbid" | "allow" => on_range::<2>(d, Hint::Forbidden(hint == "forbid")),
        "define" | "undefine" => on_range::<2>(d, Hint::Defined(hint == "define")),
        "allocate" => on_range::<2>(d, Hint::Allocate),
        "resolve" => on_range::<1>(d, Hint::Resolve),
        "free" => on_range::<1>(d, Hint::Free),
        "undefined" => {
            // The line only keeps a compiler from merging the hints of two variables.
            d.take(|word| word.starts_with("at_").then_some(()));
            let name = d.take(|word| word.strip_prefix("of_").map(Box::from));
            let output = d.output(&d.exactly::<1>()?[0])?;
            d.push(MemoryOp::Hint(Hint::UndefinedValue(name)), &[output], &[]);
            Ok(())
        }
        _ => match d.take(Type::parse) {
            Some(ty) => {
                let (inputs, bits) = (d.inputs(d.exactly()?, [ty])?, ty.mask());
                d.push(MemoryOp::Hint(Hint::OutputValue { bits }), &[], &inputs);
                Ok(())
            }
            None => on_range::<2>(d, Hint::Output),
        },
    }
}

/// A hint that takes an address, and perhaps a size. A heap's hints change the address.
fn on_range<const N: usize>(d: &mut Decoder, hint: Hint) -> Decoded {
    let operands = d.exactly::<N>()?;
    let changes_address = matches!(hint, Hint::Allocate | Hint::Resolve | Hint::Free);
    let output = changes_address
        .then(|| d.output(&operands[0]))
        .transpose()?;
    let inputs = d.inputs(operands, [Type::U64; N])?;
    d.push(MemoryOp::Hint(hint), output.as_slice(), &inputs);
    Ok(())
}
