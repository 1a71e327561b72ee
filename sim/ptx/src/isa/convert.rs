//! `cvt`.

use super::decoder::{Decoded, Decoder};
use super::float::{Mode, ROUNDINGS, single};
use super::opcode::{Opcode, opcode};
use crate::fp8::Fp8;
use crate::types::Type;
use gpuc_softfloat::{Format, Rounding};

pub const OPCODES: &[Opcode] = &[opcode("cvt", convert).later(&[
    ("e4m3x2 e5m2x2", 89, 78),
    ("bf16.f32 bf16x2.f32 f16x2.f32 tf32.f32", 80, 70),
    ("f32.bf16", 80, 71),
    ("bf16", 90, 78),
    ("relu", 80, 70),
])];

type ToIntegral = fn(f64) -> f64;
const TO_INTEGRAL: [(&str, ToIntegral); 4] = [
    ("rni", f64::round_ties_even),
    ("rzi", f64::trunc),
    ("rmi", f64::floor),
    ("rpi", f64::ceil),
];

fn convert(d: &mut Decoder) -> Decoded {
    if d.flag("tf32") {
        return to_tf32(d);
    }
    if d.flag("pack") {
        return pack(d);
    }
    if let Some(format) = d.take(|word| Fp8::parse(word.strip_suffix("x2")?)) {
        return with_fp8(d, format);
    }
    let (to, from) = (d.ty()?, d.ty()?);
    let (flushes, saturates) = (d.flag("ftz"), d.flag("sat"));
    // `.ftz` concerns only the operand or result that is an `f32`.
    let source = |format| Mode::new(format, flushes && format == Format::SINGLE);
    let target = |format| Mode {
        saturates,
        ..source(format)
    };
    match (to.format(), from.format()) {
        _ if from.paired => Err("the simulator lacks conversions from packed types".into()),
        (None, None) if saturates => d.map([from], move |[a]| to.saturate(from.value(a))),
        (None, None) => {
            d.map([from], move |[a]| to.extend(from.extend(a)))?;
            let narrower = if to.bits < from.bits { to } else { from };
            let last = narrower.bits.div_ceil(8) - 1;
            let is_extended = narrower.is_signed() || to.is_signed();
            let bytes = if is_extended { 8 } else { last + 1 };
            d.moves_bytes(bytes, |byte| [byte.min(last)]);
            Ok(())
        }
        (None, Some(format)) => to_integer(d, to, from, source(format)),
        (Some(format), None) => from_integer(d, from, target(format)),
        (Some(new), Some(old)) => between_floats(d, (to, target(new)), (from, source(old))),
    }
}

fn to_integer(d: &mut Decoder, to: Type, from: Type, source: Mode) -> Decoded {
    let to_integral = (d.choice(&TO_INTEGRAL)).ok_or("it needs an integer rounding mode")?;
    let for_nan = if to.bits == 64 || from.bits == 64 {
        to.extend(1 << (to.bits - 1))
    } else {
        0
    };
    d.map([from], move |[a]| match source.operand(a) {
        value if value.is_nan() => for_nan,
        value if to.is_signed() => to.saturate((to_integral(value) as i64).into()),
        value => (to_integral(value) as u64).min(to.mask()),
    })
}

fn from_integer(d: &mut Decoder, from: Type, target: Mode) -> Decoded {
    let rounding = d.choice(&ROUNDINGS).ok_or("it needs a rounding mode")?;
    let is_native = rounding == Rounding::NearestEven
        && !target.saturates
        && (from.bits < 64 || from.is_signed());
    match target.format {
        Format::SINGLE if is_native => d.map([from], move |[a]| {
            (from.extend(a) as i64 as f32).to_bits().into()
        }),
        Format::DOUBLE if is_native => {
            d.map([from], move |[a]| (from.extend(a) as i64 as f64).to_bits())
        }
        format => d.map([from], move |[a]| {
            target.result(format.encode_integer(from.value(a), rounding))
        }),
    }
}

fn between_floats(
    d: &mut Decoder,
    (to, mut target): (Type, Mode),
    (from, source): (Type, Mode),
) -> Decoded {
    let rounding = d.choice(&ROUNDINGS).unwrap_or(Rounding::NearestEven);
    let to_integral = d.choice(&TO_INTEGRAL);
    let (stays_finite, format) = (d.flag("satfinite"), target.format);
    target.is_relu = d.flag("relu");
    let convert = move |bits| {
        let value = source.operand(bits);
        let value = to_integral.map_or(value, |round| round(value));
        // Between `f64` and `f32`, a NaN keeps its sign and what fits of its payload.
        let is_native = from.bits == 64
            && format == Format::SINGLE
            && (rounding == Rounding::NearestEven || value.is_nan());
        let bits = if is_native {
            (value as f32).to_bits().into()
        } else {
            format.encode(value, rounding)
        };
        let bits = keep_finite(stays_finite, format, bits);
        target.rounded_result(bits, |format| format.encode(value, rounding))
    };
    if to.paired {
        d.map([from; 2], move |[upper, lower]| {
            convert(upper) << to.bits | convert(lower)
        })
    } else {
        d.map([from], move |[a]| convert(a))
    }
}

/// To or from a pair of 8-bit floats. Only the way to them saturates, and it must.
fn with_fp8(d: &mut Decoder, format: Fp8) -> Decoded {
    d.required(&["rn"])?;
    let (narrows, is_relu, other) = (d.flag("satfinite"), d.flag("relu"), d.ty()?);
    let wide = other.format().ok_or("it needs a floating-point type")?;
    let relu = move |value: f64| if is_relu && value <= 0.0 { 0.0 } else { value };
    let pack = move |upper, lower| {
        let [upper, lower] = [upper, lower].map(|it| format.encode(relu(wide.decode(it))));
        upper << 8 | lower
    };
    match (narrows, other.paired) {
        (true, false) => d.map([other; 2], move |[a, b]| pack(a, b)),
        (true, true) => d.map([other], move |[pair]| pack(pair >> 16, pair)),
        (false, true) => d.map([Type::unsigned(16)], move |[pair]| {
            let widen = |bits| wide.encode(relu(format.decode(bits)), Rounding::NearestEven);
            widen(pair >> 8) << 16 | widen(pair)
        }),
        (false, false) => Err("it needs `.satfinite`".into()),
    }
}

/// Saturates two integers into the low bits of a word. A third operand fills what they leave.
fn pack(d: &mut Decoder) -> Decoded {
    d.required(&["sat"])?;
    let [s4, u4, s2, u2] = [
        Type::signed(4),
        Type::unsigned(4),
        Type::signed(2),
        Type::unsigned(2),
    ];
    let small = d.choice(&[("s4", s4), ("u4", u4), ("s2", s2), ("u2", u2)]);
    let (to, from) = (small.map_or_else(|| d.ty(), Ok)?, d.ty()?);
    let pair = move |a, b| {
        (to.saturate(from.value(a)) & to.mask()) << to.bits | to.saturate(from.value(b)) & to.mask()
    };
    match to.bits {
        16 => d.map([from; 2], move |[a, b]| pair(a, b)),
        bits @ ..=8 => {
            let rest = d.ty()?;
            d.map([from, from, rest], move |[a, b, c]| {
                c << (2 * bits) | pair(a, b)
            })
        }
        _ => Err("it packs into at most 16 bits".into()),
    }
}

/// If it `applies`, turns an infinity into the largest finite number of its sign.
fn keep_finite(applies: bool, format: Format, bits: u64) -> u64 {
    bits - u64::from(applies && bits & !format.sign() == format.infinity())
}

/// A `tf32` is the upper 19 bits of an `f32`.
fn to_tf32(d: &mut Decoder) -> Decoded {
    let away = d.choice(&[("rna", Rounding::NearestAway)]);
    let rounding = (away.or_else(|| d.choice(&ROUNDINGS))).ok_or("it needs a rounding mode")?;
    let (mut target, stays_finite) = (Mode::new(Format::TF32, false), d.flag("satfinite"));
    target.is_relu = d.flag("relu");
    d.map_typed(move |_, [a]| {
        let bits = Format::TF32.encode(single(a).into(), rounding);
        target.result(keep_finite(stays_finite, Format::TF32, bits)) << 13
    })
}
