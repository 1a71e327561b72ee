//! The primitives of `arch`, over whichever [`Hardware`](super::Hardware) is installed.

use core::panic::Location;
use core::sync::atomic::Ordering;
use std::sync::LazyLock;
use std::time::Instant;

use super::{Word, hardware};
use crate::arch::Rmw;

/// One bit for each lane of a wave.
pub type Mask = u64;

/// The most that a variadic argument is aligned to. Tests pack their own, as AMD does.
pub const VA_ALIGNMENT: usize = 4;

pub fn lane_id() -> u32 {
    let place = hardware().place();
    place.thread % place.lanes
}

pub fn lane_count() -> u32 {
    hardware().place().lanes
}

pub fn thread_id() -> [u32; 3] {
    [hardware().place().thread, 0, 0]
}

pub fn block_size() -> [u32; 3] {
    [hardware().place().threads, 1, 1]
}

pub fn block_id() -> [u32; 3] {
    [hardware().place().block, 0, 0]
}

pub fn block_count() -> [u32; 3] {
    [hardware().place().blocks, 1, 1]
}

#[track_caller]
pub fn active_mask() -> Mask {
    hardware().active_mask(Location::caller())
}

pub fn ballot(mask: Mask, condition: bool) -> Mask {
    let votes = hardware().exchange(mask, condition.into());
    // Lanes outside the mask may be offering any number to another operation.
    (0..64).fold(0, |all, lane| all | Mask::from(votes[lane] & 1) << lane) & mask
}

pub fn shuffle(mask: Mask, value: u32, lane: u32) -> u32 {
    assert!(mask >> lane & 1 != 0, "lane {lane} is not in {mask:#x}");
    hardware().exchange(mask, value)[lane as usize]
}

pub fn sync(mask: Mask) {
    hardware().sync(mask);
}

pub fn sleep(_nanoseconds: u32) {
    hardware().sleep();
}

/// Ticks of [`steady_clock`] in a second.
pub const USUAL_CLOCK_RATE: u64 = 1_000_000_000;

/// A counter with a fixed rate, which here is nanoseconds.
pub fn steady_clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Each lane's stack has addresses of its own here, so one address always means the same bytes.
pub fn is_private(_pointer: *const u8) -> bool {
    false
}

pub fn trap() -> ! {
    panic!("device code trapped")
}

pub fn fence_device() {
    hardware().fence();
}

pub fn fence_sequential() {
    hardware().fence();
    core::sync::atomic::fence(Ordering::SeqCst);
}

pub fn fence_system() {
    hardware().fence();
}

fn apply(operation: Rmw, old: u64, operand: u64) -> u64 {
    match operation {
        Rmw::Add => old.wrapping_add(operand),
        Rmw::And => old & operand,
        Rmw::Or => old | operand,
        Rmw::Swap => operand,
        Rmw::Max => old.max(operand),
    }
}

macro_rules! atomics {
    ($int:ty, $width:path, $load:ident, $acquire:ident, $store:ident, $rmw:ident, $cas:ident) => {
        pub unsafe fn $load(word: *mut $int) -> $int {
            // SAFETY: the caller passes a valid, aligned word.
            unsafe { hardware().load($width(word), Ordering::Relaxed) as $int }
        }

        pub unsafe fn $acquire(word: *mut $int) -> $int {
            // SAFETY: the caller passes a valid, aligned word.
            unsafe { hardware().load($width(word), Ordering::Acquire) as $int }
        }

        pub unsafe fn $store(word: *mut $int, value: $int) {
            // SAFETY: the caller passes a valid, aligned word.
            unsafe { hardware().store($width(word), value.into()) }
        }

        pub unsafe fn $rmw(word: *mut $int, operation: Rmw, operand: $int) -> $int {
            let new = |old| apply(operation, old, operand.into());
            // SAFETY: the caller passes a valid, aligned word.
            unsafe { hardware().update($width(word), &new) as $int }
        }

        pub unsafe fn $cas(word: *mut $int, expected: $int, new: $int) -> $int {
            let new = |old| {
                if old as $int == expected {
                    new.into()
                } else {
                    old
                }
            };
            // SAFETY: the caller passes a valid, aligned word.
            unsafe { hardware().update($width(word), &new) as $int }
        }
    };
}

atomics!(u32, Word::Narrow, load32, acquire32, store32, rmw32, cas32);
atomics!(u64, Word::Wide, load64, acquire64, store64, rmw64, cas64);

pub use {
    acquire64 as host_load, load64 as host_load_relaxed, store64 as host_store,
    store64 as host_write,
};

/// Loads a word that may reach beyond its object, in a way that the optimiser cannot see into.
///
/// # Safety
/// `word` is aligned, and at least one of its bytes is readable.
#[inline]
pub unsafe fn load_word(word: *const u64) -> u64 {
    // SAFETY: an aligned word never crosses into another page.
    unsafe { word.read_volatile() }
}
