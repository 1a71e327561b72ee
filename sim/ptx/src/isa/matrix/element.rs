//! The types of a matrix's elements.

use crate::fp8::Fp8;
use crate::isa::decoder::{Decoded, Decoder};
use crate::types::Type;
use gpuc_softfloat::Format;

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Number(Type),
    /// An `f32`, of which only the upper 19 bits count.
    Tf32,
    Fp8(Fp8),
    /// Single bits, of which each 32 are handled as one element.
    Bits,
}

impl Element {
    pub const HALF: Self = Self::Number(Type::float(Format::HALF, 16));
    pub const DOUBLE: Self = Self::Number(Type::float(Format::DOUBLE, 64));

    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "tf32" => Self::Tf32,
            "b1" => Self::Bits,
            "u4" => Self::Number(Type::unsigned(4)),
            "s4" => Self::Number(Type::signed(4)),
            "u8" | "s8" | "s32" | "f16" | "bf16" | "f32" | "f64" => {
                Self::Number(Type::parse(name)?)
            }
            _ => Self::Fp8(Fp8::parse(name)?),
        })
    }

    pub fn decode(d: &mut Decoder) -> Decoded<Self> {
        Ok((d.take(Self::parse)).ok_or("it lacks a type that the simulator knows")?)
    }

    pub fn bits(self) -> usize {
        match self {
            Self::Number(ty) => ty.bits as usize,
            Self::Fp8(_) => 8,
            Self::Tf32 | Self::Bits => 32,
        }
    }

    pub fn per_register(self) -> usize {
        (32 / self.bits()).max(1)
    }

    /// The type of a register that holds some.
    pub fn register(self) -> Type {
        match self {
            Self::Number(ty) if ty.bits >= 32 => ty,
            _ => Type::U32,
        }
    }

    /// The value of the one in the low bits. An `f64` holds each of them exactly.
    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::Number(ty) => match ty.format() {
                Some(format) => format.decode(bits),
                None => ty.extend(bits) as i64 as f64,
            },
            Self::Tf32 => Format::SINGLE.decode(bits >> 13 << 13),
            Self::Fp8(format) => format.decode(bits),
            Self::Bits => (bits as u32).into(),
        }
    }
}
