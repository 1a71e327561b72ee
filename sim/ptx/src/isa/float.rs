//! Floating-point arithmetic.

use std::num::FpCategory;

use super::decoder::{Decoded, Decoder};
use super::opcode::{ALL, Opcode, opcode};
use crate::syntax::Instruction;
use crate::types::Type;
use gpuc_softfloat::{Format, Rounding};

const BF16: &str = "bf16 bf16x2";

/// `isa::integer` has the integer forms of these opcodes.
pub const OPCODES: &[Opcode] = &[
    opcode("add sub mul", rounded)
        .typed(ALL)
        .later(&[(BF16, 90, 78)]),
    opcode("fma", rounded)
        .typed(ALL)
        .later(&[("bf16 bf16x2 relu", 80, 70)]),
    opcode("mad div rcp sqrt", rounded).typed(ALL),
    opcode("div", approximate_division)
        .when(is_approximate)
        .typed(ALL),
    opcode("rcp", |d| approximate(d, f64::recip))
        .when(is_approximate)
        .typed(ALL),
    opcode("sqrt", |d| approximate(d, f64::sqrt))
        .when(is_approximate)
        .typed(ALL),
    opcode("rsqrt", |d| approximate(d, |x| x.sqrt().recip())).typed(ALL),
    opcode("sin", |d| approximate(d, f64::sin)),
    opcode("cos", |d| approximate(d, f64::cos)),
    opcode("lg2", |d| approximate(d, f64::log2)),
    opcode("ex2", |d| approximate(d, f64::exp2)).later(&[(BF16, 90, 78), ("f16 f16x2", 75, 70)]),
    opcode("tanh", |d| approximate(d, f64::tanh))
        .since(75, 70)
        .later(&[(BF16, 90, 78)]),
    opcode("min max", extremum)
        .typed(ALL)
        .later(&[("xorsign", 86, 72), ("f16 f16x2 bf16 bf16x2 NaN", 80, 70)]),
    opcode("abs neg", sign).typed(ALL).later(&[(BF16, 80, 70)]),
    opcode("copysign", sign),
    opcode("testp", classify),
];

pub const ROUNDINGS: [(&str, Rounding); 4] = [
    ("rn", Rounding::NearestEven),
    ("rz", Rounding::Zero),
    ("rm", Rounding::Down),
    ("rp", Rounding::Up),
];

/// A format, with what an instruction's modifiers do to operands and results.
#[derive(Clone, Copy, PartialEq)]
pub struct Mode {
    pub format: Format,
    /// `.ftz`: subnormal numbers count as zero.
    pub flushes: bool,
    /// `.sat`: results are clamped to [0, 1].
    pub saturates: bool,
    /// `.relu`: negative results become zero.
    pub is_relu: bool,
}

impl Mode {
    pub fn new(format: Format, flushes: bool) -> Self {
        Self {
            format,
            flushes,
            saturates: false,
            is_relu: false,
        }
    }

    fn decode(d: &mut Decoder) -> Decoded<(Type, Self)> {
        let ty = d.ty()?;
        let format = ty.format().ok_or("it needs a floating-point type")?;
        let mut mode = Self::new(format, d.flag("ftz"));
        (mode.saturates, mode.is_relu) = (d.flag("sat"), d.flag("relu"));
        Ok((ty, mode))
    }

    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if self.flushes {
            self.format.flush(bits)
        } else {
            bits
        }
    }

    #[inline]
    pub fn operand(self, bits: u64) -> f64 {
        self.format.decode(self.flush(bits))
    }

    /// The result for `bits`, which is what `round` gives in this format.
    ///
    /// Under `.ftz` a single is rounded to its full precision and then flushed, so some values that
    /// would round up to the least normal number become zero. PTX does not say so, but the code
    /// that `ptxas` makes for `div` and `cvt` does it in every rounding mode. Other
    /// instructions are assumed to do the same.
    #[inline]
    pub fn rounded_result(self, bits: u64, round: impl FnOnce(Format) -> u64) -> u64 {
        let (wide, least) = (Format::WIDE_RANGE_SINGLE, f32::MIN_POSITIVE);
        let vanishes = self.flushes
            && self.format == Format::SINGLE
            && single(bits).abs() == least
            && wide.decode(round(wide)).abs() < least.into();
        let kept = if vanishes { self.format.sign() } else { !0 };
        self.result(bits & kept)
    }

    fn nearest(self, value: f64) -> u64 {
        self.result(self.format.encode(value, Rounding::NearestEven))
    }

    #[inline]
    pub fn result(self, bits: u64) -> u64 {
        let bits = self.flush(bits);
        if !(self.saturates || self.is_relu) {
            return bits;
        }
        match self.format.decode(bits) {
            value if value.is_nan() && self.is_relu => self.format.canonical_nan(),
            value if value > 1.0 && self.saturates => self.format.encode(1.0, Rounding::Zero),
            value if value > 0.0 => bits,
            _ => 0,
        }
    }
}

#[inline]
pub fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline]
pub fn single_bits(value: f32) -> u64 {
    if value.is_nan() {
        Format::SINGLE.canonical_nan()
    } else {
        value.to_bits().into()
    }
}

/// The instructions whose result is the exact one, rounded once.
fn rounded(d: &mut Decoder) -> Decoded {
    let subtract = |format: Format, [a, b]: [f64; 2], rounding| format.add([a, -b], rounding);
    let invert = |format: Format, [a]: [f64; 1], rounding| format.div([1.0, a], rounding);
    let fma = |[a, b, c]: [f32; 3]| a.mul_add(b, c);
    match d.opcode {
        "add" => operation(d, |[a, b]| a + b, |[a, b]| a + b, Format::add),
        "sub" => operation(d, |[a, b]| a - b, |[a, b]| a - b, subtract),
        "mul" => operation(d, |[a, b]| a * b, |[a, b]| a * b, Format::mul),
        "div" => operation(d, |[a, b]| a / b, |[a, b]| a / b, Format::div),
        "rcp" => operation(d, |[a]| 1.0 / a, |[a]| 1.0 / a, invert),
        "sqrt" => operation(d, |[a]| a.sqrt(), |[a]| a.sqrt(), Format::sqrt),
        _ => operation(d, fma, |[a, b, c]| a.mul_add(b, c), Format::fma),
    }
}

/// Uses the host's arithmetic where it gives the same bits.
fn operation<const N: usize>(
    d: &mut Decoder,
    on_singles: impl Fn([f32; N]) -> f32 + Copy + Send + Sync + 'static,
    on_doubles: impl Fn([f64; N]) -> f64 + Copy + Send + Sync + 'static,
    in_software: fn(Format, [f64; N], Rounding) -> u64,
) -> Decoded {
    let rounding = d.choice(&ROUNDINGS).unwrap_or(Rounding::NearestEven);
    let (ty, mode) = Mode::decode(d)?;
    let is_native = rounding == Rounding::NearestEven && !ty.paired;
    if is_native && mode == Mode::new(Format::DOUBLE, false) {
        d.map([ty; N], move |operands| {
            on_doubles(operands.map(f64::from_bits)).to_bits()
        })
    } else if is_native && mode == Mode::new(Format::SINGLE, false) {
        d.map([ty; N], move |operands| {
            single_bits(on_singles(operands.map(single)))
        })
    } else if is_native && mode.format == Format::SINGLE {
        d.map([ty; N], move |operands| {
            let operands = operands.map(|x| single(mode.flush(x)));
            mode.rounded_result(single_bits(on_singles(operands)), |format| {
                in_software(format, operands.map(f64::from), rounding)
            })
        })
    } else {
        d.map([ty; N], move |operands| {
            ty.each(operands, |operands| {
                let operands = operands.map(|x| mode.operand(x));
                let round = |format| in_software(format, operands, rounding);
                mode.rounded_result(round(mode.format), round)
            })
        })
    }
}

fn is_approximate(instruction: &Instruction) -> bool {
    instruction.has("approx") || instruction.has("full")
}

fn approximate_division(d: &mut Decoder) -> Decoded {
    let is_full = d.required(&["approx", "full"])? == "full";
    let (ty, mode) = Mode::decode(d)?;
    d.map([ty; 2], move |[a, b]| {
        match (mode.operand(a), mode.operand(b)) {
            // `div.approx` multiplies by a reciprocal, which underflows for a huge divisor.
            (a, b) if !is_full && b.abs() > 2f64.powi(126) => mode.nearest(a * 0f64.copysign(b)),
            (a, b) => mode.nearest(a / b),
        }
    })
}

/// PTX bounds the error of these and no more. They give the rounded true value here.
fn approximate(d: &mut Decoder, function: fn(f64) -> f64) -> Decoded {
    d.required(&["approx", "full"])?;
    let (ty, mode) = Mode::decode(d)?;
    if mode.format == Format::DOUBLE && mode.flushes {
        // These read and write only the upper word.
        const UPPER: u64 = u64::MAX << 32;
        return d.map([ty], move |[a]| match function(mode.operand(a & UPPER)) {
            value if value.is_nan() => mode.format.canonical_nan() & UPPER,
            value => mode.nearest(value) & UPPER,
        });
    }
    d.map([ty], move |operand| {
        ty.each(operand, |[a]| mode.nearest(function(mode.operand(a))))
    })
}

/// The lesser or greater of two numbers, where -0 is less than +0 and a number beats a NaN.
pub fn pick_extremum(format: Format, is_min: bool, [a, b]: [u64; 2]) -> u64 {
    let (x, y) = (format.decode(a), format.decode(b));
    match (x.is_nan(), y.is_nan()) {
        (true, true) if format == Format::DOUBLE => b | 1 << 51,
        (true, true) => format.canonical_nan(),
        (false, true) => a,
        (false, false) if x.total_cmp(&y).is_lt() == is_min => a,
        _ => b,
    }
}

fn extremum(d: &mut Decoder) -> Decoded {
    let (is_min, keeps_nan) = (d.opcode == "min", d.flag("NaN"));
    let xors_sign = d.flag("xorsign") && d.flag("abs");
    let (ty, mode) = Mode::decode(d)?;
    let format = mode.format;
    let is_nan = move |bits| format.decode(bits).is_nan();
    d.map([ty; 2], move |operands| {
        ty.each(operands, |[a, b]| {
            let ignored = if xors_sign { format.sign() } else { 0 };
            match pick_extremum(format, is_min, [a, b].map(|x| mode.flush(x) & !ignored)) {
                _ if keeps_nan && (is_nan(a) || is_nan(b)) => format.canonical_nan(),
                picked if is_nan(picked) => picked,
                picked => picked | (a ^ b) & ignored,
            }
        })
    })
}

fn sign(d: &mut Decoder) -> Decoded {
    let (ty, mode) = Mode::decode(d)?;
    let sign = mode.format.sign();
    match d.opcode {
        "abs" => d.map([ty], move |operand| {
            ty.each(operand, |[a]| mode.flush(a) & !sign)
        }),
        "neg" => d.map([ty], move |operand| {
            ty.each(operand, |[a]| mode.flush(a) ^ sign)
        }),
        _ => d.map([ty; 2], move |[a, b]| a & sign | b & !sign),
    }
}

fn classify(d: &mut Decoder) -> Decoded {
    use FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
    let classes = d.choice::<&[FpCategory]>(&[
        ("finite", &[Zero, Subnormal, Normal]),
        ("infinite", &[Infinite]),
        ("number", &[Zero, Subnormal, Normal, Infinite]),
        ("notanumber", &[Nan]),
        // PTX counts both zeros as normal.
        ("normal", &[Zero, Normal]),
        ("subnormal", &[Subnormal]),
    ]);
    let classes = classes.ok_or("it names no class")?;
    let ty = Type::parse(d.required(&["f32", "f64"])?).ok_or("it needs a type")?;
    let class = move |bits| match ty.bits {
        32 => single(bits).classify(),
        _ => f64::from_bits(bits).classify(),
    };
    d.map([ty], move |[a]| classes.contains(&class(a)).into())
}
