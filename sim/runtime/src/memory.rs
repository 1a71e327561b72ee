//! The process's one address space: each context's device memory, and host memory that all can reach.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use gpuc_sim::{Fill, GlobalMemory, Sharing};
use memmap2::MmapMut;

use crate::handles::Handle;
use crate::settings::Settings;
use crate::{Error, Result, lock};

/// No more of a fresh block of host memory is filled, so that a huge one stays cheap.
const MAX_GARBAGE: usize = 64 << 20;

/// One context's view of memory.
pub struct DeviceMemory {
    pub device: u32,
    pub context: Handle,
    /// Which part of the addresses it has.
    part: usize,
    /// A launch keeps the version that it began with, so that the host can allocate meanwhile.
    current: Mutex<Arc<GlobalMemory>>,
    used: AtomicU64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Device,
    /// In stream order, from this pool.
    Pooled(Handle),
    /// By a graph, whose every launch gets the same addresses.
    OfGraph,
    /// A module's variable, or a block of its heap.
    Variable,
    Pinned,
    /// The program's own memory, which it has pinned.
    Registered,
    Managed,
}

#[derive(Clone)]
pub struct Allocation {
    pub start: u64,
    pub bytes: u64,
    /// No other has had it.
    pub id: u64,
    pub kind: Kind,
    /// The vendor's, which a program can ask for.
    pub flags: u32,
    pub owner: Arc<DeviceMemory>,
    mapping: Option<Arc<MmapMut>>,
    outlives_owner: bool,
}

struct Table {
    allocations: BTreeMap<u64, Allocation>,
    /// By their parts.
    memories: BTreeMap<usize, Arc<DeviceMemory>>,
    last_id: u64,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    allocations: BTreeMap::new(),
    memories: BTreeMap::new(),
    last_id: 0,
});

impl Kind {
    /// Whether the host can use the addresses too.
    pub fn is_on_host(self) -> bool {
        matches!(self, Self::Pinned | Self::Registered | Self::Managed)
    }

    fn is_on_device(self) -> bool {
        !matches!(self, Self::Pinned | Self::Registered)
    }
}

impl Allocation {
    fn share_with(&self, memory: &DeviceMemory) {
        let sharing = match self.kind {
            Kind::Managed => Sharing::Managed,
            _ => Sharing::Pinned,
        };
        let start = ptr::with_exposed_provenance_mut(self.start as usize);
        let owner = Arc::new(self.mapping.clone());
        // SAFETY: `owner` keeps our own mappings, and a program keeps what it has registered.
        memory.change(|it| unsafe { it.share(start, self.bytes, sharing, owner) });
    }
}

impl Table {
    fn add(&mut self, mut allocation: Allocation) -> u64 {
        self.last_id += 1;
        allocation.id = self.last_id;
        if allocation.kind.is_on_host() {
            (self.memories.values()).for_each(|memory| allocation.share_with(memory));
        }
        if allocation.kind.is_on_device() {
            allocation.owner.used.fetch_add(allocation.bytes, Relaxed);
        }
        let start = allocation.start;
        self.allocations.insert(start, allocation);
        start
    }

    fn remove(&mut self, start: u64) {
        let Some(allocation) = self.allocations.remove(&start) else {
            return;
        };
        if allocation.kind.is_on_device() {
            allocation.owner.used.fetch_sub(allocation.bytes, Relaxed);
        }
        for memory in self.memories.values() {
            if allocation.kind.is_on_host() || memory.part == allocation.owner.part {
                memory.change(|it| it.free(start)).expect("it was mapped");
            }
        }
    }

    /// The last allocation that overlaps a range.
    fn overlapping(&self, start: u64, bytes: u64) -> Option<&Allocation> {
        let mut below = self.allocations.range(..start.saturating_add(bytes));
        (below.next_back().map(|it| it.1)).filter(|it| it.start + it.bytes > start)
    }
}

impl DeviceMemory {
    pub(crate) fn new(device: u32, context: Handle) -> Result<Arc<Self>> {
        let mut table = lock(&TABLE);
        let part = (0..GlobalMemory::PARTS).find(|it| !table.memories.contains_key(it));
        let part = part.ok_or(Error::OutOfMemory)?;
        let memory = Arc::new(Self {
            device,
            context,
            part,
            current: Mutex::new(GlobalMemory::in_part(&Settings::get().config, part).into()),
            used: AtomicU64::new(0),
        });
        let shared = table.allocations.values().filter(|it| it.kind.is_on_host());
        shared.for_each(|it| it.share_with(&memory));
        table.memories.insert(part, memory.clone());
        Ok(memory)
    }

    /// Frees what it owns of the chosen kinds. Variables stay.
    pub(crate) fn free_all(&self, is_chosen: fn(Kind) -> bool) {
        let mut table = lock(&TABLE);
        let owned = (table.allocations.values())
            .filter(|it| it.owner.part == self.part && !it.outlives_owner && is_chosen(it.kind));
        for start in Vec::from_iter(owned.map(|it| it.start)) {
            table.remove(start);
        }
    }

    /// Frees all that it owns, and gives up its addresses.
    pub(crate) fn destroy(&self) {
        self.free_all(|_| true);
        lock(&TABLE).memories.remove(&self.part);
    }

    pub fn snapshot(&self) -> Arc<GlobalMemory> {
        lock(&self.current).clone()
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut GlobalMemory) -> T) -> T {
        change(Arc::make_mut(&mut lock(&self.current)))
    }

    pub fn free_bytes(&self) -> u64 {
        (Settings::get().memory).saturating_sub(self.used.load(Relaxed))
    }

    fn allocation(self: &Arc<Self>, start: u64, bytes: u64, kind: Kind, flags: u32) -> Allocation {
        Allocation {
            start,
            bytes,
            id: 0,
            kind,
            flags,
            owner: self.clone(),
            mapping: None,
            outlives_owner: false,
        }
    }

    pub fn allocate(self: &Arc<Self>, bytes: u64, kind: Kind, flags: u32) -> Result<u64> {
        Error::InvalidValue.unless(bytes != 0)?;
        let mut table = lock(&TABLE);
        Error::OutOfMemory.unless(!kind.is_on_device() || bytes <= self.free_bytes())?;
        if !kind.is_on_host() {
            let start = self.change(|it| it.alloc(bytes, Fill::Garbage));
            let start = start.or(Err(Error::OutOfMemory))?;
            return Ok(table.add(self.allocation(start, bytes, kind, flags)));
        }
        // The page that follows keeps the next block away from an overrun.
        let length = (bytes as usize).saturating_add(4096);
        let mut mapping = MmapMut::map_anon(length).or(Err(Error::OutOfMemory))?;
        let mut garbage = fastrand::Rng::with_seed(Settings::get().config.seed ^ table.last_id);
        garbage.fill(&mut mapping[..MAX_GARBAGE.min(bytes as usize)]);
        let start = mapping.as_mut_ptr().expose_provenance() as u64;
        Ok(table.add(Allocation {
            mapping: Some(mapping.into()),
            ..self.allocation(start, bytes, kind, flags)
        }))
    }

    /// # Safety
    ///
    /// The bytes must stay readable and writable until they are freed.
    pub unsafe fn register(self: &Arc<Self>, start: u64, bytes: u64, flags: u32) -> Result {
        let is_a_range = start != 0 && bytes != 0 && start.checked_add(bytes).is_some();
        Error::InvalidValue.unless(is_a_range && !is_device_address(start))?;
        let mut table = lock(&TABLE);
        Error::AlreadyRegistered.unless(table.overlapping(start, bytes).is_none())?;
        table.add(self.allocation(start, bytes, Kind::Registered, flags));
        Ok(())
    }
}

/// Whether the address is among those of devices, even if nothing is there.
pub fn is_device_address(address: u64) -> bool {
    GlobalMemory::is_device_address(address)
}

/// What holds an address, unless that is the program's own pageable memory or nothing.
pub fn find(address: u64) -> Option<Allocation> {
    let table = lock(&TABLE);
    table.overlapping(address, 1).cloned().or_else(|| {
        let mut memories = table
            .memories
            .values()
            .filter(|_| is_device_address(address));
        memories.find_map(|memory| {
            let (start, bytes) = memory.snapshot().extent_at(address)?;
            Some(memory.allocation(start, bytes, Kind::Variable, 0))
        })
    })
}

/// What starts at an address.
pub fn starting_at(address: u64) -> Option<Allocation> {
    lock(&TABLE).allocations.get(&address).cloned()
}

/// For host memory that a program still uses after it has reset the device.
pub fn keep_for_ever(start: u64) {
    (lock(&TABLE).allocations.entry(start)).and_modify(|it| it.outlives_owner = true);
}

pub fn free(start: u64) {
    lock(&TABLE).remove(start);
}

/// The bytes of all live allocations of a kind.
pub fn total_of(kind: Kind) -> u64 {
    let table = lock(&TABLE);
    let chosen = table.allocations.values().filter(|it| it.kind == kind);
    chosen.map(|it| it.bytes).sum()
}
