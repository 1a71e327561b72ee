//! The thread that polls the ring.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::sync::{oneshot, watch};

use crate::dispatch::Services;
use crate::output::{Destination, Output, Stream};
use crate::ring::{BadRecord, Reader};
use crate::system::{Access, Handles, Reopenable, System};
use crate::testing::Log;
use crate::{Ending, HeapReports, Mailbox};

/// How long the thread polls without sleeping after the last record, so that a caller who waits
/// for answers gets them at once.
const SPIN: Duration = Duration::from_micros(200);
/// After that it sleeps for this fraction of the time that it has been idle, up to a limit.
const SLEEP_DIVISOR: u32 = 8;
const LONGEST_SLEEP: Duration = Duration::from_millis(5);

/// Why the server cannot go on serving.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Record(#[from] BadRecord),
    #[error("cannot write to {0}: {1}")]
    Output(Stream, Arc<io::Error>),
}

/// What the server has seen.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The first request to end the program.
    pub ending: Option<Ending>,
    /// The first failure.
    pub failure: Option<Failure>,
    /// As of the last drain: each answered record, and each whose sender found the ring full.
    pub host_waits: u64,
    pub heap: HeapReports,
}

/// How a kernel has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Every thread has returned, so every record is whole.
    Finished,
    /// Threads may have died in the middle of records. The mailbox cannot be used again.
    Dead,
}

struct Drain {
    kernel: Kernel,
    done: oneshot::Sender<()>,
}

/// Serves one mailbox until it is dropped.
pub struct Server {
    drains: mpsc::Sender<Drain>,
    state: watch::Receiver<State>,
    test_log: Arc<Mutex<Log>>,
}

impl Server {
    /// # Panics
    /// Outside a tokio runtime.
    pub fn start(mailbox: Arc<Mailbox>, destination: impl Destination) -> io::Result<Self> {
        Self::start_with(mailbox, destination, Access::Full)
    }

    /// The same, with a limit on what the program may do on the host.
    pub fn start_with(
        mailbox: Arc<Mailbox>,
        destination: impl Destination,
        access: Access,
    ) -> io::Result<Self> {
        let handles = Handles::new();
        let system = System::new(Arc::clone(&mailbox), Arc::clone(&handles), access);
        let destination = Reopenable {
            destination,
            handles,
        };
        let (drains, requests) = mpsc::channel();
        let (state, watcher) = watch::channel(State::default());
        let writer_state = state.clone();
        let output = Output::start(destination, move |stream, error| {
            fail(&writer_state, Failure::Output(stream, error.into()));
        });
        let poller = Poller {
            reader: Reader::new(Arc::clone(&mailbox), mailbox.layout()),
            services: Services::new(mailbox, output, system, state.clone()),
            state,
        };
        let test_log = Arc::clone(&poller.services.test_log);
        thread::Builder::new()
            .name("gpuc-server".into())
            .spawn(move || poller.run(&requests))?;
        Ok(Self {
            drains,
            state: watcher,
            test_log,
        })
    }

    /// What a test image has sent. Serving waits while this is held.
    pub fn test_log(&self) -> MutexGuard<'_, Log> {
        crate::dispatch::lock(&self.test_log)
    }

    /// Completes when the kernel should be stopped: it has asked to end, or serving has failed.
    pub async fn wants_stop(&self) {
        let stop = |state: &State| state.ending.is_some() || state.failure.is_some();
        let mut state = self.state.clone();
        drop(
            state
                .wait_for(stop)
                .await
                .expect("the polling thread does not panic"),
        );
    }

    /// Serves every complete record that has been published, and waits until its output is written.
    pub async fn drain(&self, kernel: Kernel) -> State {
        let (done, finished) = oneshot::channel();
        let _ = self.drains.send(Drain { kernel, done });
        finished.await.expect("the polling thread does not panic");
        self.state.borrow().clone()
    }
}

fn fail(state: &watch::Sender<State>, failure: Failure) {
    state.send_modify(|state| {
        state.failure.get_or_insert(failure);
    });
}

struct Poller {
    reader: Reader<Arc<Mailbox>>,
    services: Services,
    state: watch::Sender<State>,
}

impl Poller {
    fn run(mut self, drains: &mpsc::Receiver<Drain>) {
        let mut last_busy = Instant::now();
        loop {
            let (before, now) = (self.reader.position(), Instant::now());
            self.serve_next();
            if self.reader.position() != before {
                self.services.output.submit_if_overdue(now);
                last_busy = Instant::now();
                continue;
            }
            self.services.output.submit_if_writer_is_free();
            let idle = now.saturating_duration_since(last_busy);
            let sleep = if idle < SPIN {
                Duration::ZERO
            } else {
                (idle / SLEEP_DIVISOR).min(LONGEST_SLEEP)
            };
            match drains.recv_timeout(sleep) {
                Ok(drain) => {
                    self.drain(drain);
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

    fn drain(&mut self, Drain { kernel, done }: Drain) {
        while self.serve_next() || (kernel == Kernel::Dead && self.reader.skip_hole()) {}
        self.state
            .send_modify(|state| state.host_waits = self.services.host_waits);
        if self.services.output.is_settled() {
            let _ = done.send(());
        } else {
            self.services.output.after_writing(|_| {
                let _ = done.send(());
            });
        }
    }
}
