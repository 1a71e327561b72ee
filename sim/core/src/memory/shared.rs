//! One block's shared memory.

use std::cell::OnceCell;
use std::sync::Arc;

use super::storage::{Fresh, Span, Storage};
use super::{Variable, describe_miss, distance};
use crate::symbols::demangle;

/// The shared address of the bytes that a launch asks for. Static variables lie below it.
pub const DYNAMIC_SHARED: u64 = 1 << 30;
/// Among this many, a linear search is the quickest.
const FEW_VARIABLES: usize = 8;

pub struct SharedMemory {
    /// Sorted by address. The last is at [`DYNAMIC_SHARED`], unless one at 0 is the only one.
    variables: Arc<[Variable]>,
    /// The bytes of each variable, made when it is first touched.
    contents: Vec<OnceCell<Storage>>,
    fresh: Fresh,
}

impl SharedMemory {
    pub fn new(variables: Arc<[Variable]>, fresh: Fresh) -> Self {
        Self {
            contents: variables.iter().map(|_| OnceCell::new()).collect(),
            variables,
            fresh,
        }
    }

    /// The last variable that starts at or below an address: its index, and its own address.
    #[inline(always)]
    pub fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let is_below = |it: &Variable| it.address <= address;
        let below = match self.variables.len() {
            ..=FEW_VARIABLES => self.variables.iter().take_while(|it| is_below(it)).count(),
            _ => self.variables.partition_point(is_below),
        };
        let index = below.checked_sub(1)?;
        Some((index, self.variables[index].address))
    }

    /// That variable's bytes.
    #[inline(always)]
    pub fn variable(&self, address: u64) -> Option<Span<'_>> {
        Some(self.contents(self.locate(address)?.0))
    }

    /// The bytes of the variable with this index.
    #[inline(always)]
    pub fn contents(&self, index: usize) -> Span<'_> {
        let start = self.variables[index].address;
        let new = move || Storage::new(self.variables[index].size, self.fresh.at(start));
        Span::of(start, self.contents[index].get_or_init(new))
    }

    pub fn name(&self, index: usize) -> String {
        let variable = &self.variables[index];
        match variable.address {
            0 => "the block's shared memory".into(),
            DYNAMIC_SHARED => "the launch's dynamic shared memory".into(),
            _ => format!("the shared variable `{}`", demangle(&variable.symbol)),
        }
    }

    /// Says why an aligned access is invalid.
    pub fn explain(&self, address: u64) -> String {
        // An unsigned index that has gone below zero adds a multiple of 2^32.
        if (1..=16).contains(&(address >> 32)) {
            let signed = self.explain(address & u64::from(u32::MAX));
            return format!("{signed}, if the index is taken as signed");
        }
        let (index, nearest) = (self.variables.iter().enumerate())
            .min_by_key(|(_, variable)| distance(address, variable.address, variable.size))
            .expect("the dynamic one is always there");
        describe_miss(address, nearest.address, nearest.size, &self.name(index))
    }
}
