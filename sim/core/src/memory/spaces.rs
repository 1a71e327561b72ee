//! All the memory that one warp can reach.

use super::access::{Access, AccessKind, Place, Space};
use super::bytes::Bytes;
use super::global::{GlobalMemory, Region};
use super::local::LocalMemory;
use super::pages::PAGE;
use super::shared::SharedMemory;
use crate::error::Fault;
use crate::mask::{Mask, first_lane, lanes_of};

pub struct Spaces<'a> {
    /// One for each lane.
    pub locals: &'a mut [LocalMemory],
    pub shared: &'a SharedMemory,
    pub params: Bytes<'a>,
    pub global: &'a GlobalMemory,
    pub cache: Cache<'a>,
}

/// What the warp has lately found in global memory, which it is likely to use again.
#[derive(Default)]
pub struct Cache<'a> {
    region: Option<&'a Region>,
    /// Writable pages with nothing forbidden, and where they start.
    pages: [Option<(u64, Bytes<'a>)>; CACHED_PAGES],
}

const CACHED_PAGES: usize = 4;

impl<'a> Spaces<'a> {
    #[inline(always)]
    fn region(&mut self, address: u64) -> Option<&'a Region> {
        if !self.cache.region.is_some_and(|it| it.holds(address, 1)) {
            self.cache.region = self.global.find(address, 1);
        }
        self.cache.region
    }

    /// Global bytes around an address that need no further check, and where they start.
    #[inline(always)]
    fn open_page(&mut self, access: &Access, address: u64) -> Option<(u64, Bytes<'a>)> {
        let index = (address / PAGE) as usize % CACHED_PAGES;
        if let Some((start, page)) = self.cache.pages[index]
            && address.wrapping_sub(start) < page.len()
            && access.space != Space::Const
        {
            return Some((start, page));
        }
        let region = self.region(address)?;
        let page = region.open_page(access, address)?;
        self.cache.pages[index] = Some(page).filter(|_| !region.is_const);
        Some(page)
    }

    /// The bytes that a lane reaches at `address`, or None if the access is invalid.
    #[inline(always)]
    pub fn place(&mut self, access: &Access, lane: usize, address: u64) -> Option<Place<'_>> {
        let Access { bytes, kind, .. } = *access;
        if address & (bytes - 1) != 0 {
            return None;
        }
        match access.space.resolve(address) {
            (Space::Local, _) if kind == AccessKind::Atomic => None,
            (Space::Local, address) => self.locals[lane].bytes(address, bytes).map(Place::Private),
            (Space::Shared, address) => {
                let (start, variable) = self.shared.variable(address)?;
                variable.get(address - start, bytes).map(Place::Public)
            }
            (Space::Param, _) if kind != AccessKind::Load => None,
            (Space::Param, address) => self.params.get(address, bytes).map(Place::Public),
            _ => match self.open_page(access, address) {
                Some((start, page)) => page.get(address - start, bytes).map(Place::Public),
                None => self.region(address)?.place(access, address),
            },
        }
    }

    /// Gives `visit` the `index`th element of `SIZE` bytes for each lane of `mask`, and looks memory
    /// up only once for a run of neighbours. Returns whether the elements were public. Returns None,
    /// perhaps part of the way through, if some lane needs `place`.
    #[inline(always)]
    pub fn visit_runs<const SIZE: u64>(
        &mut self,
        access: &Access,
        index: usize,
        mask: Mask,
        bases: &[u64],
        mut visit: impl FnMut(usize, Bytes),
    ) -> Option<bool> {
        let Access { bytes, offset, .. } = *access;
        let first = bases[first_lane(mask)].wrapping_add(offset);
        let (space, within) = access.space.resolve(first);
        // A lane that is in another window than the first is far out of bounds in this one.
        let offset = offset.wrapping_sub(first - within);
        let address_of = |lane: usize| {
            let address = bases[lane].wrapping_add(offset);
            (address & (bytes - 1) == 0).then_some(address | (index as u64 * SIZE))
        };
        if space == Space::Local {
            for lane in lanes_of(mask) {
                visit(lane, self.locals[lane].bytes(address_of(lane)?, SIZE)?);
            }
            return Some(false);
        }
        let mut left = mask;
        while left != 0 {
            let address = address_of(first_lane(left))?;
            let (start, span) = match space {
                Space::Shared => self.shared.variable(address)?,
                Space::Param if access.kind == AccessKind::Load => (0, self.params),
                Space::Param => return None,
                _ => self.open_page(access, address)?,
            };
            let before = left;
            while left != 0
                && let Some(place) =
                    span.get(address_of(first_lane(left))?.wrapping_sub(start), SIZE)
            {
                visit(first_lane(left), place);
                left &= left - 1;
            }
            if left == before {
                return None;
            }
        }
        Some(true)
    }

    /// The fault of an access for which `place` returned None.
    #[cold]
    pub fn invalid(&self, access: &Access, lane: usize, address: u64) -> Box<Fault> {
        let Access { bytes, kind, .. } = *access;
        let reason = match (access.space.resolve(address), kind) {
            _ if !address.is_multiple_of(bytes) => {
                format!("misaligned, as it needs a multiple of {bytes}")
            }
            ((Space::Local, _), AccessKind::Atomic) => {
                "atomics cannot work on a thread's stack".into()
            }
            ((Space::Local, address), _) => self.locals[lane].explain(address),
            ((Space::Shared, address), _) => self.shared.explain(address),
            ((Space::Param, _), AccessKind::Load) => "outside the kernel's parameters".into(),
            ((Space::Param, _), _) => "the kernel's parameters are read-only".into(),
            _ => self.global.explain(access, address),
        };
        let verb = match kind {
            AccessKind::Load => "load",
            AccessKind::Store => "store",
            AccessKind::Atomic => "atomic operation",
        };
        let space = match access.space {
            Space::Shared => "shared address ",
            Space::Local => "local address ",
            Space::Param => "parameter address ",
            _ => "",
        };
        let message = format!("invalid {bytes}-byte {verb} at {space}{address:#x}: {reason}");
        Fault::new(lane, message)
    }
}
