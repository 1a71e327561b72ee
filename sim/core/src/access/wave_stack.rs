//! The quick way for a wave's lanes to move words to and from their stacks, as each call does with all.
//!
//! Each function serves the active lanes that move defined, aligned words, and returns the others.

use crate::lanes::Lanes;
use crate::mask::{Mask, ballot, first_lane, lanes_of};
use crate::memory::{Access, Space, WORD, WaveStack};
use crate::registers::{Registers, Row, Vectors};

/// The address on the stack, if that is aligned.
#[inline(always)]
fn on_stack(access: &Access, base: u64) -> Option<u64> {
    let (space, address) = access.space.resolve(base.wrapping_add(access.offset));
    (space == Space::Local && address.is_multiple_of(WORD)).then_some(address)
}

/// Whether it is worth trying.
#[inline(always)]
pub fn is_likely<const SIZE: u64>(lanes: &Lanes, access: &Access, base: Row) -> bool {
    let first = || {
        lanes
            .registers
            .get(base, first_lane(lanes.registers.mask()))
    };
    SIZE >= WORD && lanes.grid.has_waves && on_stack(access, first()).is_some()
}

/// Gives `serve` each set of lanes that go to the same rows, with the first of those, and gathers the
/// lanes that it leaves.
#[inline(always)]
fn by_rows(
    lanes: &mut Lanes,
    access: &Access,
    base: Row,
    mut serve: impl FnMut(&mut Registers, &mut WaveStack, usize, Mask) -> Mask,
) -> Mask {
    let (registers, stack) = (
        &mut lanes.registers,
        lanes
            .spaces
            .wave_stack
            .as_deref_mut()
            .expect("it is a wave"),
    );
    let (mask, vectors) = (registers.mask(), registers.vectors());
    let (bases, mut left) = (registers.row(base), 0);
    let first = bases[first_lane(mask)];
    let is_uniform = match vectors {
        Some(vectors) => vectors.run(
            #[inline(always)]
            || {
                let mut differences = 0;
                for (lane, base) in bases.iter().enumerate() {
                    differences |= (base ^ first) & (mask >> lane & 1).wrapping_neg();
                }
                differences == 0
            },
        ),
        None => ballot(mask, |lane| bases[lane] != first) == 0,
    };
    for lane in lanes_of(if is_uniform {
        1 << first_lane(mask)
    } else {
        mask
    }) {
        let together = if is_uniform { mask } else { 1 << lane };
        let address = on_stack(access, registers.get(base, lane));
        left |= match address.and_then(|it| stack.reach(it, access.bytes)) {
            Some(row) => serve(registers, stack, row, together),
            None => together,
        };
    }
    left
}

/// Sets each of `lanes` in one row from the other.
#[inline(always)]
fn merge<A: Copy, B: Copy>(
    vectors: Option<Vectors>,
    to: &mut [A],
    from: &[B],
    lanes: Mask,
    f: impl Fn(A, B) -> A,
) {
    match vectors.filter(|_| !lanes.is_power_of_two()) {
        Some(vectors) => vectors.run(
            #[inline(always)]
            || {
                if lanes.count_ones() as usize == to.len() {
                    for (old, &new) in to.iter_mut().zip(from) {
                        *old = f(*old, new);
                    }
                } else {
                    lanes_of(lanes).for_each(|lane| to[lane] = f(to[lane], from[lane]));
                }
            },
        ),
        None => lanes_of(lanes).for_each(|lane| to[lane] = f(to[lane], from[lane])),
    }
}

#[inline(never)]
pub fn load<const SIZE: u64>(
    lanes: &mut Lanes,
    access: &Access,
    base: Row,
    outputs: &[Row],
) -> Mask {
    by_rows(lanes, access, base, |registers, stack, first, lanes| {
        let rows = first..first + (access.bytes / WORD) as usize;
        let left = rows.fold(0, |all, row| all | stack.undefined_lanes(row, lanes));
        let (lanes, vectors) = (lanes & !left, registers.vectors());
        for (&output, row) in outputs
            .iter()
            .zip((first..).step_by((SIZE / WORD).max(1) as usize))
        {
            merge(
                vectors,
                registers.row_mut(output),
                stack.row(row),
                lanes,
                |_, word| word.into(),
            );
            if SIZE > WORD {
                merge(
                    vectors,
                    registers.row_mut(output),
                    stack.row(row + 1),
                    lanes,
                    |low, high| u64::from(high) << 32 | low,
                );
            }
            registers.define_lanes(output, lanes);
        }
        left
    })
}

#[inline(never)]
pub fn store<const SIZE: u64>(
    lanes: &mut Lanes,
    access: &Access,
    base: Row,
    inputs: &[Row],
) -> Mask {
    let undefined = lanes.registers.any_undefined(inputs);
    by_rows(lanes, access, base, |registers, stack, mut row, lanes| {
        for &input in inputs {
            for shift in (0..8 * SIZE).step_by(32) {
                merge(
                    registers.vectors(),
                    stack.row(row),
                    registers.row(input),
                    lanes,
                    |_, value| (value >> shift) as u32,
                );
                stack.define(row, lanes);
                row += 1;
            }
        }
        // The slow way then adds their shadows.
        lanes & undefined
    })
}
