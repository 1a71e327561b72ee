//! What stands in for the host under a stream of `fmemopen` or `open_memstream`.
//!
//! Such a stream has a handle above all of the host's, and is buffered like any other.

use core::ptr::null_mut;

use gpuc_proto::system::MAX_HANDLES;

use crate::allocator::{free, malloc, realloc};
use crate::arch::{self, Atomic32, Atomic64, Group, Rmw};
use crate::errno::{EINVAL, EMFILE, ENOMEM, ENOSPC};
use crate::link_time;
use crate::rpc::staging::{self, Direction, Job};
use crate::string::copy::{copy_forward, fill};
use crate::thread_state::identity;

/// For each handle from `MAX_HANDLES` on, the address of its [`Memory`], or zero.
static SLOTS: [Atomic64; MAX_HANDLES as usize] = [const { Atomic64::new(0) }; _];
static SLOTS_USED: Atomic32 = Atomic32::new(0);

#[derive(Clone, Copy)]
pub enum Kind {
    /// A buffer of one size. The library frees it if it `is_own`.
    Fixed { appends: bool, is_own: bool },
    /// A block that grows, and the program's variables for its address and its length.
    Growing(*mut *mut u8, *mut usize),
}

pub struct Memory {
    kind: Kind,
    start: *mut u8,
    capacity: usize,
    len: usize,
    position: usize,
    opener: u64,
}

#[inline(always)]
pub(super) fn is_used() -> bool {
    link_time::memory_streams::is_used() && !link_time::foreign_linker::is_used()
}

#[inline(always)]
pub fn is_behind(handle: u32) -> bool {
    is_used() && handle >= MAX_HANDLES
}

/// Every handle that a memory stream may have now.
pub(super) fn handles() -> core::ops::Range<u32> {
    MAX_HANDLES..MAX_HANDLES + SLOTS_USED.load()
}

fn slot(handle: u32) -> &'static Atomic64 {
    &SLOTS[(handle % MAX_HANDLES) as usize]
}

/// # Safety
/// The handle's stream is open, and the caller holds its lock.
pub(super) unsafe fn of<'a>(handle: u32) -> &'a mut Memory {
    // SAFETY: the caller's promise.
    unsafe { &mut *(slot(handle).load() as *mut Memory) }
}

/// Returns a handle for `len` bytes of data in a buffer of `capacity`. The error is an `errno`.
///
/// # Safety
/// The buffer and the kind's variables stay valid until the handle is closed.
#[inline(never)]
pub unsafe fn open(kind: Kind, start: *mut u8, capacity: usize, len: usize) -> Result<u32, i32> {
    link_time::memory_streams::mark();
    let block = malloc(size_of::<Memory>()).cast::<Memory>();
    if block.is_null() {
        return Err(ENOMEM);
    }
    let first = arch::global_thread_index() as u32 % MAX_HANDLES;
    let is_won = |slot: &Atomic64| slot.load() == 0 && slot.compare_swap(0, block as u64) == 0;
    let Some(number) = (first..first + MAX_HANDLES).find(|&it| is_won(slot(it))) else {
        // SAFETY: the block is new.
        unsafe { free(block.cast()) };
        return Err(EMFILE);
    };
    // Acquires the stream from the fence in `close`.
    arch::fence_device();
    SLOTS_USED.fetch(Rmw::Max, number % MAX_HANDLES + 1);
    let appends = matches!(kind, Kind::Fixed { appends: true, .. });
    let memory = Memory {
        kind,
        start,
        capacity,
        len,
        position: if appends { len } else { 0 },
        opener: identity(),
    };
    memory.publish();
    // SAFETY: the block is new.
    unsafe { block.write(memory) };
    Ok(MAX_HANDLES + number % MAX_HANDLES)
}

/// # Safety
/// The handle is open, and its stream has just been closed.
#[inline(never)]
pub unsafe fn close(handle: u32) {
    // SAFETY: the caller's promise; a growing block has room beyond the position.
    unsafe {
        let memory = of(handle);
        match memory.kind {
            Kind::Fixed { is_own: true, .. } => free(memory.start.cast()),
            Kind::Fixed { .. } => {}
            Kind::Growing(..) => memory.start.add(memory.position).write(0),
        }
        memory.publish();
        free(core::ptr::from_mut(memory).cast());
    }
    // Releases the stream to the fence in `open`.
    arch::fence_device();
    slot(handle).store(0);
}

/// Collective: does each lane's job, for which it holds the stream's lock.
#[inline(always)]
pub(super) fn transfer(group: Group, job: &mut Job) {
    if is_behind(job.handle()) {
        serve(job);
    }
    staging::transfer(group, job);
}

#[inline(never)]
fn serve(job: &mut Job) {
    // SAFETY: a job's range is valid, and its stream is open and locked.
    job.serve(|handle, direction, start, len| unsafe {
        match direction {
            Direction::Write => of(handle).write(start, len),
            _ => Ok(of(handle).read(start, len)),
        }
    });
}

impl Memory {
    /// Whether the calling thread can flush it: no other thread can reach the opener's stack.
    pub(super) fn is_in_reach(&self) -> bool {
        let (text, len) = match self.kind {
            Kind::Growing(text, len) => (text.cast(), len.cast()),
            Kind::Fixed { .. } => (self.start, null_mut()),
        };
        self.opener == identity() || !(arch::is_private(text) || arch::is_private(len))
    }

    #[inline]
    pub(super) fn publish(&self) {
        if let Kind::Growing(text, len) = self.kind {
            // SAFETY: the promise made to `open`.
            unsafe { (*text, *len) = (self.start, self.position) };
        }
    }

    unsafe fn read(&mut self, to: *mut u8, wanted: usize) -> usize {
        let len = wanted.min(self.len.saturating_sub(self.position));
        // SAFETY: the caller's range has room, and the data has that many bytes left.
        unsafe { copy_forward(to, self.start.add(self.position), len) };
        self.position += len;
        len
    }

    unsafe fn write(&mut self, from: *const u8, wanted: usize) -> Result<usize, i32> {
        let Kind::Fixed { appends, .. } = self.kind else {
            self.extend_to(self.position + wanted)?;
            // SAFETY: the caller's range is valid, and the block has grown.
            unsafe { copy_forward(self.start.add(self.position), from, wanted) };
            self.position += wanted;
            self.publish();
            return Ok(wanted);
        };
        // SAFETY: the caller's range is valid and not empty, and each index is below the capacity.
        unsafe {
            let at = if appends { self.len } else { self.position };
            let (room, needs_nul) = (self.capacity - at, from.add(wanted - 1).read() != 0);
            if wanted > room && self.position + usize::from(needs_nul) >= self.capacity {
                return Err(ENOSPC);
            }
            let len = wanted.min(room);
            copy_forward(self.start.add(at), from, len);
            self.position = at + len;
            // As in glibc, a NUL takes the place of the last byte unless the stream appends.
            if self.position > self.len && needs_nul && (self.position < self.capacity || !appends)
            {
                self.start
                    .add(self.position.min(self.capacity - 1))
                    .write(0);
            }
            self.len = self.len.max(self.position);
            if len == 0 { Err(ENOSPC) } else { Ok(len) }
        }
    }

    /// Makes a growing block's data at least this long. All that follows the data is zeros.
    fn extend_to(&mut self, len: usize) -> Result<(), i32> {
        if len >= self.capacity {
            let capacity = len.saturating_add(1).max(2 * self.capacity);
            // SAFETY: the block is the stream's own, and its new part is within the new size.
            unsafe {
                let block = realloc(self.start.cast(), capacity).cast::<u8>();
                if block.is_null() {
                    return Err(ENOMEM);
                }
                fill(block.add(self.capacity), 0, capacity - self.capacity);
                (self.start, self.capacity) = (block, capacity);
            }
        }
        self.len = self.len.max(len);
        Ok(())
    }

    /// As the host's `lseek`.
    #[inline(never)]
    pub(super) fn seek(&mut self, offset: i64, whence: i32) -> Result<u64, i32> {
        let bases = [0, self.position, self.len];
        let base = bases.get(whence as usize).ok_or(EINVAL)?;
        let position = base.checked_add_signed(offset as isize).ok_or(EINVAL)?;
        match self.kind {
            Kind::Fixed { .. } if position > self.capacity => return Err(EINVAL),
            Kind::Fixed { .. } => {}
            Kind::Growing(..) => self.extend_to(position)?,
        }
        self.position = position;
        self.publish();
        Ok(position as u64)
    }
}
