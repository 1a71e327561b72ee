//! Every stream, by its handle.

use core::cell::UnsafeCell;

use gpuc_proto::system::{MAX_HANDLES, STDIN};

use super::lock::{Lock, Turn};
use super::mode::Mode;
use super::owner::{NO_STREAM, Owner};
use super::{File, Stream, host_buffer, memory, orientation};
use crate::arch::{Atomic32, Group, HostVisible, Rmw};

struct Entry {
    lock: Lock,
    file: UnsafeCell<File>,
    stream: UnsafeCell<Stream>,
    /// [`ATTACHMENT`] as the stream has last seen it.
    attachment: UnsafeCell<u32>,
}

// SAFETY: the lock guards the stream, and `file` is written before the program has its address.
unsafe impl Sync for Entry {}

type Table = [Entry; MAX_HANDLES as usize];

const fn empty() -> Entry {
    Entry {
        lock: Lock::new(),
        file: UnsafeCell::new(File::buffered(STDIN)),
        stream: UnsafeCell::new(Stream::STDIN),
        attachment: UnsafeCell::new(0),
    }
}

/// Entries are never freed, so `exit` can walk them while other threads open and close files.
static TABLE: Table = [const { empty() }; _];
static MEMORY_STREAMS: Table = [const { empty() }; _];
static HIGHEST_HANDLE: Atomic32 = Atomic32::new(0);

/// A detach closes the files and frees their buffers, and a later attach changes this number.
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_attachment"))]
static ATTACHMENT: HostVisible<u32> = HostVisible::new(0);

#[inline]
fn entry(handle: u32) -> &'static Entry {
    let table = if memory::is_behind(handle) {
        &MEMORY_STREAMS
    } else {
        &TABLE
    };
    &table[(handle % MAX_HANDLES) as usize]
}

/// Puts a new stream under its handle, and returns its `FILE`.
pub fn install(opened: u64, mode: Mode) -> &'static File {
    let number = opened as u32;
    if !memory::is_behind(number) {
        HIGHEST_HANDLE.fetch(Rmw::Max, number);
    }
    orientation::forget(number);
    with(number, |own| {
        own.release();
        *own = Stream::new(opened, mode);
    });
    let file = entry(number).file.get();
    // SAFETY: no other thread has this handle yet.
    unsafe {
        file.write(File::buffered(number));
        &*file
    }
}

/// The `FILE` of a handle that has a stream.
pub fn file(handle: u32) -> &'static File {
    // SAFETY: it was written before the program had the handle's stream.
    unsafe { &*entry(handle).file.get() }
}

/// Whether a pointer is to one of the table's `FILE`s. It is not followed.
#[inline]
pub fn holds(file: *const File) -> bool {
    TABLE.as_ptr_range().contains(&file.cast())
}

pub(super) fn note_waiting(handle: u32) {
    entry(handle).lock.note_waiting();
}

/// Calls `body` on every lane that is here, until each has had one call with its stream locked.
/// The lanes are passed as a group, so that those without a stream can help.
///
/// Without `may_block`, a lane skips a stream whose holder waits for input.
#[inline(always)]
pub fn in_turns(handle: u32, may_block: bool, mut body: impl FnMut(Group, Option<&mut Stream>)) {
    let _owner = may_block.then(|| Owner::of(handle));
    let (group, mut turn) = (Group::active(), Turn::Pending);
    loop {
        // SAFETY: this lane's state is that of its last turn.
        turn = unsafe { next_turn(handle, group, turn, may_block) };
        if turn == Turn::AllDone {
            return;
        }
        // SAFETY: the lock is held.
        body(
            group,
            (turn == Turn::Holding).then(|| unsafe { unlocked(handle) }),
        );
    }
}

/// Collective: ends the group's turn, if it has had one, and starts the next.
///
/// # Safety
/// A lane that is `Holding` has the lock.
#[inline(never)]
unsafe fn next_turn(handle: u32, group: Group, turn: Turn, may_block: bool) -> Turn {
    let (entry, holds) = (entry(handle), turn == Turn::Holding);
    if group.any(holds) {
        let held = holds.then(|| {
            // SAFETY: the caller's promise.
            let stream = unsafe { &mut *entry.stream.get() };
            stream.end_call();
            stream.regular
        });
        entry.lock.end_turn(group, held);
    }
    (entry.lock).start_turn(group, turn == Turn::Pending, may_block)
}

/// Calls `body` with the stream locked.
#[inline(never)]
pub fn with<R: Default>(handle: u32, mut body: impl FnMut(&mut Stream) -> R) -> R {
    let mut result = R::default();
    in_turns(handle, true, |_, stream| {
        if let Some(stream) = stream {
            result = body(stream);
        }
    });
    result
}

/// # Safety
/// No other thread uses the stream while the result lives.
#[inline]
pub unsafe fn unlocked<'a>(handle: u32) -> &'a mut Stream {
    // SAFETY: the caller's promise.
    let stream = unsafe { &mut *entry(handle).stream.get() };
    // SAFETY: the same.
    let attachment = unsafe { &mut *entry(handle).attachment.get() };
    if host_buffer::is_used() && *attachment != *ATTACHMENT.get() {
        (*attachment, *stream) = (*ATTACHMENT.get(), Stream::STDIN);
        stream.closed = handle != STDIN;
    }
    // The standard streams are never installed.
    stream.handle = handle;
    stream
}

/// Flushes every stream. At the `end` of the program it frees their buffers too, which would
/// otherwise look like the program's own leaks.
#[inline(never)]
pub fn flush_all(end: bool) -> Option<()> {
    let mut outcome = Some(());
    for handle in 0..=HIGHEST_HANDLE.load() {
        let _owner = Owner::of(if end { NO_STREAM } else { handle });
        in_turns(handle, false, |_, stream| {
            if let Some(stream) = stream {
                outcome = stream.flush().and(outcome);
                if end {
                    stream.release();
                }
            }
        });
    }
    if memory::is_used() {
        outcome = flush_memory_streams(end).and(outcome);
    }
    outcome
}

/// At the end, their memory may be gone, and nothing could read it.
#[inline(never)]
fn flush_memory_streams(end: bool) -> Option<()> {
    let mut outcome = Some(());
    for handle in memory::handles() {
        let _owner = Owner::of(if end { NO_STREAM } else { handle });
        in_turns(handle, false, |_, stream| match stream {
            Some(stream) if end => stream.release(),
            Some(stream)
                if stream.unwritten() != 0
                    // SAFETY: a stream with output is open, and its lock is held.
                    && unsafe { memory::of(handle) }.is_in_reach() =>
            {
                outcome = stream.flush().and(outcome);
            }
            _ => {}
        });
    }
    outcome
}
