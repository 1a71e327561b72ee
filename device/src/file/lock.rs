//! The lock that makes each call on a stream atomic.
//!
//! A lane must never wait for a lane of its own wave. So the lanes that come together take *turns*:
//! those that get their lock do the whole call and unlock before the others try again.

use crate::arch::{self, Atomic32, Group, Rmw};

const LOCKED: u32 = 1;
/// The holder may be waiting for input for ever, and has no output buffered.
const WAITING: u32 = 2;
/// The stream is a regular file's, so its holder waits for no other process.
const REGULAR: u32 = 4;

const FIRST_SLEEP: u32 = 128;
const LONGEST_SLEEP: u32 = 1 << 17;

pub(super) struct Lock(Atomic32);

/// A lane's state in one turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    /// No lane of its group has a call left, so there is no turn.
    AllDone,
    /// It has had its call, or has skipped its stream.
    Done,
    Pending,
    Holding,
}

impl Lock {
    pub const fn new() -> Self {
        Self(Atomic32::new(0))
    }

    /// The holder is about to wait for another process.
    pub fn note_waiting(&self) {
        self.0.fetch(Rmw::Or, WAITING);
    }

    /// Collective: waits until some of the `pending` lanes hold their locks, or none is left.
    ///
    /// Lanes with different regular files go together. One whose stream may block goes alone, so
    /// that no other lock is held meanwhile. Without `may_block`, a lane skips a stream whose
    /// holder waits for input.
    #[inline]
    pub fn start_turn(&self, group: Group, mut pending: bool, may_block: bool) -> Turn {
        let skips = |flags| !may_block && flags & (LOCKED | WAITING) == LOCKED | WAITING;
        // The table of streams is far smaller than 4 GiB.
        let id = core::ptr::from_ref(self).addr() as u32;
        loop {
            let waiting = group.ballot(pending);
            if waiting.is_empty() {
                return Turn::AllDone;
            }
            let flags = self.0.load();
            let is_regular = flags & REGULAR != 0;
            let regular = group.ballot(pending && is_regular);
            let first = if regular.is_empty() { waiting } else { regular }.leader();
            pending &= !skips(flags);
            // Lanes that share the first one's stream let it go ahead, which saves their atomics.
            let has_other_stream = group.shuffle(id, first) != id && is_regular;
            let is_first = arch::lane_id() == first;
            let tries = pending && flags & LOCKED == 0 && (has_other_stream || is_first);
            let holds = tries && self.0.fetch(Rmw::Or, LOCKED) & LOCKED == 0;
            if group.any(holds) {
                // Acquires from the fence of the previous holder's turn.
                arch::fence_device();
                return match (holds, pending) {
                    (true, _) => Turn::Holding,
                    (_, true) => Turn::Pending,
                    _ => Turn::Done,
                };
            }
            // The group holds no lock here.
            if is_first && pending {
                self.sleep_until(|flags| flags & LOCKED == 0 || skips(flags));
            }
            // No test fails without this sync, because it only keeps a compiler from letting the
            // others go on.
            group.sync();
        }
    }

    #[inline(always)]
    fn sleep_until(&self, is_ready: impl Fn(u32) -> bool) {
        let mut sleep = FIRST_SLEEP;
        loop {
            arch::sleep(sleep);
            sleep = (2 * sleep).min(LONGEST_SLEEP);
            if is_ready(self.0.load()) {
                return;
            }
        }
    }

    /// Collective. A lane that holds its lock says whether its stream is a regular file's.
    #[inline]
    pub fn end_turn(&self, group: Group, held: Option<bool>) {
        // Releases to the fence of the next holder's turn.
        arch::fence_device();
        if let Some(is_regular) = held {
            self.0.store(if is_regular { REGULAR } else { 0 });
        }
        // No test fails without this sync, because only a compiler could sink the unlocking store
        // below the other lanes' next try.
        group.sync();
    }
}
