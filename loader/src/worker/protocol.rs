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
    Launch(Job),
    /// Ends the running launch, on the simulator. It has no reply of its own.
    Interrupt,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub kernel: String,
    pub grid: Grid,
    /// Parameters after the four that every kernel takes.
    pub arguments: Vec<u64>,
    /// A new seed for the simulator.
    pub seed: Option<u64>,
}

impl Job {
    pub fn new(kernel: &str, grid: Grid) -> Self {
        Self {
            kernel: kernel.to_owned(),
            grid,
            arguments: Vec::new(),
            seed: None,
        }
    }
}

/// An error is a message for the user.
pub type Reply<T> = Result<T, String>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Loaded {
    pub device: Description,
    pub has_tests: bool,
}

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
