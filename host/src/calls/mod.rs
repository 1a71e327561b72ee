//! Host calls: kernels call the user's handlers. [`gpuc_proto::call`] has the format.

mod call;
mod handlers;
mod schedule;
pub mod slots;

use std::io;
use std::sync::Arc;

use gpuc_proto::call::{MAX_BUFFER_BYTES, Request, cost};
use gpuc_proto::ring::RunHeader;

use crate::Mailbox;
use crate::failure::BadRecord;
use crate::record::Message;
use crate::state::StateSender;
pub use call::{Call, Lane};
pub use handlers::Handlers;
use schedule::Scheduler;
use slots::SlotReader;

/// Turns the requests in the call slots, and the posted messages of each record, into calls.
pub(crate) struct Calls {
    mailbox: Arc<Mailbox>,
    scheduler: Scheduler,
    reader: Box<SlotReader>,
    warp_calls: WarpCalls,
    /// How many lanes of the current record post, and the longest of their buffers.
    posted: (u32, u32),
}

/// The calls of one warp, which has one for each id.
#[derive(Default)]
struct WarpCalls {
    /// In the order of their first lanes.
    calls: Vec<Call>,
    /// A finished call, whose memory is used again so that an immediate handler allocates nothing.
    spare: Call,
}

impl WarpCalls {
    fn call(&mut self, id: u32, slot: Option<u32>, warp: &RunHeader) -> &mut Call {
        let index = self.calls.iter().position(|call| call.id() == id);
        match index {
            Some(index) => &mut self.calls[index],
            None => (self.calls).push_mut(std::mem::take(&mut self.spare).reuse(id, slot, warp)),
        }
    }

    /// Sorts the lanes of a request by their ids, and fetches their staged buffers.
    #[cold]
    fn add_callers(&mut self, reader: &SlotReader, slot: u32, mailbox: &Mailbox) {
        for caller in reader.callers() {
            let (request, offset) = (caller.request, caller.words[0]);
            let call = self.call(request.id, Some(slot), reader.warp());
            let buffer = call.add(caller.lane, request.bytes, offset as u32);
            if request.is_staged() {
                mailbox.read_staged(offset, buffer);
            } else {
                buffer.copy_from_slice(&bytemuck::bytes_of(caller.words)[..buffer.len()]);
            }
        }
    }

    fn start(&mut self, scheduler: &Scheduler) -> Result<(), BadRecord> {
        for mut call in self.calls.drain(..) {
            scheduler.run(&mut call)?;
            self.spare = call;
        }
        Ok(())
    }
}

impl Calls {
    /// # Panics
    /// Outside a tokio runtime.
    pub fn new(mailbox: Arc<Mailbox>, handlers: Handlers, state: StateSender) -> io::Result<Self> {
        Ok(Self {
            scheduler: Scheduler::start(Arc::clone(&mailbox), handlers, state)?,
            mailbox,
            reader: Box::default(),
            warp_calls: WarpCalls::default(),
            posted: (0, 0),
        })
    }

    /// Starts each complete answered call whose ticket the ring's `read_position` has reached.
    /// Returns how many warps have called.
    #[inline]
    pub fn start_answered(&mut self, read_position: u64) -> Result<u64, BadRecord> {
        let (words, mut from, mut count) = (self.mailbox.reply_words(), 0, 0);
        while let Some(slot) = slots::next_rung(words, from) {
            from = slot + 1;
            slots::prefetch(words, slot);
            if !self.reader.take(words, slot, read_position)? {
                continue;
            }
            count += 1;
            if let Some(call) = self.reader.plain_call() {
                self.scheduler.run(call)?;
            } else {
                self.warp_calls
                    .add_callers(&self.reader, slot, &self.mailbox);
                self.warp_calls.start(&self.scheduler)?;
            }
        }
        Ok(count)
    }

    /// Whether a doorbell has been rung for a request that has not been taken.
    pub fn is_any_rung(&self) -> bool {
        slots::next_rung(self.mailbox.reply_words(), 0).is_some()
    }

    /// Adds a lane of the current record.
    pub fn add_posted(&mut self, mut message: Message) -> Result<(), BadRecord> {
        let request = Request::from_word(message.body.word());
        if request.bytes > MAX_BUFFER_BYTES {
            return Err(BadRecord::Unknown("buffer size"));
        }
        self.posted = (self.posted.0 + 1, self.posted.1.max(request.bytes));
        let call = self.warp_calls.call(request.id, None, message.header);
        let buffer = call.add(message.lane, request.bytes, 0);
        let sent = message.body.take(buffer.len());
        buffer[..sent.len()].copy_from_slice(sent);
        Ok(())
    }

    /// Starts the posted calls of the current record.
    #[inline]
    pub fn start_posted(&mut self) -> Result<(), BadRecord> {
        if self.warp_calls.calls.is_empty() {
            return Ok(());
        }
        let (lanes, longest) = std::mem::take(&mut self.posted);
        let credit = cost(lanes, longest);
        (self.scheduler.take_credit(credit)).inspect_err(|_| self.warp_calls.calls.clear())?;
        self.warp_calls.start(&self.scheduler)?;
        self.scheduler.return_credit(credit);
        Ok(())
    }

    /// Runs `then` once every posted call so far has ended.
    pub fn after_posted(&self, then: impl FnOnce() + Send + 'static) {
        self.scheduler.after_posted_calls(then);
    }
}
