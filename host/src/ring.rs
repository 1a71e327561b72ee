//! The host's end of the ring. Each word is read once, and checked after it has been copied.

use std::sync::atomic::Ordering;

use gpuc_proto::message::Head;
use gpuc_proto::ring::{MAX_BODY_WORDS, MAX_SHARED_BYTES, RunHeader, Stamp, body_start, run_slots};

use crate::Layout;
pub use crate::failure::BadRecord;
pub use crate::mailbox::Words;
use crate::record::shared_words;
pub use crate::record::{Body, Message, Record};

/// The most that the messages of one record may hold together: 2 GiB.
const MAX_RECORD_WORDS: u64 = 1 << 28;
/// A record that is longer than this gives its memory back.
const KEPT_WORDS: usize = 1 << 19;

pub struct Reader<W> {
    words: W,
    layout: Layout,
    /// The next ticket to read.
    position: u64,
    /// Incomplete while its header has runs left.
    record: Record,
    /// How many words of each body its runs have brought so far, and how many it has room for.
    rows_read: usize,
    room: usize,
}

impl<W: Words> Reader<W> {
    pub fn new(words: W, layout: Layout) -> Self {
        Self {
            words,
            layout,
            position: 0,
            record: Record::default(),
            rows_read: 0,
            room: 0,
        }
    }

    /// The next ticket to read. It moves while a long record streams in.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The next record, if all of it has been published.
    pub fn poll(&mut self) -> Result<Option<&Record>, BadRecord> {
        loop {
            let Some(stamp) = self.stamp(self.position) else {
                return Ok(None);
            };
            self.position += u64::from(self.read_run(stamp)?);
            // Releases the slots to the device's acquire in `wait_until_read`.
            self.words
                .store(Layout::READ_POSITION, self.position, Ordering::Release);
            if self.record.header.runs_left == 0 {
                return Ok(Some(&self.record));
            }
        }
    }

    /// The end of the tickets that can have been published: one ring ahead of the position.
    pub fn window_end(&self) -> u64 {
        self.position + self.layout.slot_count()
    }

    /// The ticket of the last run that is published now, even if earlier ones are not.
    pub fn last_published(&self) -> Option<u64> {
        (self.position..self.window_end()).rfind(|&ticket| self.stamp(ticket).is_some())
    }

    /// Checks the next stamp and the read position, where a stray store would deadlock both ends.
    /// It means nothing once a hole has been skipped.
    pub fn looks_intact(&self) -> bool {
        let load = |index| self.words.load(index, Ordering::Relaxed);
        let stamp = Stamp(load(self.layout.stamp(self.position)));
        let (ticket, laps) = (stamp.ticket(), self.layout.slot_count());
        let is_due = ticket <= self.position && (self.position - ticket).is_multiple_of(laps);
        (stamp.0 == 0 || (is_due && stamp.publishes(ticket)))
            && load(Layout::READ_POSITION) == self.position
    }

    /// Whether a record is unfinished, or the next one's stamp is missing and others follow it.
    pub fn is_at_a_hole(&self) -> bool {
        const MAX_RUN: usize = run_slots(MAX_SHARED_BYTES, MAX_BODY_WORDS) as usize;
        let mut near = (self.position..self.window_end()).take(2 * MAX_RUN);
        self.record.header.runs_left != 0 || near.any(|ticket| self.stamp(ticket).is_some())
    }

    /// Moves past a record that will never be finished, and says whether another follows it.
    ///
    /// Only for a kernel that has ended. Nothing can be published a whole ring ahead.
    pub fn skip_hole(&mut self) -> bool {
        self.record.header.runs_left = 0;
        let mut ahead = self.position + 1..self.window_end();
        let next = ahead.find(|&ticket| self.stamp(ticket).is_some_and(Stamp::is_first));
        next.inspect(|&ticket| self.position = ticket).is_some()
    }

    fn stamp(&self, ticket: u64) -> Option<Stamp> {
        let index = self.layout.stamp(ticket);
        // Acquires the run from the sender's fence in `publish`.
        let stamp = Stamp(self.words.load(index, Ordering::Acquire));
        stamp.publishes(ticket).then_some(stamp)
    }

    /// Adds the run at the current position to the record, and returns how many slots it takes.
    fn read_run(&mut self, stamp: Stamp) -> Result<u32, BadRecord> {
        let word = self.words.loads_from(self.layout.run(self.position));
        let record = &mut self.record;
        if stamp.is_first() != (record.header.runs_left == 0) {
            return Err(BadRecord::Sequence);
        }
        if stamp.is_first() {
            start_record(record, self.layout, word)?;
            (self.rows_read, self.room) = (0, 0);
        } else {
            record.header.runs_left -= 1;
        }
        record.waited = stamp.waited();

        let header = record.header;
        let (lanes, rows) = (header.lanes.count_ones() as usize, header.rows as usize);
        let first_row = usize::from(stamp.is_first());
        let first_cell = body_start(header.shared_bytes.into()) as usize + first_row * lanes;
        let (from, to) = (self.rows_read, self.rows_read + rows - first_row);
        if stamp.is_first() || to > self.room {
            let room = to.max(2 * self.room);
            spread_bodies(record, self.room, room);
            self.room = room;
        }
        let (heads, mut bodies) = record.words[shared_words(&header)..].split_at_mut(lanes);
        for (mut cell, &head) in (first_cell..).zip(&*heads) {
            let body;
            let length = kept_words(head, self.room);
            (body, bodies) = bodies.split_at_mut(length);
            for place in &mut body[from.min(length)..to.min(length)] {
                *place = word(cell);
                cell += lanes;
            }
        }
        self.rows_read = to;
        Ok(run_slots(header.shared_bytes.into(), (lanes * rows) as u32))
    }
}

/// Reads the header, the shared text and each lane's head, where `word` reads the first run.
fn start_record(
    record: &mut Record,
    layout: Layout,
    word: impl Fn(usize) -> u64,
) -> Result<(), BadRecord> {
    let header = RunHeader::from_words(std::array::from_fn(&word));
    let lanes = header.lanes.count_ones() as usize;
    let shared_bytes = u32::from(header.shared_bytes);
    let body_words = lanes * header.rows as usize;
    if !(1..=layout.body_words() as usize).contains(&body_words) || shared_bytes > MAX_SHARED_BYTES
    {
        return Err(BadRecord::Header);
    }
    if record.words.capacity() > KEPT_WORDS {
        record.words = Vec::new();
    }
    // Not cleared, since each word is written before the record is complete.
    let (shared, words) = (shared_words(&header), &mut record.words);
    words.resize(words.len().max(shared + lanes), 0);
    for (offset, place) in (RunHeader::WORDS as usize..).zip(&mut words[..shared + lanes]) {
        *place = word(offset);
    }

    let (mut total, mut longest) = (0, 0);
    for &head in &words[shared..shared + lanes] {
        total += u64::from(Head(head).words());
        longest = longest.max(Head(head).words());
    }
    if u64::from(longest) >= u64::from(header.rows) * (u64::from(header.runs_left) + 1) {
        return Err(BadRecord::Length);
    }
    if total > MAX_RECORD_WORDS {
        return Err(BadRecord::TooLarge);
    }
    record.header = header;
    Ok(())
}

/// Gives each body room for `new` words, where it had `old`. A record grows only as its runs come,
/// so a damaged head costs no memory.
fn spread_bodies(record: &mut Record, old: usize, new: usize) {
    let (first, words) = (shared_words(&record.header), &mut record.words);
    let heads = first..first + record.header.lanes.count_ones() as usize;
    let end = |words: &[u64], room| {
        let bodies = words[heads.clone()].iter().map(|&it| kept_words(it, room));
        heads.end + bodies.sum::<usize>()
    };
    let mut new_end = end(words, new);
    words.reserve_exact(new_end.saturating_sub(words.len()));
    words.resize(new_end, 0);
    if old != 0 {
        let mut old_end = end(words, old);
        for head in heads.rev() {
            let kept = kept_words(words[head], old);
            old_end -= kept;
            new_end -= kept_words(words[head], new);
            words.copy_within(old_end..old_end + kept, new_end);
        }
    }
}

#[inline]
fn kept_words(head: u64, most: usize) -> usize {
    most.min(Head(head).words() as usize)
}
