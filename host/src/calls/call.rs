//! One run of a handler: its lanes, their buffers and their answers.

use gpuc_proto::call::ROWS;
use gpuc_proto::ring::RunHeader;

use crate::ThreadId;

/// A lane's words, which hold its buffer unless that is staged.
pub type Rows = [u64; ROWS as usize];

/// Buffers start on multiples of this, so that a handler can cast them to any C type.
type Unit = u128;
const UNIT_BYTES: usize = size_of::<Unit>();

/// What the lanes of one warp have sent together to one id.
#[derive(Debug, Default)]
pub struct Call {
    id: u32,
    /// The call slot in which its lanes wait. A posted call has none.
    pub(super) slot: Option<u32>,
    /// Only the fields that identify the threads are set.
    warp: RunHeader,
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

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    pub lane: u16,
    /// Its share of the data, which follows that of the part before it.
    units: u16,
    pub bytes: u32,
    pub result: i32,
    /// Its buffer's offset in the staging areas, if it is there.
    pub offset: u32,
}

impl Part {
    /// A part whose data is its [`Rows`].
    #[inline]
    pub fn in_slot(lane: u32, bytes: u32) -> Self {
        Self {
            lane: lane as u16,
            units: (size_of::<Rows>() / UNIT_BYTES) as u16,
            bytes,
            ..Self::default()
        }
    }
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
    #[inline]
    pub fn lanes(&mut self) -> impl ExactSizeIterator<Item = Lane<'_>> {
        let (mut rest, warp) = (&mut self.data[..], self.warp);
        self.parts.iter_mut().map(move |part| {
            let units = rest.split_off_mut(..part.units.into());
            let bytes = bytemuck::cast_slice_mut(units.expect("the parts add up to the data"));
            Lane {
                thread: ThreadId::of(&warp, part.lane.into()),
                buffer: &mut bytes[..part.bytes as usize],
                result: &mut part.result,
            }
        })
    }

    pub(super) fn first_thread(&self) -> ThreadId {
        ThreadId::of(&self.warp, self.parts[0].lane.into())
    }

    /// Empties it for another call, and keeps its memory.
    pub(super) fn reuse(mut self, id: u32, slot: Option<u32>, warp: &RunHeader) -> Self {
        (self.id, self.slot, self.warp) = (id, slot, *warp);
        self.parts.clear();
        self.data.clear();
        self
    }

    /// Makes it a call of `lanes` lanes in a slot, and returns the space for them, which is not
    /// cleared.
    #[inline]
    pub(super) fn room_in_slot(
        &mut self,
        id: u32,
        slot: u32,
        warp: RunHeader,
        lanes: usize,
    ) -> (&mut [Part], &mut [Rows]) {
        (self.id, self.slot, self.warp) = (id, Some(slot), warp);
        self.parts.resize(lanes, Part::default());
        self.data.resize(lanes * size_of::<Rows>() / UNIT_BYTES, 0);
        (&mut self.parts, bytemuck::cast_slice_mut(&mut self.data))
    }

    /// What has been put in [that room](Self::room_in_slot).
    pub(super) fn in_slot(&self) -> (&RunHeader, &[Part], &[Rows]) {
        (&self.warp, &self.parts, bytemuck::cast_slice(&self.data))
    }

    /// Gives back the memory that it does not use, before it waits in a queue.
    pub(super) fn shrunk(mut self) -> Self {
        self.parts.shrink_to_fit();
        self.data.shrink_to_fit();
        self
    }

    /// Roughly the bytes of memory that it holds.
    pub(super) fn cost(&self) -> u64 {
        let cost = |part: &Part| gpuc_proto::call::cost(1, part.bytes);
        self.parts.iter().map(cost).sum()
    }

    /// Adds a lane, and returns its zeroed buffer. `offset` matters only if that is staged.
    pub(super) fn add(&mut self, lane: u32, bytes: u32, offset: u32) -> &mut [u8] {
        // Even an empty buffer has a word in its call slot.
        let units = (bytes as usize).div_ceil(UNIT_BYTES).max(1);
        let start = self.data.len();
        self.data.resize(start + units, 0);
        self.parts.push(Part {
            lane: lane as u16,
            units: units.try_into().expect("no buffer is that large"),
            bytes,
            result: 0,
            offset,
        });
        &mut bytemuck::cast_slice_mut(&mut self.data[start..])[..bytes as usize]
    }

    /// Each lane's part, with its share of the data.
    #[inline]
    pub(super) fn parts(&self) -> impl Iterator<Item = (&Part, &[u64])> {
        let mut rest = &self.data[..];
        self.parts.iter().map(move |part| {
            let units = rest.split_off(..part.units.into());
            let units = units.expect("the parts add up to the data");
            (part, bytemuck::cast_slice(units))
        })
    }
}
