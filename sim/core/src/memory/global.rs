//! Global and constant memory: variables, allocations and host mappings, with gaps between them.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::access::{Access, AccessKind, Place, Space};
use super::blocks::{ALIASES, HeapBlocks};
use super::bytes::Bytes;
use super::causes::Causes;
use super::pages::{PAGE, Pages};
use super::storage::{Fresh, Span, Storage};
use super::{Variable, describe_miss, distance};
use crate::config::{Config, Fill};
use crate::error::{MemoryError, Related};
use crate::symbols::demangle;

/// The lowest address of a variable, and of an allocation or host mapping.
pub const VARIABLES: u64 = 0x100_0000_0000;
pub const ALLOCATIONS: u64 = 0x1000_0000_0000;
/// Addresses are reused only when they have run out, so a stale pointer faults.
const ALLOCATIONS_END: u64 = ALIASES.start;
/// The addresses of variables that each part has.
const PART_OF_VARIABLES: u64 = 1 << 39;
const MAX_ALLOCATION: u64 = 1 << 38;
/// The alignment of allocations, and the least gap between them.
const GAP: u64 = 64 << 10;
const HOST_PAGE: u64 = 4096;

/// How kernels reach host memory that has the same address for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Over the bus. Their atomics are atomic with each other.
    Pinned,
    /// As they reach device memory.
    Managed,
}

enum Backing {
    Device(Pages),
    Host(Bytes<'static>),
    Shared {
        bytes: Bytes<'static>,
        sharing: Sharing,
        _owner: Arc<dyn Send + Sync>,
    },
}

/// A variable, an allocation or a host mapping.
pub struct Region {
    start: u64,
    size: u64,
    /// Only a variable has one.
    symbol: Option<String>,
    pub is_const: bool,
    backing: Backing,
}

impl Region {
    #[inline(always)]
    pub fn holds(&self, address: u64, bytes: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset <= self.size && bytes <= self.size - offset
    }

    #[inline(always)]
    fn allows(&self, access: &Access) -> bool {
        if self.is_const {
            access.kind == AccessKind::Load && access.space != Space::Global
        } else {
            access.space != Space::Const
        }
    }

    /// The bytes of an aligned access, if it holds them and allows that.
    #[inline]
    pub fn place(&self, access: &Access, address: u64) -> Option<(Place<'_>, Option<&Storage>)> {
        let offset = address - self.start;
        match &self.backing {
            _ if !self.allows(access) || !self.holds(address, access.bytes) => None,
            Backing::Device(pages) => (pages.allowed(offset, access.bytes))
                .map(|(bytes, storage)| (Place::Public(bytes), Some(storage))),
            Backing::Host(_) if access.kind == AccessKind::Atomic => None,
            Backing::Shared { bytes, sharing, .. } if *sharing == Sharing::Managed => {
                Some((Place::Public(bytes.part(offset, access.bytes)), None))
            }
            Backing::Host(bytes) | Backing::Shared { bytes, .. } => {
                Some((Place::Host(bytes.part(offset, access.bytes)), None))
            }
        }
    }

    /// Device bytes around an address that need no further check.
    #[inline(always)]
    pub fn open_page(&self, access: &Access, address: u64) -> Option<Span<'_>> {
        match &self.backing {
            Backing::Device(pages) if self.allows(access) => {
                let (offset, storage) = pages.open_page(address - self.start)?;
                Some(Span::of(self.start + offset, storage))
            }
            &Backing::Shared {
                bytes,
                sharing: Sharing::Managed,
                ..
            } if self.allows(access) => {
                let offset = (address - self.start) / PAGE * PAGE;
                Some(Span {
                    start: self.start + offset,
                    ..Span::plain(bytes.part(offset, PAGE.min(self.size - offset)))
                })
            }
            _ => None,
        }
    }

    fn name(&self) -> String {
        match (&self.symbol, &self.backing) {
            (Some(name), _) if name.starts_with('.') => format!("the section {name}"),
            (Some(symbol), _) if self.is_const => format!("the constant `{}`", demangle(symbol)),
            (Some(symbol), _) => format!("the variable `{}`", demangle(symbol)),
            (None, Backing::Device(_)) => format!("the allocation at {:#x}", self.start),
            (None, Backing::Host(_)) => format!("the host mapping at {:#x}", self.start),
            (None, Backing::Shared { sharing, .. }) => match sharing {
                Sharing::Pinned => format!("the pinned memory at {:#x}", self.start),
                Sharing::Managed => format!("the managed memory at {:#x}", self.start),
            },
        }
    }
}

/// The memory that all blocks share. Any number of [`Worker`](crate::Worker)s can use it at once.
///
/// A clone has the same bytes, and its own list of what is allocated. So a driver can allocate in a
/// clone while kernels use the original.
#[derive(Clone)]
pub struct GlobalMemory {
    /// Sorted by address.
    regions: Vec<Arc<Region>>,
    first_variable: u64,
    allocations: Range<u64>,
    next_allocation: u64,
    /// What an allocation with garbage starts as.
    garbage: Fresh,
    pub(crate) blocks: Arc<HeapBlocks>,
    pub(crate) causes: Arc<Causes>,
    /// Held during each indivisible access of 128 bits, since the host has none.
    pub(crate) wide_lock: Arc<Mutex<()>>,
}

impl GlobalMemory {
    pub const PARTS: usize = 16;

    pub(crate) fn new(config: &Config) -> Self {
        Self {
            regions: Vec::new(),
            first_variable: VARIABLES,
            allocations: ALLOCATIONS..ALLOCATIONS_END,
            next_allocation: ALLOCATIONS,
            garbage: Fresh::garbage(config.seed, config.checks.uninitialised),
            blocks: Arc::default(),
            causes: Arc::default(),
            wide_lock: Arc::default(),
        }
    }

    /// A memory whose variables and allocations never have the addresses of another part's.
    pub fn in_part(config: &Config, part: usize) -> Self {
        assert!(part < Self::PARTS);
        let bytes = (ALLOCATIONS_END - ALLOCATIONS) / Self::PARTS as u64;
        let start = ALLOCATIONS + part as u64 * bytes;
        Self {
            first_variable: VARIABLES + part as u64 * PART_OF_VARIABLES,
            allocations: start..start + bytes,
            next_allocation: start,
            ..Self::new(config)
        }
    }

    /// Whether an address is among those of device memory, which no host process uses.
    pub fn is_device_address(address: u64) -> bool {
        (VARIABLES..ALIASES.end).contains(&address)
    }

    fn insert(&mut self, region: Region) {
        let index = self.regions.partition_point(|it| it.start < region.start);
        self.regions.insert(index, region.into());
    }

    /// Adds a variable, which starts as zeros and overlaps no other.
    pub(crate) fn add_variable(&mut self, variable: &Variable) {
        let region = Region {
            start: variable.address,
            size: variable.size,
            symbol: Some(variable.symbol.clone()),
            is_const: variable.space == Space::Const,
            backing: Backing::Device(Pages::new(variable.size, Fresh::default())),
        };
        self.insert(region);
    }

    /// The address above which a further module's variables must lie.
    pub fn variables_end(&self) -> u64 {
        let last = self.regions.iter().rfind(|it| it.symbol.is_some());
        last.map_or(self.first_variable, |last| last.start + last.size)
    }

    /// Takes addresses that have a gap on each side.
    fn reserve(&mut self, bytes: u64) -> Result<u64, MemoryError> {
        let room = bytes.min(MAX_ALLOCATION).next_multiple_of(GAP) + GAP;
        let first_fit = |mut start: u64| {
            let above = (self.regions).partition_point(|it| it.start + it.size < start);
            for region in &self.regions[above..] {
                if region.start >= start + room {
                    break;
                }
                start = (region.start + region.size).next_multiple_of(GAP) + GAP;
            }
            (start + room <= self.allocations.end).then_some(start)
        };
        let start = first_fit(self.next_allocation).or_else(|| first_fit(self.allocations.start));
        let start = start.filter(|_| bytes <= MAX_ALLOCATION);
        let start = start.ok_or(MemoryError::TooLarge(bytes))?;
        self.next_allocation = start + room;
        Ok(start)
    }

    fn add_allocation(&mut self, start: u64, size: u64, backing: Backing) -> u64 {
        self.insert(Region {
            start,
            size,
            symbol: None,
            is_const: false,
            backing,
        });
        start
    }

    /// Allocates device memory, aligned to at least 256 bytes. It costs the host nothing until it
    /// is touched.
    pub fn alloc(&mut self, bytes: u64, fill: Fill) -> Result<u64, MemoryError> {
        let start = self.reserve(bytes)?;
        let pages = match fill {
            Fill::Zero => Pages::new(bytes, Fresh::default()),
            Fill::Garbage => Pages::new(bytes, self.garbage.at(start.rotate_left(16))),
        };
        Ok(self.add_allocation(start, bytes, Backing::Device(pages)))
    }

    pub(crate) fn map_host(&mut self, bytes: Bytes<'static>) -> u64 {
        let page = self.reserve(bytes.len() + HOST_PAGE);
        // An access that is aligned on the device is then aligned on the host.
        let start = page.expect("the host has less memory") + bytes.host_address() % HOST_PAGE;
        self.add_allocation(start, bytes.len(), Backing::Host(bytes))
    }

    /// Maps host memory at its own address, until that is freed. It must overlap no other mapping.
    ///
    /// # Safety
    ///
    /// The bytes must stay readable and writable while `owner` lives or a kernel can reach them.
    /// Whatever else uses them during a launch must synchronise with the kernel through atomics.
    #[allow(unsafe_code)]
    pub unsafe fn share(
        &mut self,
        start: *mut u8,
        size: u64,
        sharing: Sharing,
        owner: Arc<dyn Send + Sync>,
    ) {
        // SAFETY: the caller's promise.
        let bytes = unsafe { Bytes::from_raw(start, size) };
        let backing = Backing::Shared {
            bytes,
            sharing,
            _owner: owner,
        };
        self.add_allocation(bytes.host_address(), size, backing);
    }

    /// Ends an allocation or a host mapping.
    pub fn free(&mut self, address: u64) -> Result<(), MemoryError> {
        match self.regions.binary_search_by_key(&address, |it| it.start) {
            Ok(index) if self.regions[index].symbol.is_none() => _ = self.regions.remove(index),
            _ => return Err(MemoryError::NotAllocated(address)),
        }
        Ok(())
    }

    /// The start and the size of the variable, allocation or heap block that holds an address.
    pub fn extent_at(&self, address: u64) -> Option<(u64, u64)> {
        match ALIASES.contains(&address) {
            true => (self.blocks.holding(address, 1)).map(|it| (it.start, it.bytes)),
            false => self.find(address, 1).map(|it| (it.start, it.size)),
        }
    }

    /// The region that holds a range.
    #[inline]
    pub(crate) fn find(&self, address: u64, bytes: u64) -> Option<&Region> {
        let below = self.regions.partition_point(|it| it.start <= address);
        Some(&**self.regions[..below].last()?).filter(|region| region.holds(address, bytes))
    }

    /// The address in the heap for a range within a live block's alias. Any other stays as it is.
    #[inline]
    pub(crate) fn translate(&self, address: u64, bytes: u64) -> u64 {
        let alias = ALIASES
            .contains(&address)
            .then(|| self.blocks.holding(address, bytes));
        (alias.flatten()).map_or(address, |alias| alias.real + (address - alias.start))
    }

    /// Visits a range that the host names in pieces, each with its position in the range.
    pub(crate) fn visit(
        &self,
        address: u64,
        length: usize,
        mut visit: impl FnMut(Range<usize>, Option<&Storage>, Bytes),
    ) -> Result<(), MemoryError> {
        let bytes = length as u64;
        let address = self.translate(address, bytes);
        let region = self.find(address, bytes);
        let region = region.ok_or(MemoryError::OutOfBounds { address, bytes })?;
        let offset = address - region.start;
        match &region.backing {
            Backing::Device(pages) => pages.visit(offset..offset + bytes, |at, storage, piece| {
                visit(
                    at as usize..(at + piece.len()) as usize,
                    Some(storage),
                    piece,
                )
            }),
            Backing::Host(mapping) | Backing::Shared { bytes: mapping, .. } => {
                visit(0..length, None, mapping.part(offset, bytes))
            }
        }
        Ok(())
    }

    /// The pages of the region of device memory that holds a range, and the range within them.
    fn pages(&self, address: u64, bytes: u64) -> Option<(&Pages, Range<u64>)> {
        let region = self.find(address, bytes)?;
        let offset = address - region.start;
        match &region.backing {
            Backing::Device(pages) => Some((pages, offset..offset + bytes)),
            Backing::Host(_) | Backing::Shared { .. } => None,
        }
    }

    /// These two return None unless the range lies within one region of device memory.
    pub(crate) fn set_forbidden(&self, address: u64, bytes: u64, forbidden: bool) -> Option<()> {
        (self.pages(address, bytes)).map(|(pages, range)| pages.set_forbidden(range, forbidden))
    }

    pub(crate) fn set_defined(&self, address: u64, bytes: u64, defined: bool) -> Option<()> {
        (self.pages(address, bytes)).map(|(pages, range)| pages.set_defined(range, defined))
    }

    /// Names the object at a valid address, with its history if it is a heap block.
    pub(crate) fn describe(&self, address: u64) -> (String, Vec<Related>) {
        match ALIASES
            .contains(&address)
            .then(|| self.blocks.nearest(address))
            .flatten()
        {
            Some(block) => (
                format!("a heap block ({} bytes)", block.alias.bytes),
                block.history(),
            ),
            None => (
                self.find(address, 1).map_or("memory".into(), Region::name),
                Vec::new(),
            ),
        }
    }

    pub(crate) fn is_const(&self, address: u64) -> bool {
        self.find(address, 0).is_some_and(|region| region.is_const)
    }

    /// Says why an aligned access is invalid.
    pub(crate) fn explain(&self, access: &Access, address: u64) -> String {
        if address < GAP {
            return "a null pointer".into();
        }
        let away = |region: &&Arc<Region>| distance(address, region.start, region.size);
        let nearest = self.regions.iter().min_by_key(away);
        let Some(region) = nearest.filter(|region| away(region) < GAP) else {
            return match Self::is_device_address(address) {
                true => "no variable or live allocation is there",
                false => "no variable or live allocation is there; a kernel cannot use the host's own pointers",
            }
            .into();
        };
        let (name, offset) = (region.name(), address.wrapping_sub(region.start));
        match &region.backing {
            _ if !region.holds(address, access.bytes) => {
                describe_miss(address, region.start, region.size, &name)
            }
            _ if region.is_const && access.kind != AccessKind::Load => format!("{name} is read-only"),
            Backing::Device(pages) if pages.allowed(offset, access.bytes).is_none() => format!(
                "forbidden memory (freed, or outside a live block), at offset {offset} of {name}"
            ),
            Backing::Host(_) if region.allows(access) => {
                "a read-modify-write on host memory is not atomic over PCIe; keep the word in device memory".into()
            }
            _ => format!("{name} is in another state space"),
        }
    }
}
