//! Decides which lanes of a wave run next, in a function that takes locks.
//!
//! The linker cuts such a function at [`Stop`]s, and has its lanes come here from each: see its
//! `locks` module. A lane takes a lock only while it runs alone, and it runs on until it has given
//! that back. So a lane that waits for a lock waits for another wave, which is running.

use bytemuck::Zeroable;
use gpuc_proto::turns::{NO_TURN, STATE_BYTES, Stop};

use super::{deadlock, word};
use crate::arch::{self, Group, Mask};
use crate::thread_state::{self, Locks};

/// What a lane keeps for one call of the function. It starts as zeros.
#[derive(Zeroable)]
#[repr(C)]
pub struct Turns {
    /// Those that have entered the function together, and have not left it.
    lanes: Mask,
    /// The turn of a lane that runs alone lasts while it holds more locks than these.
    held_before: i32,
    is_alone: bool,
}

const _: () = assert!(size_of::<Turns>() <= STATE_BYTES);

#[inline]
fn own<'a>() -> &'a mut Locks {
    // SAFETY: the entry is this thread's own, and no caller keeps the reference.
    unsafe { &mut *thread_state::locks() }
}

/// Collective. Returns `position` to the lanes that are to go on from there now, and `NO_TURN` to
/// the others, which must ask again. A lower position comes earlier in the function.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_take_turn(turns: &mut Turns, position: u32, stop: Stop) -> u32 {
    if !arch::is_lockstep() || is_next(turns, position, stop) {
        position
    } else {
        NO_TURN
    }
}

#[inline]
fn is_next(turns: &mut Turns, position: u32, stop: Stop) -> bool {
    if turns.lanes == 0 {
        turns.lanes = Group::active().mask();
    }
    if turns.is_alone {
        let must_stop = matches!(stop, Stop::Meet | Stop::Leave);
        if must_stop || own().held.wrapping_sub(turns.held_before) <= 0 {
            turns.is_alone = false;
            own().turns -= 1;
        }
    }
    let group = Group::from_mask(turns.lanes).ballot(stop != Stop::Leave);
    turns.lanes = group.mask();
    if stop == Stop::Leave || group.size() == 1 {
        return true;
    }
    if group.any(turns.is_alone) {
        return turns.is_alone;
    }
    let waiting = group.ballot(stop == Stop::Lock);
    if waiting.is_empty() {
        return group.max(!position) == !position;
    }
    if arch::lane_id() == waiting.leader() {
        (turns.is_alone, turns.held_before) = (true, own().held);
        own().turns += 1;
    }
    turns.is_alone
}

/// The linker puts this before the barriers and warp operations that it cannot be sure to stop at.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_check_meeting() {
    if arch::is_lockstep() && own().turns != 0 {
        deadlock::fail(
            c"the thread holds a lock, and reaches a barrier or a warp operation through a function \
            pointer; the other lanes of its wave run in lockstep and cannot join it, so unlock first",
        );
    }
}

/// The linker puts these two around the initialisation of a function's static variable. Others may
/// wait for that as for a lock, so it counts as one.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_static_begins() {
    word::count(1);
}

#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_static_ends() {
    word::count(-1);
}
