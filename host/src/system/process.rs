//! What a program can learn about this process and its machine.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, Read};

use gpuc_proto::posix::{Identity, SystemName};
use gpuc_proto::system::TEMPORARY_PREFIX;
use rustix::io::Errno;
use rustix::process::{Pid, getegid, geteuid, getgid, getppid, getuid};

pub(super) fn identity(which: u64) -> Result<u64, Errno> {
    let number = match Identity::from_repr(which).ok_or(Errno::INVAL)? {
        Identity::Process => std::process::id(),
        Identity::Parent => Pid::as_raw(getppid()) as u32,
        Identity::User => getuid().as_raw(),
        Identity::EffectiveUser => geteuid().as_raw(),
        Identity::Group => getgid().as_raw(),
        Identity::EffectiveGroup => getegid().as_raw(),
    };
    Ok(number.into())
}

pub(super) fn system_name() -> SystemName {
    const { assert!(size_of::<SystemName>() == size_of::<libc::utsname>()) };
    let mut name: SystemName = [[0; _]; _];
    // SAFETY: the struct is those six arrays of bytes. With a valid address it cannot fail.
    unsafe { libc::uname((&raw mut name).cast()) };
    name
}

pub(super) fn random(to: &mut [u8]) -> io::Result<u64> {
    File::open("/dev/urandom")?.read_exact(to)?;
    Ok(to.len() as u64)
}

/// The number of a temporary file that does not exist.
pub(super) fn unused_name() -> io::Result<u64> {
    loop {
        let number = fastrand::u64(..1 << 63);
        if !fs::exists(format!("{TEMPORARY_PREFIX}{number:016x}"))? {
            return Ok(number);
        }
    }
}
