//! Host memory that another thread or process uses at the same time.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use crate::Machine;

/// Bytes that stay valid for atomic access as long as the machine maps them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HostSpan {
    start: *mut u8,
    bytes: usize,
    /// Where the device sees them.
    device_address: u64,
}

// SAFETY: the bytes are only accessed atomically, which any thread may do.
unsafe impl Send for HostSpan {}

impl Machine {
    /// Maps host memory, and returns its device address. [`Machine::free`] unmaps it.
    ///
    /// # Safety
    ///
    /// The bytes must stay readable and writable until they are unmapped or the machine is dropped.
    /// Whatever else uses them during a launch must synchronise with the kernel through atomics.
    pub unsafe fn map_host(&mut self, start: *mut u8, bytes: usize) -> u64 {
        self.chip.memory.map_host(HostSpan {
            start,
            bytes,
            device_address: 0,
        })
    }
}

impl HostSpan {
    pub fn address(self) -> u64 {
        self.start.addr() as u64
    }

    pub fn mapped_at(self, device_address: u64) -> Self {
        Self {
            device_address,
            ..self
        }
    }

    pub fn device_address(self) -> u64 {
        self.device_address
    }

    pub fn size(self) -> u64 {
        self.bytes as u64
    }

    #[inline]
    pub fn part(self, offset: usize, bytes: usize) -> Self {
        assert!(offset <= self.bytes && bytes <= self.bytes - offset);
        Self {
            start: self.start.wrapping_add(offset),
            bytes,
            device_address: self.device_address + offset as u64,
        }
    }

    /// Reads the whole span, which is an aligned word.
    #[inline]
    pub fn load(self) -> u64 {
        assert!(self.bytes.is_power_of_two() && self.start.addr().is_multiple_of(self.bytes));
        // SAFETY: the span is valid by `map_host`'s contract, and aligned and long enough by the
        // assertion.
        unsafe {
            match self.bytes {
                1 => AtomicU8::from_ptr(self.start).load(Acquire).into(),
                2 => AtomicU16::from_ptr(self.start.cast()).load(Acquire).into(),
                4 => AtomicU32::from_ptr(self.start.cast()).load(Acquire).into(),
                _ => AtomicU64::from_ptr(self.start.cast()).load(Acquire),
            }
        }
    }

    /// Writes the whole span, which is an aligned word.
    #[inline]
    pub fn store(self, value: u64) {
        assert!(self.bytes.is_power_of_two() && self.start.addr().is_multiple_of(self.bytes));
        // SAFETY: as in `load`.
        unsafe {
            match self.bytes {
                1 => AtomicU8::from_ptr(self.start).store(value as u8, Release),
                2 => AtomicU16::from_ptr(self.start.cast()).store(value as u16, Release),
                4 => AtomicU32::from_ptr(self.start.cast()).store(value as u32, Release),
                _ => AtomicU64::from_ptr(self.start.cast()).store(value, Release),
            }
        }
    }
}
