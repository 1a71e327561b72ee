//! The numbers and structs of the [requests](crate::system::Request) for POSIX's calls.
//!
//! They are those of the device's headers, which follow glibc on x86-64. The host converts them to
//! its own.

use bytemuck::{Pod, Zeroable};

/// The unit of `mmap`.
pub const PAGE_BYTES: u64 = 4096;
/// The longest path, with its NUL.
pub const PATH_BYTES: usize = 4096;

/// The flags of a request's *subject*. All but the last are those of `<fcntl.h>`.
pub mod at {
    pub const SYMLINK_NOFOLLOW: u64 = 0x100;
    pub const REMOVE_FOLDER: u64 = 0x200;
    /// The subject is an open file: its first number is a handle, and it has no path.
    pub const HANDLE: u64 = 1 << 32;
}

/// The commands of `fcntl`.
pub mod control {
    pub const DUPLICATE: u64 = 0;
    pub const GET_DESCRIPTOR_FLAGS: u64 = 1;
    pub const SET_DESCRIPTOR_FLAGS: u64 = 2;
    pub const GET_STATUS_FLAGS: u64 = 3;
    pub const SET_STATUS_FLAGS: u64 = 4;
    pub const GET_LOCK: u64 = 5;
    pub const SET_LOCK: u64 = 6;
    pub const WAIT_FOR_LOCK: u64 = 7;
    pub const DUPLICATE_CLOSE_ON_EXEC: u64 = 1030;
}

/// The codes of `ioctl`.
pub mod query {
    pub const WINDOW_SIZE: u64 = 0x5413;
    pub const UNREAD_BYTES: u64 = 0x541b;

    /// The size of a code's result.
    pub fn bytes(code: u64) -> Option<usize> {
        match code {
            WINDOW_SIZE => Some(8),
            UNREAD_BYTES => Some(4),
            _ => None,
        }
    }
}

/// The flags of [`Map`](crate::system::Request::Map).
pub mod map {
    /// The pages are private and have no file, so to discard one is to fill it with zeros.
    pub const ANONYMOUS: u64 = 1;
    /// The pages are mapped already, and stay in their block.
    pub const REPLACES: u64 = 2;
}

/// The folder that a relative path starts from. Zero is the working folder.
#[derive(Clone, Copy)]
pub struct Folder(pub u64);

impl Folder {
    pub const WORKING: Self = Self(0);
    const AT_FDCWD: i64 = -100;

    #[inline]
    pub fn of(descriptor: i32) -> Self {
        Self((i64::from(descriptor) - Self::AT_FDCWD) as u64)
    }

    /// `None` for the working folder.
    pub fn handle(self) -> Option<u64> {
        (self.0 != 0).then(|| self.0.wrapping_add_signed(Self::AT_FDCWD))
    }
}

/// A range of the staging areas, as one number.
#[derive(Clone, Copy)]
pub struct Buffer(pub u64);

impl Buffer {
    #[inline]
    pub fn new(offset: u32, bytes: u32) -> Self {
        Self(u64::from(offset) << 32 | u64::from(bytes))
    }

    pub fn offset(self) -> u64 {
        self.0 >> 32
    }

    pub fn bytes(self) -> u64 {
        self.0 & u64::from(u32::MAX)
    }
}

/// What [`Identity`](crate::system::Request::Identity) asks for.
#[derive(Clone, Copy, strum::FromRepr)]
#[repr(u64)]
pub enum Identity {
    Process = 0,
    Parent = 1,
    User = 2,
    EffectiveUser = 3,
    Group = 4,
    EffectiveGroup = 5,
}

/// `struct timespec`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Time {
    pub seconds: i64,
    pub nanoseconds: i64,
}

impl Time {
    /// `UTIME_NOW`.
    pub const NOW: Self = Self {
        seconds: 0,
        nanoseconds: (1 << 30) - 1,
    };
}

/// `struct stat`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Status {
    pub device: u64,
    pub inode: u64,
    pub links: u64,
    pub mode: u32,
    pub user: u32,
    pub group: u32,
    pub padding: u32,
    pub special_device: u64,
    pub bytes: i64,
    pub block_bytes: i64,
    pub blocks: i64,
    pub accessed: Time,
    pub modified: Time,
    pub changed: Time,
    pub reserved: [u64; 3],
}

/// `struct statvfs`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FileSystemStatus {
    pub block_bytes: u64,
    pub fragment_bytes: u64,
    /// In all, free, and free for anyone.
    pub blocks: [u64; 3],
    /// The same three.
    pub inodes: [u64; 3],
    pub id: u64,
    pub flags: u64,
    pub longest_name: u64,
    pub reserved: [u64; 3],
}

/// `struct flock`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Lock {
    pub kind: i16,
    pub whence: i16,
    pub padding: u32,
    pub start: i64,
    pub bytes: i64,
    pub process: i32,
    pub end_padding: u32,
}

/// `struct utsname`: the system, the machine's name, the release, the version, the architecture
/// and the domain.
pub type SystemName = [[u8; 65]; 6];
