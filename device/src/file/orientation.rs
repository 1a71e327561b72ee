//! Whether a stream has first been used for bytes or for wide characters.
//!
//! Both kinds of call work on any stream, so only a program that asks `fwide` keeps this.

use gpuc_proto::system::MAX_HANDLES;

use crate::arch::Atomic32;
use crate::link_time;

pub const BYTES: i32 = -1;
pub const WIDE: i32 = 1;

/// For the host's handles, and then for those of memory streams.
static ORIENTATIONS: [Atomic32; 2 * MAX_HANDLES as usize] = [const { Atomic32::new(0) }; _];

#[inline(always)]
fn of(handle: u32) -> Option<&'static Atomic32> {
    let is_used = link_time::orientation::is_used() && !link_time::foreign_linker::is_used();
    is_used.then(|| &ORIENTATIONS[handle as usize % ORIENTATIONS.len()])
}

/// Gives a stream an orientation unless it has one, and returns the one that it has.
#[inline(always)]
pub fn choose(handle: u32, wanted: i32) -> i32 {
    let old = of(handle).map_or(0, |own| own.compare_swap(0, wanted as u32));
    if old == 0 { wanted } else { old as i32 }
}

#[inline(always)]
pub fn forget(handle: u32) {
    if let Some(own) = of(handle) {
        own.store(0);
    }
}
