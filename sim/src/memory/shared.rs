//! One block's shared memory.

use std::sync::Arc;

use super::{describe_miss, distance, fill_garbage};
use crate::run::demangle;

/// The shared address of every `.extern .shared` array. Static variables lie below it.
pub const DYNAMIC_SHARED: u64 = 1 << 30;

#[derive(Clone)]
pub struct SharedVariable {
    pub name: String,
    pub address: u64,
    pub size: u64,
}

pub struct SharedMemory {
    /// Sorted by address.
    variables: Arc<[SharedVariable]>,
    /// The bytes of each variable, made when it is first touched.
    contents: Vec<Vec<u8>>,
    seed: u64,
}

impl SharedMemory {
    pub fn new(variables: Arc<[SharedVariable]>, seed: u64) -> Self {
        Self {
            contents: vec![Vec::new(); variables.len()],
            variables,
            seed,
        }
    }

    /// The last variable that starts at or below an address: its index, and the offset from it.
    #[inline(always)]
    pub fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let index = self
            .variables
            .partition_point(|variable| variable.address <= address)
            .checked_sub(1)?;
        Some((index, address - self.variables[index].address))
    }

    /// That variable's own address, and its bytes.
    #[inline(always)]
    pub fn variable(&mut self, address: u64) -> Option<(u64, &mut [u8])> {
        let (index, _) = self.locate(address)?;
        let (variable, contents) = (&self.variables[index], &mut self.contents[index]);
        if contents.is_empty() {
            contents.resize(variable.size as usize, 0);
            fill_garbage(contents, self.seed, variable.address);
        }
        Some((variable.address, contents))
    }

    #[inline(always)]
    pub fn bytes(&mut self, address: u64, bytes: u64) -> Option<&mut [u8]> {
        let (start, contents) = self.variable(address)?;
        contents
            .get_mut((address - start) as usize..)?
            .get_mut(..bytes as usize)
    }

    pub fn name(&self, index: usize) -> String {
        let variable = &self.variables[index];
        match variable.address {
            DYNAMIC_SHARED => "the launch's dynamic shared memory".into(),
            _ => format!("the shared variable `{}`", demangle(&variable.name)),
        }
    }

    /// Says why `bytes` refused an access.
    pub fn explain(&self, address: u64) -> String {
        let Some((index, variable)) = (self.variables.iter().enumerate())
            .min_by_key(|(_, variable)| distance(address, variable.address, variable.size))
        else {
            return "the block has no shared memory".into();
        };
        describe_miss(address, variable.address, variable.size, &self.name(index))
    }
}
