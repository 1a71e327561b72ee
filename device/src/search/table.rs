//! The hash table of `hsearch`. It never grows, since callers keep pointers to its entries.

use core::ffi::c_void;
use core::ptr::null_mut;

use crate::allocator::{free, malloc};
use crate::errno::{ENOMEM, ESRCH};
use crate::string::Str;

/// C's `ENTRY`. One without a key is free.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entry {
    pub key: Option<Str<'static>>,
    pub data: *mut c_void,
}

/// C's `struct hsearch_data`.
#[repr(C)]
pub struct Table {
    entries: *mut Entry,
    size: usize,
}

/// FNV-1a.
fn hash(key: Str) -> u32 {
    key.fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

fn is_odd_prime(number: u32) -> bool {
    let divisors = (3u32..).step_by(2);
    let mut divisors = divisors.take_while(|&divisor| divisor <= number / divisor);
    number % 2 == 1 && divisors.all(|divisor| !number.is_multiple_of(divisor))
}

impl Table {
    pub const NONE: Self = Self {
        entries: null_mut(),
        size: 0,
    };

    pub fn exists(&self) -> bool {
        !self.entries.is_null()
    }

    /// It has as much room as glibc's: the next odd prime.
    pub fn with_room_for(wanted: usize) -> Result<Self, i32> {
        let wanted = u32::try_from(wanted.max(3)).map_err(|_| ENOMEM)?;
        let size = (wanted..u32::MAX).find(|&it| is_odd_prime(it));
        let size = size.ok_or(ENOMEM)? as usize;
        let entries = malloc(size * size_of::<Entry>()).cast::<Entry>();
        if entries.is_null() {
            return Err(ENOMEM);
        }
        // SAFETY: the block has that many entries, and zeros make a free one.
        unsafe { entries.write_bytes(0, size) };
        Ok(Self { entries, size })
    }

    pub fn destroy(&mut self) {
        // SAFETY: the block is the table's own, or null.
        unsafe { free(self.entries.cast()) };
        *self = Self::NONE;
    }

    /// The entry with the key of `wanted`. If there is none, `adds` makes one.
    pub fn find(&mut self, wanted: Entry, adds: bool) -> Result<*mut Entry, i32> {
        let key = wanted.key.ok_or(ESRCH)?;
        let mut index = (hash(key) as usize).checked_rem(self.size).unwrap_or(0);
        // Steps of any one length reach each of a prime number of entries.
        let step = 1
            + (index * 31)
                .checked_rem(self.size.wrapping_sub(1))
                .unwrap_or(0);
        for _ in 0..self.size {
            // SAFETY: the index is below the size.
            let entry = unsafe { &mut *self.entries.add(index) };
            match entry.key {
                Some(own) if !own.eq(key) => {}
                None if !adds => break,
                own => {
                    if own.is_none() {
                        *entry = wanted;
                    }
                    return Ok(entry);
                }
            }
            index += step;
            index -= if index >= self.size { self.size } else { 0 };
        }
        Err(if adds { ENOMEM } else { ESRCH })
    }
}
