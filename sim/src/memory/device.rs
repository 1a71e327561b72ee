//! Global and constant memory: variables, allocations and host mappings, with gaps between them.

use super::pages::Pages;
use super::{ALLOCATIONS, HostSpan, Place, VARIABLES, describe_miss, distance};
use crate::config::Fill;
use crate::error::MemoryError;
use crate::run::demangle;
use crate::types::Space;

const MAX_ALLOCATION: u64 = 1 << 38;
/// Addresses are never reused, so a stale pointer always faults. They run out here.
const ALLOCATIONS_END: u64 = 0x7000_0000_0000;
/// The alignment of allocations, and the least gap between them.
const GAP: u64 = 64 << 10;
const HOST_PAGE: u64 = 4096;

pub enum RegionKind {
    Global(String),
    Const(String),
    Allocation,
}

impl RegionKind {
    #[inline]
    fn allows(&self, space: Space, writes: bool) -> bool {
        match self {
            Self::Const(_) => !writes && space != Space::Global,
            _ => space != Space::Const,
        }
    }
}

enum Backing {
    Device(RegionKind, Pages),
    Host(HostSpan),
}

struct Region {
    start: u64,
    size: u64,
    backing: Backing,
}

impl Region {
    #[inline]
    fn holds(&self, address: u64, bytes: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset <= self.size && bytes <= self.size - offset
    }

    fn name(&self) -> String {
        match &self.backing {
            Backing::Device(RegionKind::Global(name), _) => {
                format!("the variable `{}`", demangle(name))
            }
            Backing::Device(RegionKind::Const(name), _) => {
                format!("the constant `{}`", demangle(name))
            }
            Backing::Device(RegionKind::Allocation, _) => {
                format!("the allocation at {:#x}", self.start)
            }
            Backing::Host(_) => format!("the host mapping at {:#x}", self.start),
        }
    }
}

pub struct DeviceMemory {
    /// Sorted by address.
    regions: Vec<Region>,
    /// The region of the last access, which is likely that of the next.
    recent: usize,
    next_allocation: u64,
    seed: u64,
}

impl DeviceMemory {
    pub fn new(seed: u64) -> Self {
        Self {
            regions: Vec::new(),
            recent: 0,
            next_allocation: ALLOCATIONS,
            seed,
        }
    }

    /// Adds a region that overlaps no other.
    pub fn add(&mut self, start: u64, size: u64, kind: RegionKind, fill: Fill) {
        let garbage = (fill == Fill::Garbage).then_some(self.seed ^ start);
        let backing = Backing::Device(kind, Pages::new(size, garbage));
        let index = self.regions.partition_point(|region| region.start < start);
        let region = Region {
            start,
            size,
            backing,
        };
        self.regions.insert(index, region);
    }

    /// How far above [`VARIABLES`] the last variable ends.
    pub fn variables_bytes(&self) -> u64 {
        let last = self.regions.iter().rfind(|it| it.start < ALLOCATIONS);
        last.map_or(0, |last| last.start + last.size - VARIABLES)
    }

    fn reserve(&mut self, bytes: u64) -> u64 {
        let start = self.next_allocation;
        self.next_allocation += bytes.next_multiple_of(GAP) + GAP;
        start
    }

    pub fn alloc(&mut self, bytes: u64, fill: Fill) -> Result<u64, MemoryError> {
        if bytes > MAX_ALLOCATION || self.next_allocation + bytes > ALLOCATIONS_END {
            return Err(MemoryError::TooLarge(bytes));
        }
        let start = self.reserve(bytes);
        self.add(start, bytes, RegionKind::Allocation, fill);
        Ok(start)
    }

    pub fn map_host(&mut self, span: HostSpan) -> u64 {
        // An access that is aligned on the device is then aligned on the host.
        let start = self.reserve(span.size() + HOST_PAGE) + span.address() % HOST_PAGE;
        self.regions.push(Region {
            start,
            size: span.size(),
            backing: Backing::Host(span.mapped_at(start)),
        });
        start
    }

    pub fn free(&mut self, address: u64) -> Result<(), MemoryError> {
        match self
            .regions
            .binary_search_by_key(&address, |region| region.start)
        {
            Ok(index) if address >= ALLOCATIONS => {
                self.regions.remove(index);
                Ok(())
            }
            _ => Err(MemoryError::NotAllocated(address)),
        }
    }

    #[inline]
    fn find(&mut self, address: u64, bytes: u64) -> Option<&mut Region> {
        if !self
            .regions
            .get(self.recent)
            .is_some_and(|region| region.holds(address, bytes))
        {
            let index = self
                .regions
                .partition_point(|region| region.start <= address)
                .checked_sub(1)?;
            self.recent = Some(index).filter(|&index| self.regions[index].holds(address, bytes))?;
        }
        self.regions.get_mut(self.recent)
    }

    /// The backing of a range that the host names, and the range's offset in it.
    fn range(&mut self, address: u64, bytes: u64) -> Result<(&mut Backing, u64), MemoryError> {
        let region = self
            .find(address, bytes)
            .ok_or(MemoryError::OutOfBounds { address, bytes })?;
        Ok((&mut region.backing, address - region.start))
    }

    pub fn read(&mut self, address: u64, into: &mut [u8]) -> Result<(), MemoryError> {
        match self.range(address, into.len() as u64)? {
            (Backing::Device(_, pages), offset) => {
                pages.visit(offset..offset + into.len() as u64, |at, piece| {
                    into[at..at + piece.len()].copy_from_slice(piece);
                })
            }
            (Backing::Host(span), offset) => {
                for (at, byte) in (offset as usize..).zip(into) {
                    *byte = span.part(at, 1).load() as u8;
                }
            }
        }
        Ok(())
    }

    pub fn write(&mut self, address: u64, from: &[u8]) -> Result<(), MemoryError> {
        match self.range(address, from.len() as u64)? {
            (Backing::Device(_, pages), offset) => {
                pages.visit(offset..offset + from.len() as u64, |at, piece| {
                    piece.copy_from_slice(&from[at..at + piece.len()]);
                })
            }
            (Backing::Host(span), offset) => {
                for (at, &byte) in (offset as usize..).zip(from) {
                    span.part(at, 1).store(byte.into());
                }
            }
        }
        Ok(())
    }

    /// Returns false unless the range lies within one region of device memory.
    pub fn set_forbidden(&mut self, address: u64, bytes: u64, forbidden: bool) -> bool {
        let Ok((Backing::Device(_, pages), offset)) = self.range(address, bytes) else {
            return false;
        };
        pages.set_forbidden(offset..offset + bytes, forbidden);
        true
    }

    pub fn is_const(&mut self, address: u64) -> bool {
        matches!(
            self.range(address, 0),
            Ok((Backing::Device(RegionKind::Const(_), _), _))
        )
    }

    /// The bytes of an aligned access by device code, if it is allowed.
    #[inline(always)]
    pub fn place(
        &mut self,
        space: Space,
        address: u64,
        bytes: u64,
        writes: bool,
    ) -> Option<Place<'_>> {
        let region = self.find(address, bytes)?;
        let offset = address - region.start;
        match &mut region.backing {
            Backing::Device(kind, pages) => (kind.allows(space, writes)
                && !pages.is_forbidden(offset, bytes))
            .then(|| Place::Public(pages.bytes(offset, bytes))),
            Backing::Host(span) => (space != Space::Const)
                .then(|| Place::Host(span.part(offset as usize, bytes as usize))),
        }
    }

    /// Device bytes around an address that need no further check, and where they start.
    #[inline]
    pub fn open_span(
        &mut self,
        space: Space,
        address: u64,
        writes: bool,
    ) -> Option<(u64, &mut [u8])> {
        let region = self.find(address, 1)?;
        let Backing::Device(kind, pages) = &mut region.backing else {
            return None;
        };
        let (offset, bytes) = pages
            .open_page(address - region.start)
            .filter(|_| kind.allows(space, writes))?;
        Some((region.start + offset, bytes))
    }

    /// Says why `place` refused an access.
    pub fn explain(&self, address: u64, bytes: u64, writes: bool) -> String {
        if address < GAP {
            return "a null pointer".into();
        }
        let away = |region: &&Region| distance(address, region.start, region.size);
        let Some(region) = self
            .regions
            .iter()
            .min_by_key(away)
            .filter(|region| away(region) < GAP)
        else {
            return "no variable or live allocation is there".into();
        };
        let (name, offset) = (region.name(), address.wrapping_sub(region.start));
        match &region.backing {
            _ if !region.holds(address, bytes) => {
                describe_miss(address, region.start, region.size, &name)
            }
            Backing::Device(RegionKind::Const(_), _) if writes => format!("{name} is read-only"),
            Backing::Device(_, pages) if pages.is_forbidden(offset, bytes) => {
                format!(
                    "forbidden memory (freed, or outside a live block), at offset {offset} of {name}"
                )
            }
            _ => format!("{name} is in another state space"),
        }
    }
}
