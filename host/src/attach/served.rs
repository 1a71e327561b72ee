//! One device's server, and what it has to tell the user.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use tokio::runtime::Handle;
use tokio::task::AbortHandle;

use crate::{Failure, Kernel, Mailbox, Server, Settings, State};

pub struct Served {
    server: Server,
    /// The messages that have been printed.
    told: Mutex<HashSet<String>>,
}

impl Served {
    /// Also starts a task that reports a failed `assert` at once. It must be aborted at the end.
    pub fn start(
        runtime: &Handle,
        mailbox: Arc<Mailbox>,
        settings: Settings,
    ) -> Result<(Arc<Self>, AbortHandle)> {
        let _inside = runtime.enter();
        let served = Arc::new(Self {
            server: Server::start(mailbox, settings)?,
            told: Mutex::default(),
        });
        let watched = Arc::clone(&served);
        let watcher = runtime.spawn(async move {
            watched.server.wants_stop().await;
            let _ = watched.tell(&watched.server.drain(Kernel::Finished).await);
        });
        Ok((served, watcher.abort_handle()))
    }

    /// Delivers what has been published. Fails if a kernel has ended badly, or text was lost.
    pub fn flush(&self, kernel: Kernel) -> Result<()> {
        self.tell(&pollster::block_on(self.server.drain(kernel)))
    }

    /// Delivers every whole record as the process ends, with no driver call.
    pub fn flush_finally(&self) {
        let mut state = pollster::block_on(self.server.drain(Kernel::Dead));
        // A kernel that still runs may go on with a record that has been skipped.
        state.failure.take_if(|it| matches!(it, Failure::Record(_)));
        let _ = self.tell(&state);
    }

    fn tell(&self, state: &State) -> Result<()> {
        let hint = state.heap.exhausted.map(|(thread, bytes)| {
            format!("the heap had no room for {bytes} bytes in {thread}; GPUC_HEAP sets its size")
        });
        let ending = state.ending.as_ref().map(ToString::to_string);
        let failure = state.failure.as_ref().map(ToString::to_string);
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        for message in [&hint, &ending, &failure].into_iter().flatten() {
            if told.insert(message.clone()) {
                let _ = std::io::stderr().write_all(format!("gpuc: {message}\n").as_bytes());
            }
        }
        match ending.or(failure) {
            Some(message) => bail!(message),
            None => Ok(()),
        }
    }
}
