//! `stdout` and `stderr`. Nothing is buffered on the device, so a trap loses nothing.

use gpuc_proto::message::Opcode;

use crate::rpc::Client;

/// Posts `bytes`, and a newline if that is asked for, as one piece.
#[inline(never)]
pub fn write(client: Client, stream: u32, bytes: &[u8], newline: bool) {
    client.send_bytes(Opcode::Write, stream, bytes, newline.then_some(b'\n'));
}
