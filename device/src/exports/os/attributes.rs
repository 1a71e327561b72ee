//! What the file system records about a file: its status, permissions, owner, times and length.

use core::mem::MaybeUninit;
use core::slice::from_mut;

use gpuc_proto::posix::{FileSystemStatus, PATH_BYTES, Status, Time};
use gpuc_proto::system::Request;

use crate::errno::{self, EINVAL};
use crate::exports::status::zero;
use crate::os::Subject;
use crate::rpc::system::request;
use crate::string::Str;

type Path<'a> = Option<Str<'a>>;
/// Access and modification, or null for now.
type Times<'a, T = Time> = Option<&'a [T; 2]>;

#[inline]
fn status(subject: Subject, to: &mut MaybeUninit<Status>) -> i32 {
    zero(subject.fetch(Request::Status, from_mut(to)))
}

#[inline]
fn file_system(subject: Subject, to: &mut MaybeUninit<FileSystemStatus>) -> i32 {
    zero(subject.fetch(Request::FileSystemStatus, from_mut(to)))
}

#[inline]
fn check(subject: Subject, mode: u32) -> i32 {
    zero(subject.ask(Request::CheckAccess, mode.into()))
}

#[inline]
fn set_mode(subject: Subject, mode: u32) -> i32 {
    zero(subject.ask(Request::SetMode, mode.into()))
}

#[inline]
fn set_owner(subject: Subject, user: u32, group: u32) -> i32 {
    zero(subject.ask(Request::SetOwner, u64::from(user) << 32 | u64::from(group)))
}

#[inline]
fn set_times(subject: Subject, times: Times) -> i32 {
    zero(subject.send(Request::SetTimes, times.unwrap_or(&[Time::NOW; 2])))
}

/// From two `struct timeval`s.
#[inline]
fn set_coarse_times(subject: Subject, times: Times<[i64; 2]>) -> i32 {
    let precise = |[seconds, microseconds]: [i64; 2]| Time {
        seconds,
        nanoseconds: microseconds.saturating_mul(1000),
    };
    set_times(subject, times.map(|it| it.map(precise)).as_ref())
}

#[inline]
fn set_length(subject: Subject, bytes: i64) -> i32 {
    zero(subject.ask(Request::SetLength, bytes as u64))
}

fn limit(subject: Subject, name: i32) -> i64 {
    const NAME_MAX: i32 = 3;
    const PATH_MAX: i32 = 4;
    const PIPE_BUF: i32 = 5;
    let mut status = MaybeUninit::uninit();
    if file_system(subject, &mut status) != 0 {
        return -1;
    }
    let limit = match name {
        // SAFETY: the host has filled it.
        NAME_MAX => Ok(unsafe { status.assume_init_ref() }.longest_name as i64),
        PATH_MAX => Ok(PATH_BYTES as i64),
        PIPE_BUF => Ok(4096),
        _ => Err(EINVAL),
    };
    errno::report(limit).unwrap_or(-1)
}

export! {
    stat(path: Path, to: &mut MaybeUninit<Status>) -> i32 = status(Subject::path(path), to);
    lstat(path: Path, to: &mut MaybeUninit<Status>) -> i32 = status(Subject::link(path), to);
    fstat(handle: u32, to: &mut MaybeUninit<Status>) -> i32 = status(Subject::handle(handle), to);
    fstatat(folder: i32, path: Path, to: &mut MaybeUninit<Status>, flags: u32) -> i32 =
        status(Subject::at(folder, path, flags), to);

    statvfs(path: Path, to: &mut MaybeUninit<FileSystemStatus>) -> i32 =
        file_system(Subject::path(path), to);
    fstatvfs(handle: u32, to: &mut MaybeUninit<FileSystemStatus>) -> i32 =
        file_system(Subject::handle(handle), to);
    pathconf(path: Path, name: i32) -> i64 = limit(Subject::path(path), name);
    fpathconf(handle: u32, name: i32) -> i64 = limit(Subject::handle(handle), name);

    access(path: Path, mode: u32) -> i32 = check(Subject::path(path), mode);
    faccessat(folder: i32, path: Path, mode: u32, flags: u32) -> i32 =
        check(Subject::at(folder, path, flags), mode);

    chmod(path: Path, mode: u32) -> i32 = set_mode(Subject::path(path), mode);
    fchmod(handle: u32, mode: u32) -> i32 = set_mode(Subject::handle(handle), mode);
    fchmodat(folder: i32, path: Path, mode: u32, flags: u32) -> i32 =
        set_mode(Subject::at(folder, path, flags), mode);
    umask(mask: u32) -> u32 = request(Request::SetMask, [mask.into(), 0, 0]).unwrap_or(0) as u32;

    chown(path: Path, user: u32, group: u32) -> i32 = set_owner(Subject::path(path), user, group);
    lchown(path: Path, user: u32, group: u32) -> i32 = set_owner(Subject::link(path), user, group);
    fchown(handle: u32, user: u32, group: u32) -> i32 =
        set_owner(Subject::handle(handle), user, group);
    fchownat(folder: i32, path: Path, user: u32, group: u32, flags: u32) -> i32 =
        set_owner(Subject::at(folder, path, flags), user, group);

    utimensat(folder: i32, path: Path, times: Times, flags: u32) -> i32 =
        set_times(Subject::at(folder, path, flags), times);
    futimens(handle: u32, times: Times) -> i32 = set_times(Subject::handle(handle), times);
    utimes(path: Path, times: Times<[i64; 2]>) -> i32 =
        set_coarse_times(Subject::path(path), times);
    lutimes(path: Path, times: Times<[i64; 2]>) -> i32 =
        set_coarse_times(Subject::link(path), times);
    futimes(handle: u32, times: Times<[i64; 2]>) -> i32 =
        set_coarse_times(Subject::handle(handle), times);
    utime(path: Path, times: Times<i64>) -> i32 =
        set_coarse_times(Subject::path(path), times.map(|it| it.map(|at| [at, 0])).as_ref());

    truncate(path: Path, bytes: i64) -> i32 = set_length(Subject::path(path), bytes);
    ftruncate(handle: u32, bytes: i64) -> i32 = set_length(Subject::handle(handle), bytes);
}
