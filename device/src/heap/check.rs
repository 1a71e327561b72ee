//! A checked heap, which wraps each of the program's blocks in a larger one.
//!
//! ```text
//! | padding to the alignment | header | the program's bytes | 16 to 31 guard bytes |
//! ```
//!
//! In the simulator the program sees its bytes at another address, with nothing around them, and
//! only until they are freed.

#![allow(unsafe_code)]

use core::ops::Range;

use gpuc_proto::heap::{ALIGNMENT, Block, MOST_LEAKS_LISTED, Report, Thread, Usage};

use super::memory::{Heap, Segment};
use super::report::fault;
use super::state::State;
use crate::arch::{self, Atomic64, hints};

const HEADER_BYTES: u64 = size_of::<Header>() as u64;
const LEAST_GUARD_BYTES: u64 = ALIGNMENT as u64;
/// Neither zero nor text, so that the usual overruns change it.
const GUARD: u8 = 0xfb;
const LIVE: u64 = 0x9d3c_61a7_e5b2_48f1;
const FREED: u64 = !LIVE;

#[repr(C, align(16))]
struct Header {
    /// [`LIVE`] or [`FREED`], mixed with the address and the rest of the header.
    tag: Atomic64,
    bytes: u64,
    /// The thread that allocated or freed the block. Its spare bits hold the logarithm of the
    /// distance from the start of the wrapping block.
    thread: Thread,
}

/// The size of the block that wraps one of `bytes`.
#[inline]
pub(super) fn wrapped_bytes(bytes: u64, alignment: u64) -> u64 {
    bytes.saturating_add(alignment.max(HEADER_BYTES) + LEAST_GUARD_BYTES)
}

/// Writes the header and the guard of a new block of [`wrapped_bytes`], and returns the program's
/// part.
#[cold]
#[inline(never)]
pub(super) fn wrap(outer: u64, bytes: u64, alignment: u64) -> u64 {
    let offset = alignment.max(HEADER_BYTES);
    let address = outer + offset;
    let guard = guard_of(address, bytes);
    let thread = this_thread(offset.ilog2() as u16);
    let header = Header {
        tag: Atomic64::new(LIVE ^ mix(address, bytes, thread)),
        bytes,
        thread,
    };
    // SAFETY: the header and the guard are inside the new block.
    unsafe {
        header_of(address).write(header);
        guard.for_each(|byte| (byte as *mut u8).write(GUARD));
    }
    hints::start_block(address, bytes)
}

impl Heap<'_> {
    #[inline]
    pub fn is_checked(self) -> bool {
        self.0.checked != 0
    }

    /// Ends the program unless `address` is a live and intact block. Marks it as freed, and returns
    /// the block that wraps it.
    #[cold]
    #[inline(never)]
    pub(super) fn unwrap(self, address: u64) -> u64 {
        let address = hints::end_block(address);
        let block = self.expect_live(address);
        let mut guard = guard_of(address, block.bytes);
        let (header, freer) = (header_of(address), this_thread(block.thread.spare));
        let mixed = mix(address, block.bytes, block.thread);
        // SAFETY: the header has shown that this is a block, with its guard behind it.
        unsafe {
            if (*header).tag.compare_swap(LIVE ^ mixed, FREED ^ mixed) != LIVE ^ mixed {
                // Another thread is freeing it at this moment.
                let thread = (*header).thread;
                fault(Report::DoubleFree, Block { thread, ..block });
            }
            if guard.any(|byte| *(byte as *const u8) != GUARD) {
                fault(Report::Overrun, block);
            }
            (*header).thread = freer;
        }
        address - (1 << block.thread.spare)
    }

    /// Ends the program unless `address` is a live block, and returns the size that it asked for.
    #[cold]
    #[inline(never)]
    pub(super) fn checked_bytes(self, address: u64) -> u64 {
        self.expect_live(hints::find_block(address)).bytes
    }

    #[inline]
    fn expect_live(self, address: u64) -> Block {
        match self.read_header(address) {
            Some((LIVE, block)) => block,
            Some((FREED, block)) => fault(Report::DoubleFree, block),
            _ => {
                let block = Block {
                    address,
                    ..Block::default()
                };
                fault(Report::ForeignPointer, block)
            }
        }
    }

    /// Reads the bytes before `address` as a header, and gives its tag and its block.
    #[inline]
    fn read_header(self, address: u64) -> Option<(u64, Block)> {
        let possible = self.extent().start + HEADER_BYTES..self.extent().end;
        if !possible.contains(&address) || !address.is_multiple_of(ALIGNMENT.into()) {
            return None;
        }
        hints::define(address - HEADER_BYTES, HEADER_BYTES);
        // SAFETY: it is aligned and in the heap, and any bytes are a `Header`.
        let header = unsafe { &*header_of(address) };
        let block = Block {
            address,
            bytes: header.bytes,
            thread: header.thread,
        };
        let tag = header.tag.load() ^ mix(address, block.bytes, block.thread);
        Some((tag, block))
    }

    /// Reports the first few live blocks, and counts them all.
    #[cold]
    #[inline(never)]
    pub(super) fn report_leaks(self, usage: &mut Usage) {
        let mut next = self.extent().start;
        while let Some(outer) = self.next_live_block(next) {
            next = outer.end;
            let Some(block) = self.wrapped_in(outer) else {
                continue;
            };
            if usage.leaked_blocks < MOST_LEAKS_LISTED {
                self.list_leak(usage.leaked_blocks as u32, block);
            }
            usage.leaked_blocks += 1;
            usage.leaked_bytes += block.bytes;
        }
        self.post_leaks(usage.leaked_blocks.min(MOST_LEAKS_LISTED) as u32);
    }

    /// The first live block at or after `address`, which is not inside one. Threads that are still
    /// running can make this miss a block or see one that is gone, but not leave the heap.
    #[inline]
    fn next_live_block(self, mut address: u64) -> Option<Range<u64>> {
        while address < self.extent().end {
            let (segment, offset) = self.locate(address);
            let state = self.state(segment);
            let found = match state.class() {
                _ if state.is_vacant() => None,
                State::LARGE => self.next_large_block(segment, offset),
                _ => self.next_slab_block(segment, state, offset),
            };
            if found.is_some() {
                return found;
            }
            address = self.start_of(Segment(segment.0 + 1));
        }
        None
    }

    /// The live block that `outer` wraps, whatever its alignment.
    #[inline]
    fn wrapped_in(self, outer: Range<u64>) -> Option<Block> {
        let mut offset = HEADER_BYTES;
        while outer.start + offset < outer.end {
            if let Some((LIVE, block)) = self.read_header(outer.start + offset) {
                return Some(block);
            }
            offset *= 2;
        }
        None
    }
}

#[inline]
fn header_of(address: u64) -> *mut Header {
    (address - HEADER_BYTES) as *mut Header
}

#[inline]
fn guard_of(address: u64, bytes: u64) -> Range<u64> {
    let end = address + bytes;
    end..end.next_multiple_of(ALIGNMENT.into()) + LEAST_GUARD_BYTES
}

/// Hashes all that `free` relies on.
#[inline]
fn mix(address: u64, bytes: u64, thread: Thread) -> u64 {
    address ^ (bytes ^ u64::from(thread.spare) << 48).wrapping_mul(LIVE)
}

#[inline]
fn this_thread(spare: u16) -> Thread {
    let ([block_x, y, z], in_block) = (arch::block_id(), arch::thread_id());
    Thread {
        block_x,
        block_y_z: [y as u16, z as u16],
        in_block: in_block.map(|index| index as u16),
        spare,
    }
}
