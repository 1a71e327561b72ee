//! Atomic read-modify-writes.

use gpuc_sim::front_end::{Access, AccessKind, MemoryOp, Update};

use super::decoder::{Decoded, Decoder, WRONG_OPERAND_COUNT};
use super::float::{Mode, pick_extremum};
use super::opcode::{B128_VERSION, Opcode, SHARED_CTA, opcode};
use super::{address, ordering};
use crate::softfloat::{Format, Rounding};
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[opcode("atom red", read_modify_write).later(&[
    ("b128", 90, B128_VERSION),
    ("v2 v4 v8", 90, 81),
    ("bf16 bf16x2", 90, 78),
    SHARED_CTA,
])];

const OPERATIONS: [&str; 10] = [
    "add", "and", "or", "xor", "inc", "dec", "min", "max", "exch", "cas",
];

/// An update of at most 64 bits by one operand.
fn narrow(f: impl Fn(u64, u64) -> u64 + Send + Sync + 'static) -> Update {
    Box::new(move |old, [b, _], _| f(old as u64, b as u64).into())
}

fn update(operation: &str, ty: Type) -> Decoded<Update> {
    let is_min = operation == "min";
    Ok(match (operation, ty.format()) {
        ("exch", _) => Box::new(|_, [new, _], _| new),
        ("cas", _) => Box::new(|old, [expected, new], _| if old == expected { new } else { old }),
        ("add", Some(format)) => Box::new(move |old, [term, _], is_shared| {
            // In global memory, `f32` sums flush subnormal numbers.
            let mode = Mode::new(format, format == Format::SINGLE && !is_shared);
            let sum = |terms: [u64; 2]| {
                mode.result(format.add(terms.map(|x| mode.operand(x)), Rounding::NearestEven))
            };
            ty.each([old as u64, term as u64], sum).into()
        }),
        ("min" | "max", Some(format)) => {
            narrow(move |old, b| ty.each([old, b], |pair| pick_extremum(format, is_min, pair)))
        }
        (_, Some(_)) => return Err("it needs an integer type".into()),
        ("add", _) => narrow(u64::wrapping_add),
        ("and", _) => narrow(|old, b| old & b),
        ("or", _) => narrow(|old, b| old | b),
        ("xor", _) => narrow(|old, b| old ^ b),
        ("inc", _) => narrow(|old, b| if old >= b { 0 } else { old + 1 }),
        ("dec", _) => narrow(|old, b| if old == 0 || old > b { b } else { old - 1 }),
        ("min", _) => narrow(move |old, b| if ty.rank(b) < ty.rank(old) { b } else { old }),
        _ => narrow(move |old, b| if ty.rank(b) > ty.rank(old) { b } else { old }),
    })
}

fn read_modify_write(d: &mut Decoder) -> Decoded {
    let (operation, mut order) = (d.required(&OPERATIONS)?, ordering::of_update(d));
    d.flag("noftz");
    let is_wide = matches!(operation, "exch" | "cas") && d.flag("b128");
    order.is_indivisible = is_wide;
    let (space, ty) = (d.space(), if is_wide { Type::U64 } else { d.ty()? });
    let (output, target, operands) = match (d.opcode, d.operands) {
        ("atom", [output, target, operands @ ..]) => (Some(output), target, operands),
        ("red", [target, operands @ ..]) => (None, target, operands),
        _ => return Err("it has too few operands".into()),
    };
    if operands.len() != 1 + usize::from(operation == "cas") {
        return Err(WRONG_OPERAND_COUNT.into());
    }
    let (space, base, offset) = address::decode(d, target, space)?;
    let (zero, unused) = (d.constant(0), d.temporary());
    let outputs = match output {
        Some(output) if is_wide => d.wide_register(output)?,
        Some(output) => [d.output(output)?, unused],
        None => [unused; 2],
    };
    let mut inputs = [base, zero, zero, zero, zero];
    for (halves, operand) in inputs[1..].as_chunks_mut().0.iter_mut().zip(operands) {
        if is_wide {
            *halves = d.wide_register(operand)?;
        } else {
            halves[0] = d.input(operand, ty)?;
        }
    }
    let access = Access {
        kind: AccessKind::Atomic,
        space,
        offset,
        bytes: ty.bytes() << u32::from(is_wide),
        element_bytes: ty.bytes(),
        order,
    };
    d.push(
        MemoryOp::Atomic(access, update(operation, ty)?),
        &outputs,
        &inputs,
    );
    Ok(())
}
