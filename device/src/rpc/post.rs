//! Posted calls: a group writes one record and goes on.

use gpuc_proto::message::{Head, Opcode};
use gpuc_proto::ring::{MAX_BODY_WORDS, MAX_SHARED_BYTES, RunHeader, Stamp, body_start, run_slots};

use super::Client;
use crate::arch::{self, Group, HostWord, Rmw};

/// About how long the host takes over one slot. A sender that is far back sleeps that much longer.
const NANOSECONDS_PER_SLOT: u32 = 64;
const LONGEST_SLEEP: u32 = 1 << 19;
const LONGEST_RUN: u32 = run_slots(MAX_SHARED_BYTES, MAX_BODY_WORDS);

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

    /// `text` ends with its NUL, is no longer than [`MAX_SHARED_BYTES`], and is
    /// the same in every lane of the group that sends it.
    #[inline]
    pub fn new(text: &'a [u8]) -> Self {
        Self(text)
    }

    #[inline]
    fn bytes(self) -> u32 {
        self.0.len() as u32
    }

    /// The lanes of the group write the words in turn.
    #[inline]
    fn write(self, group: Group, start: HostWord) {
        let words = body_start(self.bytes()) - RunHeader::WORDS;
        let mut index = group.rank();
        while index < words {
            // Offsets of 32 bits take fewer registers than a slice, and this loop sets a kernel's count.
            let (mut word, mut at) = (0, self.bytes().min(8 * index + 8));
            while at > 8 * index {
                arch::keep_loop_rolled();
                at -= 1;
                // SAFETY: the offset is below the length.
                word = word << 8 | u64::from(unsafe { *self.0.get_unchecked(at as usize) });
            }
            start.offset(index).write(word);
            index += group.size();
        }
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
        // A kernel gets as many registers as its most demanding path needs. Waiting for room with
        // the message in registers would be that path, so the message waits on the stack.
        let mut spilled = message.words;
        let count = arch::from_memory(&mut spilled).count() as u32;

        // A record is as many runs of equal size as its longest message needs.
        let lanes = group.size();
        let last_row = group.max(count);
        let rows_log2 = (2 * lanes - 1).leading_zeros() - self.0.body_words.leading_zeros();
        let rows = (last_row + 1).min(1 << rows_log2);
        let mut runs_left = last_row >> rows_log2;
        let slots = run_slots(shared.bytes(), rows * lanes);

        let mut ticket = 0;
        if group.is_leader() {
            let wanted = u64::from(slots) * u64::from(runs_left + 1);
            ticket = self.next_ticket().fetch(Rmw::Add, wanted);
        }
        ticket = group.broadcast64(ticket);

        // All that only the first run needs comes before the loop, where it would hold registers.
        let mut waited = self.wait_for_room(group, ticket + u64::from(slots));
        let run = self.run(ticket);
        if group.is_leader() {
            write_header(run, group, shared, rows, runs_left);
        }
        shared.write(group, run.offset(RunHeader::WORDS));
        let column = body_start(shared.bytes()) + group.rank();
        run.offset(column)
            .write(Head::new(message.opcode, message.detail, count).0);

        let (mut first, end) = (true, column + rows * lanes);
        loop {
            let mut cell = if first { column + lanes } else { column };
            let (run, mut words) = (self.run(ticket), arch::from_memory(&mut spilled));
            while cell < end
                && let Some(word) = words.next()
            {
                run.offset(cell).write(word);
                cell += lanes;
            }
            if runs_left != 0 {
                spilled = words;
            }
            self.publish(group, ticket, Stamp::new(ticket, first, waited));
            ticket += u64::from(slots);
            if runs_left == 0 {
                // A lane that went on before the leader's store could trap, and so lose its own line.
                group.sync();
                return ticket;
            }
            (first, runs_left) = (false, runs_left - 1);
            waited |= self.wait_for_room(group, ticket + u64::from(slots));
        }
    }

    /// Collective: hands a run to the host, which acquires when it loads the stamp.
    #[inline(always)]
    fn publish(self, group: Group, ticket: u64, stamp: Stamp) {
        group.sync();
        if group.is_leader() {
            // Releases the stores of every lane, which the sync has put before it.
            arch::fence_system();
            self.stamp(ticket).store(stamp.0);
        }
    }

    /// Collective: waits until the slots before ticket `end` are free. It tells the leader whether
    /// they were not.
    #[inline(always)]
    fn wait_for_room(self, group: Group, end: u64) -> bool {
        // Thousands of warps can wait at once, so only those near the front keep reading across the
        // bus. The earliest is always near: the one before it has seen room for its own run.
        let end = end.saturating_sub(self.0.slot_count.into());
        let waited = group.is_leader() && self.wait_for_host(end, LONGEST_RUN);
        // Passes on the leader's acquire: no lane may write before the host has finished reading.
        group.sync();
        waited
    }

    /// Waits until the host has read every ticket before `end`.
    #[inline(always)]
    pub fn wait_until_read(self, end: u64) {
        self.wait_for_host(end, u32::MAX);
    }

    /// The same, and it says whether it had to wait. After its first look, it asks the host again
    /// only from within `near` slots of the known position.
    #[inline(always)]
    fn wait_for_host(self, end: u64, near: u32) -> bool {
        let mut waited = false;
        loop {
            // Acquires from the fence below, in whichever thread refreshed the copy.
            let mut position = self.known_read_position().load_acquire();
            if position < end && (!waited || end - position <= near.into()) {
                // Acquires from the host's release of the slots that it has read.
                position = self.read_position().load_acquire();
                arch::fence_device();
                self.known_read_position().fetch(Rmw::Max, position);
            }
            if position >= end {
                return waited;
            }
            waited = true;
            let ahead = (end - position).min((LONGEST_SLEEP / NANOSECONDS_PER_SLOT).into());
            arch::sleep(ahead as u32 * NANOSECONDS_PER_SLOT);
        }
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
    let [lanes, block, threads, runs] = header.to_words();
    run.write(lanes);
    run.offset(1).write(block);
    run.offset(2).write(threads);
    run.offset(3).write(runs);
}
