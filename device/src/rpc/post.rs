//! Posted calls: a group writes one record and goes on.

use gpuc_proto::message::{Head, Opcode};
use gpuc_proto::ring::{RunHeader, Stamp, run_slots};

use super::Client;
use crate::arch::{self, Group, HostWord, Rmw};

/// About how long the host takes over one slot. A sender that is far back sleeps that much longer.
const NANOSECONDS_PER_SLOT: u32 = 128;
const LONGEST_SLEEP: u32 = 1 << 19;

/// One lane's part of a record.
#[derive(Clone)]
pub struct Message<W> {
    pub opcode: Opcode,
    /// 24 bits whose meaning depends on the opcode.
    pub detail: u32,
    /// Run twice: to measure, and to write. It must stay at its end once it has reached it.
    pub words: W,
}

/// A text that is the same for a whole group, and so is sent once.
#[derive(Clone, Copy)]
pub struct SharedText<'a>(&'a [u8]);

impl<'a> SharedText<'a> {
    pub const NONE: Self = Self(&[]);

    /// `text` ends with its NUL, is no longer than [`gpuc_proto::ring::MAX_SHARED_BYTES`], and is
    /// the same in every lane of the group that sends it.
    #[inline]
    pub fn new(text: &'a [u8]) -> Self {
        Self(text)
    }

    #[inline]
    fn bytes(self) -> u32 {
        self.0.len() as u32
    }

    /// Each lane of the group writes every so-many-th word. Returns the end of the text.
    #[inline]
    fn write(self, group: Group, start: HostWord) -> HostWord {
        let words = self.bytes().div_ceil(8);
        let mut index = group.rank();
        while index < words {
            let rest = self.0.get(8 * index as usize..).unwrap_or_default();
            start.offset(index).write(super::words::pack(rest));
            index += group.size();
        }
        start.offset(words)
    }
}

impl Client<'_> {
    /// Collective: sends each lane's message, and returns the ticket that follows the record.
    ///
    /// It waits only while the ring is full.
    #[inline(always)]
    pub fn post<W>(self, group: Group, shared: SharedText, message: Message<W>) -> u64
    where
        W: Iterator<Item = u64> + Clone,
    {
        let mut words = message.words;
        let count = words.clone().count() as u32;
        let mut word = Some(Head::new(message.opcode, message.detail, count).0);

        // A record is as many runs of equal size as its longest message needs.
        let lanes = group.size();
        let last_row = group.max(count);
        let rows_log2 = self.0.body_words.trailing_zeros() - (2 * lanes - 1).ilog2();
        let rows = (last_row + 1).min(1 << rows_log2);
        let mut runs_left = last_row >> rows_log2;
        let slots = run_slots(shared.bytes(), rows * lanes);

        let mut ticket = 0;
        if group.is_leader() {
            let wanted = u64::from(slots) * u64::from(runs_left + 1);
            ticket = self.next_ticket().fetch(Rmw::Add, wanted);
        }
        ticket = group.broadcast64(ticket);

        let (mut first, mut waited) = (true, false);
        loop {
            if group.is_leader() {
                waited |= self.wait_for_room(ticket + u64::from(slots));
            }
            // Passes on the leader's acquire: nobody may write before the host has finished reading.
            group.sync();

            let run = self.run(ticket);
            if group.is_leader() {
                write_header(run, group, shared, rows, runs_left);
            }
            let body = shared.write(group, run.offset(RunHeader::WORDS));
            let mut cell = body.offset(group.rank());
            for _ in 0..rows {
                let Some(value) = word else { break };
                cell.write(value);
                cell = cell.offset(lanes);
                word = words.next();
            }

            self.publish(group, ticket, Stamp::new(ticket, first, waited));
            ticket += u64::from(slots);
            if runs_left == 0 {
                return ticket;
            }
            (first, runs_left) = (false, runs_left - 1);
        }
    }

    /// Collective: hands a run to the host, which acquires when it loads the stamp.
    #[inline(always)]
    fn publish(self, group: Group, ticket: u64, stamp: Stamp) {
        // In PTX's model the leader's fence releases what the first sync has put before it. Across
        // the bus, each lane's own stores are to be fenced before the flag, which the second sync
        // ensures. A warp runs the fence once either way.
        group.sync();
        arch::fence_system();
        group.sync();
        if group.is_leader() {
            self.stamp(ticket).store(stamp.0);
        }
    }

    /// Waits until the slots before ticket `end` are free, and says whether they were not.
    #[inline(always)]
    fn wait_for_room(self, end: u64) -> bool {
        self.wait_until_read(end.saturating_sub(self.0.slot_count.into()))
    }

    /// Waits until the host has read every ticket before `end`, and says whether it had not.
    #[inline(always)]
    pub fn wait_until_read(self, end: u64) -> bool {
        let mut waited = false;
        // Acquires from the fence below, in whichever thread refreshed the copy.
        while self.known_read_position().load_acquire() < end {
            // Acquires from the host's release of the slots that it has read.
            let position = self.read_position().load_acquire();
            arch::fence_device();
            self.known_read_position().fetch(Rmw::Max, position);
            if position >= end {
                break;
            }
            waited = true;
            let ahead = (end - position).min((LONGEST_SLEEP / NANOSECONDS_PER_SLOT).into());
            arch::sleep(ahead as u32 * NANOSECONDS_PER_SLOT);
        }
        waited
    }
}

#[inline(always)]
fn write_header(run: HostWord, group: Group, shared: SharedText, rows: u32, runs_left: u32) {
    let ([block_x, block_y, block_z], [threads_x, threads_y, _]) =
        (arch::block_id(), arch::block_size());
    #[allow(clippy::useless_conversion, reason = "masks differ by target")]
    let header = RunHeader {
        lanes: group.mask().into(),
        block_x,
        block_y: block_y as u16,
        block_z: block_z as u16,
        first_thread: (arch::thread_index() - arch::lane_id()) as u16,
        threads_x: threads_x as u16,
        threads_y: threads_y as u16,
        shared_bytes: shared.bytes() as u16,
        rows,
        runs_left,
    };
    let words: [u64; RunHeader::WORDS as usize] = bytemuck::cast(header);
    for (index, word) in (0..).zip(words) {
        run.offset(index).write(word);
    }
}
