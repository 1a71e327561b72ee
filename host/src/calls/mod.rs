//! Host calls: kernels call the user's handlers. [`gpuc_proto::call`] has the format.

mod call;
mod handlers;
mod schedule;

use std::io;
use std::sync::Arc;

use gpuc_proto::call::{MAX_BUFFER_BYTES, Request, cost};
use tokio::sync::watch;

use crate::record::Message;
use crate::ring::BadRecord;
use crate::{Mailbox, State};
use call::Reply;
pub use call::{Call, Lane};
pub use handlers::{CallError, Handlers};
use schedule::Scheduler;

/// Gathers the messages of each record into calls.
pub(crate) struct Calls {
    mailbox: Arc<Mailbox>,
    scheduler: Scheduler,
    /// The current record's, in the order of their first lanes.
    gathered: Vec<Call>,
    /// How many of its lanes post, and the longest of their buffers.
    posted: (u32, u32),
    /// One that has ended, so that an immediate handler's call allocates nothing.
    spare: Call,
}

impl Calls {
    /// # Panics
    /// Outside a tokio runtime.
    pub fn new(
        mailbox: Arc<Mailbox>,
        handlers: Handlers,
        state: watch::Sender<State>,
    ) -> io::Result<Self> {
        Ok(Self {
            scheduler: Scheduler::start(Arc::clone(&mailbox), handlers, state)?,
            mailbox,
            gathered: Vec::new(),
            posted: (0, 0),
            spare: Call::default(),
        })
    }

    /// Adds a lane that waits at `cell`, or one that posts.
    pub fn add(&mut self, cell: Option<usize>, mut message: Message) -> Result<(), BadRecord> {
        let request = Request::from_word(message.body.word());
        if request.bytes > MAX_BUFFER_BYTES {
            return Err(BadRecord::Unknown("buffer size"));
        }
        let reply = cell.map(|cell| Reply {
            cell,
            staged: Some(message.body.word()).filter(|_| request.is_staged()),
        });
        let staged = reply.and_then(|reply| reply.staged);
        if staged.is_some_and(|at| self.mailbox.staged(at, request.bytes.into()).is_none()) {
            return Err(BadRecord::Unknown("staging area"));
        }
        if reply.is_none() {
            self.posted = (self.posted.0 + 1, self.posted.1.max(request.bytes));
        }

        let is_same = |call: &Call| (call.id(), call.is_answered()) == (request.id, cell.is_some());
        let index = self.gathered.iter().position(is_same).unwrap_or_else(|| {
            let call = std::mem::take(&mut self.spare).reuse(request.id);
            self.gathered.push(call);
            self.gathered.len() - 1
        });
        let buffer = self.gathered[index].add(message.sender(), request, reply);
        if let Some(offset) = staged {
            self.mailbox.read_staged(offset, buffer);
        } else {
            let sent = message.body.take(buffer.len());
            buffer[..sent.len()].copy_from_slice(sent);
        }
        Ok(())
    }

    /// Starts the calls that have been gathered, and says whether any is answered.
    #[inline]
    pub fn start(&mut self) -> Result<bool, BadRecord> {
        if self.gathered.is_empty() {
            return Ok(false);
        }
        let (lanes, longest) = std::mem::take(&mut self.posted);
        let (credit, mut is_answered) = (cost(lanes, longest), false);
        let calls = self.gathered.drain(..);
        self.scheduler.borrow(credit)?;
        for call in calls {
            is_answered |= call.is_answered();
            if let Some(ended) = self.scheduler.run(call)? {
                self.spare = ended;
            }
        }
        if credit != 0 {
            self.scheduler.repay(credit);
        }
        Ok(is_answered)
    }

    /// Runs `then` once every posted call so far has ended.
    pub fn after_posted(&self, then: impl FnOnce() + Send + 'static) {
        self.scheduler.after_posted_calls(then);
    }
}
