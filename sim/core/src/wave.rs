//! What an instruction set needs whose warps have one address for all lanes, as AMD's waves do.
//!
//! Such code masks lanes off by itself, and keeps its own stack. So a wave has one frame of rows, and
//! always all its columns. A *scalar* is the first column of a row. An op's guard names a scalar that
//! holds the lanes to run it on, and an op with no guard runs on that column alone. A jump is taken
//! if its guard holds any lane, or if it is negated and holds none.

use crate::registers::Row;

/// Marks a word of code at which no instruction starts.
pub const NO_OP: u32 = u32::MAX;

/// What makes a module one of waves.
pub struct Waves {
    /// The scalar that holds the lanes which are not masked off.
    pub exec: Row,
    /// The address of the code, and the index of the first op for each 4 bytes from there.
    pub start: u64,
    pub ops: Vec<u32>,
}

impl Waves {
    #[inline]
    pub fn op_at(&self, address: u64) -> Option<u32> {
        let offset = address.checked_sub(self.start)?;
        let op = *self.ops.get((offset / 4) as usize)?;
        (offset.is_multiple_of(4) && op != NO_OP).then_some(op)
    }
}

/// Some bits of a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub const WHOLE: Self = Self { shift: 0, bits: 64 };

    #[inline(always)]
    pub fn get(self, scalar: u64) -> u64 {
        scalar >> self.shift & u64::MAX >> (64 - self.bits)
    }

    /// `scalar`, with `value` in these bits.
    #[inline(always)]
    pub fn set(self, scalar: u64, value: u64) -> u64 {
        let mask = u64::MAX >> (64 - self.bits) << self.shift;
        scalar & !mask | value << self.shift & mask
    }
}

/// The ops that only waves have. A value that they move keeps its shadow.
#[derive(Clone, Copy)]
pub enum WaveOp {
    Nothing,
    /// Each lane gets a field of the scalar.
    Broadcast(Field),
    /// Each lane gets its own bit of that field.
    Spread(Field),
    /// A field of the output gets a bit of each lane's first input. The second input is the scalar
    /// that holds the lanes to ask. The others give zero.
    Ballot {
        bit: u8,
        to: Field,
    },
    /// Each lane gets the first input of the lane that its second input names, masked off or not.
    Gather,
    /// Each lane sends its first input to that lane. The highest sender wins, and none gives zero.
    Scatter,
    /// Copies the row that lies so many above the first input as the second, a scalar, says. Beyond
    /// this number of rows it copies the first input itself.
    ReadIndexed(u32),
    /// The same for the output. Beyond this number of rows it writes nothing.
    WriteIndexed(u32),
    /// Goes to the address in the first input, and notes the call for reports.
    Call,
    /// Goes to that address too. If that is a return, the stack is dead from the second input on.
    JumpTo,
}
