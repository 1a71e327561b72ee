//! `<dirent.h>`.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::null_mut;

use crate::allocator::{free, malloc, realloc};
use crate::errno::{self, ENOMEM};
use crate::exports::sort::qsort;
use crate::exports::status::{number, pointer, status};
use crate::os::folder::{Entry, Listing};
use crate::string::Str;
use crate::string::copy::copy_forward;
use crate::string::text::difference;

type Filter = Option<unsafe extern "C" fn(*const Entry) -> i32>;
type Compare = Option<unsafe extern "C" fn(*const c_void, *const c_void) -> i32>;

export! {
    opendir(path: Option<Str>) -> *mut Listing = pointer(Listing::open(path));
    fdopendir(handle: u32) -> *mut Listing = pointer(Listing::of(handle));
    readdir(listing: &mut Listing) -> *mut Entry = pointer(listing.read());
    rewinddir(listing: &mut Listing) = listing.seek(0);
    seekdir(listing: &mut Listing, position: i64) = listing.seek(position);
    telldir(listing: &Listing) -> i64 = listing.position;
    dirfd(listing: &Listing) -> u32 = listing.handle;
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn closedir(listing: *mut Listing) -> i32 {
    if listing.is_null() {
        return status::<()>(errno::report(Err(errno::EINVAL)));
    }
    // SAFETY: POSIX's contract.
    status(unsafe { Listing::close(listing) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn alphasort(left: &*const Entry, right: &*const Entry) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { difference(Entry::name(*left), Entry::name(*right)) as i32 }
}

/// Copies of entries, and the array of them, all from `malloc`.
struct Copies {
    array: *mut *mut Entry,
    len: usize,
}

impl Copies {
    /// # Safety
    /// The entry is valid.
    unsafe fn push(&mut self, entry: *const Entry) -> Result<(), i32> {
        // SAFETY: the array is null or from `malloc`, and has room up to the next power of two.
        unsafe {
            if self.len == 0 || self.len.is_power_of_two() {
                let bytes = (2 * self.len).max(1) * size_of::<*mut Entry>();
                let array = realloc(self.array.cast(), bytes);
                self.array = Some(array).filter(|it| !it.is_null()).ok_or(ENOMEM)?.cast();
            }
            let bytes = usize::from((*entry).bytes);
            let copy = Some(malloc(bytes))
                .filter(|it| !it.is_null())
                .ok_or(ENOMEM)?;
            copy_forward(copy.cast(), entry.cast(), bytes);
            self.array.add(self.len).write(copy.cast());
        }
        self.len += 1;
        Ok(())
    }

    /// # Safety
    /// The filter may be given any entry.
    unsafe fn fill(&mut self, listing: &mut Listing, filter: Filter) -> Result<(), i32> {
        loop {
            let entry = listing.read()?;
            if entry.is_null() {
                return Ok(());
            }
            // SAFETY: the entry has just been read.
            unsafe {
                if filter.is_none_or(|filter| filter(entry) != 0) {
                    self.push(entry)?;
                }
            }
        }
    }

    fn free(self) {
        // SAFETY: each has come from `malloc`.
        unsafe {
            (0..self.len).for_each(|index| free(self.array.add(index).read().cast()));
            free(self.array.cast());
        }
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn scandir(
    path: Option<Str>,
    result: &mut MaybeUninit<*mut *mut Entry>,
    filter: Filter,
    compare: Compare,
) -> i32 {
    // SAFETY: the listing is open until it is closed here. The rest is POSIX's contract.
    number(Listing::open(path).and_then(|listing| unsafe {
        let (array, len) = (null_mut(), 0);
        let mut copies = Copies { array, len };
        let filled = copies.fill(&mut *listing, filter);
        Listing::close(listing);
        if let Err(error) = filled {
            copies.free();
            return Err(error);
        }
        if let Some(compare) = compare {
            qsort(
                copies.array.cast(),
                copies.len,
                size_of_val(&array),
                compare,
            );
        }
        result.write(copies.array);
        Ok(copies.len as u32)
    }))
}
