//! Host calls: a kernel calls a function that the host has registered under an id.
//!
//! # Answered calls
//!
//! These do not use the ring. Each reply slot has a *call slot* and a *doorbell* in host memory:
//!
//! ```text
//! doorbell     the lanes that call, or zero
//! call slot    Header | a head for each lane | row 0 | ... | row 7
//! ```
//!
//! A row holds the next word of each lane's buffer. A [staged](Request::is_staged) buffer has one
//! word there instead, which is its offset in the staging areas.
//!
//! Every word of a call slot has a [`PENDING`] bit, which says whether the host or the device
//! writes it next. The device stores its words with that bit set, in any order and with no fence.
//! The host waits until it has seen the bit in each, zeroes the doorbell and the header, and later
//! overwrites each head and each word of a row with its answer, in which the bit is clear. So
//! between calls no word is pending, and the protocol needs only that a store of 8 bytes is atomic.
//! The bits that `PENDING` displaces from a lane's buffer travel in its head.
//!
//! # Posted calls
//!
//! A [`Post`](crate::message::Opcode::Post) message is a [`Request`] and then its buffer.
//!
//! Posted calls wait on the host for their turn, outside the ring, so that a slow handler delays no
//! output. What bounds them is *credit*: before it takes tickets, a group adds its record's
//! [`cost`] to a counter, and waits until all but [`MAX_BACKLOG`] of what came before is served.

use crate::errno::{E2BIG, EIO, ENOSYS};
use crate::ring::{MAX_LANES, REPLY_SLOTS, SLOT_WORDS, pair, word};

/// The largest buffer of one lane. It fits a staging area at any alignment.
pub const MAX_BUFFER_BYTES: u32 = 128 << 10;
/// The rows of a call slot.
pub const ROWS: u32 = 8;
/// The credit for posted calls.
pub const MAX_BACKLOG: u64 = 16 << 20;
/// Set in each word of a call slot that the device has written and the host has not answered.
pub const PENDING: u64 = 1 << 63;

/// The result for an id that has no handler.
pub const NO_HANDLER: i32 = -ENOSYS;
/// The result when the handler has panicked.
pub const HANDLER_FAILED: i32 = -EIO;
/// The result for a buffer of over [`MAX_BUFFER_BYTES`].
pub const TOO_LARGE: i32 = -E2BIG;

/// About the memory that the host needs for a record, where no buffer has over `longest` bytes.
#[inline]
pub const fn cost(lanes: u32, longest: u32) -> u64 {
    const BOOKKEEPING: u64 = 256;
    lanes as u64 * (BOOKKEEPING + longest as u64)
}

/// The header has a cache line of the device's to itself, so that each row starts on one.
const HEADS: u32 = SLOT_WORDS;
const CALL_SLOT_WORDS: u32 = HEADS + (1 + ROWS) * MAX_LANES;
/// The words of the reply cells, the doorbells and the call slots together.
pub const REPLY_WORDS: u32 = header_word(REPLY_SLOTS);

/// Where a slot's doorbell is, counted from the first reply cell. They lie together, so that the
/// host watches few cache lines.
#[inline]
pub const fn doorbell_word(slot: u32) -> u32 {
    REPLY_SLOTS * MAX_LANES + slot
}

/// Where a call slot starts, counted from the first reply cell.
#[inline]
pub const fn header_word(slot: u32) -> u32 {
    doorbell_word(REPLY_SLOTS) + slot * CALL_SLOT_WORDS
}

/// Where a lane's head is, counted from the start of its call slot.
#[inline]
pub const fn head_word(lane: u32) -> u32 {
    HEADS + lane
}

/// Where a lane's word of a row is, counted from its head.
#[inline]
pub const fn row_word(row: u32) -> u32 {
    (1 + row) * MAX_LANES
}

/// What the lanes of an answered call have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The ring's next ticket at the time of the call, which starts once the host has read that far.
    pub ticket: u64,
    pub block_x: u32,
    pub block_y: u16,
    pub block_z: u16,
    /// The index within its block of the lowest lane's thread, counting x fastest.
    pub leader: u32,
    pub threads_x: u16,
    pub threads_y: u16,
}

impl Header {
    pub const WORDS: usize = 3;

    /// Each is pending.
    #[inline(always)]
    pub fn to_words(self) -> [u64; Self::WORDS] {
        let threads = pair(self.threads_x, self.threads_y);
        [
            PENDING | self.ticket,
            PENDING | word(self.block_x, self.leader),
            PENDING | word(pair(self.block_y, self.block_z), threads),
        ]
    }

    /// `None` unless each is pending.
    #[inline]
    pub fn from_words([ticket, first, second]: [u64; Self::WORDS]) -> Option<Self> {
        (ticket & first & second & PENDING != 0).then_some(Self {
            ticket: ticket & !PENDING,
            block_x: first as u32,
            block_y: second as u16,
            block_z: (second >> 16) as u16,
            leader: ((first & !PENDING) >> 32) as u32,
            threads_x: (second >> 32) as u16,
            threads_y: ((second & !PENDING) >> 48) as u16,
        })
    }
}

/// What one lane asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub id: u32,
    pub bytes: u32,
}

impl Request {
    /// For a posted call.
    #[inline]
    pub fn to_word(self) -> u64 {
        word(self.id, self.bytes)
    }

    pub fn from_word(word: u64) -> Self {
        Self {
            id: word as u32,
            bytes: (word >> 32) as u32,
        }
    }

    /// For an answered call. `top_bits` has the top bit of each of the lane's words, from bit 0 up.
    #[inline(always)]
    pub fn to_head(self, top_bits: u32) -> u64 {
        PENDING | word(self.id, self.bytes << ROWS | top_bits)
    }

    /// With the top bits. It makes sense only of a head that is pending.
    #[inline]
    pub fn from_head(head: u64) -> (Self, u8) {
        let Self { id, bytes: high } = Self::from_word(head & !PENDING);
        let bytes = high >> ROWS;
        (Self { id, bytes }, high as u8)
    }

    /// Whether the buffer of an answered call travels through a staging area, in both directions.
    #[inline]
    pub fn is_staged(self) -> bool {
        self.bytes > 8 * ROWS
    }

    /// How many rows an answered call takes, which is never none.
    #[inline]
    pub fn rows(self) -> u32 {
        if self.is_staged() || self.bytes == 0 {
            1
        } else {
            self.bytes.div_ceil(8)
        }
    }
}

/// What the host puts in place of a lane's head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub result: i32,
    /// The top bit of each of the lane's words.
    pub top_bits: u8,
    /// Whether a handler has run to its end. If not, the caller keeps its buffer as it was.
    pub served: bool,
}

impl Answer {
    #[inline]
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
            served: word >> 40 & 1 != 0,
        }
    }

    /// A word of the buffer, from what the host has put in its row.
    #[inline(always)]
    pub fn whole(self, word: u64, row: u32) -> u64 {
        word | u64::from(self.top_bits >> row) << 63
    }
}
