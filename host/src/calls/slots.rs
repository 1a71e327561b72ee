//! The host's end of the call slots. A request is checked only after it has been copied.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use gpuc_proto::call::{
    Answer, Header, MAX_BUFFER_BYTES, PENDING, ROWS, Request, doorbell_word, head_word,
    header_word, row_word,
};
use gpuc_proto::ring::{MAX_LANES, REPLY_SLOTS, RunHeader};
use gpuc_proto::system::AREA_BYTES;

use crate::ring::{BadRecord, Words};
use crate::{Layout, ThreadId};

/// More tickets than all the warps of a chip can hold at once.
const MOST_TICKETS_AHEAD: u64 = 1 << 48;

/// A lane's words, which hold its buffer unless that is staged.
pub type Rows = [u64; ROWS as usize];

/// What one lane has asked for.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub lane: u32,
    pub thread: ThreadId,
    pub request: Request,
    /// Those beyond the request's rows mean nothing.
    pub words: &'a Rows,
}

/// A copy of the request that was last taken from a call slot.
pub struct SlotReader {
    lanes: u64,
    /// Only what names the threads.
    header: RunHeader,
    heads: [u64; MAX_LANES as usize],
    words: [Rows; MAX_LANES as usize],
}

impl Default for SlotReader {
    fn default() -> Self {
        Self {
            lanes: 0,
            header: RunHeader::default(),
            heads: [0; _],
            words: [[0; _]; _],
        }
    }
}

/// The first slot from `from` on whose doorbell has been rung.
#[inline]
pub fn next_rung(words: &impl Words, from: u32) -> Option<u32> {
    /// The doorbells that take one test together.
    const BATCH: u32 = 16;
    let bell = |slot| words.load(Layout::reply(doorbell_word(slot)), Relaxed);
    let is_any_rung = |batch: &u32| (0..BATCH).fold(0, |all, n| all | bell(batch * BATCH + n)) != 0;
    (from / BATCH..REPLY_SLOTS / BATCH)
        .filter(is_any_rung)
        .find_map(|batch| ((batch * BATCH).max(from)..(batch + 1) * BATCH).find(|&n| bell(n) != 0))
}

impl SlotReader {
    /// Takes a slot's request, if all of its words have come, and the records before it are among
    /// those before ticket `served`. Each of its [callers](Self::callers) then needs an [`answer`].
    ///
    /// A request that is impossible is dropped.
    pub fn take(&mut self, words: &impl Words, slot: u32, served: u64) -> Result<bool, BadRecord> {
        let outcome = self.copy(words, slot, served);
        if outcome != Ok(false) {
            // The answers release these stores, so the slot's next request comes after them.
            let start = Layout::reply(header_word(slot));
            (start..start + Header::WORDS).for_each(|word| words.store(word, 0, Relaxed));
            words.store(Layout::reply(doorbell_word(slot)), 0, Relaxed);
        }
        outcome
    }

    /// Those of the request that has just been taken, in lane order.
    #[inline]
    pub fn callers(&self) -> impl Iterator<Item = Caller<'_>> {
        each_lane(self.lanes).map(|lane| Caller {
            lane,
            thread: ThreadId::of(&self.header, lane),
            request: Request::from_head(self.heads[lane as usize]).0,
            words: &self.words[lane as usize],
        })
    }

    fn copy(&mut self, words: &impl Words, slot: u32, served: u64) -> Result<bool, BadRecord> {
        let start = Layout::reply(header_word(slot));
        let lanes = words.load(Layout::reply(doorbell_word(slot)), Relaxed);
        let header = Header::from_words(std::array::from_fn(|n| words.load(start + n, Relaxed)));
        let Some(header) = header.filter(|_| lanes != 0) else {
            return Ok(false);
        };
        if header.ticket > served {
            let is_possible = header.ticket - served < MOST_TICKETS_AHEAD;
            return is_possible.then_some(false).ok_or(BadRecord::Header);
        }

        for lane in each_lane(lanes) {
            let place = start + head_word(lane) as usize;
            // Acquires what the lane has put before a fence, such as its staged buffer.
            let head = words.load(place, Acquire);
            let ((request, top_bits), mut all) = (Request::from_head(head), head);
            let own = &mut self.words[lane as usize];
            for (row, own) in (0..request.rows()).zip(own.iter_mut()) {
                let word = words.load(place + row_word(row) as usize, Relaxed);
                *own = word & !PENDING | u64::from(top_bits >> row) << 63;
                all &= word;
            }
            if all & PENDING == 0 {
                return Ok(false);
            }
            if request.is_staged() {
                check_staged(slot, request, own[0])?;
            }
            self.heads[lane as usize] = head;
        }
        self.lanes = lanes;
        self.header = RunHeader {
            block_x: header.block_x,
            block_y: header.block_y,
            block_z: header.block_z,
            first_thread: header.leader.wrapping_sub(lanes.trailing_zeros()) as u16,
            threads_x: header.threads_x,
            threads_y: header.threads_y,
            ..RunHeader::default()
        };
        Ok(true)
    }
}

/// A staged buffer must lie in its own slot's area.
fn check_staged(slot: u32, request: Request, offset: u64) -> Result<(), BadRecord> {
    let within = offset.wrapping_sub(u64::from(slot) * u64::from(AREA_BYTES));
    if request.bytes > MAX_BUFFER_BYTES {
        Err(BadRecord::Unknown("buffer size"))
    } else if within > u64::from(AREA_BYTES - request.bytes) {
        Err(BadRecord::Unknown("staging area"))
    } else {
        Ok(())
    }
}

/// Answers a lane. `rows` has as many words as its request, even after an error, since the lane
/// waits for each.
#[inline]
pub fn answer(words: &impl Words, slot: u32, lane: u32, rows: &[u64], result: i32, served: bool) {
    let (place, mut top_bits) = (Layout::reply(header_word(slot) + head_word(lane)), 0);
    for (row, word) in (0..ROWS).zip(rows) {
        words.store(place + row_word(row) as usize, word & !PENDING, Relaxed);
        top_bits |= ((word >> 63) as u8) << row;
    }
    let answer = Answer {
        result,
        top_bits,
        served,
    };
    // The lane's poll acquires all that has been written before this.
    words.store(place, answer.to_word(), Release);
}

#[inline]
fn each_lane(mut lanes: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros())?;
        lanes &= lanes - 1;
        Some(lane)
    })
}
