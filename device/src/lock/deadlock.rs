//! Finds waits that can never end, by Mitchell and Merritt's method.
//!
//! What waits is a *unit*: a thread, or in lockstep its whole wave. A unit that starts to wait shows
//! a label that is larger than all before it, and from then on shows any larger one that the unit
//! which it waits for shows. A label therefore only passes to units that are stuck for as long as
//! its own is. If it comes back to that one, the wait is for ever.

use core::ffi::CStr;
use core::sync::atomic::{AtomicU64, Ordering};

use crate::arch::{self, Atomic32, Atomic64, Rmw};
use crate::exit;
use crate::thread_state::{self, LANE_BITS, identity};

/// A unit's tag in the high half, and its label in the low one. Units that share an entry take it
/// from each other at each poll, which only delays a report.
static SHOWN: [Atomic64; 4096] = [const { Atomic64::new(0) }; _];
static LAST_LABEL: Atomic32 = Atomic32::new(0);

const OWN_LOCK: &CStr = c"deadlock: the thread waits for a lock that it holds itself";
const OWN_WAVE: &CStr = c"deadlock: the thread waits for a lock that another lane of its wave holds, \
    and a wave's lanes run in lockstep; unlock before a barrier, a warp operation or the thread's end";
const CIRCLE: &CStr =
    c"deadlock: threads wait in a circle for each other's locks; take locks in one \
    order, and unlock before a barrier or a warp operation";

#[inline]
fn unit(thread: u64) -> u64 {
    thread >> if arch::is_lockstep() { LANE_BITS } else { 0 }
}

#[inline]
fn tag(thread: u64) -> u32 {
    (unit(thread) ^ unit(thread) >> 32) as u32
}

#[inline]
fn entry(tag: u32) -> &'static Atomic64 {
    &SHOWN[tag as usize % SHOWN.len()]
}

#[cold]
pub(super) fn fail(message: &CStr) -> ! {
    // SAFETY: it is a C string.
    unsafe { exit::fatal(message.as_ptr().cast(), core::ptr::null()) }
}

/// One thread's wait for one holder.
#[derive(Default)]
pub(super) struct Wait {
    holder: u64,
    own_label: u32,
    shown_label: u32,
}

impl Wait {
    /// Ends the program if `holder`, whom `word` has just named, can never give it back.
    #[inline(never)]
    pub fn check(&mut self, holder: u64, word: &AtomicU64) {
        let me = identity();
        // Under a weak order the value may be an old one.
        let still_holds = || {
            arch::fence_sequential();
            word.load(Ordering::Relaxed) == holder
        };
        if unit(holder) == unit(me) && still_holds() {
            fail(if holder == me { OWN_LOCK } else { OWN_WAVE });
        }
        // SAFETY: the entry is this thread's own.
        let holds_any = unsafe { (*thread_state::locks()).held } > 0;
        if !(holds_any || arch::is_lockstep()) || tag(holder) == tag(me) {
            return;
        }
        if holder != self.holder {
            let label = LAST_LABEL.fetch(Rmw::Add, 1).wrapping_add(1);
            (self.holder, self.own_label, self.shown_label) = (holder, label, label);
        }
        let theirs = entry(tag(holder)).load();
        // In this order, so that the holder was already stuck when it was last seen to hold.
        if (theirs >> 32) as u32 == tag(holder) && still_holds() {
            if theirs as u32 == self.own_label {
                fail(CIRCLE);
            }
            self.shown_label = self.shown_label.max(theirs as u32);
        }
        let mine = u64::from(tag(me)) << 32 | u64::from(self.shown_label);
        // The simulator can prove other deadlocks only while nothing is written.
        if entry(tag(me)).load() != mine {
            // Releases what this unit has unlocked to the fence in `still_holds`.
            arch::fence_sequential();
            entry(tag(me)).store(mine);
        }
    }
}
