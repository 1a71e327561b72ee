//! An access to any space, by one lane or by many.

use super::{HostSpan, read_value, resolve};
use crate::error::Fault;
use crate::lanes::{Lanes, WARP_SIZE, first_lane, lanes_of};
use crate::types::Space;
use crate::vector::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    /// A power of two, to which the address must be aligned.
    pub bytes: u64,
    pub purpose: Use,
}

/// The bytes that an access reaches.
pub enum Place<'a> {
    /// They belong to one thread.
    Private(&'a mut [u8]),
    Public(&'a mut [u8]),
    Host(HostSpan),
}

impl Place<'_> {
    /// Reads the `index`th element of `SIZE` bytes.
    #[inline(always)]
    pub fn load<const SIZE: usize>(&self, index: usize) -> u64 {
        match self {
            Self::Private(bytes) | Self::Public(bytes) => {
                read_value(&bytes[index * SIZE..][..SIZE])
            }
            Self::Host(span) => span.part(index * SIZE, SIZE).load(),
        }
    }

    /// Writes the `index`th element of `SIZE` bytes, and says whether others could notice.
    #[inline(always)]
    pub fn store<const SIZE: usize>(&mut self, index: usize, value: u64) -> bool {
        let new = &value.to_le_bytes()[..SIZE];
        let is_public = matches!(self, Self::Public(_));
        match self {
            Self::Private(bytes) | Self::Public(bytes) => {
                let old = &mut bytes[index * SIZE..][..SIZE];
                let changed = is_public && old != new;
                old.copy_from_slice(new);
                changed
            }
            Self::Host(span) => {
                span.part(index * SIZE, SIZE).store(value);
                true
            }
        }
    }
}

impl Access {
    #[inline(always)]
    pub fn resolve(self, address: u64) -> (Space, u64) {
        if self.space == Space::Generic {
            resolve(address)
        } else {
            (self.space, address)
        }
    }
}

impl Lanes<'_> {
    /// The bytes that an access reaches, or None if `refusal` has something to say about it.
    #[inline(always)]
    pub fn place(&mut self, access: Access, lane: usize, address: u64) -> Option<Place<'_>> {
        let Access { bytes, purpose, .. } = access;
        if address & (bytes - 1) != 0 {
            return None;
        }
        match access.resolve(address) {
            (Space::Local, _) if purpose == Use::Atomic => None,
            (Space::Local, address) => self.locals[lane].bytes(address, bytes).map(Place::Private),
            (Space::Shared, address) => self.shared.bytes(address, bytes).map(Place::Public),
            (Space::Param, _) if purpose != Use::Load => None,
            (Space::Param, address) => self
                .chip
                .params
                .get_mut(address as usize..)?
                .get_mut(..bytes as usize)
                .map(Place::Public),
            (space, address) => {
                match self
                    .chip
                    .memory
                    .place(space, address, bytes, purpose != Use::Load)?
                {
                    Place::Host(_) if purpose == Use::Atomic => None,
                    place => Some(place),
                }
            }
        }
    }

    /// Gives `visit` the bytes that each active lane loads or stores, looking memory up once for a
    /// run of neighbours. Returns whether they were public, or None, perhaps part of the way
    /// through, if some lane needs `place`.
    #[inline(always)]
    pub fn visit_plain(
        &mut self,
        access: Access,
        bases: &Row,
        offset: u64,
        mut visit: impl FnMut(usize, &mut [u8]),
    ) -> Option<bool> {
        let Access { bytes, purpose, .. } = access;
        let first = bases[first_lane(self.mask) % WARP_SIZE].wrapping_add(offset);
        let (space, within) = access.resolve(first);
        // A lane that is in another window than the first is far out of bounds in this one.
        let offset = offset.wrapping_sub(first - within);
        let address_of = |lane: usize| {
            Some(bases[lane % WARP_SIZE].wrapping_add(offset))
                .filter(|address| address & (bytes - 1) == 0)
        };
        if space == Space::Local {
            for lane in lanes_of(self.mask) {
                visit(lane, self.locals[lane].bytes(address_of(lane)?, bytes)?);
            }
            return Some(false);
        }
        let mut left = self.mask;
        while left != 0 {
            let address = address_of(first_lane(left))?;
            let (start, span) = match space {
                Space::Shared => self.shared.variable(address)?,
                Space::Param if purpose == Use::Load => (0, &mut self.chip.params[..]),
                Space::Param => return None,
                _ => self
                    .chip
                    .memory
                    .open_span(space, address, purpose != Use::Load)?,
            };
            let before = left;
            for lane in lanes_of(before) {
                let at = address_of(lane)?.wrapping_sub(start) as usize;
                let Some(place) = span.get_mut(at..at.wrapping_add(bytes as usize)) else {
                    break;
                };
                visit(lane, place);
                left &= left - 1;
            }
            if left == before {
                return None;
            }
        }
        Some(true)
    }

    /// The fault for an access that `place` refused.
    #[cold]
    pub fn refusal(&mut self, access: Access, lane: usize, address: u64) -> Box<Fault> {
        let Access { bytes, purpose, .. } = access;
        let as_store = Access {
            purpose: Use::Store,
            ..access
        };
        let reason = match access.resolve(address) {
            _ if !address.is_multiple_of(bytes) => format!("misaligned, as it needs a multiple of {bytes}"),
            (Space::Local, _) if purpose == Use::Atomic => "atomics cannot work on a thread's stack".into(),
            (Space::Local, address) => self.locals[lane].explain(address),
            (Space::Shared, address) => self.shared.explain(address),
            (Space::Param, _) if purpose == Use::Load => "outside the kernel's parameters".into(),
            (Space::Param, _) => "the kernel's parameters are read-only".into(),
            _ if purpose == Use::Atomic && self.place(as_store, lane, address).is_some() => {
                "a read-modify-write on host memory is not atomic over PCIe; keep the word in device memory".into()
            }
            _ => self.chip.memory.explain(address, bytes, purpose != Use::Load),
        };
        let verb = match purpose {
            Use::Load => "load",
            Use::Store => "store",
            Use::Atomic => "atomic operation",
        };
        let space = match access.space {
            Space::Shared => "shared address ",
            Space::Local => "local address ",
            Space::Param => "parameter address ",
            _ => "",
        };
        Fault::new(
            lane,
            format!("invalid {bytes}-byte {verb} at {space}{address:#x}: {reason}"),
        )
    }
}
