//! A tokio runtime of our own, since the program may have none.

use std::{io, thread};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Drives the runtime on a thread of its own, until it is dropped.
pub struct RuntimeThread {
    pub handle: Handle,
    _stop: oneshot::Sender<()>,
}

impl RuntimeThread {
    pub fn start() -> io::Result<Self> {
        let mut builder = Builder::new_current_thread();
        let runtime = builder.enable_all().thread_name("gpuc-blocking").build()?;
        let (stop, stopped) = oneshot::channel();
        let this = Self {
            handle: runtime.handle().clone(),
            _stop: stop,
        };
        let thread = thread::Builder::new().name("gpuc-runtime".into());
        thread.spawn(move || {
            let _ = runtime.block_on(stopped);
            // A read of stdin may never return.
            runtime.shutdown_background();
        })?;
        Ok(this)
    }
}
