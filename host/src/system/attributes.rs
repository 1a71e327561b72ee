//! What the file system records about a file: its status, permissions, owner, times and length.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStringExt;

use bytemuck::Zeroable;
use gpuc_proto::posix::{FileSystemStatus, PAGE_BYTES, Status, Time};
use rustix::fs::{self, AtFlags, FileType, Gid, Mode, Timespec, Timestamps, Uid};
use rustix::io::Errno;

use super::place::Subject;

#[allow(
    clippy::unnecessary_cast,
    reason = "the fields' types differ between architectures"
)]
pub(super) fn status(subject: &Subject) -> Result<Status, Errno> {
    let own = match subject {
        Subject::Named(place, flags) => fs::statat(place.folder(), place.path, *flags)?,
        Subject::Open(open) => match open.descriptor() {
            Ok(descriptor) => fs::fstat(descriptor)?,
            Err(_) => return Ok(status_of_a_pipe()),
        },
    };
    let time = |seconds, nanoseconds| Time {
        seconds,
        nanoseconds: nanoseconds as i64,
    };
    Ok(Status {
        device: own.st_dev,
        inode: own.st_ino,
        links: own.st_nlink as u64,
        mode: own.st_mode,
        user: own.st_uid,
        group: own.st_gid,
        special_device: own.st_rdev,
        bytes: own.st_size,
        block_bytes: own.st_blksize as i64,
        blocks: own.st_blocks,
        accessed: time(own.st_atime, own.st_atime_nsec),
        modified: time(own.st_mtime, own.st_mtime_nsec),
        changed: time(own.st_ctime, own.st_ctime_nsec),
        ..Status::zeroed()
    })
}

fn status_of_a_pipe() -> Status {
    Status {
        links: 1,
        mode: libc::S_IFIFO | libc::S_IWUSR,
        block_bytes: PAGE_BYTES as i64,
        ..Status::zeroed()
    }
}

pub(super) fn file_system_status(subject: &Subject) -> Result<FileSystemStatus, Errno> {
    let own = match subject {
        Subject::Open(open) => fs::fstatvfs(open.descriptor()?)?,
        Subject::Named(place, _) => fs::statvfs(place.whole_path()?)?,
    };
    /// Linux's own mark that it has filled in the flags.
    const VALID: u64 = 0x20;
    Ok(FileSystemStatus {
        block_bytes: own.f_bsize,
        fragment_bytes: own.f_frsize,
        blocks: [own.f_blocks, own.f_bfree, own.f_bavail],
        inodes: [own.f_files, own.f_ffree, own.f_favail],
        id: own.f_fsid,
        flags: own.f_flag.bits() & !VALID,
        longest_name: own.f_namemax,
        reserved: [0; 3],
    })
}

pub(super) fn set_mode(subject: &Subject, mode: Mode) -> Result<(), Errno> {
    match subject {
        Subject::Open(open) => fs::fchmod(open.descriptor()?, mode),
        Subject::Named(place, flags) => {
            // Linux's call has no flags, and its links have no permissions.
            if !flags.difference(AtFlags::SYMLINK_NOFOLLOW).is_empty() {
                return Err(Errno::INVAL);
            }
            if FileType::from_raw_mode(status(subject)?.mode) == FileType::Symlink {
                return Err(Errno::OPNOTSUPP);
            }
            fs::chmodat(place.folder(), place.path, mode, AtFlags::empty())
        }
    }
}

/// -1 leaves either as it is.
pub(super) fn set_owner(subject: &Subject, user: u32, group: u32) -> Result<(), Errno> {
    let user = (user != u32::MAX).then(|| Uid::from_raw(user));
    let group = (group != u32::MAX).then(|| Gid::from_raw(group));
    match subject {
        Subject::Open(open) => fs::fchown(open.descriptor()?, user, group),
        Subject::Named(place, flags) => {
            fs::chownat(place.folder(), place.path, user, group, *flags)
        }
    }
}

pub(super) fn set_times(subject: &Subject, times: [Time; 2]) -> Result<(), Errno> {
    let [last_access, last_modification] = times.map(|time| Timespec {
        tv_sec: time.seconds,
        tv_nsec: time.nanoseconds,
    });
    let times = Timestamps {
        last_access,
        last_modification,
    };
    match subject {
        Subject::Open(open) => fs::futimens(open.descriptor()?, &times),
        Subject::Named(place, flags) => fs::utimensat(place.folder(), place.path, &times, *flags),
    }
}

pub(super) fn set_length(subject: &Subject, bytes: u64) -> io::Result<()> {
    match subject {
        Subject::Open(open) => Ok(fs::ftruncate(open.descriptor()?, bytes)?),
        Subject::Named(place, _) => {
            let path = CString::new(place.whole_path()?.into_os_string().into_vec())?;
            // SAFETY: the path is a C string.
            match unsafe { libc::truncate(path.as_ptr(), bytes as i64) } {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        }
    }
}
