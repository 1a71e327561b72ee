//! Starts a server's threads, and drains it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use tokio::sync::{oneshot, watch};

use crate::calls::Calls;
use crate::dispatch::Services;
use crate::output::{self, Lines, Output};
use crate::poller::{Drain, Poller};
use crate::state::{State, StateSender};
use crate::system::{Access, Files, Handles, Reopenable, System};
use crate::{Destination, Failure, Handlers, Kernel, Mailbox, PrintSettings, Target, TestLog};

/// The default is full access, no handlers, and plain text on this process's streams.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub access: Access,
    pub handlers: Handlers,
    pub print: PrintSettings,
    /// Without one, the messages of a test image are ignored.
    pub test_log: Option<Arc<dyn TestLog>>,
}

impl<D: Destination> From<D> for Settings {
    fn from(destination: D) -> Self {
        let mut settings = Self::default();
        settings.print.target = Target::new(destination);
        settings
    }
}

/// Serves one mailbox until it is dropped.
pub struct Server {
    requests: mpsc::Sender<Drain>,
    poller: thread::JoinHandle<()>,
    state: watch::Receiver<State>,
    handles: Arc<Handles>,
    writes: Arc<AtomicUsize>,
}

impl Server {
    /// `settings` may be just a [`Destination`].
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
        let (lines, mut destination) = (Lines::new(&settings.print), settings.print.target);
        destination.open()?;
        // With a prefix or a filter, the bytes that are written are not the program's.
        let is_direct = lines.is_idle() && destination.is_standard();
        let handles = Handles::new(&destination, is_direct);
        let system = System::new(mailbox.clone(), handles.clone(), settings.access);
        let destination = Reopenable(Arc::clone(&handles));
        let state = StateSender::default();
        let (watcher, writer_state) = (state.0.subscribe(), state.clone());
        let output = Output::start(destination, lines, threads, move |it| writer_state.fail(it));
        let writes = output.writes();
        let services = Services {
            output,
            system,
            calls: Calls::new(Arc::clone(&mailbox), settings.handlers, state.clone())?,
            sanitizer: Default::default(),
            test_log: settings.test_log,
            mailbox,
            state,
            host_waits: 0,
            flushing: Vec::new(),
        };
        let (requests, received) = mpsc::channel();
        let thread = thread::Builder::new().name("gpuc-server".into());
        Ok(Self {
            requests,
            poller: thread.spawn(move || Poller::new(services).run(&received))?,
            state: watcher,
            handles,
            writes,
        })
    }

    /// A number that grows while the destination takes output.
    pub fn writes(&self) -> usize {
        self.writes.load(Ordering::Relaxed)
    }

    /// Completes when the kernel should be stopped: it has asked to end, or serving has failed.
    pub async fn wants_stop(&self) {
        let mut state = self.state.clone();
        let changed = state.wait_for(State::wants_stop).await;
        changed.expect("the polling thread does not panic");
    }

    /// A receiver that sees the current state as a change, and then each later change.
    pub(crate) fn changes(&self) -> watch::Receiver<State> {
        let mut changes = self.state.clone();
        changes.mark_changed();
        changes
    }

    /// Writes what offload programs have left in their open files, as of the last drain.
    pub(crate) fn write_buffers(&self, files: Files) -> Vec<Failure> {
        self.handles.write_buffers(files)
    }

    /// Serves every complete record that has been published. Waits until its output is written, and
    /// until its posted host calls have ended. A posted call's failure is reported only once.
    pub async fn drain(&self, kernel: Kernel) -> State {
        let (done, finished) = oneshot::channel();
        let _ = self.requests.send(Drain(kernel, done));
        let state = finished.await.ok().filter(|_| !self.poller.is_finished());
        state.expect("the polling thread does not panic")
    }
}
