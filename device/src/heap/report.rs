//! What the heap tells the host. An allocation that succeeds sends nothing.

use gpuc_proto::heap::{Block, MAX_BYTES, Report};
use gpuc_proto::message::Opcode;

use super::memory::Heap;
use crate::arch::{self, Group, Rmw};
use crate::exit;
use crate::rpc::{Client, Part};

/// A `Block` or a `Usage`, as it is sent.
type Words = [u64; WORDS as usize];
const WORDS: u32 = 4;

impl Heap<'_> {
    /// Collective: counts the group's requests as failed.
    #[cold]
    #[inline(never)]
    pub(super) fn note_failure(self, group: Group, bytes: u64) {
        // No host has attached this heap.
        if self.0.base == 0 {
            return;
        }
        let exhausted = group.ballot(bytes <= MAX_BYTES);
        if group.is_leader() {
            self.failed_requests().fetch(Rmw::Add, group.size().into());
        }
        if bytes <= MAX_BYTES
            && exhausted.is_leader()
            && self.was_exhausted().load() == 0
            && self.was_exhausted().fetch(Rmw::Swap, 1) == 0
        {
            let request = Block {
                bytes,
                ..Block::default()
            };
            self.report(Report::Exhausted, bytemuck::cast(request));
        }
    }

    /// Keeps a leak for [`post_leaks`](Self::post_leaks). Posting it at once would put warp
    /// collectives in a loop that may sleep.
    #[inline]
    pub(super) fn list_leak(self, number: u32, block: Block) {
        let words: Words = bytemuck::cast(block);
        for (index, word) in (number * WORDS..).zip(words) {
            self.leak_word(index).store(word);
        }
    }

    #[inline]
    pub(super) fn post_leaks(self, count: u32) {
        if count != 0 {
            let parts = [Part::words(self.leak_words(count * WORDS))];
            Client::attached().send(Group::alone(), Opcode::Heap, Report::Leaks as u32, &parts);
        }
    }

    #[inline]
    pub(super) fn report(self, report: Report, [a, b, c, d]: Words) {
        if self.0.reports != 0 {
            post(report, a, b, c, d);
        }
    }
}

/// Reports a misuse, and ends the program.
#[inline]
pub(super) fn fault(report: Report, block: Block) -> ! {
    let [a, b, c, d]: Words = bytemuck::cast(block);
    end(report, a, b, c, d)
}

// These take words one by one, which keeps them in registers and gives callers no stack frame.

#[cold]
#[inline(never)]
fn post(report: Report, a: u64, b: u64, c: u64, d: u64) {
    let words = [a, b, c, d];
    Client::attached().send(
        Group::alone(),
        Opcode::Heap,
        report as u32,
        &[Part::words(&words)],
    );
}

#[cold]
#[inline(never)]
fn end(report: Report, a: u64, b: u64, c: u64, d: u64) -> ! {
    let words = [a, b, c, d];
    exit::send_ending(
        Group::active(),
        Opcode::Heap,
        report as u32,
        &[Part::words(&words)],
    );
    arch::trap()
}
