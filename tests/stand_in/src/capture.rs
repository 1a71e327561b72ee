//! The captures of graphs that are under way, and the calls that they forbid.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard};

use crate::Status;
use crate::job::Job;

const GLOBAL: c_int = 0;
pub const RELAXED: c_int = 2;

/// Makes a job, as often as its graph is launched.
pub type Node = Box<dyn Fn(usize) -> Job + Send>;

pub struct Capture {
    pub stream: usize,
    pub device: c_int,
    pub is_blocking: bool,
    pub is_relaxed: bool,
    /// `None` once it is spoilt.
    pub nodes: Option<Vec<Node>>,
}

thread_local! {
    pub static MODE: Cell<c_int> = const { Cell::new(GLOBAL) };
}

pub fn captures() -> MutexGuard<'static, Vec<Capture>> {
    static CAPTURES: Mutex<Vec<Capture>> = Mutex::new(Vec::new());
    CAPTURES.lock().unwrap()
}

/// Fails with `error` if any capture is chosen, and spoils those.
pub fn spoil(error: Status, chosen: impl Fn(&Capture) -> bool) -> Result<(), Status> {
    let mut outcome = Ok(());
    for capture in captures().iter_mut().filter(|capture| chosen(capture)) {
        (capture.nodes, outcome) = (None, Err(error));
    }
    outcome
}

pub fn forbid_during_capture() -> Result<(), Status> {
    let is_strict = |capture: &Capture| !capture.is_relaxed && MODE.get() != RELAXED;
    spoil(Status::CaptureUnsupported, is_strict)
}

/// For what no mode allows.
pub fn forbid_while_any_captures(device: c_int) -> Result<(), Status> {
    spoil(Status::CaptureUnsupported, |it| it.device == device)
}
