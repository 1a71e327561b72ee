//! What a program's heap reports.

use std::{fmt, iter};

use gpuc_proto::heap::{Block, MOST_LEAKS_LISTED, Report, Thread, Usage};

use crate::ThreadId;
use crate::record::Message;

/// The reports that do not end the program.
#[derive(Clone, Debug, Default)]
pub struct HeapReports {
    /// The first thread that found no room, and the bytes that it asked for.
    pub exhausted: Option<(ThreadId, u64)>,
    /// The first few blocks that a checked heap still held at the end.
    pub leaks: Vec<Leak>,
    /// Sent as the program ends normally.
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug)]
pub struct Leak(Block);

/// A misuse that a checked heap has found. The thread is the one that found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HeapFault {
    #[error(
        "double free in {}: the {} bytes at {:#x} were already freed by {}",
        .0, .1.bytes, .1.address, thread_id(.1.thread)
    )]
    DoubleFree(ThreadId, Block),
    #[error(
        "heap overrun, found at free in {}: something wrote past the end of the {} bytes at {:#x}, \
         allocated by {}",
        .0, .1.bytes, .1.address, thread_id(.1.thread)
    )]
    Overrun(ThreadId, Block),
    #[error(
        "foreign pointer given to the heap in {0}: {1:#x} is not the start of a block from malloc, \
         or the bytes just before it were overwritten"
    )]
    ForeignPointer(ThreadId, u64),
}

impl HeapReports {
    /// Keeps a report, or returns it if it ends the program.
    pub(crate) fn receive(&mut self, report: Report, mut message: Message) -> Option<HeapFault> {
        let thread = message.sender();
        let mut next_words = || -> [u64; 4] { std::array::from_fn(|_| message.body.word()) };
        let words = next_words();
        let block: Block = bytemuck::cast(words);
        match report {
            Report::Exhausted => self.exhausted = Some((thread, block.bytes)),
            Report::Usage => self.usage = Some(bytemuck::cast(words)),
            Report::Leaks => {
                // Past its end, a message reads as zeros.
                self.leaks = iter::successors(Some(block), |_| Some(bytemuck::cast(next_words())))
                    .take(MOST_LEAKS_LISTED as usize)
                    .take_while(|block| block.address != 0)
                    .map(Leak)
                    .collect();
            }
            Report::DoubleFree => return Some(HeapFault::DoubleFree(thread, block)),
            Report::Overrun => return Some(HeapFault::Overrun(thread, block)),
            Report::ForeignPointer => {
                return Some(HeapFault::ForeignPointer(thread, block.address));
            }
        }
        None
    }

    /// What to tell the user if the heap has run out. `setting` is the flag or variable for its size.
    pub fn exhaustion_hint(&self, setting: &str) -> Option<String> {
        self.exhausted.map(|(thread, bytes)| {
            format!("the heap had no room for {bytes} bytes in {thread}; {setting} sets its size")
        })
    }
}

fn thread_id(thread: Thread) -> ThreadId {
    let [y, z] = thread.block_y_z.map(u32::from);
    ThreadId {
        block: [thread.block_x, y, z],
        thread: thread.in_block.map(u32::from),
    }
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Block { address, bytes, .. } = self.0;
        let owner = thread_id(self.0.thread);
        write!(f, "{bytes} bytes at {address:#x}, allocated by {owner}")
    }
}
