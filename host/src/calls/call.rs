//! One run of a handler: its lanes, their buffers and their answers.

use gpuc_proto::call::Request;

use super::CallError;
use super::slots::{self, Caller, Rows};
use crate::{Mailbox, ThreadId};

/// Buffers start on multiples of this, so that a handler can cast them to any C type.
type Unit = u128;
const UNIT_BYTES: usize = size_of::<Unit>();
/// What a buffer in a call slot takes, whatever its size, since a copy of fixed size is quicker.
const SLOT_UNITS: usize = size_of::<Rows>() / UNIT_BYTES;

/// What the lanes of one warp have sent together to one id.
#[derive(Debug, Default)]
pub struct Call {
    id: u32,
    /// Where its lanes wait, unless it is posted.
    slot: Option<u32>,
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

#[derive(Debug)]
struct Part {
    thread: ThreadId,
    lane: u32,
    /// Its share of the data, which follows that of the part before it.
    units: u32,
    bytes: u32,
    result: i32,
    /// Its buffer's offset in the staging areas, if it is there.
    staged: Option<u32>,
}

impl Call {
    /// The most lanes that a call has, on any chip.
    pub const MAX_LANES: usize = gpuc_proto::ring::MAX_LANES as usize;

    pub fn id(&self) -> u32 {
        self.id
    }

    /// Whether the lanes are waiting. If not, changes to their buffers and results go nowhere.
    pub fn is_answered(&self) -> bool {
        self.slot.is_some()
    }

    /// In the order of their threads. There is at least one.
    pub fn lanes(&mut self) -> impl ExactSizeIterator<Item = Lane<'_>> {
        let mut rest = &mut self.data[..];
        self.parts.iter_mut().map(move |part| {
            let units = rest.split_off_mut(..part.units as usize);
            let bytes = bytemuck::cast_slice_mut(units.expect("the parts add up to the data"));
            Lane {
                thread: part.thread,
                buffer: &mut bytes[..part.bytes as usize],
                result: &mut part.result,
            }
        })
    }

    pub(super) fn first_thread(&self) -> ThreadId {
        self.parts[0].thread
    }

    /// Empties it for another call, and keeps its memory.
    pub(super) fn reuse(mut self, id: u32, slot: Option<u32>) -> Self {
        (self.id, self.slot) = (id, slot);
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
        let cost = |part: &Part| gpuc_proto::call::cost(1, part.bytes);
        self.parts.iter().map(cost).sum()
    }

    /// Adds a lane, and returns its zeroed buffer.
    pub(super) fn add(&mut self, thread: ThreadId, bytes: u32) -> &mut [u8] {
        let (start, units) = (self.data.len(), bytes.div_ceil(UNIT_BYTES as u32));
        self.data.resize(start + units as usize, 0);
        self.parts.push(Part {
            thread,
            lane: 0,
            units,
            bytes,
            result: 0,
            staged: None,
        });
        &mut bytemuck::cast_slice_mut(&mut self.data[start..])[..bytes as usize]
    }

    /// Adds a lane that waits in the call's slot.
    #[inline]
    pub(super) fn add_caller(&mut self, caller: Caller, mailbox: &Mailbox) {
        if caller.request.is_staged() {
            return self.add_staged(caller, mailbox);
        }
        let units: [Unit; SLOT_UNITS] = bytemuck::cast(*caller.words);
        self.data.extend(units);
        self.parts.push(Part {
            thread: caller.thread,
            lane: caller.lane,
            units: SLOT_UNITS as u32,
            bytes: caller.request.bytes,
            result: 0,
            staged: None,
        });
    }

    #[cold]
    fn add_staged(&mut self, caller: Caller, mailbox: &Mailbox) {
        let offset = caller.words[0];
        mailbox.read_staged(offset, self.add(caller.thread, caller.request.bytes));
        let part = self.parts.last_mut().expect("one has been added");
        (part.lane, part.staged) = (caller.lane, Some(offset as u32));
    }

    /// Gives each waiting lane its buffer and its result, or the error.
    pub(super) fn answer(&self, mailbox: &Mailbox, outcome: Result<(), CallError>) {
        let Some(slot) = self.slot else { return };
        let (words, mut rest) = (mailbox.words(), &self.data[..]);
        for part in &self.parts {
            let units = rest.split_off(..part.units as usize);
            let own: &[u64] = bytemuck::cast_slice(units.expect("the parts add up to the data"));
            let (id, bytes) = (self.id, part.bytes);
            if let Some(offset) = part.staged {
                mailbox.write_staged(offset.into(), &bytemuck::cast_slice(own)[..bytes as usize]);
            }
            let rows = &own[..Request { id, bytes }.rows() as usize];
            let result = outcome.map_or_else(CallError::result, |()| part.result);
            slots::answer(&words, slot, part.lane, rows, result, outcome.is_ok());
        }
    }
}
