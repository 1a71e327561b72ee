//! The thread that polls the ring and the call slots.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};

use crate::dispatch::Services;
use crate::ring::{BadRecord, Reader};
use crate::server::fail;
use crate::{Kernel, Mailbox, State};

/// How long the thread polls without sleeping after the last record or call, so that a caller who
/// waits for answers gets them at once.
const SPIN: Duration = Duration::from_micros(200);
/// After that it sleeps for this fraction of the time that it has been idle, up to a limit.
const SLEEP_DIVISOR: u32 = 8;
const LONGEST_SLEEP: Duration = Duration::from_millis(5);
/// While records keep coming, it looks at the doorbells only this often, which costs them nothing.
const DOORBELL_PERIOD: Duration = Duration::from_micros(10);
/// How long a drain waits for a running kernel to finish a record that others stand behind.
const PATIENCE: Duration = Duration::from_secs(1);

/// Asks for a drain, and for the state at its end.
pub(crate) struct Drain(pub Kernel, pub oneshot::Sender<State>);

/// Answers a [`Drain`] as it is dropped.
struct Drained {
    state: watch::Sender<State>,
    answer: Option<oneshot::Sender<State>>,
}

impl Drop for Drained {
    /// In one step, so that a failure that does not last goes to exactly one drain.
    fn drop(&mut self) {
        self.state.send_if_modified(|state| {
            let answer = self.answer.take();
            let is_heard = answer.is_some_and(|answer| answer.send(state.clone()).is_ok());
            is_heard && state.failure.take_if(|it| !it.lasts()).is_some()
        });
    }
}

pub(crate) struct Poller {
    reader: Reader<Arc<Mailbox>>,
    mailbox: Arc<Mailbox>,
    /// Whether a kernel has died, after which the ring is in no particular state.
    has_holes: bool,
    services: Services,
    state: watch::Sender<State>,
}

impl Poller {
    pub fn new(mailbox: Arc<Mailbox>, services: Services, state: watch::Sender<State>) -> Self {
        Self {
            reader: Reader::new(Arc::clone(&mailbox), mailbox.layout()),
            mailbox,
            has_holes: false,
            services,
            state,
        }
    }

    /// Returns once the sender of `requests` has gone.
    pub fn run(mut self, requests: &mpsc::Receiver<Drain>) {
        let mut last_busy = Instant::now();
        let mut next_look = last_busy;
        loop {
            let (before, now) = (self.reader.position(), Instant::now());
            self.serve_next();
            let has_read = self.reader.position() != before;
            if !has_read || now >= next_look {
                next_look = now + DOORBELL_PERIOD;
                if self.serve_calls(self.reader.position()) {
                    last_busy = Instant::now();
                }
            }
            let mut sleep = None;
            if has_read {
                self.services.output.submit_if_overdue(now);
                last_busy = Instant::now();
            } else {
                self.services.output.submit_if_writer_is_free();
                let idle = now.saturating_duration_since(last_busy);
                if idle >= SPIN {
                    self.look_for_damage();
                    sleep = Some((idle / SLEEP_DIVISOR).min(LONGEST_SLEEP));
                }
            }
            // Also while it is busy: a kernel that never stops sending must not keep a drain waiting.
            let request = match sleep {
                Some(sleep) => requests.recv_timeout(sleep),
                None => requests.try_recv().map_err(|error| match error {
                    TryRecvError::Empty => RecvTimeoutError::Timeout,
                    TryRecvError::Disconnected => RecvTimeoutError::Disconnected,
                }),
            };
            match request {
                Ok(Drain(kernel, answer)) => {
                    self.drain(kernel, answer);
                    last_busy = Instant::now();
                }
                Err(RecvTimeoutError::Timeout) => std::hint::spin_loop(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Returns whether there was a record.
    fn serve_next(&mut self) -> bool {
        let report = |error: &BadRecord| fail(&self.state, (*error).into());
        let Ok(Some(record)) = self.reader.poll().inspect_err(report) else {
            return false;
        };
        let _ = self.services.serve(record).inspect_err(report);
        true
    }

    /// Returns whether there was an answered call that follows only tickets before `served`.
    fn serve_calls(&mut self, served: u64) -> bool {
        let outcome = self.services.calls.start_answered(served);
        let report = |error: &BadRecord| fail(&self.state, (*error).into());
        let count = outcome.inspect_err(report).unwrap_or(0);
        self.services.host_waits += count;
        count != 0
    }

    fn drain(&mut self, kernel: Kernel, answer: oneshot::Sender<State>) {
        if kernel == Kernel::Running {
            self.serve_published();
        } else {
            self.serve_to_the_horizon(false);
        }
        self.look_for_damage();
        let is_damaged = kernel == Kernel::Finished
            && self.is_sound()
            && (self.reader.is_at_a_hole() || self.services.calls.is_any_rung());
        if is_damaged {
            fail(&self.state, BadRecord::Stray.into());
        }
        if is_damaged || kernel == Kernel::Dead {
            self.has_holes = true;
            self.serve_to_the_horizon(true);
            // Whatever record a whole request still waits for will never come.
            self.serve_calls(u64::MAX);
        }
        self.state
            .send_modify(|state| state.host_waits = self.services.host_waits);
        self.services.settle(Drained {
            state: self.state.clone(),
            answer: Some(answer),
        });
    }

    /// Whether nothing has gone wrong so far.
    fn is_sound(&self) -> bool {
        let state = self.state.borrow();
        !self.has_holes && state.ending.is_none() && state.failure.is_none()
    }

    /// Finds the stray stores that spoil no record, but would lose some or leave a kernel waiting.
    fn look_for_damage(&self) {
        let is_intact = self.mailbox.is_guarded() && self.reader.looks_intact();
        if !is_intact && !self.has_holes {
            fail(&self.state, BadRecord::Stray.into());
        }
    }

    fn serve_to_the_horizon(&mut self, skips_holes: bool) {
        let horizon = self.reader.horizon();
        while self.reader.position() < horizon
            && (self.serve_next() || (skips_holes && self.reader.skip_hole()))
        {}
    }

    /// Serves up to the last record that is published now. It gives up at one that is never
    /// finished, since its kernel may have died meanwhile.
    fn serve_published(&mut self) {
        let (last, mut last_busy) = (self.reader.last_published(), Instant::now());
        while Some(self.reader.position()) <= last {
            let before = self.reader.position();
            self.serve_next();
            if self.reader.position() != before {
                last_busy = Instant::now();
            } else if last_busy.elapsed() > PATIENCE {
                return;
            } else {
                thread::yield_now();
            }
        }
    }
}
