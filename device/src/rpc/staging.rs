//! Moving file data through a staging area, with every lane of a group helping to copy.
//!
//! One lane can have only a few loads from the host in flight, each of which takes microseconds. A
//! warp that copies together has 32 times as many, and they coalesce.

use gpuc_proto::errno::{EIO, ENOSYS};
use gpuc_proto::posix::Buffer;
use gpuc_proto::system::{AREA_BYTES, Request};

use super::Client;
use super::answered::ReplySlot;
use super::system::ask;
use crate::arch::{self, Group, HostVisible};
use crate::string::Str;
use crate::string::copy::copy_staged;

/// Where the device sees the staging areas. The host maps them only for programs that have this.
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_staging"))]
pub static STAGING: HostVisible<u64> = HostVisible::new(0);

/// Each lane's part of an area starts on a line of its own.
const LINE_BYTES: u32 = 128;
/// Each lane does a shorter copy than this alone, in parallel with the others.
const MIN_SHARED_COPY: u32 = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Until the range is full or the file ends.
    Read,
    /// Until the host gives less than it was asked for.
    ReadSome,
    Write,
}

/// One lane's part in a [`transfer`], and how it went.
pub struct Job {
    handle: u32,
    direction: Direction,
    start: *mut u8,
    left: usize,
    pub moved: usize,
    pub at_end: bool,
    /// An `errno`.
    pub error: Option<i32>,
}

impl Job {
    /// For a lane that only helps.
    pub const NONE: Self = Self {
        handle: 0,
        direction: Direction::Read,
        start: core::ptr::null_mut(),
        left: 0,
        moved: 0,
        at_end: false,
        error: None,
    };

    /// # Safety
    /// The range stays valid until the job is done, and writable if the direction reads into it.
    #[inline]
    pub unsafe fn new(handle: u32, direction: Direction, start: *mut u8, len: usize) -> Self {
        Self {
            handle,
            direction,
            start,
            left: len,
            ..Self::NONE
        }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.left == 0
    }

    #[inline]
    pub fn handle(&self) -> u32 {
        self.handle
    }

    /// Does the job with `move_some` in the host's place, which is given the rest of the range.
    #[inline]
    pub fn serve(
        &mut self,
        move_some: impl Fn(u32, Direction, *mut u8, usize) -> Result<usize, i32>,
    ) {
        while !self.is_done() {
            let asked = self.left.min(u32::MAX as usize);
            let moved = move_some(self.handle, self.direction, self.next(), asked);
            self.record(moved.map(|moved| moved as u64), asked as u32);
        }
    }

    fn next(&self) -> *mut u8 {
        self.start.wrapping_add(self.moved)
    }

    /// Takes the host's answer to a request for `asked` bytes, and returns how many were moved.
    fn record(&mut self, answer: Result<u64, i32>, asked: u32) -> u32 {
        let moved = answer.unwrap_or(0).min(asked.into()) as u32;
        match answer {
            Err(error) => self.error = Some(error),
            Ok(0) if self.direction == Direction::Write => self.error = Some(EIO),
            Ok(_) => self.at_end = moved == 0,
        }
        self.moved += moved as usize;
        self.left -= moved as usize;
        if moved == 0 || (self.direction == Direction::ReadSome && moved < asked) {
            self.left = 0;
        }
        moved
    }
}

/// Collective: does each lane's job. Every round trip fills the area, for as many lanes as fit.
#[inline(never)]
pub fn transfer(group: Group, job: &mut Job) {
    if *STAGING.get() == 0 && !job.is_done() {
        job.record(Err(ENOSYS), 0);
    }
    if group.all(job.is_done()) {
        return;
    }
    let slot = ReplySlot::claim(Client::attached(), group);
    while !group.all(job.is_done()) {
        round_trip(&slot, group, job);
    }
}

/// Collective.
#[inline(never)]
fn round_trip(slot: &ReplySlot, group: Group, job: &mut Job) {
    let (own, writes) = (job.next(), job.direction == Direction::Write);
    let wanted = job.left.min(AREA_BYTES as usize) as u32;
    let (offset, mut len) = share_area(group, own, wanted);
    // It waits for an area that it fits in, so that no other thread can append in the middle of it.
    if writes && len < wanted && offset >= LINE_BYTES {
        len = 0;
    }
    let offset = slot.index() * AREA_BYTES + offset;
    let staged = || (*STAGING.get() + u64::from(offset)) as *mut u8;
    // SAFETY: the job's range is valid, and `share_area` has aligned this lane's part like it.
    unsafe { copy_together(group, staged(), own, if writes { len } else { 0 }) };

    let (requesters, mut moved) = (group.ballot(len != 0), 0);
    if len != 0 {
        let request = if writes {
            Request::Write
        } else {
            Request::Read
        };
        let numbers = [job.handle, offset, len].map(u64::from);
        moved = job.record(ask(slot, requesters, request, numbers, [None; 2]), len);
    }
    // The requesters have acquired the host's data with its answer, and the copy starts with a
    // sync. SAFETY: as above.
    unsafe { copy_together(group, own, staged(), if writes { 0 } else { moved }) };
}

/// Which way the bytes of a request's buffer go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    ToHost,
    /// The answer says how many come.
    FromHost,
    Both,
}

/// The largest buffer of an [`exchange`]. It fits in an area however it is aligned.
pub const MAX_EXCHANGE_BYTES: u32 = AREA_BYTES - LINE_BYTES;

/// Makes a request that has a buffer, together with whichever lanes are here. The error is an `errno`.
///
/// # Safety
/// The range is valid, and writable if anything comes from the host. It is at most
/// [`MAX_EXCHANGE_BYTES`] long.
#[inline(never)]
pub unsafe fn exchange(
    request: Request,
    [first, second]: [u64; 2],
    path: Option<Str>,
    (own, len): (*mut u8, u32),
    flow: Flow,
) -> Result<u64, i32> {
    if *STAGING.get() == 0 {
        return Err(ENOSYS);
    }
    let group = Group::active();
    let slot = ReplySlot::claim(Client::attached(), group);
    let (mut answer, mut is_pending) = (Ok(0), true);
    while group.any(is_pending) {
        let (offset, room) = share_area(group, own, if is_pending { len } else { 0 });
        let (asks, offset) = (
            is_pending && room == len,
            slot.index() * AREA_BYTES + offset,
        );
        let staged = (*STAGING.get() + u64::from(offset)) as *mut u8;
        let sends = asks && flow != Flow::FromHost;
        // SAFETY: the caller's promise, and `share_area` has aligned this lane's part like its range.
        unsafe { copy_together(group, staged, own, if sends { len } else { 0 }) };

        let (requesters, mut received) = (group.ballot(asks), 0);
        if asks {
            let numbers = [first, second, Buffer::new(offset, len).0];
            answer = ask(&slot, requesters, request, numbers, [path, None]);
            is_pending = false;
            if flow != Flow::ToHost {
                received = answer.unwrap_or(0).min(len.into()) as u32;
            }
        }
        // SAFETY: as above.
        unsafe { copy_together(group, own, staged, received) };
    }
    answer
}

/// Collective: this lane's offset and length in the area. Lower lanes are served first. Each part
/// is aligned as its lane's `own` bytes are, so that the copy can use the widest accesses.
#[inline(never)]
pub(super) fn share_area(group: Group, own: *const u8, wanted: u32) -> (u32, u32) {
    let (mut used, mut mine) = (0, (0, 0));
    for lane in group.ballot(wanted != 0).lanes() {
        let start = used + group.shuffle(own.addr() as u32 % 16, lane);
        let len = group
            .shuffle(wanted, lane)
            .min(AREA_BYTES.saturating_sub(start));
        if lane == arch::lane_id() {
            mine = (start, len);
        }
        used = (start + len).next_multiple_of(LINE_BYTES);
    }
    mine
}

/// Collective: does each lane's copy, and then lets each lane see the bytes.
///
/// # Safety
/// Each lane's ranges are valid, do not overlap, and are aligned alike.
#[inline(never)]
pub(super) unsafe fn copy_together(group: Group, to: *mut u8, from: *const u8, len: u32) {
    let shared = len >= MIN_SHARED_COPY && !arch::is_private(to) && !arch::is_private(from);
    // Helpers are about to touch what each lane has written or read.
    group.sync();
    for lane in group.ballot(shared).lanes() {
        let [to, from] = [to as u64, from as u64].map(|address| group.shuffle64(address, lane));
        let len = group.shuffle(len, lane);
        // SAFETY: the promise of that lane's caller; every lane can reach the ranges.
        unsafe { copy_staged(to as _, from as _, len, group.rank(), group.size()) };
    }
    if !shared && len != 0 {
        // SAFETY: the caller's promise.
        unsafe { copy_staged(to, from, len, 0, 1) };
    }
    // With this, a request that any lane then publishes releases the helpers' stores too.
    group.sync();
}
