//! In an offload program a stream's output is buffered on the host.
//!
//! Such a program has no last kernel that could flush. Its device may have been reset, or its module
//! unloaded, by the time that it exits. So each call posts what it has buffered, and the host can
//! write that at any time without asking the device.
//!
//! The stream's `limit` falls by what has been posted. So the host holds no more than the buffer
//! would, and an error is found by the call that would have found it.

use gpuc_proto::message::Opcode;

use crate::link_time;
use crate::rpc::Client;

/// Whether the host buffers this program's output.
#[inline]
pub(super) fn is_used() -> bool {
    cfg!(gpu) && link_time::offload::is_used()
}

#[inline]
pub(super) fn append(handle: u32, bytes: &[u8]) {
    Client::attached().send_bytes(Opcode::Hold, handle, bytes, None);
}
