//! What a program's heap reports.

use std::fmt;

use gpuc_proto::heap::{Block, MOST_LEAKS_LISTED, Report, Thread, Usage};

use crate::record::Message;
use crate::ring::BadRecord;
use crate::{Ending, State, ThreadId};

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

/// A misuse that a checked heap has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapFault {
    report: Report,
    finder: ThreadId,
    block: Block,
}

pub(crate) fn note(state: &mut State, mut message: Message) -> Result<(), BadRecord> {
    let report = Report::from_detail(message.head.detail());
    let report = report.ok_or(BadRecord::Unknown("heap report"))?;
    let mut next_words = || -> [u64; 4] { std::array::from_fn(|_| message.body.word()) };
    let words = next_words();
    let block: Block = bytemuck::cast(words);
    let heap = &mut state.heap;
    match report {
        Report::Exhausted => heap.exhausted = Some((message.sender(), block.bytes)),
        Report::Usage => heap.usage = Some(bytemuck::cast(words)),
        Report::Leaks => {
            // Past its end, a message reads as zeros.
            heap.leaks = std::iter::successors(Some(block), |_| Some(bytemuck::cast(next_words())))
                .take(MOST_LEAKS_LISTED as usize)
                .take_while(|block| block.address != 0)
                .map(Leak)
                .collect();
        }
        Report::DoubleFree | Report::ForeignPointer | Report::Overrun => {
            state.ending.get_or_insert(Ending::Heap(HeapFault {
                report,
                finder: message.sender(),
                block,
            }));
        }
    }
    Ok(())
}

fn thread_id(thread: Thread) -> ThreadId {
    let [y, z] = thread.block_y_z.map(u32::from);
    ThreadId {
        block: [thread.block_x, y, z],
        thread: thread.in_block.map(u32::from),
    }
}

impl fmt::Display for Leak {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Block { address, bytes, .. } = self.0;
        let owner = thread_id(self.0.thread);
        write!(
            formatter,
            "{bytes} bytes at {address:#x}, allocated by {owner}"
        )
    }
}

impl fmt::Display for HeapFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Block { address, bytes, .. } = self.block;
        let (finder, other) = (self.finder, thread_id(self.block.thread));
        match self.report {
            Report::DoubleFree => write!(
                formatter,
                "double free in {finder}: the {bytes} bytes at {address:#x} were already freed by \
                 {other}"
            ),
            Report::Overrun => write!(
                formatter,
                "heap overrun, found at free in {finder}: something wrote past the end of the \
                 {bytes} bytes at {address:#x}, allocated by {other}"
            ),
            _ => write!(
                formatter,
                "foreign pointer given to the heap in {finder}: {address:#x} is not the start of \
                 a block from malloc, or the bytes just before it were overwritten"
            ),
        }
    }
}
