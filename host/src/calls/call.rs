//! One run of a handler: its lanes, their buffers and their answers.

use std::ops::Range;

use gpuc_proto::call::{ANSWER_WORDS, Answer, Request, answer_word};
use gpuc_proto::ring::REPLY_PENDING;

use super::CallError;
use crate::{Mailbox, ThreadId};

/// Buffers start on multiples of this, so that a handler can cast them to any C type.
type Unit = u128;
const UNIT_BYTES: usize = size_of::<Unit>();

/// What the lanes of one warp have sent together to one id.
#[derive(Debug, Default)]
pub struct Call {
    id: u32,
    parts: Vec<Part>,
    data: Vec<Unit>,
}

/// One lane of a [`Call`].
#[derive(Debug)]
pub struct Lane<'a> {
    pub thread: ThreadId,
    /// A copy, aligned to 16 bytes. The caller of an answered call gets it back.
    pub buffer: &'a mut [u8],
    /// What `gpuc_host_call` returns to this lane. It starts as 0.
    pub result: &'a mut i32,
}

/// Where a lane waits for its answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reply {
    pub cell: usize,
    /// Its buffer's offset in the staging areas, if it is there.
    pub staged: Option<u64>,
}

#[derive(Debug)]
struct Part {
    thread: ThreadId,
    units: Range<usize>,
    bytes: usize,
    result: i32,
    reply: Option<Reply>,
}

impl Call {
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Whether the lanes are waiting. If not, changes to their buffers and results go nowhere.
    pub fn is_answered(&self) -> bool {
        self.parts[0].reply.is_some()
    }

    /// In the order of their threads. There is at least one.
    pub fn lanes(&mut self) -> impl ExactSizeIterator<Item = Lane<'_>> {
        let mut rest = &mut self.data[..];
        self.parts.iter_mut().map(move |part| {
            let units = rest.split_off_mut(..part.units.len());
            let bytes = bytemuck::cast_slice_mut(units.expect("the parts add up to the data"));
            Lane {
                thread: part.thread,
                buffer: &mut bytes[..part.bytes],
                result: &mut part.result,
            }
        })
    }

    pub(super) fn first_thread(&self) -> ThreadId {
        self.parts[0].thread
    }

    /// Empties it for `id`, and keeps its memory.
    pub(super) fn reuse(mut self, id: u32) -> Self {
        self.id = id;
        self.parts.clear();
        self.data.clear();
        self
    }

    /// Gives back the memory that it does not use, before it waits in a queue.
    pub(super) fn shrunk(mut self) -> Self {
        self.parts.shrink_to_fit();
        self.data.shrink_to_fit();
        self
    }

    /// About the memory that it holds.
    pub(super) fn cost(&self) -> u64 {
        let cost = |part: &Part| gpuc_proto::call::cost(1, part.bytes as u32);
        self.parts.iter().map(cost).sum()
    }

    /// Adds a lane, and returns its zeroed buffer.
    pub(super) fn add(
        &mut self,
        thread: ThreadId,
        request: Request,
        reply: Option<Reply>,
    ) -> &mut [u8] {
        let bytes = request.bytes as usize;
        let units = self.data.len()..self.data.len() + bytes.div_ceil(UNIT_BYTES);
        self.data.resize(units.end, 0);
        self.parts.push(Part {
            thread,
            units: units.clone(),
            bytes,
            result: 0,
            reply,
        });
        &mut bytemuck::cast_slice_mut(&mut self.data[units])[..bytes]
    }

    /// Gives each waiting lane its buffer and its result, or the error.
    pub(super) fn answer(&self, mailbox: &Mailbox, outcome: Result<(), CallError>) {
        for part in &self.parts {
            let Some(Reply { cell, staged }) = part.reply else {
                continue;
            };
            let (units, mut top_bits) = (&self.data[part.units.clone()], 0);
            if let Some(offset) = staged {
                mailbox.write_staged(offset, &bytemuck::cast_slice(units)[..part.bytes]);
            } else {
                // Also after an error: the caller waits for each of these words.
                let words = &bytemuck::cast_slice::<_, u64>(units)[..part.bytes.div_ceil(8)];
                for (row, word) in (0..ANSWER_WORDS).zip(words) {
                    let place = answer_word(cell as u32, row) as usize;
                    mailbox.answer(place, (word & !REPLY_PENDING).cast_signed());
                    top_bits |= ((word >> 63) as u8) << row;
                }
            }
            let answer = Answer {
                result: outcome.map_or_else(CallError::result, |()| part.result),
                top_bits,
                served: outcome.is_ok(),
            };
            mailbox.answer(cell, answer.to_word().cast_signed());
        }
    }
}
