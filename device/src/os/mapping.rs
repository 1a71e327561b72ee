//! `mmap`. A GPU cannot map pages, so a mapping is a block of the heap, and a private mapping of a
//! file is a copy. The host keeps the list of mapped pages.
//!
//! It uses the heap directly, because a program's own `malloc` may be built on it.

use core::ptr::null_mut;

use gpuc_proto::posix::{PAGE_BYTES, map};
use gpuc_proto::system::Request;

use super::data::read_at;
use crate::errno::{EACCES, EINVAL, ENODEV, ENOMEM, EOVERFLOW};
use crate::heap::Heap;
use crate::rpc::system::request;
use crate::string::copy::fill;

const EXECUTE: u32 = 4;

const KIND: u32 = 0xf;
const SHARED: u32 = 1;
const PRIVATE: u32 = 2;
const FIXED: u32 = 0x10;
const ANONYMOUS: u32 = 0x20;

/// Whole pages.
#[derive(Clone, Copy)]
pub struct Pages {
    start: *mut u8,
    len: usize,
}

impl Pages {
    /// Those that hold the range, which must start on one.
    #[inline]
    pub fn new(start: *mut u8, len: usize) -> Result<Self, i32> {
        if !(start.addr() as u64).is_multiple_of(PAGE_BYTES) {
            return Err(EINVAL);
        }
        let len = len.checked_next_multiple_of(PAGE_BYTES as usize);
        Ok(Self {
            start,
            len: len.ok_or(ENOMEM)?,
        })
    }

    fn ask(self, kind: Request, flags: u64) -> Result<u64, i32> {
        request(kind, [self.start as u64, self.len as u64, flags])
    }

    /// Fails unless all are mapped.
    #[inline]
    pub fn are_anonymous(self) -> Result<bool, i32> {
        self.ask(Request::CheckMapped, 0).map(|all| all != 0)
    }

    /// Reads a file into them, if there is one, and fills the rest with zeros.
    ///
    /// # Safety
    /// They are writable.
    unsafe fn load(self, file: Option<(u32, i64)>) -> Result<(), i32> {
        // SAFETY: the caller's promise.
        unsafe {
            let read = |(handle, position)| read_at(handle, self.start, self.len, position);
            let mut filled = file.map_or(Ok(0), read)?;
            // A read that stops early may have met an error, which only the next one reports.
            if let Some((handle, position)) = file.filter(|_| filled != 0 && filled < self.len) {
                let (rest, from) = (self.start.add(filled), position + filled as i64);
                filled += read_at(handle, rest, self.len - filled, from)?;
            }
            fill(self.start.add(filled), 0, self.len - filled);
        }
        Ok(())
    }

    /// `MADV_DONTNEED`. The file of a private mapping may be gone, so its pages cannot be restored.
    ///
    /// # Safety
    /// Nothing needs what they hold.
    pub unsafe fn discard(self) -> Result<(), i32> {
        match self.are_anonymous()? {
            // SAFETY: they are mapped.
            true => unsafe { self.load(None) },
            false => Err(EINVAL),
        }
    }

    /// # Safety
    /// Those that are mapped are not used again.
    pub unsafe fn unmap(self) -> Result<(), i32> {
        if self.len == 0 {
            return Err(EINVAL);
        }
        // A block that was freed now could be mapped by another thread, and then unmapped by the
        // next request. So the blocks wait in a list, which runs through their first words.
        let mut list: *mut u8 = null_mut();
        let result = loop {
            match self.ask(Request::Unmap, 0) {
                Ok(block @ 1..) => {
                    // SAFETY: the block is still allocated, and no longer the program's.
                    unsafe { (block as *mut *mut u8).write(list) };
                    list = block as *mut u8;
                }
                result => break result.map(drop),
            }
        };
        while !list.is_null() {
            // SAFETY: as above.
            unsafe {
                let block = list;
                list = block.cast::<*mut u8>().read();
                Heap::attached().free(block);
            }
        }
        result
    }
}

/// Nothing in a mapping can run.
#[inline]
pub fn check_protection(protection: u32) -> Result<(), i32> {
    match protection & EXECUTE {
        0 => Ok(()),
        _ => Err(EACCES),
    }
}

/// # Safety
/// With `MAP_FIXED`, nothing needs what the pages hold.
pub unsafe fn create(
    (address, len): (*mut u8, usize),
    protection: u32,
    flags: u32,
    (handle, position): (u32, i64),
) -> Result<*mut u8, i32> {
    let (kind, is_fixed) = (flags & KIND, flags & FIXED != 0);
    let is_aligned = (position as u64).is_multiple_of(PAGE_BYTES);
    if len == 0 || !is_aligned || !matches!(kind, SHARED | PRIVATE) {
        return Err(EINVAL);
    }
    let mut pages = Pages::new(if is_fixed { address } else { null_mut() }, len)?;
    check_protection(protection)?;
    let file = (flags & ANONYMOUS == 0).then_some((handle, position));
    if file.is_some() {
        request(Request::CheckMappable, [handle.into(), 0, 0])?;
        // Stores to a copy would never reach the file.
        if kind == SHARED {
            return Err(ENODEV);
        }
        if position < 0 || position.checked_add_unsigned(pages.len as u64).is_none() {
            return Err(EOVERFLOW);
        }
    }
    let anonymous = u64::from(file.is_none() && kind == PRIVATE) * map::ANONYMOUS;
    if is_fixed {
        pages.ask(Request::Map, anonymous | map::REPLACES)?;
        // SAFETY: they are mapped, and the caller's promise.
        return unsafe { pages.load(file) }.map(|()| pages.start);
    }
    pages.start = Heap::attached().allocate_aligned(pages.len, PAGE_BYTES as usize);
    if pages.start.is_null() {
        return Err(ENOMEM);
    }
    // SAFETY: the block is new.
    unsafe {
        let mapped = (pages.load(file)).and_then(|()| pages.ask(Request::Map, anonymous));
        (mapped.map(|_| pages.start)).inspect_err(|_| Heap::attached().free(pages.start))
    }
}
