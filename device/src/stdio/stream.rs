//! `stdout` and `stderr`. Nothing is buffered on the device, so a trap loses nothing.

use gpuc_proto::message::Opcode;

use crate::arch;
use crate::rpc::Client;

/// Posts `bytes`, and a newline if that is asked for, as one piece.
#[inline(never)]
pub fn write(client: Client, stream: u32, bytes: &[u8], newline: bool) {
    client.send_bytes(Opcode::Write, stream, bytes, newline.then_some(b'\n'));
}

/// Posts a part of a line, which the host joins to the rest. With no bytes, it stops waiting for that.
#[inline(never)]
pub fn write_part(client: Client, stream: u32, bytes: &[u8]) {
    // A lone thread's text is in nobody's way, so it appears at once.
    let opcode = match arch::thread_count() {
        1 => Opcode::Write,
        _ => Opcode::WritePart,
    };
    client.send_bytes(opcode, stream, bytes, None);
}
