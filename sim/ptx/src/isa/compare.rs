//! Comparison and selection.

use gpuc_sim::front_end::{Action, Row};

use super::decoder::{Decoded, Decoder, WRONG_OPERAND_COUNT};
use super::float::{Mode, single};
use super::opcode::{Opcode, opcode};
use crate::syntax::Operand;
use crate::types::Type;
use gpuc_softfloat::{Format, Rounding};

pub const OPCODES: &[Opcode] = &[
    opcode("set setp", set).later(&[("bf16 bf16x2", 90, 78)]),
    opcode("selp", select).typed(3),
    opcode("slct", select_by_sign),
];

/// The outcomes that make a comparison true.
type Outcomes = u8;
const LESS: Outcomes = 1;
const EQUAL: Outcomes = 2;
const GREATER: Outcomes = 4;
const UNORDERED: Outcomes = 8;

fn outcomes(name: &str) -> Option<Outcomes> {
    Some(match name {
        "lt" | "lo" => LESS,
        "le" | "ls" => LESS | EQUAL,
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "ge" | "hs" => GREATER | EQUAL,
        "gt" | "hi" => GREATER,
        "num" => LESS | EQUAL | GREATER,
        "nan" => UNORDERED,
        "ltu" | "leu" | "equ" | "neu" | "geu" | "gtu" => outcomes(&name[..2])? | UNORDERED,
        _ => return None,
    })
}

#[inline]
fn holds<T: PartialOrd>(outcomes: Outcomes, a: T, b: T) -> u64 {
    let ordered =
        (u8::from(a < b) * LESS) | (u8::from(a == b) * EQUAL) | (u8::from(a > b) * GREATER);
    (outcomes & if ordered == 0 { UNORDERED } else { ordered } != 0).into()
}

/// Emits a comparison of single elements.
fn compare(
    d: &mut Decoder,
    output: Row,
    [a, b]: [Row; 2],
    outcomes: Outcomes,
    ty: Type,
    flushes: bool,
) {
    match ty.format() {
        Some(Format::SINGLE) if !flushes => d.assign(output, [a, b], move |[a, b]| {
            holds(outcomes, single(a), single(b))
        }),
        Some(format) => {
            let mode = Mode::new(format, flushes);
            d.assign(output, [a, b], move |[a, b]| {
                holds(outcomes, mode.operand(a), mode.operand(b))
            });
        }
        None => {
            // Every integer comparison is one of two tests, perhaps swapped or negated. Each is a
            // borrow, which the host can work out for several lanes at once.
            let negated = outcomes.count_ones() == 2;
            let (inverted, mask) = (u64::from(negated), ty.mask());
            let below = |a: u64, b: u64| (!a & b | !(a ^ b) & a.wrapping_sub(b)) >> 63;
            match if negated { !outcomes & 7 } else { outcomes } {
                EQUAL => d.assign(output, [a, b], move |[a, b]| {
                    below((a ^ b) & mask, 1) ^ inverted
                }),
                test => {
                    let operands = if test == LESS { [a, b] } else { [b, a] };
                    d.assign(output, operands, move |[a, b]| {
                        below(ty.rank(a), ty.rank(b)) ^ inverted
                    });
                }
            }
        }
    }
}

fn set(d: &mut Decoder) -> Decoded {
    let outcomes = d.take(outcomes).ok_or("it names no comparison")?;
    // Truth tables, indexed by the comparison plus twice the predicate.
    let combine: Option<u64> = d.choice(&[("and", 0b1000), ("or", 0b1110), ("xor", 0b0110)]);
    let flushes = d.flag("ftz");
    let result_type = (d.opcode == "set").then(|| d.ty()).transpose()?;
    let ty = d.ty()?;
    if ty.format().is_none() && outcomes >= (LESS | EQUAL | GREATER) {
        return Err("integers are always ordered".into());
    }
    let (output, a, b, predicate) = match (d.operands, combine) {
        ([output, a, b], None) => (output, a, b, d.constant(0)),
        ([output, a, b, c], Some(_)) => (output, a, b, d.input(c, Type::PRED)?),
        _ => return Err(WRONG_OPERAND_COUNT.into()),
    };
    let operands = [d.input(a, ty)?, d.input(b, ty)?];
    if combine.is_none() && result_type.is_none() && matches!(output, Operand::Name(..)) {
        let output = d.output(output)?;
        compare(d, output, operands, outcomes, ty, flushes);
        return Ok(());
    }

    let first = d.temporary();
    compare(d, first, operands, outcomes, ty, flushes);
    // A second result compares the upper elements of a pair, and otherwise is the first negated.
    let second = d.derive([first], |[first]| first ^ 1);
    if ty.paired {
        let upper = operands.map(|operand| d.derive([operand], move |[pair]| pair >> ty.bits));
        compare(d, second, upper, outcomes, ty, flushes);
    }
    let table = combine.unwrap_or(0b1010);
    let combined = move |[first, second, c]: [u64; 3]| {
        [first, second].map(|test| table >> ((test & 1) + 2 * (c & 1)) & 1)
    };
    let Some(result_type) = result_type else {
        let outputs = d.both_outputs(output)?;
        let action = Action::query(move |_, tests| combined(tests));
        d.push(action, &outputs, &[first, second, predicate]);
        return Ok(());
    };
    let truth = (result_type.format()).map_or(u64::MAX, |it| it.encode(1.0, Rounding::Zero));
    let output = d.output(output)?;
    d.assign(output, [first, second, predicate], move |tests| {
        let [first, second] = combined(tests).map(|test| test * truth);
        if ty.paired {
            first & ty.mask() | second << ty.bits
        } else {
            first
        }
    });
    Ok(())
}

fn select(d: &mut Decoder) -> Decoded {
    let (ty, pick) = (d.ty()?, |[a, b, c]: [u64; 3]| {
        b ^ (a ^ b) & (c & 1).wrapping_neg()
    });
    d.map([ty, ty, Type::PRED], pick)?;
    d.flow().is_choice = true;
    Ok(())
}

fn select_by_sign(d: &mut Decoder) -> Decoded {
    let (ty, flushes, test) = (d.ty()?, d.flag("ftz"), d.ty()?);
    let mode = test.format().map(|format| Mode::new(format, flushes));
    let passes = move |c| mode.map_or(test.value(c) >= 0, |mode| mode.operand(c) >= 0.0);
    d.map(
        [ty, ty, test],
        move |[a, b, c]| if passes(c) { a } else { b },
    )
}
