//! Signals that a thread raises for itself. Nothing else can interrupt a GPU thread.
//!
//! As on Linux, the actions belong to the program, and each thread has its own blocked and pending sets.

#![allow(unsafe_code)]

use core::ffi::c_void;
use core::mem::transmute;
use core::ptr::null_mut;

use crate::arch::{self, Atomic64};
use crate::{exit, link_time};

/// A set of signals, with signal 1 in the lowest bit.
pub type Set = u64;

const DEFAULT: u64 = 0;
const IGNORE: u64 = 1;

const WITH_INFO: u32 = 4;
pub const RESTART: u32 = 0x1000_0000;
const NO_DEFER: u32 = 0x4000_0000;
const RESET_HANDLER: u32 = 0x8000_0000;

const ABORT: Signal = Signal(6);
/// `SIGKILL` and `SIGSTOP`.
const UNCATCHABLE: Set = Signal(9).bit() | Signal(19).bit();
/// `SIGCHLD` to `SIGURG`, and `SIGWINCH`. Nothing could continue a program that had stopped, so the
/// four signals that stop one are among them.
const HARMLESS: Set = (Signal(24).bit() - Signal(17).bit()) | Signal(28).bit();
/// `si_code` for a signal that a thread has sent.
const FROM_THREAD: i32 = -6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signal(u32);

#[derive(Clone, Copy)]
pub struct Action {
    pub handler: u64,
    pub mask: Set,
    pub flags: u32,
}

/// `siginfo_t`, which starts with the signal, an `errno` and the code.
#[repr(C, align(8))]
struct Info([i32; 32]);
type InfoHandler = unsafe extern "C" fn(i32, &mut Info, *mut c_void);

/// Each signal's handler, mask and flags.
static ACTIONS: [[Atomic64; 3]; Set::BITS as usize] =
    [const { [const { Atomic64::new(0) }; 3] }; _];

// What `abort` and the jumps call is never inlined, so a program without signals keeps no access to these.
#[thread_local]
static mut BLOCKED: Set = 0;
#[thread_local]
static mut PENDING: Set = 0;

impl Signal {
    /// glibc keeps 32 and 33 for itself.
    pub fn new(number: i32) -> Option<Self> {
        matches!(number, 1..=31 | 34..=64).then_some(Self(number as u32))
    }

    pub const fn bit(self) -> Set {
        1 << (self.0 - 1)
    }

    pub fn can_be_caught(self) -> bool {
        self.bit() & UNCATCHABLE == 0
    }

    fn words(self) -> &'static [Atomic64; 3] {
        &ACTIONS[(self.0 - 1) as usize % ACTIONS.len()]
    }

    pub fn action(self) -> Action {
        let [handler, mask, flags] = self.words();
        Action {
            handler: handler.load_acquire(),
            mask: mask.load(),
            flags: flags.load() as u32,
        }
    }

    pub fn set_action(self, action: Action) {
        link_time::signals::mark();
        let [handler, mask, flags] = self.words();
        mask.store(action.mask & !UNCATCHABLE);
        flags.store(action.flags.into());
        // Releases the other two to the acquiring load in `action`.
        arch::fence_device();
        handler.store(action.handler);
        if action.handler == IGNORE {
            // SAFETY: the variable is this thread's own.
            unsafe { PENDING &= !self.bit() };
        }
    }

    #[inline(never)]
    pub fn raise(self) {
        // SAFETY: the variable is this thread's own.
        unsafe { PENDING |= self.bit() };
        set_blocked(blocked());
    }

    /// The caller unblocks what this blocks.
    fn deliver(self) {
        let action = self.action();
        match action.handler {
            DEFAULT if self == ABORT => exit::abort(),
            DEFAULT if self.bit() & HARMLESS == 0 => exit::exit_now(128 + self.0 as i32),
            DEFAULT | IGNORE => return,
            _ => {}
        }
        if action.flags & RESET_HANDLER != 0 {
            self.words()[0].store(DEFAULT);
        }
        let own = if action.flags & NO_DEFER == 0 {
            self.bit()
        } else {
            0
        };
        // SAFETY: the variable is this thread's own, and the program has given a handler of the kind
        // that its flags say.
        unsafe {
            BLOCKED |= action.mask | own;
            if action.flags & WITH_INFO == 0 {
                return transmute::<u64, unsafe extern "C" fn(i32)>(action.handler)(self.0 as i32);
            }
            let mut info = Info([0; _]);
            (info.0[0], info.0[2]) = (self.0 as i32, FROM_THREAD);
            transmute::<u64, InfoHandler>(action.handler)(self.0 as i32, &mut info, null_mut());
        }
    }
}

/// Whether other code must allow for signals. Other linkers get none of their functions.
#[inline(always)]
pub fn are_used() -> bool {
    link_time::signals::is_used() && !link_time::foreign_linker::is_used()
}

#[inline(never)]
pub fn blocked() -> Set {
    // SAFETY: the variable is this thread's own.
    unsafe { BLOCKED }
}

pub fn pending() -> Set {
    // SAFETY: the variable is this thread's own.
    unsafe { PENDING }
}

/// Also delivers the pending signals that are not in `set`.
#[inline(never)]
pub fn set_blocked(set: Set) {
    loop {
        // SAFETY: the variables are this thread's own.
        let signal = unsafe {
            BLOCKED = set & !UNCATCHABLE;
            let ready = PENDING & !BLOCKED;
            if ready == 0 {
                return;
            }
            let signal = Signal(ready.trailing_zeros() + 1);
            PENDING &= !signal.bit();
            signal
        };
        signal.deliver();
    }
}

#[inline(always)]
pub fn abort_is_handled() -> bool {
    are_used() && ABORT.action().handler > IGNORE
}

/// Runs the program's handler of `SIGABRT`, even if that is blocked.
#[inline(always)]
pub fn before_abort() {
    if abort_is_handled() {
        set_blocked(blocked() & !ABORT.bit());
        ABORT.raise();
    }
}
