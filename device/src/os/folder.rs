//! `DIR`: a folder's entries, which come from the host many at a time.

use core::mem::{MaybeUninit, offset_of};
use core::ptr::null_mut;

use gpuc_proto::posix::{Folder, Status};
use gpuc_proto::system::{Request, open};

use super::subject::{self, Subject};
use crate::allocator::{free, malloc};
use crate::errno::{self, ENOENT, ENOMEM, ENOTDIR};
use crate::rpc::system::request;
use crate::stdio::closed;
use crate::string::Str;

const BUFFER_BYTES: usize = (8 << 10) - size_of::<Entry>() - 32;

/// `struct dirent`. In a buffer, each is only as long as it says.
#[repr(C)]
pub struct Entry {
    inode: u64,
    next_position: i64,
    pub bytes: u16,
    kind: u8,
    name: [u8; 256],
}

impl Entry {
    /// # Safety
    /// The entry is valid, and outlives the name.
    #[inline]
    pub unsafe fn name<'a>(entry: *const Self) -> Str<'a> {
        // SAFETY: the caller's promise.
        unsafe { Str::new(entry.cast::<u8>().add(offset_of!(Self, name))) }
    }
}

#[repr(C)]
pub struct Listing {
    pub handle: u32,
    /// The entries that have not been returned.
    next: u32,
    end: u32,
    /// Where the host would find the next of those.
    pub position: i64,
    buffer: [MaybeUninit<u8>; BUFFER_BYTES],
    /// Programs copy a whole `struct dirent`, however short its name.
    slack: MaybeUninit<Entry>,
}

impl Listing {
    pub fn open(path: Option<Str>) -> Result<*mut Self, i32> {
        let flags = open::FOLDER | open::NON_BLOCKING | open::CLOSE_ON_EXEC;
        let handle = subject::open(Folder::WORKING, path, flags, 0)?;
        Self::allocate(handle, 0).inspect_err(|_| {
            closed::close(handle, false);
        })
    }

    /// Takes over a handle, from wherever its position is.
    pub fn of(handle: u32) -> Result<*mut Self, i32> {
        const KIND: u32 = 0o170_000;
        const FOLDER: u32 = 0o040_000;
        let mut status = [MaybeUninit::<Status>::uninit()];
        Subject::handle(handle).fetch(Request::Status, &mut status)?;
        // SAFETY: the host has filled it.
        if unsafe { status[0].assume_init_ref() }.mode & KIND != FOLDER {
            return Err(ENOTDIR);
        }
        let position = request(Request::Seek, [handle.into(), 0, 1])?;
        Self::allocate(handle, position as i64)
    }

    fn allocate(handle: u32, position: i64) -> Result<*mut Self, i32> {
        let listing = malloc(size_of::<Self>()).cast::<Self>();
        if listing.is_null() {
            return Err(ENOMEM);
        }
        // SAFETY: the block is new, and the other fields may hold anything.
        unsafe {
            ((*listing).handle, (*listing).position) = (handle, position);
            ((*listing).next, (*listing).end) = (0, 0);
        }
        Ok(listing)
    }

    /// Null at the end.
    pub fn read(&mut self) -> Result<*mut Entry, i32> {
        if self.next >= self.end {
            let numbers = [self.handle.into(), 0];
            let filled = match subject::fetch(Request::ReadFolder, numbers, &mut self.buffer) {
                // A folder that has been removed has no entries.
                Err(ENOENT) => 0,
                result => result?,
            };
            (self.next, self.end) = (0, filled as u32);
            if filled == 0 {
                return Ok(null_mut());
            }
        }
        let at = offset_of!(Self, buffer) + self.next as usize;
        // SAFETY: the host has put an aligned entry there.
        unsafe {
            let entry = core::ptr::from_mut(self).byte_add(at).cast::<Entry>();
            self.next += u32::from((*entry).bytes);
            self.position = (*entry).next_position;
            Ok(entry)
        }
    }

    pub fn seek(&mut self, position: i64) {
        errno::report(request(
            Request::Seek,
            [self.handle.into(), position as u64, 0],
        ));
        (self.next, self.end, self.position) = (0, 0, position);
    }

    /// Sets `errno` if it fails.
    ///
    /// # Safety
    /// The listing is open, and is not used again.
    pub unsafe fn close(listing: *mut Self) -> Option<()> {
        // SAFETY: the caller's promise.
        let handle = unsafe { (*listing).handle };
        // SAFETY: the same.
        unsafe { free(listing.cast()) };
        closed::close(handle, false)
    }
}
