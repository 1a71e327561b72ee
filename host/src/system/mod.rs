//! Files, commands, the time of day and the time zone. [`gpuc_proto::system`] lists the requests.
//!
//! Nothing that can block runs on the polling thread. A record's requests for regular files share
//! one blocking task, and each request that may wait for another process has its own.

mod buffer;
mod call;
mod handles;
mod zone;

use std::io;
use std::sync::Arc;

use gpuc_proto::system::Request;
use rustix::io::Errno;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::destination::errno;
use crate::failure::BadRecord;
use crate::output::Output;
use crate::record::{Body, Message};
use crate::{Layout, Mailbox, Target};
pub(crate) use buffer::Files;
use call::Call;
pub(crate) use handles::{Handles, Reopenable};

/// What a program may do on the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Full,
    /// It has the three standard streams. Files and commands fail with `EACCES`.
    Sandbox,
}

impl Access {
    fn check(self) -> io::Result<()> {
        match self {
            Self::Full => Ok(()),
            Self::Sandbox => Err(Errno::ACCESS.into()),
        }
    }
}

struct Shared {
    mailbox: Arc<Mailbox>,
    handles: Arc<Handles>,
    access: Access,
    /// Where `stdout` and `stderr` go, if the program may seek there.
    seekable: Option<Target>,
    /// Each open request holds a reply cell, so more requests than cells mean a damaged ring.
    cells: Semaphore,
}

impl Shared {
    fn answer(&self, call: &Call, result: io::Result<u64>) {
        let negated = |error| -i64::from(errno(&error).raw_os_error());
        self.cells.add_permits(1);
        (self.mailbox).answer(call.cell, result.map_or_else(negated, u64::cast_signed));
    }

    fn serve(&self, call: &Call) {
        self.answer(call, call.serve(self));
    }
}

pub(crate) struct System {
    shared: Arc<Shared>,
    runtime: Handle,
    /// The current record's requests.
    calls: Vec<Call>,
}

impl System {
    /// # Panics
    /// Outside a tokio runtime.
    pub fn new(
        mailbox: Arc<Mailbox>,
        handles: Arc<Handles>,
        access: Access,
        seekable: Option<Target>,
    ) -> Self {
        let cells = Semaphore::new(Layout::REPLY_CELLS);
        Self {
            shared: Arc::new(Shared {
                mailbox,
                handles,
                access,
                seekable,
                cells,
            }),
            runtime: Handle::current(),
            calls: Vec::new(),
        }
    }

    pub fn add(&mut self, request: Request, cell: usize, body: Body) -> Result<(), BadRecord> {
        let permit = self.shared.cells.try_acquire();
        (permit.map_err(|_| BadRecord::Unknown("reply cell"))?).forget();
        self.calls.push(Call::read(request, cell, body));
        Ok(())
    }

    /// Buffers a file's output. If the file has been closed, the later request to write it fails.
    pub fn buffer(&self, mut message: Message) {
        if let Ok(open) = self.shared.handles.get(message.head.detail().into()) {
            open.buffer.add(message.body.bytes());
        }
    }

    /// Starts the requests that have been added, and says whether there were any.
    #[inline]
    pub fn start(&mut self, output: &mut Output) -> bool {
        if self.calls.is_empty() {
            return false;
        }
        let mut quick = Vec::new();
        for call in self.calls.drain(..) {
            let (shared, runtime) = (Arc::clone(&self.shared), self.runtime.clone());
            match call.request {
                Request::Now => shared.serve(&call),
                // On the writer's thread, so that later output goes to the new file.
                Request::Replace | Request::CloseStandard | Request::CheckDropped => {
                    output.after_writing(move |_| shared.serve(&call))
                }
                Request::Run => output.after_writing(move |_| {
                    runtime.spawn(async move { shared.answer(&call, call.run(&shared).await) });
                }),
                _ if call.follows_output() => output.after_writing(move |_| {
                    runtime.spawn_blocking(move || shared.serve(&call));
                }),
                _ if call.may_wait(&shared) => {
                    drop(runtime.spawn_blocking(move || shared.serve(&call)))
                }
                _ => quick.push(call),
            }
        }
        if !quick.is_empty() {
            let shared = Arc::clone(&self.shared);
            self.runtime
                .spawn_blocking(move || quick.iter().for_each(|call| shared.serve(call)));
        }
        true
    }
}
