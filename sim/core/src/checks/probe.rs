//! Finds the bits of a result that depend on undefined bits, by running the op on several fillings
//! of those bits. So no instruction needs a rule of its own, and a bit counts as undefined only if
//! two fillings really make it differ: `undefined & 0` is defined, and so is the bit field beside one.

use crate::lanes::Lanes;
use crate::mask::{Mask, ballot, lanes_of};
use crate::op::{Compute, Op};
use crate::shadow::{Cause, Shadow};

/// A value, and its shadow.
pub type Operand = (u64, Shadow);

/// Given to all inputs at once: the least and the greatest unsigned integer, a large positive and a
/// large negative float of any width, and a very negative integer.
const PATTERNS: [u64; 5] = [
    0,
    u64::MAX,
    0x7b7b_7b7b_7b7b_7b7b,
    0xfbfb_fbfb_fbfb_fbfb,
    0x8080_8080_8080_8080,
];
pub const PROBES: usize = PATTERNS.len() + 4;

/// What a probe gives the input with this index.
#[inline]
pub fn filled(probe: usize, inputs: &[Operand], index: usize) -> u64 {
    let (value, shadow) = inputs[index];
    if shadow.is_defined() {
        return value;
    }
    let filling = match probe.checked_sub(PATTERNS.len()) {
        None => PATTERNS[probe],
        // Undefined inputs get opposite bits.
        Some(phase @ (0 | 1)) => {
            let earlier = inputs.iter().filter(|it| !it.1.is_defined());
            let rank = earlier.take_while(|&&it| !is_copy(it, inputs[index]));
            let rank = rank.count().min(index);
            PATTERNS[(rank + phase) % 2]
        }
        // It equals what it may be compared with.
        Some(2) => inputs[usize::from(index == 0) % inputs.len()].0,
        _ => !value,
    };
    value & !shadow.bits | filling & shadow.bits
}

/// Equal garbage is the same garbage, as when a compare-and-swap checks the word that it has loaded.
fn is_copy((a, of_a): Operand, (b, of_b): Operand) -> bool {
    let common = of_a.bits & of_b.bits;
    common.count_ones() >= 8 && (a ^ b) & common == 0
}

pub fn first_cause(inputs: &[Operand]) -> Option<Cause> {
    let undefined = inputs.iter().find(|(_, shadow)| !shadow.is_defined());
    undefined.map(|(_, shadow)| shadow.cause)
}

/// The bits in which some results have differed.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    ones: u64,
    zeros: u64,
}

impl Spread {
    #[inline]
    pub fn add(&mut self, result: u64) {
        self.ones |= result;
        self.zeros |= !result;
    }

    pub fn bits(self) -> u64 {
        self.ones & self.zeros
    }
}

/// The shadow of `f` of some inputs.
pub fn scalar<const N: usize>(inputs: [Operand; N], f: impl Fn([u64; N]) -> u64) -> Shadow {
    let Some(cause) = first_cause(&inputs) else {
        return Shadow::default();
    };
    let mut spread = Spread::default();
    spread.add(f(inputs.map(|(value, _)| value)));
    for probe in 0..PROBES {
        spread.add(f(std::array::from_fn(|index| {
            filled(probe, &inputs, index)
        })));
    }
    Shadow {
        bits: spread.bits(),
        cause,
    }
}

/// Runs an op in a warp that holds some undefined value.
#[inline(never)]
pub fn compute(lanes: &mut Lanes, op: &Op, compute: &Compute) {
    let undefined = lanes.registers.any_undefined(op.inputs());
    if undefined == 0 {
        (op.outputs().iter()).for_each(|&output| lanes.registers.define(output));
    } else if !shortcut(lanes, op, undefined) {
        let cancelled = cancelled(lanes, op, undefined);
        by_probes(lanes, op, compute, undefined);
        let define = |lane| (lanes.registers).set_shadow(op.operands[0], lane, Shadow::default());
        return lanes_of(cancelled).for_each(define);
    }
    (compute.run)(lanes, &op.operands);
}

/// The lanes that may take an undefined term back out of a sum, as CUB's exclusive scans do. Shadows
/// do not say what a sum is made of, so two values with one cause are taken to cancel.
fn cancelled(lanes: &Lanes, op: &Op, undefined: Mask) -> Mask {
    let (true, &[sum, term]) = (op.flow.is_difference, op.inputs()) else {
        return 0;
    };
    ballot(undefined & lanes.registers.mask(), |lane| {
        let [sum, term] = [sum, term].map(|row| lanes.registers.shadow(row, lane));
        !sum.is_defined() && !term.is_defined() && sum.cause == term.cause.computed()
    })
}

/// Sets the shadow of the commonest ops without probes, and says whether this is one.
fn shortcut(lanes: &mut Lanes, op: &Op, undefined: Mask) -> bool {
    let registers = &mut lanes.registers;
    match (op.outputs(), op.inputs(), op.flow.mixed_bits) {
        (&[output], &[input], _) if op.flow.is_copy() => registers.copy_shadows(output, input),
        (&[output], inputs, mixed @ 1..) => {
            let bits = u64::MAX >> (64 - mixed);
            for lane in lanes_of(registers.mask()) {
                let mut shadows = inputs.iter().map(|&input| registers.shadow(input, lane));
                let first = (undefined >> lane & 1 != 0)
                    .then(|| shadows.find(|shadow| shadow.bits & bits != 0));
                let shadow = first.flatten().map(|first| Shadow {
                    bits,
                    cause: first.cause.computed(),
                });
                registers.set_shadow(output, lane, shadow.unwrap_or_default());
            }
        }
        _ => return false,
    }
    true
}

fn by_probes(lanes: &mut Lanes, op: &Op, compute: &Compute, undefined: Mask) {
    let (inputs, outputs, active) = (op.inputs(), op.outputs(), lanes.registers.mask());
    let registers = &lanes.registers;
    let of_lane = |lane| {
        (inputs.iter()).map(move |&row| (registers.get(row, lane), registers.shadow(row, lane)))
    };
    let saved: Vec<Operand> = lanes_of(undefined).flat_map(of_lane).collect();
    let each_lane = || lanes_of(undefined).zip(saved.chunks(inputs.len()));
    let mut spreads = vec![Spread::default(); saved.len() / inputs.len() * outputs.len()];
    // The last round is the real one.
    let probes = if op.flow.is_monotone { 2 } else { PROBES };
    for probe in 0..=probes {
        let is_real = probe == probes;
        for (index, &row) in inputs.iter().enumerate().filter(|it| !it.1.is_constant()) {
            for (lane, own) in each_lane() {
                let value = if is_real {
                    own[index].0
                } else {
                    filled(probe, own, index)
                };
                lanes.registers.set(row, lane, value);
            }
        }
        (lanes.registers).activate(if is_real { active } else { undefined });
        (compute.run)(lanes, &op.operands);
        // The two extremes say all about such an op.
        if is_real && op.flow.is_monotone {
            break;
        }
        let cells =
            lanes_of(undefined).flat_map(|lane| outputs.iter().map(move |&row| (row, lane)));
        for (spread, (row, lane)) in spreads.iter_mut().zip(cells) {
            spread.add(lanes.registers.get(row, lane));
        }
    }
    outputs.iter().for_each(|&row| lanes.registers.define(row));
    let mut spreads = spreads.into_iter();
    for (lane, own) in each_lane() {
        let cause = first_cause(own).unwrap_or_default();
        let cause = if op.flow.is_arithmetic {
            cause.computed()
        } else {
            cause
        };
        for (&row, spread) in outputs.iter().zip(&mut spreads) {
            let bits = spread.bits();
            (lanes.registers).set_shadow(row, lane, Shadow { bits, cause });
        }
    }
}
