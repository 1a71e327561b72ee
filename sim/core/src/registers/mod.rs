//! A warp's registers: a stack of rows, with a column for each lane.
//!
//! A lane touches only its own column, so lanes in different functions can use the same rows.

mod file;
mod shadows;
mod vector;

use std::array;

pub use file::{RegisterFile, call_site};
pub use vector::Vectors;

use crate::mask::{MAX_LANES, Mask, ballot, first_lane, lanes_of};

/// With fewer active lanes than this, visiting each is quicker than working on whole rows.
const MANY: u32 = 10;

/// A value for each lane.
pub type Values = [u64; MAX_LANES];

/// An operand: a row of the current frame, or of the module's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(u32);

impl Row {
    const CONSTANT: u32 = 1 << 31;

    /// Holds the return address, with the caller's frame in its upper half.
    pub const LINK: Self = Self(0);
    /// Holds the bytes of stack in use, with the index of the frame's first local object in its
    /// upper half.
    pub const STACK: Self = Self(1);
    /// The number of rows above. A function's results follow them, then its parameters.
    pub const HEADER: u32 = 2;

    #[inline]
    pub fn register(index: u32) -> Self {
        Self(index)
    }

    /// The row that starts at this index of the module's constants.
    pub(crate) fn constant(start: usize) -> Self {
        Self(start as u32 | Self::CONSTANT)
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

/// The registers of a running warp, with some of its lanes active in one frame.
pub struct Registers<'a> {
    mask: Mask,
    /// It follows from the mask.
    density: Density,
    pub values: RegisterFile,
    /// The row at which the frame starts, and its index in `values`.
    frame: usize,
    base: usize,
    /// The number of columns. A block's last warp may have fewer than the others.
    width: usize,
    constants: &'a [u64],
    vectors: Option<Vectors>,
}

/// How many lanes are active, which decides the quickest way to work on them.
#[derive(Clone, Copy)]
enum Density {
    One(u8),
    Few,
    Many(Vectors),
}

impl<'a> Registers<'a> {
    pub fn new(values: RegisterFile, width: usize, constants: &'a [u64]) -> Self {
        Self {
            mask: 0,
            density: Density::Few,
            values,
            frame: 0,
            base: 0,
            width,
            constants,
            vectors: Vectors::detect(width),
        }
    }

    /// Makes `mask` the active lanes, in the frame that starts at this row.
    #[inline]
    pub fn select(&mut self, frame: u32, mask: Mask) {
        (self.frame, self.base) = (frame as usize, frame as usize * self.width);
        self.activate(mask);
    }

    /// Makes `mask` the active lanes, in the same frame.
    #[inline(always)]
    pub fn activate(&mut self, mask: Mask) {
        if self.mask != mask {
            self.change_mask(mask);
        }
    }

    #[inline(never)]
    fn change_mask(&mut self, mask: Mask) {
        self.mask = mask;
        self.density = match self.vectors {
            _ if mask.is_power_of_two() => Density::One(first_lane(mask) as u8),
            Some(vectors) if vectors.count(mask) >= MANY => Density::Many(vectors),
            _ => Density::Few,
        };
    }

    /// The active lanes.
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        self.mask
    }

    /// `pc`, then the address of each call that has led a lane to this frame.
    pub fn call_stack(&self, pc: u32, lane: usize) -> impl Iterator<Item = u32> {
        (self.values).call_stack(self.width, (pc, self.frame as u32), lane)
    }

    /// Makes room for this many rows from the start of the frame.
    #[inline]
    pub fn reserve(&mut self, rows: u32) {
        self.values.reserve(self.base + rows as usize * self.width);
    }

    #[inline(always)]
    fn start(&self, row: Row) -> usize {
        self.base + row.index() * self.width
    }

    #[inline(always)]
    pub fn get(&self, row: Row, lane: usize) -> u64 {
        if row.is_constant() {
            self.constants[row.index()]
        } else {
            self.values[self.start(row) + lane]
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: Row, lane: usize, value: u64) {
        let index = self.start(row) + lane;
        self.values[index] = value;
    }

    #[inline(always)]
    pub fn row(&self, row: Row) -> &[u64] {
        let (all, start) = if row.is_constant() {
            (self.constants, row.index())
        } else {
            (&self.values[..], self.start(row))
        };
        &all[start..start + self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: Row) -> &mut [u64] {
        let start = self.start(row);
        &mut self.values[start..start + self.width]
    }

    /// Present if so many lanes are active that it pays to work on whole rows.
    #[inline(always)]
    pub fn vectors(&self) -> Option<Vectors> {
        match self.density {
            Density::Many(vectors) => Some(vectors),
            _ => None,
        }
    }

    /// Sets the first operand to `f` of the others, in each active lane. `f` may be given other
    /// lanes' values too.
    #[inline(always)]
    pub fn map<const N: usize>(&mut self, operands: &[Row], f: &impl Fn([u64; N]) -> u64) {
        match self.density {
            Density::One(lane) => self.map_lanes(operands, f, [lane.into()]),
            Density::Few => self.map_lanes(operands, f, lanes_of(self.mask)),
            Density::Many(vectors) => vectors.map(self, operands, f),
        }
    }

    #[inline(always)]
    fn map_lanes<const N: usize>(
        &mut self,
        operands: &[Row],
        f: &impl Fn([u64; N]) -> u64,
        lanes: impl IntoIterator<Item = usize>,
    ) {
        let inputs: [Row; N] = *operands[1..].first_chunk().expect("the op has its inputs");
        let output = self.start(operands[0]);
        for lane in lanes {
            self.values[output + lane] =
                (*f)(array::from_fn(|index| self.get(inputs[index], lane)));
        }
    }

    /// Copies `values` to the active lanes of `output`.
    #[inline]
    pub fn set_row(&mut self, output: Row, values: &Values) {
        match self.density {
            Density::Many(vectors) => vectors.set_row(self, output, values),
            _ => lanes_of(self.mask).for_each(|lane| self.set(output, lane, values[lane])),
        }
    }

    /// The active lanes in which a predicate is true. Inlined, it slows the interpreter's loop.
    #[inline(never)]
    pub fn ballot(&self, predicate: Row) -> Mask {
        match self.density {
            Density::One(lane) => (self.get(predicate, lane.into()) & 1) << lane,
            Density::Few => ballot(self.mask, |lane| self.get(predicate, lane) & 1 != 0),
            Density::Many(vectors) => vectors.ballot(self.row(predicate), 0) & self.mask,
        }
    }

    /// Those of `lanes` in which a register has this bit.
    #[inline(always)]
    pub fn bits_of(&self, row: Row, bit: u8, lanes: Mask) -> Mask {
        match self.vectors {
            Some(vectors) if lanes & lanes.wrapping_sub(1) != 0 => {
                vectors.ballot(self.row(row), bit) & lanes
            }
            _ => ballot(lanes, |lane| self.get(row, lane) >> bit & 1 != 0),
        }
    }

    /// Gives each active lane its own bit of `bits`.
    #[inline(always)]
    pub fn spread(&mut self, output: Row, bits: Mask) {
        match self.density {
            Density::Many(vectors) => vectors.set_row(self, output, &vectors.spread(bits)),
            _ => lanes_of(self.mask).for_each(|lane| self.set(output, lane, bits >> lane & 1)),
        }
    }

    /// The active lanes that hold the same value as the first, and that value.
    pub fn same_as_first(&self, row: Row) -> (Mask, u64) {
        let values = self.row(row);
        let value = values[first_lane(self.mask)];
        (ballot(self.mask, |lane| values[lane] == value), value)
    }
}
