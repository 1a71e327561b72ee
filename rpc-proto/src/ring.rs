//! The *mailbox* is the buffer that the host and the device share, and the *ring* is its queue of
//! slots. This is how a record lies in the ring.
//!
//! The lanes that make a call together send one *record*, which holds a message from each. A
//! record travels as one or more *runs* of consecutive slots. Every slot has a *ticket*, which
//! counts up for ever, and the host reads runs in ticket order. A run is
//!
//! ```text
//! RunHeader | text that all the lanes share | row 0 | row 1 | ...
//! ```
//!
//! where a row holds the next word of each lane's message, so that a warp's stores coalesce. All
//! runs of a record have the same layout, but only the first has its header and text filled in.

use bytemuck::{Pod, Zeroable};

/// Words of 8 bytes in one slot.
pub const SLOT_WORDS: u32 = 16;
/// Bytes in one slot.
pub const SLOT_BYTES: u32 = SLOT_WORDS * 8;
/// The smallest ring, which still holds a run with the longest shared text.
pub const MIN_RING_BYTES: u64 = 4 << 10;
/// The largest ring.
pub const MAX_RING_BYTES: u64 = 1 << 30;
/// The most words that the rows of one run hold, however large the ring.
pub const MAX_BODY_WORDS: u32 = 8 << 10;
/// The longest shared text, with its NUL. A longer one travels in each lane's message.
pub const MAX_SHARED_BYTES: u32 = 1 << 10;
/// The most lanes in a warp, on any chip.
pub const MAX_LANES: u32 = 64;
/// Warps that can wait for an answer at once. Each has a reply cell for each lane, and a call slot.
pub const REPLY_SLOTS: u32 = 256;
/// What a caller puts in its reply cell before it posts. No answer has this value.
pub const REPLY_PENDING: u64 = 1 << 63;

/// Tells device code where the parts of the mailbox are. The host writes it before the first
/// launch.
///
/// Every address is one that the device can use.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct MailboxDescriptor {
    /// The slots, in host memory; zero while no server is attached. There is room for one more
    /// run behind the last slot, so a run never wraps.
    pub slots: u64,
    /// One [`Stamp`] for each slot, in host memory, written by the device.
    pub stamps: u64,
    /// The first ticket that the host has not read, in host memory, written by the host. The next
    /// word is the [`cost`](crate::call::cost) of the posted host calls that it has served.
    pub read_position: u64,
    /// [`REPLY_SLOTS`] times [`MAX_LANES`] reply cells, in host memory, and then the doorbells and
    /// call slots of [host calls](crate::call).
    pub replies: u64,
    /// Zeroed [`Counters`], in device memory.
    pub counters: u64,
    /// The number of slots, a power of two.
    pub slot_count: u32,
    /// The most words that the rows of one run may hold, a power of two.
    pub body_words: u32,
}

/// The words that senders change with atomics, which is why they live in device memory. The padding
/// keeps the three groups in different cache lines.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Counters {
    /// The next ticket to hand out.
    pub next_ticket: u64,
    /// The [`cost`](crate::call::cost) of all posted host calls so far.
    pub posted_cost: u64,
    _padding_1: [u64; 14],
    /// A lower bound on the host's read position, which saves a read across the bus.
    pub known_read_position: u64,
    /// A lower bound on the cost of those that the host has served.
    pub known_served_cost: u64,
    _padding_2: [u64; 14],
    /// Nonzero while a warp owns that reply slot.
    pub reply_locks: [u32; REPLY_SLOTS as usize],
}

/// The word that publishes a run. It is stored at the index of the run's first slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    const PUBLISHED: u64 = 1;
    const FIRST: u64 = 2;
    const WAITED: u64 = 4;
    const TICKET_SHIFT: u32 = 3;

    /// `first` marks the first run of a record, and `waited` a sender that has found the ring full.
    #[inline]
    pub fn new(ticket: u64, first: bool, waited: bool) -> Self {
        let flags = (u64::from(first) * Self::FIRST) | (u64::from(waited) * Self::WAITED);
        Self(ticket << Self::TICKET_SHIFT | flags | Self::PUBLISHED)
    }

    /// Whether this publishes `ticket`, and not one from an earlier lap of the ring.
    #[inline]
    pub fn publishes(self, ticket: u64) -> bool {
        self.0 & !(Self::FIRST | Self::WAITED) == Self::new(ticket, false, false).0
    }

    pub fn ticket(self) -> u64 {
        self.0 >> Self::TICKET_SHIFT
    }

    pub fn is_first(self) -> bool {
        self.0 & Self::FIRST != 0
    }

    pub fn waited(self) -> bool {
        self.0 & Self::WAITED != 0
    }
}

/// The start of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunHeader {
    /// The lanes that send the record. Their words stand in each row in lane order.
    pub lanes: u64,
    pub block_x: u32,
    pub block_y: u16,
    pub block_z: u16,
    /// The index within its block of the thread in lane 0, counting x fastest.
    pub first_thread: u16,
    pub threads_x: u16,
    pub threads_y: u16,
    /// The length of the shared text with its NUL, or zero.
    pub shared_bytes: u16,
    /// The rows in each run.
    pub rows: u32,
    /// The runs of this record that follow.
    pub runs_left: u32,
}

impl RunHeader {
    pub const WORDS: u32 = 4;

    // Shifts, because a cast of the whole struct makes the device build it on the stack.
    #[inline(always)]
    pub fn to_words(self) -> [u64; Self::WORDS as usize] {
        [
            self.lanes,
            word(self.block_x, pair(self.block_y, self.block_z)),
            word(
                pair(self.first_thread, self.threads_x),
                pair(self.threads_y, self.shared_bytes),
            ),
            word(self.rows, self.runs_left),
        ]
    }

    pub fn from_words([lanes, block, threads, runs]: [u64; Self::WORDS as usize]) -> Self {
        Self {
            lanes,
            block_x: block as u32,
            block_y: (block >> 32) as u16,
            block_z: (block >> 48) as u16,
            first_thread: threads as u16,
            threads_x: (threads >> 16) as u16,
            threads_y: (threads >> 32) as u16,
            shared_bytes: (threads >> 48) as u16,
            rows: runs as u32,
            runs_left: (runs >> 32) as u32,
        }
    }
}

/// The word of a run at which its rows start.
#[inline]
pub const fn body_start(shared_bytes: u32) -> u32 {
    RunHeader::WORDS + ((shared_bytes + 7) >> 3)
}

/// The slots taken by a run with this much shared text and this many words in its rows.
#[inline]
pub const fn run_slots(shared_bytes: u32, body_words: u32) -> u32 {
    (body_start(shared_bytes) + body_words + SLOT_WORDS - 1) >> SLOT_WORDS.ilog2()
}

#[inline(always)]
pub(crate) fn word(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub(crate) fn pair(low: u16, high: u16) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}
