//! What a kernel's `printf` writes.

use gpuc_proto::format::Sink;

/// A width can be as large as an `int`.
const LONGEST_TEXT: usize = 64 << 20;

pub struct Text(pub Vec<u8>);

impl Sink for Text {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn fill(&mut self, byte: u8, count: usize) {
        self.0
            .extend(std::iter::repeat_n(byte, count.min(LONGEST_TEXT)));
    }
}
