//! Host calls: a kernel calls a function that the host has registered under an id.
//!
//! A [`Post`](crate::message::Opcode::Post) message is a [`Request`] and then its buffer. A
//! [`Call`](crate::message::Opcode::Call) message is a reply cell, a [`Request`], an offset into
//! the staging areas, and then the buffer unless it [is staged](Request::is_staged).
//!
//! A buffer that is not staged comes back in *answer words*, which the caller marks as pending and
//! polls together with its reply cell. Each word says by its top bit that it has come, so the
//! whole answer takes one read across the bus. The bits that this displaces are in the [`Answer`].
//!
//! Posted calls wait on the host for their turn, outside the ring, so that a slow handler holds up
//! no output. What bounds them is *credit*: before it takes tickets, a group adds its record's
//! [`cost`] to a counter, and waits until all but [`MAX_BACKLOG`] of what came before is served.

use crate::ring::{MAX_LANES, REPLY_SLOTS};

/// The largest buffer of one lane. It fits a staging area at any alignment.
pub const MAX_BUFFER_BYTES: u32 = 128 << 10;
/// How many answer words each reply cell has.
pub const ANSWER_WORDS: u32 = 8;
/// The credit for posted calls.
pub const MAX_BACKLOG: u64 = 16 << 20;

/// The result for an id that has no handler: `-ENOSYS`.
pub const NO_HANDLER: i32 = -38;
/// The result when the handler has panicked: `-EIO`.
pub const HANDLER_FAILED: i32 = -5;
/// The result for a buffer of over [`MAX_BUFFER_BYTES`]: `-E2BIG`.
pub const TOO_LARGE: i32 = -7;

/// About the memory that the host needs for a record, where no buffer has over `longest` bytes.
#[inline]
pub const fn cost(lanes: u32, longest: u32) -> u64 {
    const BOOKKEEPING: u64 = 256;
    lanes as u64 * (BOOKKEEPING + longest as u64)
}

/// Where answer word `row` of a reply cell is, counted from the first reply cell. A warp's words
/// of one row lie together.
#[inline]
pub const fn answer_word(cell: u32, row: u32) -> u32 {
    let (slot, rank) = (cell / MAX_LANES, cell % MAX_LANES);
    (REPLY_SLOTS + slot * ANSWER_WORDS + row) * MAX_LANES + rank
}

/// What one lane asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub id: u32,
    pub bytes: u32,
}

impl Request {
    #[inline]
    pub fn to_word(self) -> u64 {
        u64::from(self.bytes) << 32 | u64::from(self.id)
    }

    pub fn from_word(word: u64) -> Self {
        Self {
            id: word as u32,
            bytes: (word >> 32) as u32,
        }
    }

    /// Whether the buffer of an answered call travels through a staging area, in both directions.
    #[inline]
    pub fn is_staged(self) -> bool {
        self.bytes > 8 * ANSWER_WORDS
    }
}

/// What the host puts in the reply cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub result: i32,
    /// The top bit of each answer word.
    pub top_bits: u8,
    /// Whether a handler has run to its end. If not, the caller keeps its buffer as it was.
    pub served: bool,
}

impl Answer {
    pub fn to_word(self) -> u64 {
        u64::from(self.served) << 40
            | u64::from(self.top_bits) << 32
            | u64::from(self.result.cast_unsigned())
    }

    #[inline]
    pub fn from_word(word: u64) -> Self {
        Self {
            result: word as i32,
            top_bits: (word >> 32) as u8,
            served: word >> 40 != 0,
        }
    }
}
