//! An instruction's signature and effect, apart from its encoding.

use gpuc_sim::front_end::{Action, Field};
use rustc_hash::FxHashMap;

use crate::operand::Type;

pub struct Meaning {
    pub outputs: Vec<Type>,
    pub inputs: Vec<Type>,
    /// Whether the last input is the first output's register.
    pub accumulates: bool,
    pub kind: Kind,
}

pub enum Kind {
    /// The body gets each input as the number that its type makes it.
    Scalar(Scc, fn([i128; 3]) -> i128),
    /// Sets `EXEC` to a function of the input and `EXEC`. The output gets the old mask or the new one.
    SetExec {
        body: fn(u64, u64) -> u64,
        saves_old: bool,
    },
    Control(Control),
    Vector(Vector),
    /// The vector instruction with this name, on each half of the operands.
    Packed(&'static str),
    PackedMove,
    /// A fused multiply and add of singles, each of which may come from a half. The result may go to one.
    Mixed(Option<Field>),
    Lane(Lane),
    Memory(Memory),
}

/// What becomes of the scalar condition code.
#[derive(Clone, Copy, PartialEq)]
pub enum Scc {
    Keep,
    NonZero,
    /// This bit of the exact result.
    Bit(u8),
    Overflow,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Nothing,
    End,
    Branch(Option<Condition>),
    Barrier,
    /// For all counters, for that of vector memory, and for that of LDS and scalar memory.
    Wait,
    WaitForVector,
    WaitForScalar,
    Sleep,
    Trap,
    GetPc,
    SetPc,
    SwapPc,
    Call,
    GetRegister,
    SetRegister,
    SetMode(u8),
    Message,
    Ask,
    Cycles,
    RealTime,
    IndexOn,
    IndexOff,
    ReadRelative,
    WriteRelative,
}

/// A branch is taken if this scalar register is zero, or if it is not.
#[derive(Clone, Copy, PartialEq)]
pub struct Condition {
    pub register: u8,
    pub is_zero: bool,
}

pub type Build = Box<dyn Fn() -> Action + Send + Sync>;

/// What each lane does by itself. With a mask as its first output it is a comparison.
pub struct Vector {
    pub build: Build,
    /// Where its second output, a mask, comes from.
    pub flag: Option<Flag>,
    pub extra: Option<Extra>,
    /// What it is under another rounding mode.
    pub exact: Option<Exact>,
    pub is_arithmetic: bool,
    /// Whether it only moves, sets or clears bits.
    pub is_monotone: bool,
    pub sets_exec: bool,
}

pub enum Flag {
    /// Bit 32 of the exact result.
    Carry,
    Computed(Build),
}

/// An input that no operand's field gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    /// The input with this index is the literal.
    Literal(usize),
    /// Each of these is the last input. The signs are the bits that otherwise negate the inputs.
    Vcc,
    LaneNumber,
    Signs,
}

#[derive(Clone, Copy)]
pub enum Exact {
    Add,
    Subtract,
    SubtractReversed,
    Multiply,
    Fma,
    Convert,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    ReadFirst,
    Read,
    Write,
    Swap,
    /// Within each row of 16 lanes, or from the row beside it.
    PermuteRow {
        crosses: bool,
    },
    SwapHalves,
    /// These three go through the LDS's hardware.
    Swizzle,
    Push,
    Pull,
    /// `M0` is added to the number of the input's register, of the output's, or of both.
    Relative {
        reads: bool,
        writes: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Memory {
    /// Of so many bytes. With a `half`, only that half of the register takes part.
    Load {
        bytes: u8,
        is_signed: bool,
        half: Option<Field>,
    },
    Store {
        bytes: u8,
        half: Option<Field>,
    },
    /// Two in LDS, at offsets that count in `stride` bytes.
    LoadTwo {
        bytes: u8,
        stride: u16,
    },
    StoreTwo {
        bytes: u8,
        stride: u16,
    },
    Atomic(Atomic),
    /// Writes back or invalidates a cache.
    Cache,
}

#[derive(Clone, Copy)]
pub struct Atomic {
    pub ty: Type,
    pub operands: u8,
    /// The new value, from the old one and the operands.
    pub update: fn(Type, [u64; 3]) -> u64,
}

#[derive(Default)]
pub struct Table {
    meanings: Vec<Meaning>,
    indices: FxHashMap<String, usize>,
}

impl Table {
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        Some(&self.meanings[*self.indices.get(name)?])
    }

    pub fn add(
        &mut self,
        names: &str,
        outputs: &[Type],
        inputs: &[Type],
        kind: Kind,
    ) -> &mut Meaning {
        let index = self.meanings.len();
        (self.indices).extend(
            names
                .split_whitespace()
                .map(|name| (name.to_owned(), index)),
        );
        self.meanings.push_mut(Meaning {
            outputs: outputs.into(),
            inputs: inputs.into(),
            accumulates: false,
            kind,
        })
    }
}

impl Meaning {
    pub fn accumulating(&mut self) -> &mut Self {
        self.accumulates = true;
        self
    }

    pub fn vector(&self) -> Option<&Vector> {
        match &self.kind {
            Kind::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    pub fn extra(&self) -> Option<Extra> {
        self.vector()?.extra
    }

    pub fn vector_mut(&mut self) -> &mut Vector {
        match &mut self.kind {
            Kind::Vector(vector) => vector,
            _ => unreachable!("only a vector instruction has this property"),
        }
    }

    pub fn with(&mut self, extra: Extra) -> &mut Self {
        self.vector_mut().extra = Some(extra);
        self
    }

    pub fn flagging(&mut self, flag: Flag) -> &mut Self {
        self.outputs.push(Type::Mask);
        self.vector_mut().flag = Some(flag);
        self
    }

    pub fn rounding(&mut self, exact: Exact) -> &mut Self {
        self.vector_mut().exact = Some(exact);
        self
    }

    pub fn monotone(&mut self) -> &mut Self {
        self.vector_mut().is_monotone = true;
        self
    }
}
