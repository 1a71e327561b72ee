//! The float modes. Only a module that may leave the default has ops for them.

use gpuc_sim::front_end::{Action, Row};
use gpuc_softfloat::{Format, Rounding};

use crate::builder::{Builder, Scalar, mode};
use crate::isa::{Exact, narrow, widen};
use crate::operand::Type;

/// To the nearest, with subnormal numbers.
pub const DEFAULT: u32 = 0xf0;
pub const ALL: u32 = 0xff;
/// Where `MODE` has the two bits for rounding and for subnormal numbers, of singles. Those of the other
/// formats come next.
const ROUNDING: u32 = 0;
const SUBNORMALS: u32 = 4;
const ROUNDINGS: [Rounding; 4] = [
    Rounding::NearestEven,
    Rounding::Up,
    Rounding::Down,
    Rounding::Zero,
];

fn place(first: u32, ty: Type) -> u32 {
    first + if ty == Type::F32 { 0 } else { 2 }
}

/// Flushes an input or a result, if the mode says so.
pub fn flushed(b: &mut Builder, value: Row, ty: Type, is_result: bool) -> Row {
    let bit = place(SUBNORMALS, ty) + u32::from(is_result);
    let Some(format) = ty.format().filter(|_| b.setting.modes >> bit & 1 != 0) else {
        return value;
    };
    let mode = b.broadcast(Scalar::whole(mode()));
    b.map([value, mode], move |[bits, mode]| {
        if mode >> bit & 1 == 0 {
            format.flush(bits)
        } else {
            bits
        }
    })
}

pub fn may_flush(b: &Builder, ty: Type) -> bool {
    ty.format().is_some() && b.setting.modes >> place(SUBNORMALS, ty) & 3 != 0
}

pub fn may_round(b: &Builder, ty: Type) -> bool {
    b.setting.modes >> place(ROUNDING, ty) & 3 != 0
}

/// Replaces a result that was rounded to the nearest, if the mode is another.
pub fn rounded(
    b: &mut Builder,
    nearest: Row,
    exact: Exact,
    ty: Type,
    inputs: &[(Row, Type)],
) -> Row {
    let (format, at) = (
        ty.format().expect("only floats are rounded"),
        place(ROUNDING, ty),
    );
    let [first, second, third] = [0, 1, 2].map(|index| inputs[index.min(inputs.len() - 1)]);
    let types = [first.1, second.1, third.1];
    let action = Action::query(move |_, [nearest, mode, rows @ ..]: [u64; 5]| {
        let values = [0, 1, 2].map(|index| match (types[index], types[index].format()) {
            (Type::F16, _) => widen(rows[index] as u16),
            (_, Some(format)) => format.decode(rows[index]),
            (ty, None) => ty.integer(rows[index]) as f64,
        });
        let rounding = ROUNDINGS[mode as usize >> at & 3];
        [if format.decode(nearest).is_nan() {
            nearest
        } else {
            apply(exact, format, values, rounding)
        }]
    });
    let mode = b.broadcast(Scalar::whole(mode()));
    b.result_of(action, &[nearest, mode, first.0, second.0, third.0])
}

fn apply(exact: Exact, format: Format, [a, b, c]: [f64; 3], rounding: Rounding) -> u64 {
    match exact {
        Exact::Add => format.add([a, b], rounding),
        Exact::Subtract => format.add([a, -b], rounding),
        Exact::SubtractReversed => format.add([b, -a], rounding),
        Exact::Multiply => format.mul([a, b], rounding),
        Exact::Fma => format.fma([a, b, c], rounding),
        Exact::Scale => format.scale(a, b as i32, rounding),
        Exact::Convert if format == Format::HALF => narrow(a, rounding).into(),
        Exact::Convert => format.encode(a, rounding),
    }
}
