//! What the program has closed of `stdout` and `stderr`.
//!
//! The host drops text for a closed stream. This only lets a call fail without asking it, and costs
//! nothing in a program that closes nothing. The flags guard no memory, so they need no ordering.

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::{Request, STDIN};

use crate::arch::{Atomic32, Rmw};
use crate::errno::{self, EBADF};
use crate::file::orientation;
use crate::link_time;
use crate::rpc::system::request;

/// The descriptor that the program started with is gone, so the number is like any other.
const WAS_CLOSED: u32 = 1;
/// No file has the number now.
const NO_DESCRIPTOR: u32 = 2;
/// `fclose` has ended the `FILE`.
const NO_STREAM: u32 = 4;
/// The error indicator.
const FAILED: u32 = 8;

static FLAGS: [Atomic32; 2] = [const { Atomic32::new(0) }; _];

#[inline]
fn flags_of(handle: u32) -> Option<&'static Atomic32> {
    let flags = FLAGS.get(handle.wrapping_sub(STDOUT) as usize);
    flags.filter(|_| link_time::closing::is_used())
}

#[inline]
fn has(handle: u32, wanted: u32) -> bool {
    flags_of(handle).is_some_and(|flags| flags.load() & wanted != 0)
}

#[inline]
fn set(handle: u32, bits: u32) {
    if let Some(flags) = flags_of(handle) {
        flags.fetch(Rmw::Or, bits);
    }
}

#[inline]
fn clear(handle: u32, bits: u32) {
    if let Some(flags) = flags_of(handle) {
        flags.fetch(Rmw::And, !bits);
    }
}

/// Closes any descriptor, and with `ends_stream` the posted `FILE` that has its number.
#[inline]
pub fn close(handle: u32, ends_stream: bool) -> Option<()> {
    link_time::closing::mark();
    let stream = if ends_stream { NO_STREAM } else { 0 };
    // Before the host frees the number, which another thread may then be given.
    set(handle, WAS_CLOSED | NO_DESCRIPTOR | stream);
    let kind = match handle {
        STDIN | STDOUT | STDERR => Request::CloseStandard,
        _ => Request::Close,
    };
    errno::report(request(kind, [handle.into(), ends_stream.into(), 0])).map(drop)
}

/// A new file has this number.
#[inline]
pub fn note_opened(handle: u32) {
    clear(handle, NO_DESCRIPTOR);
}

/// `dup2` has put another file in this number's place.
#[inline]
pub fn note_replaced(handle: u32) {
    link_time::closing::mark();
    set(handle, WAS_CLOSED);
    note_opened(handle);
}

/// `freopen` has given the stream a new file.
#[inline]
pub fn note_reopened(stream: u32) {
    clear(stream, NO_DESCRIPTOR | NO_STREAM | FAILED);
}

/// Whether this is descriptor 1 or 2, and has never been closed or replaced.
#[inline]
pub fn is_original_output(handle: u32) -> bool {
    matches!(handle, STDOUT | STDERR) && !has(handle, WAS_CLOSED)
}

/// Fails as a write to a closed stream does. C buffers `stdout`, so there a closed descriptor shows
/// only at the next flush.
#[inline]
pub fn check(stream: u32) -> Option<()> {
    orientation::choose(stream, orientation::BYTES);
    let unbuffered = if stream == STDERR { NO_DESCRIPTOR } else { 0 };
    if has(stream, NO_STREAM | unbuffered) {
        set(stream, FAILED);
        errno::set(EBADF);
        return None;
    }
    Some(())
}

/// For a flush: fails if the host has dropped text of `stdout` since the last one.
#[inline]
pub fn check_dropped() -> Option<()> {
    if has(STDOUT, WAS_CLOSED)
        && errno::report(request(Request::CheckDropped, [STDOUT.into(), 0, 0])).is_none()
    {
        set(STDOUT, FAILED);
        return None;
    }
    Some(())
}

#[inline]
pub fn has_ended(stream: u32) -> bool {
    has(stream, NO_STREAM)
}

#[inline]
pub fn has_failed(stream: u32) -> bool {
    has(stream, FAILED)
}

#[inline]
pub fn clear_failure(stream: u32) {
    clear(stream, FAILED);
}
