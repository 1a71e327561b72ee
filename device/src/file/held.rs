//! In an offload program the host holds a stream's buffered output.
//!
//! Such a program has no last kernel that could flush. Its device may have been reset, or its module
//! unloaded, by the time that it exits. So each call posts what it has buffered, and the host can
//! write that at any time without asking the device.
//!
//! The stream's `limit` falls by what has been posted. So the host holds no more than the buffer
//! would, and an error is found by the call that would have found it.

use gpuc_proto::message::Opcode;
use gpuc_proto::system::Request;

use super::stream::{HEADROOM, Stream};
use crate::link_time;
use crate::rpc::Client;
use crate::rpc::system::request_among;

/// Whether the host holds this program's output.
#[inline]
pub(super) fn is_used() -> bool {
    cfg!(gpu) && link_time::offload::is_used()
}

impl Stream {
    /// Every call that may have buffered output ends with this.
    #[inline]
    pub fn end_call(&mut self) {
        if is_used() && self.unwritten() != 0 {
            self.hand_over();
        }
    }

    #[inline(never)]
    fn hand_over(&mut self) {
        let len = self.unwritten();
        // SAFETY: the buffer holds that much output.
        let bytes = unsafe {
            core::slice::from_raw_parts(self.buffer.add(HEADROOM as usize), len as usize)
        };
        Client::attached().send_bytes(Opcode::Hold, self.handle, bytes, None);
        (self.next, self.limit) = (HEADROOM, self.limit - len);
    }

    /// What [`flush`](Self::flush) does here.
    #[inline]
    pub(super) fn write_held(&mut self) -> Option<()> {
        self.end_call();
        let limit = core::mem::take(&mut self.limit);
        if limit == 0 || limit == HEADROOM + self.capacity() {
            return Some(());
        }
        let numbers = [self.handle.into(), 0, 0];
        request_among(self.companions(), Request::WriteHeld, numbers)
            .map_or_else(|error| self.fail(error), |_| Some(()))
    }
}
