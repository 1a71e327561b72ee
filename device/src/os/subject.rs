//! Naming the file that a request is about.

use core::mem::MaybeUninit;
use core::ptr::from_ref;

use gpuc_proto::posix::{Folder, at};
use gpuc_proto::system::Request;
use gpuc_proto::system::open::{AT_END, NO_STREAM};

use crate::rpc::staging::{Flow, MAX_EXCHANGE_BYTES, exchange};
use crate::rpc::system::request_with;
use crate::stdio::closed;
use crate::string::Str;

/// A path, or an open file.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    numbers: [u64; 2],
    path: Option<Str<'a>>,
}

impl<'a> Subject<'a> {
    /// What the calls whose names end in `at` are given.
    #[inline]
    pub fn at(folder: i32, path: Option<Str<'a>>, flags: u32) -> Self {
        let numbers = [Folder::of(folder).0, flags.into()];
        Self { numbers, path }
    }

    #[inline]
    pub fn path(path: Option<Str<'a>>) -> Self {
        Self::path_with(path, 0)
    }

    /// If the path names a symbolic link, that link itself.
    #[inline]
    pub fn link(path: Option<Str<'a>>) -> Self {
        Self::path_with(path, at::SYMLINK_NOFOLLOW)
    }

    #[inline]
    pub fn path_with(path: Option<Str<'a>>, flags: u64) -> Self {
        let numbers = [Folder::WORKING.0, flags];
        Self { numbers, path }
    }

    #[inline]
    pub fn handle(handle: u32) -> Self {
        Self {
            numbers: [handle.into(), at::HANDLE],
            path: None,
        }
    }

    #[inline]
    pub fn ask(self, request: Request, number: u64) -> Result<u64, i32> {
        self.ask_with(request, number, None)
    }

    #[inline]
    pub fn ask_with(self, request: Request, number: u64, text: Option<Str>) -> Result<u64, i32> {
        let [first, second] = self.numbers;
        request_with(request, [first, second, number], [self.path, text])
    }

    /// Returns how many bytes have come.
    #[inline]
    pub fn fetch<T>(self, request: Request, to: &mut [MaybeUninit<T>]) -> Result<usize, i32> {
        let len = size_of_val(to).min(MAX_EXCHANGE_BYTES as usize) as u32;
        let range = (to.as_mut_ptr().cast(), len);
        // SAFETY: the range is inside that slice, which may hold any bytes.
        let filled = unsafe { exchange(request, self.numbers, self.path, range, Flow::FromHost) };
        filled.map(|bytes| bytes as usize)
    }

    #[inline]
    pub fn send<T>(self, request: Request, value: &T) -> Result<u64, i32> {
        const { assert!(size_of::<T>() <= MAX_EXCHANGE_BYTES as usize) };
        let range = (from_ref(value).cast_mut().cast(), size_of::<T>() as u32);
        // SAFETY: the range is that object, which is only read.
        unsafe { exchange(request, self.numbers, self.path, range, Flow::ToHost) }
    }
}

/// For a request that fills a buffer, and is about no path.
#[inline]
pub fn fetch(
    request: Request,
    numbers: [u64; 2],
    to: &mut [MaybeUninit<u8>],
) -> Result<usize, i32> {
    let path = None;
    Subject { numbers, path }.fetch(request, to)
}

/// Returns a handle that has no `FILE`.
#[inline]
pub fn open(folder: Folder, path: Option<Str>, flags: u32, permissions: u32) -> Result<u32, i32> {
    let flags = flags & !AT_END | NO_STREAM;
    let numbers = [flags.into(), permissions.into(), folder.0];
    let handle = request_with(Request::Open, numbers, [path, None])? as u32;
    closed::note_opened(handle);
    Ok(handle)
}
