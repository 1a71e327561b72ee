//! Atomic read-modify-writes.

use gpuc_sim::front_end::{AccessKind, MemoryOp, Order, Update};

use super::decoder::{Decoded, Decoder, WRONG_OPERAND_COUNT};
use super::float::{Mode, pick_extremum};
use super::opcode::{B128_VERSION, Opcode, SHARED_CTA, opcode};
use super::place::Place;
use super::{address, cache, ordering};
use crate::syntax::Operand;
use crate::types::Type;
use gpuc_softfloat::{Format, Rounding};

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

pub fn update(operation: &str, ty: Type) -> Decoded<Update> {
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
    cache::skip_hints(d)?;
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
    let place = address::decode(d, target, space)?;
    if is_wide {
        return update_wide(d, place, (order, update(operation, ty)?), output, operands);
    }
    // Each element of a vector is updated by itself.
    let count = d.choice(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1);
    if (output.into_iter().chain(operands)).any(|it| it.elements().len() != count) {
        return Err(format!("it needs {count} elements"));
    }
    if count > 1 {
        let (offset, bytes) = (place.offset, count as u64 * ty.bytes());
        let cause = format!("needs an address that is a multiple of {bytes}");
        d.fault_if(
            [place.base],
            move |[it]| it.wrapping_add(offset) % bytes != 0,
            &cause,
        );
    }
    for index in 0..count {
        let old = output.map_or(&Operand::Name("_", 0), |it| &it.elements()[index]);
        let (old, mut inputs) = (d.output(old)?, [d.constant(0); 2]);
        for (input, operand) in inputs.iter_mut().zip(operands) {
            *input = d.input(&operand.elements()[index], ty)?;
        }
        let offset = place.offset.wrapping_add(index as u64 * ty.bytes());
        Place { offset, ..place }.update(d, ty, order, update(operation, ty)?, old, inputs);
    }
    Ok(())
}

fn update_wide(
    d: &mut Decoder,
    place: Place,
    (order, update): (Order, Update),
    output: Option<&Operand>,
    operands: &[Operand],
) -> Decoded {
    let outputs = match output {
        Some(Operand::Name("_", 0)) | None => [d.temporary(); 2],
        Some(output) => d.wide_register(output)?,
    };
    let mut inputs = vec![place.base];
    for operand in operands {
        inputs.extend(d.wide_register(operand)?);
    }
    inputs.resize(5, d.constant(0));
    let access = place.access(AccessKind::Atomic, Type::U64, 2, order);
    d.push(MemoryOp::Atomic(access, update), &outputs, &inputs);
    Ok(())
}
