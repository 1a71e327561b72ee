//! `mma` and `wmma.mma`: D = A * B + C.

use super::element::Element;
use super::fragment::{Fragment, Role, Shape};
use super::{tiles, warp};
use crate::isa::decoder::{Decoded, Decoder};
use crate::isa::float::{ROUNDINGS, single_bits};
use crate::types::Type;
use gpuc_softfloat::{Format, Rounding};

const UNKNOWN_FORM: &str = "no chip up to sm_90 has that shape with those types and layouts";

pub fn mma(d: &mut Decoder) -> Decoded {
    let (shape, along_k) = (Shape::decode(d)?, layouts(d)?);
    let [result, a, b, c] = [(); 4].map(|()| Element::decode(d));
    let (result, a, b, c) = (result?, a?, b?, c?);
    let roles = [
        (Role::Sum, result),
        (Role::A, a),
        (Role::B, b),
        (Role::Sum, c),
    ];
    let Shape { m, n, k } = shape.of(a);
    let fragments = if (m, n, k, a) == (8, 8, 4, Element::HALF) {
        let along_k = |role| along_k[usize::from(role == Role::B)];
        roles.map(|(role, element)| Fragment::quartered(role, element, along_k(role)))
    } else {
        let tile = 4 * a.per_register();
        let tiles = if k.is_multiple_of(tile) { k / tile } else { 0 };
        let exists =
            matches!((m, tiles), (8, 1) | (16, 1 | 2)) || (m, tiles, a) == (16, 4, Element::DOUBLE);
        if !exists || n != 8 || along_k != [true; 2] || a.bits() != b.bits() {
            return Err(UNKNOWN_FORM.into());
        }
        roles.map(|(role, element)| Fragment::tiled(role, shape.of(a), element))
    };
    let counts = fragments.each_ref().map(Fragment::registers);
    emit(d, fragments, counts)
}

pub fn wmma(d: &mut Decoder) -> Decoded {
    // A fragment is the same whichever layout it was loaded from.
    let (shape, _) = (Shape::decode(d)?, layouts(d)?);
    let (result, a, b, c) = match Vec::from_iter(std::iter::from_fn(|| d.take(Element::parse)))[..]
    {
        [result, c] => (result, Element::HALF, Element::HALF, c),
        [result, a, b, c] if a == b => (result, a, b, c),
        _ => return Err(UNKNOWN_FORM.into()),
    };
    let roles = [
        (Role::Sum, result),
        (Role::A, a),
        (Role::B, b),
        (Role::Sum, c),
    ];
    let [result, a, b, c] = roles.map(|(role, element)| tiles::fragment(role, shape, element));
    let forms = [result?, a?, b?, c?];
    let counts = forms.each_ref().map(|(_, count)| *count);
    emit(d, forms.map(|(fragment, _)| fragment), counts)
}

/// Whether A is row-major, and whether B is column-major.
fn layouts(d: &mut Decoder) -> Decoded<[bool; 2]> {
    let names = ["row", "col"];
    Ok([d.required(&names)? == "row", d.required(&names)? == "col"])
}

/// The fragments and their operands' lengths are those of D, A, B and C.
fn emit(d: &mut Decoder, fragments: [Fragment; 4], counts: [usize; 4]) -> Decoded {
    warp::decode_modifiers(d)?;
    let [result, a, b, c] = fragments;
    let arithmetic = Arithmetic::decode(d, a.element, result.element)?;
    let (output, operands) = d.output_and::<3>()?;
    let (outputs, mut inputs) = (warp::outputs(d, output, counts[0])?, Vec::new());
    for ((operand, fragment), &count) in operands.iter().zip([&a, &b, &c]).zip(&counts[1..]) {
        let rows = warp::inputs(d, operand, count, fragment.element.register())?;
        inputs.extend(&rows[..fragment.registers()]);
    }
    warp::exchange(d, &outputs, &inputs, move |inputs, outputs| {
        let (left, rest) = inputs.split_at(a.registers());
        let (right, sums) = rest.split_at(b.registers());
        let (left, right, sums) = (a.gather(left), b.gather(right), c.gather(sums));
        let (n, k) = (c.columns, a.columns);
        // Where there are several products, each has its own rows of B.
        let products = b.rows / n;
        let mut bits = Vec::with_capacity(sums.len());
        for (index, (row, sums)) in left.chunks(k).zip(sums.chunks(n)).enumerate() {
            let columns = right[index * products / a.rows * n * k..].chunks(k);
            bits.extend(
                columns
                    .zip(sums)
                    .map(|(it, &sum)| arithmetic.dot(row, it, sum)),
            );
        }
        result.each(|register, lane, shift, at| outputs[register][lane] |= bits[at] << shift);
    });
    Ok(())
}

#[derive(Clone, Copy)]
enum Arithmetic {
    /// PTX leaves the order and the rounding open. The sum is made in `f64`, and rounded once.
    Float(Format),
    /// A fused multiply-add for each term.
    Double(Rounding),
    Integer {
        saturates: bool,
    },
    /// Counts the bits that this gives.
    Count(fn(u32, u32) -> u32),
}

impl Arithmetic {
    fn decode(d: &mut Decoder, factor: Element, result: Element) -> Decoded<Self> {
        let Element::Number(ty) = result else {
            return Err(UNKNOWN_FORM.into());
        };
        Ok(match ty.format() {
            Some(Format::DOUBLE) => {
                Self::Double(d.choice(&ROUNDINGS).unwrap_or(Rounding::NearestEven))
            }
            Some(format) => Self::Float(format),
            None if factor == Element::Bits => {
                d.required(&["popc"])?;
                Self::Count(match d.required(&["and", "xor"])? {
                    "and" => |a, b| a & b,
                    _ => |a, b| a ^ b,
                })
            }
            None => Self::Integer {
                saturates: d.flag("satfinite"),
            },
        })
    }

    /// The bits of an element of D.
    #[inline]
    fn dot(self, row: &[f64], column: &[f64], start: f64) -> u64 {
        let terms = row.iter().zip(column);
        let sum = || terms.clone().fold(start, |sum, (a, b)| sum + a * b);
        match self {
            Self::Float(Format::SINGLE) => single_bits(sum() as f32),
            Self::Float(format) => format.encode(sum(), Rounding::NearestEven),
            Self::Double(rounding) => terms.fold(start.to_bits(), |sum, (&a, &b)| {
                Format::DOUBLE.fma([a, b, f64::from_bits(sum)], rounding)
            }),
            Self::Integer { saturates: true } => (sum() as i32 as u32).into(),
            Self::Integer { saturates: false } => sum() as i64 as u64 & Type::U32.mask(),
            Self::Count(combine) => {
                let counts = terms.map(|(&a, &b)| combine(a as u32, b as u32).count_ones());
                counts.fold(start as i32 as u32, u32::wrapping_add).into()
            }
        }
    }
}
