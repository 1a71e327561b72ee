//! The host's end of the call slots. A request is checked only after it has been copied.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use gpuc_proto::call::{
    Answer, Header, MAX_BUFFER_BYTES, PENDING, ROWS, Request, doorbell_word, head_word,
    header_word, row_word,
};
use gpuc_proto::ring::{MAX_LANES, REPLY_SLOTS, RunHeader};
use gpuc_proto::system::AREA_BYTES;

use super::call::{Call, Part, Rows};
use crate::mailbox::{self, ReplyWords};
use crate::ring::{BadRecord, Words};
use crate::{CallError, Layout, Mailbox, ThreadId};

/// More tickets than all the warps of a chip can hold at once.
const MAX_TICKETS_AHEAD: u64 = 1 << 48;

/// What one lane has asked for.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub lane: u32,
    pub thread: ThreadId,
    pub request: Request,
    /// Only the request's rows are valid.
    pub words: &'a Rows,
}

/// A copy of the request that was last taken from a call slot.
pub struct SlotReader {
    /// All the lanes, with their rows as their buffers, under the first one's id.
    call: Call,
    /// Whether `call` can run unchanged: there is one id, and nothing is staged.
    is_plain: bool,
    ids: [u32; MAX_LANES as usize],
}

impl Default for SlotReader {
    fn default() -> Self {
        Self {
            call: Call::default(),
            is_plain: false,
            ids: [0; _],
        }
    }
}

// The remainders tell the compiler that these are inside the mailbox.
#[inline(always)]
fn doorbell_at(slot: u32) -> usize {
    Layout::reply(doorbell_word(slot % REPLY_SLOTS))
}

#[inline(always)]
fn header_at(slot: u32) -> usize {
    Layout::reply(header_word(slot % REPLY_SLOTS))
}

#[inline(always)]
fn head_at(slot: u32, lane: u32) -> usize {
    header_at(slot) + head_word(lane % MAX_LANES) as usize
}

/// The first slot from `from` on whose doorbell has been rung.
#[inline]
pub fn next_rung(words: &impl Words, from: u32) -> Option<u32> {
    /// How many doorbells are tested at once.
    const BATCH: u32 = 16;
    let is_any_rung = |&batch: &u32| {
        let first = Layout::reply(doorbell_word(batch % (REPLY_SLOTS / BATCH) * BATCH));
        (0..BATCH as usize).fold(0, |all, n| all | words.load(first + n, Relaxed)) != 0
    };
    let is_rung = |&slot: &u32| words.load(doorbell_at(slot), Relaxed) != 0;
    (from / BATCH..REPLY_SLOTS / BATCH)
        .filter(is_any_rung)
        .find_map(|batch| ((batch * BATCH).max(from)..(batch + 1) * BATCH).find(is_rung))
}

/// Starts to fetch a request's cache lines all at once, since copying it would wait for each in turn.
#[inline]
pub(super) fn prefetch(words: &ReplyWords, slot: u32) {
    const LINE_WORDS: usize = 8;
    let lanes = words.load(doorbell_at(slot), Relaxed);
    let (first, end) = (lanes.trailing_zeros(), MAX_LANES - lanes.leading_zeros());
    let fetch = |offset: u32| {
        for lane in (first & !(LINE_WORDS as u32 - 1)..end).step_by(LINE_WORDS) {
            mailbox::prefetch(&words[head_at(slot, lane) + offset as usize]);
        }
    };
    mailbox::prefetch(&words[header_at(slot)]);
    fetch(0);
    fetch(row_word(0));
    // The other lanes' buffers are most likely as long as the first one's.
    let (request, _) = Request::from_head(words.load(head_at(slot, first), Relaxed));
    (1..request.rows()).map(row_word).for_each(fetch);
}

impl SlotReader {
    /// Takes a slot's request, if all of its words have come, and the ring's read `position` has
    /// reached its ticket. Each of its [callers](Self::callers) then needs an [`answer`].
    ///
    /// An invalid request is dropped.
    pub fn take(
        &mut self,
        words: &impl Words,
        slot: u32,
        position: u64,
    ) -> Result<bool, BadRecord> {
        let outcome = self.copy(words, slot, position);
        if outcome != Ok(false) {
            // The answers release these stores, so the slot's next request comes after them.
            (0..Header::WORDS).for_each(|n| words.store(header_at(slot) + n, 0, Relaxed));
            words.store(doorbell_at(slot), 0, Relaxed);
        }
        outcome
    }

    /// The lanes of the request that has just been taken, in lane order.
    pub fn callers(&self) -> impl Iterator<Item = Caller<'_>> {
        let (warp, parts, words) = self.call.in_slot();
        parts.iter().zip(words).map(|(part, words)| Caller {
            lane: part.lane.into(),
            thread: ThreadId::of(warp, part.lane.into()),
            request: Request {
                id: self.ids[usize::from(part.lane)],
                bytes: part.bytes,
            },
            words,
        })
    }

    pub(super) fn warp(&self) -> &RunHeader {
        self.call.in_slot().0
    }

    /// The request that has just been taken, if it can run unchanged.
    pub(super) fn plain_call(&mut self) -> Option<&mut Call> {
        self.is_plain.then_some(&mut self.call)
    }

    fn copy(&mut self, words: &impl Words, slot: u32, position: u64) -> Result<bool, BadRecord> {
        let lanes = words.load(doorbell_at(slot), Relaxed);
        let header = std::array::from_fn(|n| words.load(header_at(slot) + n, Relaxed));
        let Some(header) = Header::from_words(header).filter(|_| lanes != 0) else {
            return Ok(false);
        };
        if header.ticket > position {
            let is_possible = header.ticket - position < MAX_TICKETS_AHEAD;
            return is_possible.then_some(false).ok_or(BadRecord::Header);
        }
        let first = lanes.trailing_zeros();
        let warp = RunHeader {
            block_x: header.block_x,
            block_y: header.block_y,
            block_z: header.block_z,
            first_thread: header.leader.wrapping_sub(first) as u16,
            threads_x: header.threads_x,
            threads_y: header.threads_y,
            ..RunHeader::default()
        };

        // This id is used only if each lane's own head, which is read below, has the same.
        let (Request { id, .. }, _) = Request::from_head(words.load(head_at(slot, first), Relaxed));
        let (parts, rows) = (self.call).room_in_slot(id, slot, warp, lanes.count_ones() as usize);
        let (mut rest, mut is_plain) = (lanes, true);
        for (part, own) in parts.iter_mut().zip(rows) {
            let lane = rest.trailing_zeros() % MAX_LANES;
            rest &= rest - 1;
            let Some(request) = copy_lane(words, head_at(slot, lane), own) else {
                return Ok(false);
            };
            (*part, self.ids[lane as usize]) = (Part::in_slot(lane, request.bytes), request.id);
            if request.id != id || request.is_staged() {
                check_staged(slot, request, own[0])?;
                is_plain = false;
            }
        }
        self.is_plain = is_plain;
        Ok(true)
    }
}

/// `None` if one of the lane's words has not come.
#[inline(always)]
fn copy_lane(words: &impl Words, head_at: usize, own: &mut Rows) -> Option<Request> {
    // Acquires what the lane has put before a fence, such as its staged buffer.
    let head = words.load(head_at, Acquire);
    let ((request, top_bits), mut all) = (Request::from_head(head), head);
    for (row, own) in (0..ROWS).zip(own) {
        if row == request.rows() {
            break;
        }
        let word = words.load(head_at + row_word(row) as usize, Relaxed);
        *own = word & (u64::from(top_bits) << (63 - row) | !PENDING);
        all &= word;
    }
    (all & PENDING != 0).then_some(request)
}

/// A staged buffer must lie in its own slot's area.
#[cold]
fn check_staged(slot: u32, request: Request, offset: u64) -> Result<(), BadRecord> {
    let within = offset.wrapping_sub(u64::from(slot) * u64::from(AREA_BYTES));
    if !request.is_staged() {
        Ok(())
    } else if request.bytes > MAX_BUFFER_BYTES {
        Err(BadRecord::Unknown("buffer size"))
    } else if within > u64::from(AREA_BYTES - request.bytes) {
        Err(BadRecord::Unknown("staging area"))
    } else {
        Ok(())
    }
}

/// Gives each waiting lane of a call its buffer and its result, or the error.
pub(super) fn answer_call(mailbox: &Mailbox, slot: u32, call: &Call, error: Option<CallError>) {
    let (words, error) = (mailbox.reply_words(), error.map(CallError::result));
    for (part, own) in call.parts() {
        let (id, bytes) = (call.id(), part.bytes);
        let request = Request { id, bytes };
        if request.is_staged() {
            let buffer = &bytemuck::cast_slice(own)[..bytes as usize];
            mailbox.write_staged(part.offset.into(), buffer);
        }
        let rows = &own[..request.rows() as usize];
        let result = error.unwrap_or(part.result);
        answer(words, slot, part.lane.into(), rows, result, error.is_none());
    }
}

/// Answers a lane. `rows` has as many words as its request, even after an error, since the lane
/// waits for each.
#[inline]
pub fn answer(words: &impl Words, slot: u32, lane: u32, rows: &[u64], result: i32, served: bool) {
    let (place, mut top_bits) = (head_at(slot, lane), 0);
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
