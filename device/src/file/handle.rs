//! C's `FILE`, which only names a stream.

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::STDIN;

pub struct File {
    /// The stream's number in messages.
    pub number: u32,
    /// The number cannot tell this, since any file can get it once the program has closed the
    /// stream.
    posted: bool,
}

impl File {
    pub const fn buffered(number: u32) -> Self {
        Self {
            number,
            posted: false,
        }
    }

    const fn posted(number: u32) -> Self {
        Self {
            number,
            posted: true,
        }
    }

    /// Whether this is `stdout` or `stderr`, which have no buffer.
    #[inline]
    pub fn is_posted(&self) -> bool {
        self.posted
    }
}

pub static STANDARD_INPUT: File = File::buffered(STDIN);
pub static STANDARD_OUTPUT: File = File::posted(STDOUT);
pub static STANDARD_ERROR: File = File::posted(STDERR);
