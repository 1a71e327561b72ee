//! A heap in host memory, and an independent record of which of its bytes are handed out.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use gpuc::heap::Heap;
use gpuc_proto::heap::{Class, Counters, Descriptor, GRANULE_BITS};

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// How much of each end of a block is filled and checked.
const FILLED: usize = 64;

pub struct Arena {
    pub descriptor: Descriptor,
    /// The size of each live block, by address.
    live: RefCell<BTreeMap<usize, usize>>,
    _memory: Vec<u8>,
}

impl Arena {
    pub fn new(bytes: usize) -> Rc<Self> {
        // Pages that nothing touches cost nothing, so a heap can be larger than the machine.
        let mut memory = Vec::<u8>::with_capacity(bytes + 256);
        let base = (memory.as_mut_ptr() as u64).next_multiple_of(256);
        let descriptor = Descriptor::new(base, bytes as u64, false).expect("a size in range");
        // SAFETY: all of this is inside `memory`.
        unsafe {
            (base as *mut u8).write_bytes(0xa7, (descriptor.segments - base) as usize);
            for (index, word) in descriptor.header().enumerate() {
                (base as *mut u64).add(index).write(word);
            }
        }
        Rc::new(Self {
            descriptor,
            live: RefCell::default(),
            _memory: memory,
        })
    }

    pub fn heap(&self) -> Heap<'_> {
        // SAFETY: `new` wrote the header, and the arena owns the memory.
        unsafe { Heap::new(&self.descriptor) }
    }

    pub fn counters(&self) -> Counters {
        // SAFETY: the heap starts with them, and no lane is running.
        unsafe { (self.descriptor.base as *const Counters).read() }
    }

    pub fn allocate(&self, bytes: usize) -> Option<usize> {
        self.record(self.heap().allocate(bytes), bytes)
    }

    /// Checks that a new block overlaps nothing, and fills it.
    pub fn record(&self, block: *mut u8, bytes: usize) -> Option<usize> {
        let start = Some(block as usize).filter(|&start| start != 0)?;
        let end = start + bytes.max(1);
        assert_eq!(start % 16, 0);
        assert!(start as u64 >= self.descriptor.segments);
        assert!(end as u64 <= self.descriptor.base + self.descriptor.bytes);
        let mut live = self.live.borrow_mut();
        if let Some((&other, &size)) = live.range(..end).next_back() {
            assert!(other + size.max(1) <= start, "{start:#x} is in {other:#x}");
        }
        live.insert(start, bytes);
        for address in ends(start, bytes) {
            // SAFETY: it is inside the block.
            unsafe { (address as *mut u8).write(pattern(address)) };
        }
        Some(start)
    }

    /// Checks that a block still holds what it was filled with, and forgets it.
    pub fn forget(&self, block: usize) {
        let bytes = self.live.borrow_mut().remove(&block).expect("a live block");
        for address in ends(block, bytes) {
            // SAFETY: it is inside the block.
            assert_eq!(unsafe { (address as *const u8).read() }, pattern(address));
        }
    }

    pub fn free(&self, block: usize) {
        self.forget(block);
        // SAFETY: `forget` found it live.
        unsafe { self.heap().free(block as *mut u8) };
    }

    pub fn blocks(&self) -> Vec<usize> {
        self.live.borrow().keys().copied().collect()
    }

    pub fn free_all(&self) {
        self.blocks().into_iter().for_each(|block| self.free(block));
    }

    /// Whether a request should succeed, judged only by the blocks that are handed out.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let heap = &self.descriptor;
        let segment = heap.segment_bytes as usize;
        let granule = segment >> GRANULE_BITS;
        let class_of =
            |bytes: usize| (bytes < heap.slab_limit as usize).then(|| Class::of(bytes as u32));
        let holds = |hole: Range<usize>| match class_of(bytes) {
            Some(_) => hole.start.next_multiple_of(segment) + segment <= hole.end,
            None => hole.len() >= bytes.next_multiple_of(granule),
        };
        let (mut end, mut in_slab) = (heap.segments as usize, 0);
        let mut slabs_have_room = false;
        for (&start, &size) in self.live.borrow().iter() {
            let covered = match class_of(size) {
                Some(_) => start / segment * segment..(start / segment + 1) * segment,
                None => start..start + size.next_multiple_of(granule),
            };
            if covered.start >= end {
                if slabs_have_room || holds(end..covered.start) {
                    return true;
                }
                in_slab = 0;
            }
            (end, in_slab) = (covered.end, in_slab + 1);
            slabs_have_room = class_of(size).is_some_and(|class| {
                Some(class) == class_of(bytes) && in_slab < heap.segment_bytes / class.bytes()
            });
        }
        slabs_have_room
            || holds(end..heap.segments as usize + heap.segment_count as usize * segment)
    }

    /// Allocates, and panics unless that succeeds exactly when there is room. No other lane runs.
    pub fn allocate_if_there_is_room(&self, bytes: usize) -> Option<usize> {
        let has_room = self.has_room_for(bytes);
        let block = self.allocate(bytes);
        assert_eq!(block.is_some(), has_room, "{bytes} bytes");
        block
    }

    /// Panics unless every segment can be had as one block, which shows that nothing was lost.
    pub fn assert_whole(&self) {
        let bytes = (self.descriptor.segment_count as usize) << self.descriptor.segment_bits;
        self.free(self.allocate(bytes).expect("the whole heap as one block"));
    }
}

fn ends(start: usize, bytes: usize) -> impl Iterator<Item = usize> {
    let filled = bytes.min(FILLED);
    (start..start + filled).chain(start + bytes - filled..start + bytes)
}

fn pattern(address: usize) -> u8 {
    (address ^ address >> 8) as u8
}
