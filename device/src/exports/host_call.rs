//! `<gpuc/host_call.h>`.

use core::slice;

use super::memory::range;
use crate::rpc::staging::STAGING;
use crate::rpc::{Client, host_call};

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gpuc_host_call(id: u32, buffer: *mut u8, bytes: usize) -> i32 {
    // SAFETY: the header requires such a buffer, and the host has set both variables together.
    unsafe {
        let buffer = match bytes {
            0 => &mut [],
            _ => slice::from_raw_parts_mut(buffer, bytes),
        };
        host_call::call(Client::attached(), *STAGING.get(), id, buffer)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gpuc_host_post(id: u32, buffer: *const u8, bytes: usize) -> i32 {
    // SAFETY: the header requires such a buffer.
    host_call::post(Client::attached(), id, unsafe { range(buffer, bytes) })
}
