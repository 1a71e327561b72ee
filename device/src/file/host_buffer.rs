//! In an offload program a stream's output is buffered on the host.
//!
//! Such a program has no last kernel that could flush. Its device may have been reset, or its module
//! unloaded, by the time that it exits. So each call posts what it has buffered, and the host can
//! write that at any time without asking the device.
//!
//! The stream's `limit` falls by what has been posted. So the host holds no more than the buffer
//! would, and an error is found by the call that would have found it.

use gpuc_proto::message::Opcode;
use gpuc_proto::system::Request;

use crate::arch::Group;
use crate::link_time;
use crate::rpc::Client;
use crate::rpc::system::request_among;

/// Whether the host buffers this program's output.
#[inline]
pub(super) fn is_used() -> bool {
    cfg!(gpu) && link_time::offload::is_used()
}

#[inline]
pub(super) fn append(handle: u32, bytes: &[u8]) {
    Client::attached().send_bytes(Opcode::Hold, handle, bytes, None);
}

/// Collective: has the host write what it holds for `handle`. The error is an `errno`.
#[inline]
pub(super) fn flush(group: Group, handle: u32) -> Result<u64, i32> {
    request_among(group, Request::WriteHeld, [handle.into(), 0, 0])
}
