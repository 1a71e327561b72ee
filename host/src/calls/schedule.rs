//! Which thread runs a call, and when.
//!
//! Posted calls, and whatever has to come after them, go through one queue with a thread of its
//! own. The queue never blocks the polling thread: the device's credit keeps it short. While it is
//! empty the polling thread does its work, unless that may block.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use gpuc_proto::call::{MAX_BACKLOG, MAX_BUFFER_BYTES, ROWS, cost};
use gpuc_proto::ring::{MAX_LANES, REPLY_SLOTS};
use gpuc_proto::system::STAGING_BYTES;
use tokio::runtime::Handle;

use super::handlers::Handler;
use super::{Call, Handlers, slots};
use crate::failure::BadRecord;
use crate::state::StateSender;
use crate::{CallError, Failure, Mailbox};

/// The largest cost of open posted calls, and of open answered ones, that a correct device can reach.
const MAX_POSTED: u64 = MAX_BACKLOG + cost(MAX_LANES, MAX_BUFFER_BYTES);
const MAX_ANSWERED: u64 = STAGING_BYTES as u64 + cost(REPLY_SLOTS * MAX_LANES, 8 * ROWS);

enum Job {
    Run(Call),
    /// Gives a record's credit back to the device.
    ReturnCredit(u64),
    Notify(Box<dyn FnOnce() + Send>),
}

struct Shared {
    mailbox: Arc<Mailbox>,
    handlers: Handlers,
    runtime: Handle,
    state: StateSender,
    /// Jobs that are in the queue or running on its thread.
    queued: AtomicUsize,
    credit_returned: AtomicU64,
    /// The cost of the answered calls that the polling thread has handed to other threads.
    answered_cost: AtomicU64,
}

pub(super) struct Scheduler {
    shared: Arc<Shared>,
    queue: mpsc::Sender<Job>,
    credit_taken: u64,
}

impl Scheduler {
    pub fn start(
        mailbox: Arc<Mailbox>,
        handlers: Handlers,
        state: StateSender,
    ) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            mailbox,
            handlers,
            runtime: Handle::current(),
            state,
            queued: AtomicUsize::new(0),
            credit_returned: AtomicU64::new(0),
            answered_cost: AtomicU64::new(0),
        });
        let (queue, jobs) = mpsc::channel();
        let worker = Arc::clone(&shared);
        thread::Builder::new()
            .name("gpuc-calls".into())
            .spawn(move || jobs.into_iter().for_each(|job| worker.work(job)))?;
        Ok(Self {
            shared,
            queue,
            credit_taken: 0,
        })
    }

    /// Notes the credit that a record's posted calls hold until it is returned.
    pub fn take_credit(&mut self, cost: u64) -> Result<(), BadRecord> {
        if self.credit_taken + cost - self.shared.credit_returned.load(Ordering::Relaxed)
            > MAX_POSTED
        {
            return Err(BadRecord::Backlog);
        }
        self.credit_taken += cost;
        Ok(())
    }

    /// Gives credit back once the calls so far have ended.
    pub fn return_credit(&self, cost: u64) {
        if self.is_idle() {
            self.shared.return_credit(cost);
        } else {
            self.enqueue(Job::ReturnCredit(cost));
        }
    }

    /// A call that ends at once keeps its memory, which can be used again. Any other is left empty.
    pub fn run(&self, call: &mut Call) -> Result<(), BadRecord> {
        let shared = &self.shared;
        if !self.is_idle() {
            self.enqueue(Job::Run(self.admit(call)?));
            return Ok(());
        }
        match shared.handlers.find(call.id()) {
            Some(handler) if !handler.is_immediate && call.is_answered() => {
                shared.spawn(handler, self.admit(call)?);
            }
            Some(handler) if !handler.is_immediate => self.enqueue(Job::Run(self.admit(call)?)),
            handler => {
                let outcome = shared.run(handler, call);
                shared.end(call, outcome);
            }
        }
        Ok(())
    }

    /// Takes a call to hand to another thread. It fails if impossibly many are open.
    fn admit(&self, call: &mut Call) -> Result<Call, BadRecord> {
        if call.is_answered() {
            let (open, cost) = (&self.shared.answered_cost, call.cost());
            if open.load(Ordering::Relaxed) + cost > MAX_ANSWERED {
                return Err(BadRecord::Backlog);
            }
            open.fetch_add(cost, Ordering::Relaxed);
        }
        Ok(std::mem::take(call).shrunk())
    }

    pub fn after_posted_calls(&self, then: impl FnOnce() + Send + 'static) {
        if self.is_idle() {
            then();
        } else {
            self.enqueue(Job::Notify(Box::new(then)));
        }
    }

    fn is_idle(&self) -> bool {
        // Acquires what the handlers of the queue have done.
        self.shared.queued.load(Ordering::Acquire) == 0
    }

    fn enqueue(&self, job: Job) {
        self.shared.queued.fetch_add(1, Ordering::Relaxed);
        let sent = self.queue.send(job);
        sent.expect("the queue's thread catches panics, and ends only after its sender");
    }
}

impl Shared {
    fn work(self: &Arc<Self>, job: Job) {
        match job {
            Job::Run(call) => match self.handlers.find(call.id()) {
                Some(handler) if !handler.is_immediate && call.is_answered() => {
                    self.spawn(handler, call);
                }
                handler => self.run_admitted(handler, call),
            },
            Job::ReturnCredit(cost) => self.return_credit(cost),
            Job::Notify(then) => then(),
        }
        self.queued.fetch_sub(1, Ordering::Release);
    }

    fn spawn(self: &Arc<Self>, handler: Handler, call: Call) {
        let shared = Arc::clone(self);
        self.runtime
            .spawn_blocking(move || shared.run_admitted(Some(handler), call));
    }

    fn run_admitted(&self, handler: Option<Handler>, mut call: Call) {
        let outcome = self.run(handler, &mut call);
        if call.is_answered() {
            // First, because the lanes may call again as soon as they have their answers.
            self.answered_cost.fetch_sub(call.cost(), Ordering::Relaxed);
        }
        self.end(&call, outcome);
    }

    fn run(&self, handler: Option<Handler>, call: &mut Call) -> Result<(), CallError> {
        let handler = handler.ok_or(CallError::NoHandler)?;
        handler.run(call, &self.runtime)
    }

    fn end(&self, call: &Call, outcome: Result<(), CallError>) {
        if let Some(slot) = call.slot {
            slots::answer_call(&self.mailbox, slot, call, outcome.err());
        } else if let Err(error) = outcome {
            let (id, thread) = (call.id(), call.first_thread());
            self.state.fail(Failure::PostedCall { id, thread, error });
        }
    }

    /// Only one thread at a time: the queue's, or the polling thread while the queue is idle.
    fn return_credit(&self, cost: u64) {
        let before = self.credit_returned.fetch_add(cost, Ordering::Relaxed);
        self.mailbox.set_served_cost(before + cost);
    }
}
