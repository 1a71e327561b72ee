//! The host as a target, for tests.
//!
//! By default each host thread is a warp of one lane. [`Grid`] runs waves of up to 64 lanes in
//! lockstep, which the PTX simulator cannot, and a test can supply any other [`Hardware`].

mod lockstep;
pub(super) mod primitives;

use core::cell::RefCell;
use core::panic::Location;
use core::sync::atomic::{AtomicU32, AtomicU64, Ordering, fence};
use std::rc::Rc;

pub use lockstep::Grid;

/// Where a thread is in a one-dimensional grid.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub lanes: u32,
    pub thread: u32,
    pub threads: u32,
    pub block: u32,
    pub blocks: u32,
}

/// What the library asks of a chip. The defaults are a single lane on the host's own memory.
pub trait Hardware {
    fn place(&self) -> Place {
        Place {
            lanes: 64,
            thread: 0,
            threads: 1,
            block: 0,
            blocks: 1,
        }
    }

    /// The lanes that are at `site` together with the caller.
    fn active_mask(&self, _site: &'static Location<'static>) -> u64 {
        1
    }

    /// Waits for the lanes in `mask`, and returns the value that each gave, by lane.
    fn exchange(&self, _mask: u64, value: u32) -> [u32; 64] {
        [value; 64]
    }

    /// Like [`exchange`](Self::exchange), but it also orders memory.
    fn sync(&self, mask: u64) {
        self.exchange(mask, 0);
    }

    fn sleep(&self) {
        std::thread::yield_now();
    }

    /// Called before each access to shared memory, where other warps may get ahead.
    fn preempt(&self) {}

    fn fence(&self) {
        fence(Ordering::AcqRel);
    }

    /// # Safety
    /// `word` is valid and aligned.
    unsafe fn load(&self, word: Word, ordering: Ordering) -> u64 {
        self.preempt();
        // SAFETY: the caller's promise.
        unsafe {
            match word {
                Word::Narrow(word) => AtomicU32::from_ptr(word).load(ordering).into(),
                Word::Wide(word) => AtomicU64::from_ptr(word).load(ordering),
            }
        }
    }

    /// # Safety
    /// `word` is valid and aligned.
    unsafe fn store(&self, word: Word, value: u64) {
        // SAFETY: the caller's promise.
        unsafe { self.update(word, &|_| value) };
    }

    /// Atomically replaces a word by `new` of it, and returns the old value.
    ///
    /// # Safety
    /// `word` is valid and aligned.
    unsafe fn update(&self, word: Word, new: &dyn Fn(u64) -> u64) -> u64 {
        const RELAXED: Ordering = Ordering::Relaxed;
        self.preempt();
        // SAFETY: the caller's promise.
        unsafe {
            match word {
                Word::Narrow(word) => AtomicU32::from_ptr(word)
                    .update(RELAXED, RELAXED, |old| new(old.into()) as u32)
                    .into(),
                Word::Wide(word) => AtomicU64::from_ptr(word).update(RELAXED, RELAXED, new),
            }
        }
    }
}

/// The address and width of an atomic access.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    Narrow(*mut u32),
    Wide(*mut u64),
}

struct SingleLane;

impl Hardware for SingleLane {}

std::thread_local! {
    static HARDWARE: RefCell<Rc<dyn Hardware>> = RefCell::new(Rc::new(SingleLane));
}

/// Runs `body` with the library on this host thread using `hardware`.
pub fn with_hardware<R>(hardware: Rc<dyn Hardware>, body: impl FnOnce() -> R) -> R {
    let previous = HARDWARE.replace(hardware);
    let result = body();
    HARDWARE.set(previous);
    result
}

fn hardware() -> Rc<dyn Hardware> {
    HARDWARE.with_borrow(Rc::clone)
}
