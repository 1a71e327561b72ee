//! What the supervisor and its worker say to each other, as lines of JSON on a socket.
//!
//! Both are the same executable, so this needs no version.

use std::os::fd::RawFd;

use serde::{Deserialize, Serialize};

use crate::backend::{Description, SimCounters, Stop};
use crate::heap::HeapStats;
use crate::options::{Grid, Options};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The first request. The worker has inherited the mailbox under that number.
    Load {
        options: Box<Options>,
        mailbox: RawFd,
    },
    Launch {
        kernel: String,
        grid: Grid,
    },
    /// Ends the running launch, on the simulator. It has no reply of its own.
    Interrupt,
}

/// An error is a message for the user.
pub type Reply<T> = Result<T, String>;

pub type Loaded = Description;

#[derive(Debug, Serialize, Deserialize)]
pub struct Launched {
    /// The OR of what the threads have returned, or why they did not.
    pub end: Result<u32, Stop>,
    pub seconds: f64,
    pub counters: Option<SimCounters>,
    pub heap: Option<HeapStats>,
}

pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("every message is plain data");
    line.push(b'\n');
    line
}
