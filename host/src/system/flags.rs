//! The device's flags for `open`, and the host's. Some differ between Linux's architectures.

use gpuc_proto::system::open;
use rustix::fs::OFlags;
use rustix::io::Errno;

const PAIRS: [(u32, i32); 15] = [
    (open::WRITE_ONLY, libc::O_WRONLY),
    (open::READ_WRITE, libc::O_RDWR),
    (open::CREATE, libc::O_CREAT),
    (open::EXCLUSIVE, libc::O_EXCL),
    (open::NO_TERMINAL, libc::O_NOCTTY),
    (open::TRUNCATE, libc::O_TRUNC),
    (open::APPEND, libc::O_APPEND),
    (open::NON_BLOCKING, libc::O_NONBLOCK),
    (open::SYNC_DATA, libc::O_DSYNC),
    (open::FOLDER, libc::O_DIRECTORY),
    (open::NO_FOLLOW, libc::O_NOFOLLOW),
    (open::NO_ACCESS_TIME, libc::O_NOATIME),
    (open::SYNC, libc::O_SYNC),
    (open::PATH_ONLY, libc::O_PATH),
    (open::UNNAMED, libc::O_TMPFILE),
];

/// Like Linux, it ignores the flags that it does not know.
pub(super) fn to_host(flags: u32) -> OFlags {
    let present = PAIRS
        .iter()
        .filter(|&&(device, _)| flags & device == device);
    OFlags::from_bits_retain(present.fold(0, |all, &(_, host)| all | host as u32))
}

pub(super) fn to_device(flags: OFlags) -> u32 {
    let present = (PAIRS.iter()).filter(|&&(_, host)| flags.bits() as i32 & host == host);
    present.fold(0, |all, &(device, _)| all | device)
}

/// The flags to open a file with. No command inherits it.
pub(super) fn for_opening(flags: u32) -> Result<OFlags, Errno> {
    match flags & open::ACCESS {
        open::ACCESS => Err(Errno::INVAL),
        _ => Ok(to_host(flags) | OFlags::CLOEXEC),
    }
}
