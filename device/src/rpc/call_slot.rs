//! One round trip through a call slot. [`gpuc_proto::call`] has the format.

use core::mem::MaybeUninit;

use gpuc_proto::call::{
    Answer, Header, PENDING, ROWS, Request, doorbell_word, head_word, header_word, row_word,
};

use super::Client;
use super::answered::await_answer;
use crate::arch::{self, Group};
use crate::string::copy::copy_forward;

/// Runs `body` for each row below `rows`, which is at least 1. It is written out, because the
/// library's loops are not unrolled, and only so do the words stay in registers and their loads overlap.
macro_rules! each_row {
    ($row:ident < $rows:expr => $body:expr) => {
        each_row!($row < $rows => $body; 0 1 2 3 4 5 6 7)
    };
    ($row:ident < $rows:expr => $body:expr; $($number:literal)*) => {
        'rows: {$(
            let $row: usize = $number;
            if $row != 0 && $row as u32 >= $rows {
                break 'rows;
            }
            $body;
        )*}
    };
}

type Rows = [u64; ROWS as usize];

/// Lanes that call together through a slot which they own.
#[derive(Clone, Copy)]
pub(super) struct Callers<'a> {
    pub client: Client<'a>,
    pub group: Group,
    pub slot: u32,
    /// From [`earlier_tickets`].
    pub ticket: u64,
}

/// Collective: a ticket that is above those of all records that happen before any lane's call.
#[inline(always)]
pub(super) fn earlier_tickets(client: Client, group: Group) -> u64 {
    // Only the leader's load counts, so it must follow what the other lanes have posted or seen. No
    // test fails without this sync, because the host reads such a record long before the request is
    // whole.
    group.sync();
    client.next_ticket().load()
}

impl Callers<'_> {
    /// Collective: a call in which no buffer has over 8 bytes. Returns this lane's result.
    #[inline(always)]
    pub fn ask_with_word(self, id: u32, buffer: &mut [u8]) -> i32 {
        let (own, bytes) = (buffer.as_mut_ptr().cast::<u64>(), buffer.len() as u32);
        let is_word = own.is_aligned() && bytes == 8;
        let mut words = Rows::default();
        words[0] = if is_word {
            // SAFETY: the word is aligned, and it is the buffer.
            unsafe { arch::load_word(own) }
        } else {
            buffer.iter().rev().fold(0, |word, &byte| {
                arch::keep_loop_rolled();
                word << 8 | u64::from(byte)
            })
        };
        let answer = self.exchange(Request { id, bytes }, &mut words, 1);
        if answer.served {
            let mut word = answer.whole(words[0], 0);
            if is_word {
                // SAFETY: as above.
                unsafe { own.write(word) };
            } else {
                for byte in buffer {
                    arch::keep_loop_rolled();
                    (*byte, word) = (word as u8, word >> 8);
                }
            }
        }
        answer.result
    }

    /// Collective: a call in which `sent` goes and comes back. It takes the request's rows.
    #[inline(always)]
    pub fn ask(self, request: Request, sent: &mut [u8]) -> Answer {
        let Self {
            client,
            group,
            slot,
            ticket,
        } = self;
        Answer::from_word(ask_with_bytes(client, group, slot, ticket, request, sent))
    }

    /// Collective: sends each lane's request and its first `rows` words, and waits for the answer.
    /// That replaces the words, but for their top bits.
    #[inline(always)]
    fn exchange(self, request: Request, words: &mut Rows, rows: u32) -> Answer {
        let start = self.client.reply_word(header_word(self.slot));
        let doorbell = self.client.reply_word(doorbell_word(self.slot));
        let head = start.offset(head_word(arch::lane_id()));
        let place = |row: usize| head.offset(row_word(row as u32));
        let mut top_bits = 0;
        each_row!(row < rows => {
            place(row).store(words[row] | PENDING);
            top_bits |= ((words[row] >> 63) as u32) << row;
        });
        head.store(request.to_head(top_bits));
        if self.group.is_leader() {
            let [first, second, third] = header(self.ticket).to_words();
            start.store(first);
            start.offset(1).store(second);
            start.offset(2).store(third);
            // Last, so that the host mostly finds all the words at its first look.
            #[allow(clippy::useless_conversion, reason = "masks differ by target")]
            doorbell.store(self.group.mask().into());
        }

        Answer::from_word(await_answer(self.group, || {
            // Relaxed, so that all the loads cross the bus at once.
            each_row!(row < rows => words[row] = place(row).load());
            // Acquires whatever else the handler has written, and the host's reset of the header.
            let answer = head.load_acquire();
            let [a, b, c, d, e, f, g, h] = *words;
            ((a | b | c | d | e | f | g | h | answer) & PENDING == 0).then_some(answer)
        }))
    }
}

/// The one copy of [`Callers::ask`]. Its values are scalars, which keeps them off the stack.
#[inline(never)]
fn ask_with_bytes(
    client: Client,
    group: Group,
    slot: u32,
    ticket: u64,
    request: Request,
    sent: &mut [u8],
) -> u64 {
    let (own, bytes) = (sent.as_mut_ptr(), sent.len() as u32);
    let is_words = (own.addr() as u32 | bytes).is_multiple_of(8) && bytes != 0;
    let (mut copy, mut start) = (MaybeUninit::<Rows>::uninit(), own.cast::<u64>());
    // SAFETY: `start` has an aligned word for each row, whether it is the buffer or its copy.
    unsafe {
        if !is_words {
            start = copy.as_mut_ptr().cast();
            start.add(bytes.saturating_sub(1) as usize / 8).write(0);
            copy_small(start.cast(), own, bytes);
        }
        let answer = ask_with_words(client, group, slot, ticket, request, start);
        if !is_words && Answer::from_word(answer).served {
            copy_small(own, start.cast(), bytes);
        }
        answer
    }
}

/// It calls nothing, so that no callee's registers come on top of those that hold the rows.
///
/// # Safety
/// `start` has a word for each of the request's rows.
#[inline(never)]
unsafe fn ask_with_words(
    client: Client,
    group: Group,
    slot: u32,
    ticket: u64,
    request: Request,
    start: *mut u64,
) -> u64 {
    let (rows, mut words) = (request.rows(), Rows::default());
    // SAFETY: the caller's promise.
    each_row!(row < rows => words[row] = unsafe { arch::load_word(start.add(row)) });
    let callers = Callers {
        client,
        group,
        slot,
        ticket,
    };
    let answer = callers.exchange(request, &mut words, rows);
    if answer.served {
        let whole = |row: usize| answer.whole(words[row], row as u32);
        // SAFETY: the caller's promise.
        each_row!(row < rows => unsafe { start.add(row).write(whole(row)) });
    }
    answer.to_word()
}

/// Most buffers that are not whole words hold `int`s or `float`s, and for so few of those a plain
/// loop is the quickest.
///
/// # Safety
/// Both ranges are valid, and do not overlap.
#[inline(always)]
unsafe fn copy_small(to: *mut u8, from: *const u8, bytes: u32) {
    type Unit = MaybeUninit<u32>;
    // SAFETY: the caller's promise, and the units are aligned.
    unsafe {
        if !(to.addr() as u32 | from.addr() as u32 | bytes).is_multiple_of(4) {
            return copy_forward(to, from, bytes as usize);
        }
        for at in 0..bytes as usize / 4 {
            arch::keep_loop_rolled();
            *to.cast::<Unit>().add(at) = *from.cast::<Unit>().add(at);
        }
    }
}

#[inline(always)]
fn header(ticket: u64) -> Header {
    let ([block_x, block_y, block_z], [threads_x, threads_y, _]) =
        (arch::block_id(), arch::block_size());
    Header {
        ticket,
        block_x,
        block_y: block_y as u16,
        block_z: block_z as u16,
        leader: arch::thread_index(),
        threads_x: threads_x as u16,
        threads_y: threads_y as u16,
    }
}
