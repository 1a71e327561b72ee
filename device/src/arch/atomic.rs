//! Words that several threads, or the device and the host, use at once.
//!
//! Rust's own atomics have system scope, which is slow for device memory, and LLVM's NVPTX back
//! end drops the ordering of a read-modify-write. So those here are relaxed and have device
//! scope, and callers order them with [`fence_device`](super::fence_device).

use core::cell::UnsafeCell;

use super::{Rmw, target};

macro_rules! device_atomic {
    ($name:ident, $int:ty, $load:ident, $acquire:ident, $store:ident, $rmw:ident, $cas:ident) => {
        /// An integer in device memory that any thread of the device may use.
        #[repr(transparent)]
        pub struct $name(UnsafeCell<$int>);

        // SAFETY: every access is atomic.
        unsafe impl Sync for $name {}

        impl $name {
            pub const fn new(value: $int) -> Self {
                Self(UnsafeCell::new(value))
            }

            /// # Safety
            /// `address` is aligned global memory that stays valid and is only used atomically.
            #[inline]
            pub unsafe fn at<'a>(address: u64) -> &'a Self {
                // SAFETY: the caller's promise.
                unsafe { &*(address as *const Self) }
            }

            /// A relaxed load.
            #[inline]
            pub fn load(&self) -> $int {
                // SAFETY: the pointer comes from a reference.
                unsafe { target::$load(self.0.get()) }
            }

            /// A load that acquires, which costs much less than a load and a fence.
            #[inline]
            pub fn load_acquire(&self) -> $int {
                // SAFETY: the pointer comes from a reference.
                unsafe { target::$acquire(self.0.get()) }
            }

            /// A relaxed store.
            #[inline]
            pub fn store(&self, value: $int) {
                // SAFETY: the pointer comes from a reference.
                unsafe { target::$store(self.0.get(), value) }
            }

            /// A relaxed read-modify-write, which returns the old value.
            #[inline(always)]
            pub fn fetch(&self, operation: Rmw, operand: $int) -> $int {
                // SAFETY: the pointer comes from a reference.
                unsafe { target::$rmw(self.0.get(), operation, operand) }
            }

            /// Relaxed. Returns the old value, which is `expected` if `new` was stored.
            #[inline]
            pub fn compare_swap(&self, expected: $int, new: $int) -> $int {
                // SAFETY: the pointer comes from a reference.
                unsafe { target::$cas(self.0.get(), expected, new) }
            }
        }
    };
}

device_atomic!(Atomic32, u32, load32, acquire32, store32, rmw32, cas32);
device_atomic!(Atomic64, u64, load64, acquire64, store64, rmw64, cas64);

impl Atomic32 {
    /// A load that may race with a plain store, so its value is only a hint.
    #[inline]
    pub fn peek(&self) -> u32 {
        // SAFETY: the pointer comes from a reference.
        unsafe { target::peek32(self.0.get()) }
    }

    /// An exchange that acquires, which takes a lock in one trip to the cache.
    #[inline]
    pub fn swap_acquire(&self, value: u32) -> u32 {
        // SAFETY: the pointer comes from a reference.
        unsafe { target::swap_acquire32(self.0.get(), value) }
    }
}

impl Atomic64 {
    /// An addition that acquires, and returns the old value.
    #[inline]
    pub fn add_acquire(&self, operand: u64) -> u64 {
        // SAFETY: the pointer comes from a reference.
        unsafe { target::add_acquire64(self.0.get(), operand) }
    }
}

/// The address of a word of pinned host memory.
///
/// Only loads and stores are safe across PCIe, so this type has no read-modify-write.
#[derive(Clone, Copy)]
pub struct HostWord(*mut u64);

impl HostWord {
    /// # Safety
    /// `address` is aligned, and it and each word reached by [`offset`](Self::offset) are mapped.
    #[inline]
    pub unsafe fn at(address: u64) -> Self {
        Self(address as *mut u64)
    }

    /// The word that is `words` further on.
    #[inline]
    #[must_use]
    pub fn offset(self, words: u32) -> Self {
        Self(self.0.wrapping_add(words as usize))
    }

    /// A plain store, of payload that a later fence and [`store`](Self::store) will publish.
    #[inline]
    pub fn write(self, value: u64) {
        // SAFETY: the promise made to `at`.
        unsafe { target::host_write(self.0, value) }
    }

    /// A relaxed store at system scope.
    #[inline]
    pub fn store(self, value: u64) {
        // SAFETY: the promise made to `at`.
        unsafe { target::host_store(self.0, value) }
    }

    /// A relaxed load at system scope. Several can be crossing the bus at once.
    #[inline]
    pub fn load(self) -> u64 {
        // SAFETY: the promise made to `at`.
        unsafe { target::host_load_relaxed(self.0) }
    }

    /// Acquires at system scope. It takes a microsecond or two.
    #[inline]
    pub fn load_acquire(self) -> u64 {
        // SAFETY: the promise made to `at`.
        unsafe { target::host_load(self.0) }
    }
}

/// A variable that the host finds by name and fills in while no kernel runs.
#[repr(transparent)]
pub struct HostVisible<T>(UnsafeCell<T>);

// SAFETY: device code only reads it.
unsafe impl<T: Sync> Sync for HostVisible<T> {}

impl<T> HostVisible<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// What the host does to a program's variable, for tests of the host build.
    ///
    /// # Safety
    /// No other thread is using it.
    #[cfg(not(gpu))]
    pub unsafe fn set(&self, value: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.get().write(value) }
    }

    #[inline]
    pub fn get(&self) -> &T {
        // SAFETY: the host writes only between kernels.
        unsafe { &*self.0.get() }
    }
}
