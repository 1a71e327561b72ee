//! A server as its owner sees it: how it starts, what it has seen, and draining it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::{io, thread};

use tokio::sync::{oneshot, watch};

use crate::calls::Calls;
use crate::destination::{Destination, Stream};
use crate::dispatch::Services;
use crate::output::{self, Output};
use crate::poller::{Drain, Poller};
use crate::print::Lines;
use crate::printf::Unsupported;
use crate::ring::BadRecord;
use crate::system::{Access, Files, Handles, Reopenable, System};
use crate::testing::Log;
use crate::{CallError, Ending, Handlers, HeapReports, Mailbox, PrintSettings, Target, ThreadId};

/// How a server serves. The default is full access, no handlers, and plain text on this process's
/// streams.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub access: Access,
    pub handlers: Handlers,
    pub print: PrintSettings,
}

impl<D: Destination> From<D> for Settings {
    fn from(destination: D) -> Self {
        let mut settings = Self::default();
        settings.print.target = Target::new(destination);
        settings
    }
}

/// Something that the server could not serve, and could not tell the kernel about.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Record(#[from] BadRecord),
    #[error("cannot write to {0}: {1}")]
    Output(Stream, Arc<io::Error>),
    #[error("{thread} has posted host call {id}, but {error}")]
    PostedCall {
        id: u32,
        thread: ThreadId,
        error: CallError,
    },
    #[error("{0} has called printf with {1}")]
    Conversion(ThreadId, Unsupported),
    #[error("cannot write what a kernel has left in {}: {}", .0.display(), .1)]
    File(PathBuf, Arc<io::Error>),
}

impl Failure {
    /// Whether it spoils what comes later. One that does not is given to one drain, and forgotten.
    pub(crate) fn lasts(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Output(..))
    }
}

/// What the server has seen.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The first request to end the program.
    pub ending: Option<Ending>,
    /// The first failure that lasts, or else the first since the last drain.
    pub failure: Option<Failure>,
    /// As of the last drain: each answered record, and each whose sender found the ring full.
    pub host_waits: u64,
    pub heap: HeapReports,
}

/// The state of the kernels that use a mailbox, at a drain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Every thread has returned, so every record is whole.
    Finished,
    /// Other kernels may be running, so whole records can stand behind one that is being written.
    Running,
    /// Threads may have died in the middle of records. The mailbox cannot be used again.
    Dead,
}

/// Serves one mailbox until it is dropped.
pub struct Server {
    requests: mpsc::Sender<Drain>,
    poller: thread::JoinHandle<()>,
    state: watch::Receiver<State>,
    handles: Arc<Handles>,
    test_log: Arc<Mutex<Log>>,
    writes: Arc<AtomicUsize>,
}

impl Server {
    /// A [`Destination`] alone will do for `settings`.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    pub fn start(mailbox: Arc<Mailbox>, settings: impl Into<Settings>) -> io::Result<Self> {
        Self::with_formatting_threads(mailbox, settings.into(), output::useful_threads())
    }

    pub(crate) fn with_formatting_threads(
        mailbox: Arc<Mailbox>,
        settings: Settings,
        threads: usize,
    ) -> io::Result<Self> {
        let Settings {
            access,
            handlers,
            print,
        } = settings;
        let (lines, mut destination) = (Lines::new(&print), print.target);
        destination.open()?;
        let handles = Handles::new();
        // With a prefix or a filter, the bytes that are written are not the program's.
        let seekable = lines.is_none().then(|| destination.clone());
        let system = System::new(Arc::clone(&mailbox), Arc::clone(&handles), access, seekable);
        let destination = Reopenable {
            destination,
            handles: Arc::clone(&handles),
        };
        let (requests, received) = mpsc::channel();
        let (state, watcher) = watch::channel(State::default());
        let writer_state = state.clone();
        let output = Output::start(destination, lines, threads, move |failure| {
            fail(&writer_state, failure);
        });
        let writes = output.writes();
        let calls = Calls::new(Arc::clone(&mailbox), handlers, state.clone())?;
        let services = Services::new(Arc::clone(&mailbox), output, system, calls, state.clone());
        let test_log = Arc::clone(&services.test_log);
        let poller = Poller::new(mailbox, services, state);
        let poller = thread::Builder::new()
            .name("gpuc-server".into())
            .spawn(move || poller.run(&received))?;
        Ok(Self {
            requests,
            poller,
            state: watcher,
            handles,
            test_log,
            writes,
        })
    }

    /// What a test image has sent. Serving waits while this is held.
    pub fn test_log(&self) -> MutexGuard<'_, Log> {
        crate::dispatch::lock(&self.test_log)
    }

    /// A number that grows while the destination takes output.
    pub fn writes(&self) -> usize {
        self.writes.load(Ordering::Relaxed)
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

    /// Wakes its holder whenever the state changes from now on, and once at first.
    pub(crate) fn changes(&self) -> watch::Receiver<State> {
        let mut changes = self.state.clone();
        changes.mark_changed();
        changes
    }

    /// Writes what offload programs have left in their open files, as of the last drain.
    pub(crate) fn write_held(&self, files: Files) -> Vec<Failure> {
        self.handles.write_held(files)
    }

    /// Serves every complete record that has been published. Waits until its output is written, and
    /// until its posted host calls have ended. One of those that has failed is reported only once.
    pub async fn drain(&self, kernel: Kernel) -> State {
        let (done, finished) = oneshot::channel();
        let _ = self.requests.send(Drain(kernel, done));
        let state = finished.await.ok().filter(|_| !self.poller.is_finished());
        state.expect("the polling thread does not panic")
    }
}

pub(crate) fn fail(state: &watch::Sender<State>, failure: Failure) {
    state.send_if_modified(|state| {
        let outranks = |earlier: &Failure| failure.lasts() && !earlier.lasts();
        let is_kept = state.failure.as_ref().is_none_or(outranks);
        if is_kept {
            state.failure = Some(failure);
        }
        is_kept
    });
}
