//! A warp's registers: a stack of rows, with a column for each lane.
//!
//! A lane touches only its own column, so lanes in different functions can use the same rows.

mod vector;

use std::array;

use crate::mask::{MAX_LANES, Mask, ballot, first_lane, lanes_of};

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
    pub mask: Mask,
    pub values: Vec<u64>,
    /// The index in `values` at which the frame starts.
    base: usize,
    /// The number of columns. A block's last warp may have fewer than the others.
    width: usize,
    constants: &'a [u64],
    vectors: Option<vector::Vectors>,
}

impl<'a> Registers<'a> {
    pub fn new(values: Vec<u64>, width: usize, constants: &'a [u64]) -> Self {
        Self {
            mask: 0,
            values,
            base: 0,
            width,
            constants,
            vectors: vector::Vectors::detect(width),
        }
    }

    /// Makes `mask` the active lanes, in the frame that starts at this row.
    #[inline]
    pub fn select(&mut self, frame: u32, mask: Mask) {
        (self.base, self.mask) = (frame as usize * self.width, mask);
    }

    /// Makes room for this many rows from the start of the frame.
    #[inline]
    pub fn reserve(&mut self, rows: u32) {
        let end = self.base + rows as usize * self.width;
        if self.values.len() < end {
            self.values.resize(end, 0);
        }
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

    /// The values of `count` lanes, from lane `first`.
    #[inline(always)]
    fn part(&self, row: Row, first: usize, count: usize) -> &[u64] {
        let (all, start) = if row.is_constant() {
            (self.constants, row.index())
        } else {
            (&self.values[..], self.start(row) + first)
        };
        &all[start..start + count]
    }

    #[inline(always)]
    pub fn row(&self, row: Row) -> &[u64] {
        self.part(row, 0, self.width)
    }

    /// Whether so many lanes are active that it pays to work on whole rows.
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        self.vectors_for(self.mask).is_some()
    }

    #[inline(always)]
    fn vectors_for(&self, mask: Mask) -> Option<vector::Vectors> {
        self.vectors.filter(|vectors| vectors.pay_for(mask))
    }

    /// Sets `output` to `f` of `inputs` in each active lane. `f` may be given other lanes' values too.
    #[inline(always)]
    pub fn map<const N: usize>(
        &mut self,
        output: Row,
        inputs: [Row; N],
        f: impl Fn([u64; N]) -> u64,
    ) {
        if let Some(vectors) = self.vectors_for(self.mask) {
            return vectors.map(self, output, inputs, f);
        }
        for lane in lanes_of(self.mask) {
            let value = f(array::from_fn(|index| self.get(inputs[index], lane)));
            self.set(output, lane, value);
        }
    }

    /// Copies `values` to the active lanes of `output`.
    #[inline]
    pub fn set_row(&mut self, output: Row, values: &Values) {
        match self.vectors_for(self.mask) {
            Some(vectors) => vectors.set_row(self, output, values),
            None => lanes_of(self.mask).for_each(|lane| self.set(output, lane, values[lane])),
        }
    }

    /// The lanes of `mask` in which a predicate is true.
    #[inline]
    pub fn ballot(&self, predicate: Row, mask: Mask) -> Mask {
        match self.vectors_for(mask) {
            Some(vectors) => vectors.ballot(self.row(predicate)) & mask,
            None => ballot(mask, |lane| self.get(predicate, lane) & 1 != 0),
        }
    }

    /// The active lanes that hold the same value as the first, and that value.
    pub fn same_as_first(&self, row: Row) -> (Mask, u64) {
        let values = self.row(row);
        let value = values[first_lane(self.mask)];
        (ballot(self.mask, |lane| values[lane] == value), value)
    }
}
