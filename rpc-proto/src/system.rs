//! Requests for the host's operating system: files, commands, the time of day and the time zone.
//!
//! Each is an answered [`System`](crate::message::Opcode::System) message whose detail is a
//! [`Request`]. After the reply cell come three numbers and then two texts, which are null where
//! the request has no use for them.
//!
//! File data does not go through the ring. Each reply slot has a *staging area* in host memory,
//! which belongs to the slot's owner, and to the host while a request is open.
//!
//! Many requests share two kinds of argument:
//!
//! - A *subject* is the first two numbers and the first text: a [`Folder`](crate::posix::Folder),
//!   [flags](crate::posix::at) and a path. One flag makes it an open file instead.
//! - A *buffer* is the third number, a [`Buffer`](crate::posix::Buffer). A request that fills it
//!   gives the number of bytes that it has filled.

use crate::ring::REPLY_SLOTS;

/// The size of one staging area, and so the most that one round trip moves.
pub const AREA_BYTES: u32 = 256 << 10;
/// The size of all the areas together.
pub const STAGING_BYTES: usize = AREA_BYTES as usize * REPLY_SLOTS as usize;

/// The most output that one stream buffers.
pub const MAX_BUFFER_BYTES: usize = 1 << 30;

/// Handles are below this. 0, 1 and 2 are the standard streams.
pub const MAX_HANDLES: u32 = 1 << 16;
/// The handle of `stdin`.
pub const STDIN: u32 = 0;
/// Set beside a new handle if it is a regular file, on which no call waits for another process.
pub const REGULAR: u64 = 1 << 32;
/// Set beside a handle that had a `FILE` before [`Request::OpenStream`].
pub const HAS_STREAM: u64 = 1 << 33;

/// How [`Request::TemporaryName`]'s number becomes a path, with 16 hexadecimal digits after it.
pub const TEMPORARY_PREFIX: &str = "/tmp/gpuc-";

/// The flags of [`Request::Open`]. All but the last two are those of `<fcntl.h>`.
pub mod open {
    pub const ACCESS: u32 = 3;
    pub const READ_ONLY: u32 = 0;
    pub const WRITE_ONLY: u32 = 1;
    pub const READ_WRITE: u32 = 2;
    pub const CREATE: u32 = 0o100;
    pub const EXCLUSIVE: u32 = 0o200;
    pub const NO_TERMINAL: u32 = 0o400;
    pub const TRUNCATE: u32 = 0o1000;
    pub const APPEND: u32 = 0o2000;
    pub const NON_BLOCKING: u32 = 0o4000;
    pub const SYNC_DATA: u32 = 0o10000;
    pub const FOLDER: u32 = 0o200000;
    pub const NO_FOLLOW: u32 = 0o400000;
    pub const NO_ACCESS_TIME: u32 = 0o1000000;
    pub const CLOSE_ON_EXEC: u32 = 0o2000000;
    pub const SYNC: u32 = 0o4000000 | SYNC_DATA;
    pub const PATH_ONLY: u32 = 0o10000000;
    pub const UNNAMED: u32 = 0o20000000 | FOLDER;
    /// Start at the end of the file.
    pub const AT_END: u32 = 1 << 30;
    /// The handle is for `open`, and gets no `FILE` yet.
    pub const NO_STREAM: u32 = 1 << 29;
}

/// Built images hold these numbers, so none may change its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Request {
    /// Flags, permissions and a folder; a path. Gives a handle, perhaps with [`REGULAR`].
    Open = 1,
    /// Gives the handle of a new file that has no name, with [`REGULAR`].
    OpenTemporary = 2,
    /// A handle.
    Close = 3,
    /// A handle, an offset into the staging areas and a length. Gives how many bytes were read.
    Read = 4,
    /// The same, for writing.
    Write = 5,
    /// A handle. Writes what the host [holds](crate::message::Opcode::Hold) for it.
    WriteHeld = 32,
    /// A handle, an offset and C's `whence`. Gives the new position.
    Seek = 6,
    /// Two handles. Once earlier output is written, the first takes over the second's file.
    Replace = 7,
    /// A path, of a file or an empty folder.
    Remove = 8,
    /// Two folders, and two paths.
    Rename = 9,
    /// A command for the shell, which runs once earlier output is written. Gives its wait status.
    /// Without one, gives whether commands are allowed.
    ///
    /// A second text has environment variables for it, and the first number says whether it gets no
    /// others. Each ends with a newline, and has a backslash before its own newlines and backslashes.
    Run = 10,
    /// Gives a number that makes a path which is not in use.
    TemporaryName = 11,
    /// A handle. Gives whether it is a terminal.
    IsTerminal = 12,
    /// Gives the nanoseconds since 1970.
    Now = 13,
    /// A subject.
    Unlink = 14,
    /// A standard stream's handle, and whether its `FILE` ends too. Once earlier output is written,
    /// the handle is closed, and is free for the next file. Text that is posted while it is closed,
    /// or after its `FILE` has ended, is dropped.
    CloseStandard = 15,
    /// The handle of `stdout` or `stderr`. Once earlier output is written, fails if any of it has
    /// been dropped since the last such request.
    CheckDropped = 16,
    /// A handle and flags, which its file must allow. Gives the handle, perhaps with [`REGULAR`]
    /// and [`HAS_STREAM`].
    OpenStream = 17,
    /// A handle and flags. Opens its file again, and gives the new handle as `Open` does.
    OpenAgain = 18,
    /// Seconds since 1970. Gives a [`LocalTime`](crate::zone::LocalTime).
    LocalTime = 19,
    /// The start of a minute on the local clock, as seconds since 1970 on that clock; `tm_sec`; and
    /// `tm_isdst`. Gives `mktime`'s result, less the first number, plus
    /// [`SHIFT_BIAS`](crate::zone::SHIFT_BIAS).
    MakeTime = 20,
    /// Gives the [`Zone`](crate::zone::Zone).
    Zone = 21,
    /// A [name's number](crate::zone), and the index of a word. Gives those 8 bytes of the name.
    ZoneName = 22,

    /// A subject. Fills the buffer with its [`Status`](crate::posix::Status).
    Status = 33,
    /// The same for a [`FileSystemStatus`](crate::posix::FileSystemStatus).
    FileSystemStatus = 34,
    /// A subject, and the mode of `access`.
    CheckAccess = 35,
    /// A subject, and permissions.
    SetMode = 36,
    /// A subject, and a user above a group's 32 bits.
    SetOwner = 37,
    /// A subject, and a buffer with two [`Time`](crate::posix::Time)s.
    SetTimes = 38,
    /// A subject, and a length.
    SetLength = 39,
    /// A subject, which becomes the working folder.
    ChangeFolder = 40,
    /// A subject, and permissions.
    MakeFolder = 41,
    /// The same.
    MakeFifo = 42,
    /// Two folders and the flags of `linkat`, and two paths.
    Link = 43,
    /// A subject, which is the new link, and its text.
    SymbolicLink = 44,
    /// A subject. Fills the buffer with as much of the link's text as fits.
    ReadLink = 45,
    /// A subject. Fills the buffer with its canonical path and a NUL, or fails with `ERANGE`.
    RealPath = 46,
    /// A handle. Fills the buffer with the folder's next entries, as `getdents64` does.
    ReadFolder = 47,
    /// A handle and a position. Fills the buffer from there.
    ReadAt = 48,
    /// A handle, a position and a buffer. Gives how many bytes were written.
    WriteAt = 49,
    /// A handle, and whether its data is enough. Waits until the storage has the file.
    Sync = 50,
    /// A handle, a position and a length, for `posix_fallocate`.
    Allocate = 51,
    /// A handle, a [command](crate::posix::control) that is not for locks, and its argument.
    Control = 52,
    /// A handle, a command for locks, and a buffer with a [`Lock`](crate::posix::Lock), which
    /// `GET_LOCK` fills.
    Lock = 53,
    /// Two handles and flags. Once earlier output is written, the second is a copy of the first.
    Duplicate = 54,
    /// Flags. Gives the handle of the end to write above the 32 bits of the end to read.
    Pipe = 55,
    /// A handle and a [code](crate::posix::query). Fills the buffer.
    Query = 56,
    /// The new `umask`. Gives the old one.
    SetMask = 57,
    /// An [`Identity`](crate::posix::Identity). Gives that number.
    Identity = 58,
    /// Fills the buffer with a [`SystemName`](crate::posix::SystemName).
    SystemName = 59,
    /// Fills the buffer with random bytes.
    Random = 60,
    /// A handle. Fails unless a private mapping can be made of its file.
    CheckMappable = 61,
    /// The address and length of a block of the heap, and [flags](crate::posix::map). The host
    /// notes that those pages are mapped.
    Map = 62,
    /// An address and a length. Unmaps pages until a block has none left, and gives that block's
    /// address. Gives zero once none of the pages is mapped.
    Unmap = 63,
    /// An address and a length. Fails unless all the pages are mapped, and gives whether all are
    /// anonymous.
    CheckMapped = 64,
    /// A value for `TZ`, or no text for none. Later requests for the local time go by it.
    SetZone = 80,
}
