//! One lane's access to any space.

use super::{HostSpan, read_value, resolve};
use crate::error::Fault;
use crate::lanes::Lanes;
use crate::types::Space;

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
    fn resolve(self, address: u64) -> (Space, u64) {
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
