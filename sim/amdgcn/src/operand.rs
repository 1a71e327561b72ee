//! An instruction's operands: where each is, and what it holds.

use gpuc_sim::front_end::Field;
use gpuc_softfloat::{Format, Rounding};

/// The numbers of the scalar registers that have names. gfx11 swaps those of `M0` and `NULL`, which
/// the decoder undoes.
pub const VCC: u8 = 106;
pub const M0: u8 = 124;
pub const NULL: u8 = 125;
pub const EXEC: u8 = 126;
pub const SHARED_BASE: u8 = 235;
pub const SHARED_LIMIT: u8 = 236;
pub const PRIVATE_BASE: u8 = 237;
pub const PRIVATE_LIMIT: u8 = 238;
pub const VCCZ: u8 = 251;
pub const EXECZ: u8 = 252;
pub const SCC: u8 = 253;
/// The accumulation registers are numbered after the other vector registers.
pub const FIRST_ACCUMULATOR: u16 = 512;

/// The floats that need no literal. The last is 1/2π, as the chips have it in a double.
const INLINE_FLOATS: [f64; 9] = [
    0.5,
    -0.5,
    1.0,
    -1.0,
    2.0,
    -2.0,
    4.0,
    -4.0,
    f64::from_bits(0x3fc4_5f30_6dc9_c882),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    U16,
    I16,
    F16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
    /// Two `F16`, and two `F32`.
    Halves,
    Singles,
    /// A bit for each lane. The decoder turns it into `U32` or `U64`.
    Mask,
    /// The scalar condition code.
    Flag,
    Words(u8),
}

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::U16 | Self::I16 | Self::F16 => 16,
            Self::U32 | Self::I32 | Self::F32 | Self::Halves | Self::Flag => 32,
            Self::U64 | Self::I64 | Self::F64 | Self::Singles | Self::Mask => 64,
            Self::Words(count) => 32 * u32::from(count),
        }
    }

    pub fn registers(self) -> u16 {
        self.bits().div_ceil(32) as u16
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    pub fn format(self) -> Option<Format> {
        match self {
            Self::F16 => Some(Format::HALF),
            Self::F32 => Some(Format::SINGLE),
            Self::F64 => Some(Format::DOUBLE),
            _ => None,
        }
    }

    /// The number that an integer's bits stand for.
    #[inline]
    pub fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        match self.is_signed() {
            true => ((bits << unused) as i64 >> unused).into(),
            false => (bits << unused >> unused).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Scalar(u8),
    Vector(u16),
    /// A constant that the operand's own field gives.
    Integer(i32),
    Float(f64),
    Literal(u32),
    /// A part of an address that the instruction turns off, and one that it never has.
    Off,
    Absent,
}

impl Place {
    pub fn inline_float(index: u32) -> Self {
        Self::Float(INLINE_FLOATS[index as usize])
    }
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    /// The bits of its register that it means, if not the lowest.
    pub part: Option<Field>,
    pub extends_sign: bool,
    pub abs: bool,
    pub neg: bool,
    /// Whether it holds a bit for each lane.
    pub is_mask: bool,
    /// Whether assembly leaves it out.
    pub is_implicit: bool,
}

pub const LOW_HALF: Field = Field { shift: 0, bits: 16 };
pub const HIGH_HALF: Field = Field {
    shift: 16,
    bits: 16,
};
pub const LOW_WORD: Field = Field { shift: 0, bits: 32 };

pub fn half(is_high: bool) -> Field {
    if is_high { HIGH_HALF } else { LOW_HALF }
}

impl Operand {
    pub const ABSENT: Self = Self::new(Place::Absent, Type::U32);

    pub const fn new(place: Place, ty: Type) -> Self {
        Self {
            place,
            ty,
            part: None,
            extends_sign: false,
            abs: false,
            neg: false,
            is_mask: false,
            is_implicit: false,
        }
    }

    pub fn implicit(self) -> Self {
        Self {
            is_implicit: true,
            ..self
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self.place, Place::Off | Place::Absent)
    }

    /// The register that lies `index` above its first, or that word of a constant.
    pub fn word(&self, index: u16, ty: Type) -> Self {
        let place = match self.place {
            Place::Scalar(number) if number < 128 && number != NULL => {
                Place::Scalar(number + index as u8)
            }
            Place::Vector(number) => Place::Vector(number + index),
            other => self
                .constant()
                .map_or(other, |bits| Place::Literal((bits >> (32 * index)) as u32)),
        };
        Self::new(place, ty)
    }

    /// Its bits before any modifier, if it is a constant.
    pub fn constant(&self) -> Option<u64> {
        Some(match (self.place, self.ty) {
            (Place::Scalar(NULL), _) => 0,
            (Place::Integer(value), _) => i64::from(value) as u64,
            (Place::Float(value), Type::F16 | Type::Halves) => {
                Format::HALF.encode(value, Rounding::NearestEven)
            }
            (Place::Float(value), Type::U64 | Type::I64 | Type::F64) => value.to_bits(),
            (Place::Float(value), _) => (value as f32).to_bits().into(),
            (Place::Literal(bits), Type::F64) => u64::from(bits) << 32,
            (Place::Literal(bits), Type::I64) => i64::from(bits as i32) as u64,
            (Place::Literal(bits), _) => bits.into(),
            _ => return None,
        })
    }

    /// Whether both use some byte of one register.
    pub fn overlaps(&self, other: &Self) -> bool {
        let bits = |it: &Self| {
            let first = match it.place {
                Place::Scalar(number) if number < 128 && number != NULL => u32::from(number),
                Place::Vector(number) => 256 + u32::from(number),
                _ => return 0..0,
            };
            let (shift, bits) =
                (it.part).map_or((0, it.ty.bits()), |it| (it.shift.into(), it.bits.into()));
            32 * first + shift..32 * first + shift + bits
        };
        let (own, others) = (bits(self), bits(other));
        own.start < others.end && others.start < own.end
    }
}
