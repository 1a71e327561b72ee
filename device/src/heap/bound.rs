//! Upper bounds on the room in a part of the heap, so that one load can refuse a request.
//!
//! A free raises the bound after it has made room. A search that has looked at the whole part
//! lowers it again, and must not undo a free that it missed. So a bound keeps two values: what the
//! last search saw, and what has been freed since that search ended. Each search replaces the first
//! by what it saw and the second, empties the second, and increments a version. No thread waits.

use core::marker::PhantomData;

use gpuc_proto::heap::BOUND_BITS;

use super::memory::Heap;
use crate::arch::{self, Atomic64};

/// The largest bound, which rules nothing out.
pub(super) const ANY: u32 = (1 << BOUND_BITS) - 1;

/// What a bound measures.
pub(super) trait Measure {
    /// The least upper bound of the two.
    fn join(one: u32, other: u32) -> u32;
}

pub(super) struct Bound<'a, M> {
    heap: Heap<'a>,
    number: u32,
    measure: PhantomData<M>,
}

/// From the lowest bit: what was seen, what was freed since, and the version.
#[derive(Clone, Copy)]
pub(super) struct Snapshot<M>(u64, PhantomData<M>);

/// The version of a bound at the start of a search.
#[derive(Clone, Copy)]
pub(super) struct Version(u32);

impl<M: Measure> Snapshot<M> {
    #[inline]
    pub fn value(&self) -> u32 {
        M::join(self.0 as u32 & ANY, self.freed())
    }

    /// To be called before the search looks at what the bound covers.
    #[inline]
    pub fn start_search(&self) -> Version {
        // Pairs with the fences before `raise`: a free sees this version, or the search sees its room.
        arch::fence_sequential();
        Version(self.version())
    }

    #[inline]
    fn freed(&self) -> u32 {
        (self.0 >> BOUND_BITS) as u32 & ANY
    }

    #[inline]
    fn version(&self) -> u32 {
        (self.0 >> (2 * BOUND_BITS)) as u32
    }
}

impl<'a, M: Measure> Bound<'a, M> {
    #[inline]
    pub fn at(heap: Heap<'a>, number: u32) -> Self {
        Self {
            heap,
            number,
            measure: PhantomData,
        }
    }

    #[inline]
    pub fn read(&self) -> Snapshot<M> {
        Snapshot(self.word().load(), PhantomData)
    }

    /// Raises the bound to at least `value`. A sequential fence must stand between the change that
    /// made the room and this.
    #[inline]
    pub fn raise(&self, value: u32) {
        let mut seen = self.read();
        loop {
            arch::keep_loop_rolled();
            let added = M::join(seen.freed(), value) ^ seen.freed();
            if added == 0 {
                return;
            }
            let raised = seen.0 ^ u64::from(added) << BOUND_BITS;
            let found = self.word().compare_swap(seen.0, raised);
            if found == seen.0 {
                return;
            }
            seen.0 = found;
        }
    }

    /// Ends a search that saw no more than `value`. It does nothing if another has ended since.
    #[inline]
    pub fn lower(&self, version: Version, value: u32) {
        let seen = self.read();
        if seen.version() != version.0 || seen.freed() == 0 && seen.value() == value {
            return;
        }
        // A bound starts with everything freed, so the search that sets this lowers nothing yet.
        if self.heap.keeps_bounds().load() == 0 {
            self.heap.keeps_bounds().store(1);
        }
        // Releases that flag, and what the search has raised elsewhere, to the fence in `start_search`.
        // No test fails without this, because it takes a third thread that sees the new bound and the
        // old flag, and no seed has shown that.
        arch::fence_device();
        let next = u64::from(version.0 + 1) << (2 * BOUND_BITS);
        let lowered = next | u64::from(M::join(value, seen.freed()));
        self.word().compare_swap(seen.0, lowered);
    }

    #[inline]
    fn word(&self) -> &'a Atomic64 {
        self.heap.bound_word(self.number)
    }
}

impl Heap<'_> {
    /// To be called after a change that made room: whether bounds have to be raised for it.
    #[inline]
    pub(super) fn must_raise_bounds(self) -> bool {
        // Pairs with the fence in `start_search`.
        arch::fence_sequential();
        self.keeps_bounds().load() != 0
    }
}
