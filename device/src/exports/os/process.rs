//! What a program can learn about its process and its machine.

use core::mem::MaybeUninit;
use core::slice;

use gpuc_proto::posix::{Identity, PAGE_BYTES, SystemName};
use gpuc_proto::system::{MAX_HANDLES, Request};

use crate::errno::{self, EINVAL, EIO, ENAMETOOLONG};
use crate::exports::status::zero;
use crate::os::data::MAX_PARTS;
use crate::os::{Subject, fetch};
use crate::rpc::system::request;
use crate::string::Str;
use crate::string::copy::copy_forward;

#[inline]
fn identity(which: Identity) -> u32 {
    request(Request::Identity, [which as u64, 0, 0]).map_or(u32::MAX, |number| number as u32)
}

#[inline]
fn system_name(to: &mut MaybeUninit<SystemName>) -> Result<usize, i32> {
    Subject::path(None).fetch(Request::SystemName, slice::from_mut(to))
}

export! {
    getpid() -> u32 = identity(Identity::Process);
    getppid() -> u32 = identity(Identity::Parent);
    getuid() -> u32 = identity(Identity::User);
    geteuid() -> u32 = identity(Identity::EffectiveUser);
    getgid() -> u32 = identity(Identity::Group);
    getegid() -> u32 = identity(Identity::EffectiveGroup);
    getpagesize() -> i32 = PAGE_BYTES as i32;
    uname(to: &mut MaybeUninit<SystemName>) -> i32 = zero(system_name(to));
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gethostname(to: *mut u8, room: usize) -> i32 {
    let mut names = MaybeUninit::uninit();
    // SAFETY: the host has filled the array with C strings, and POSIX requires that room.
    zero(system_name(&mut names).and_then(|_| unsafe {
        let name = names.assume_init_ref()[1].as_ptr();
        let len = Str::new(name).units().len() + 1;
        copy_forward(to, name, len.min(room));
        if len > room {
            Err(ENAMETOOLONG)
        } else {
            Ok(())
        }
    }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getentropy(to: *mut MaybeUninit<u8>, len: usize) -> i32 {
    zero(match len {
        0 => Ok(0),
        // SAFETY: POSIX's contract.
        1..=256 => fetch(Request::Random, [0; 2], unsafe {
            slice::from_raw_parts_mut(to, len)
        }),
        _ => Err(EIO),
    })
}

/// The numbers are those of `<unistd.h>`.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn sysconf(name: i32) -> i64 {
    let value = match name {
        // `_SC_CLK_TCK`
        2 => Ok(100),
        // `_SC_OPEN_MAX`
        4 => Ok(MAX_HANDLES.into()),
        // `_SC_PAGESIZE`
        30 => Ok(PAGE_BYTES as i64),
        // `_SC_LINE_MAX`
        43 => Ok(2048),
        // `_SC_IOV_MAX`
        60 => Ok(MAX_PARTS.into()),
        // `_SC_NPROCESSORS_CONF` and `_SC_NPROCESSORS_ONLN`. Programs ask so as to start threads.
        83 | 84 => Ok(1),
        // `_SC_HOST_NAME_MAX`
        180 => Ok(64),
        _ => Err(EINVAL),
    };
    errno::report(value).unwrap_or(-1)
}
