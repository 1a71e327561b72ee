//! PTX's fundamental types and state spaces.
//!
//! Every value lives in a `u64`. Bits above its type's width mean nothing, so a reader masks or
//! extends them.

use gpuc_sim::front_end::Space;

use gpuc_softfloat::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Untyped bits, unsigned integers and predicates.
    Unsigned,
    Signed,
    Float(Format),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    /// The width of one element.
    pub bits: u32,
    /// Whether a value holds two elements, as `f16x2` does.
    pub paired: bool,
}

impl Type {
    pub const PRED: Self = Self::unsigned(1);
    pub const U32: Self = Self::unsigned(32);
    pub const U64: Self = Self::unsigned(64);

    pub const fn unsigned(bits: u32) -> Self {
        Self {
            kind: Kind::Unsigned,
            bits,
            paired: false,
        }
    }

    pub const fn float(format: Format, bits: u32) -> Self {
        Self {
            kind: Kind::Float(format),
            ..Self::unsigned(bits)
        }
    }

    pub const fn signed(bits: u32) -> Self {
        Self {
            kind: Kind::Signed,
            ..Self::unsigned(bits)
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let element = name.strip_suffix("x2");
        let (kind, bits) = match element.unwrap_or(name) {
            "pred" => (Kind::Unsigned, 1),
            "b8" | "u8" => (Kind::Unsigned, 8),
            "b16" | "u16" => (Kind::Unsigned, 16),
            "b32" | "u32" => (Kind::Unsigned, 32),
            "b64" | "u64" => (Kind::Unsigned, 64),
            "s8" => (Kind::Signed, 8),
            "s16" => (Kind::Signed, 16),
            "s32" => (Kind::Signed, 32),
            "s64" => (Kind::Signed, 64),
            "f16" => (Kind::Float(Format::HALF), 16),
            "bf16" => (Kind::Float(Format::BF16), 16),
            "f32" => (Kind::Float(Format::SINGLE), 32),
            "f64" => (Kind::Float(Format::DOUBLE), 64),
            _ => return None,
        };
        let paired = element.is_some();
        (!paired || bits == 16 || name == "f32x2").then_some(Self { kind, bits, paired })
    }

    pub fn format(self) -> Option<Format> {
        match self.kind {
            Kind::Float(format) => Some(format),
            _ => None,
        }
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    /// The size of a whole value in memory.
    pub fn bytes(self) -> u64 {
        u64::from(self.bits.div_ceil(8)) << u32::from(self.paired)
    }

    /// The bits of one element.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The sign bit of a signed integer, and zero for other types.
    #[inline]
    pub fn sign(self) -> u64 {
        u64::from(self.is_signed()) << (self.bits - 1)
    }

    /// Extends one element to 64 bits, without a branch so that loops over lanes vectorise.
    #[inline]
    pub fn extend(self, value: u64) -> u64 {
        self.rank(value).wrapping_sub(self.sign())
    }

    /// Maps an integer to an unsigned one that sorts in the same order.
    #[inline]
    pub fn rank(self, value: u64) -> u64 {
        (value & self.mask()) ^ self.sign()
    }

    /// An integer's mathematical value.
    #[inline]
    pub fn value(self, bits: u64) -> i128 {
        i128::from(self.rank(bits)) - i128::from(self.sign())
    }

    /// The nearest integer of this type, extended to 64 bits.
    pub fn saturate(self, value: i128) -> u64 {
        let least = -i128::from(self.sign());
        value.clamp(least, least + i128::from(self.mask())) as u64
    }

    /// Applies `f` to each element of the operands.
    #[inline]
    pub fn each<const N: usize>(self, operands: [u64; N], f: impl Fn([u64; N]) -> u64) -> u64 {
        let element =
            |shift: u32| (f(operands.map(|x| x >> shift & self.mask())) & self.mask()) << shift;
        if self.paired {
            element(0) | element(self.bits)
        } else {
            element(0)
        }
    }
}

pub fn parse_space(name: &str) -> Option<Space> {
    Some(match name {
        "global" => Space::Global,
        "const" => Space::Const,
        // Each block is a cluster of its own.
        "shared" | "shared::cta" | "shared::cluster" => Space::Shared,
        "local" => Space::Local,
        "param" | "param::entry" | "param::func" => Space::Param,
        _ => return None,
    })
}
