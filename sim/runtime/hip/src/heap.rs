//! The memory behind HIP's own `malloc`, which cuts slabs up on the device and asks the host for those
//! and for large blocks.
//!
//! A running kernel cannot see a new allocation, so all of it is reserved at once. That costs nothing
//! until it is touched.

use gpuc_runtime::context::Context;
use gpuc_runtime::heap::Heap;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result};
use gpuc_sim::Fill;

/// The device finds a block's slab by rounding down to this.
const SLAB: u64 = 2 << 20;
/// And it takes a block that starts at a multiple of this to have no slab.
const PAGE: u64 = 4 << 10;
/// The allocator's own state. All zeros is a heap that has no slab yet.
const STATE_BYTES: u64 = 128 << 10;

pub struct DeviceHeap {
    /// The address of that state.
    pub state: u64,
    slabs: Heap,
    large: Heap,
}

impl DeviceHeap {
    pub fn new(context: &Context) -> Result<Self> {
        let reserve = |bytes, fill| {
            (context.memory.change(|it| it.alloc(bytes, fill))).or(Err(Error::OutOfMemory))
        };
        let bytes = Settings::get().memory / 2;
        let arena = || {
            Ok(Heap::within(
                reserve(bytes + SLAB, Fill::Garbage)?.next_multiple_of(SLAB),
                bytes,
            ))
        };
        Ok(Self {
            state: reserve(STATE_BYTES, Fill::Zero)?,
            slabs: arena()?,
            large: arena()?,
        })
    }

    /// Frees `address`, or if that is null allocates. Returns the new block or null, or `None` if no
    /// block starts there.
    pub fn request(&mut self, address: u64, bytes: u64) -> Option<u64> {
        if address != 0 {
            return (self.slabs.free(address) || self.large.free(address)).then_some(0);
        }
        let heap = if bytes == SLAB {
            &mut self.slabs
        } else {
            &mut self.large
        };
        Some(
            (bytes
                .checked_next_multiple_of(PAGE)
                .and_then(|it| heap.allocate(it)))
            .unwrap_or(0),
        )
    }
}
