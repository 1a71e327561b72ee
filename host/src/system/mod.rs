//! Files, commands, the time of day and the time zone. [`gpuc_proto::system`] lists the requests.
//!
//! Nothing that can block runs on the polling thread. A record's requests for regular files share
//! one blocking task, and each request that may wait for another process has its own.
//!
//! From the bottom up: an `open_file` has `flags` and a `buffer`, and `handles` numbers those. A
//! `place` is a path. `attributes`, `control`, `mappings`, `process`, `command` and `zone` make the
//! system calls. `service` gives each `call` to one of them, if the `sandbox` allows it.

mod attributes;
mod buffer;
mod call;
mod command;
mod control;
mod flags;
mod handles;
mod mappings;
mod open_file;
mod place;
mod process;
mod sandbox;
mod service;
mod zone;

use std::io;
use std::sync::Arc;

use gpuc_proto::system::Request;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::destination::errno;
use crate::failure::BadRecord;
use crate::output::Output;
use crate::record::{Body, Message};
use crate::{Layout, Mailbox};
pub(crate) use buffer::Files;
use call::Call;
pub(crate) use handles::{Handles, Reopenable};
pub use sandbox::Access;
use service::Service;

struct Shared {
    service: Service,
    /// Each open request holds a reply cell, so more requests than cells mean a damaged ring.
    cells: Semaphore,
}

impl Shared {
    fn answer(&self, call: &Call, result: io::Result<u64>) {
        let negated = |error| -i64::from(errno(&error).raw_os_error());
        self.cells.add_permits(1);
        let answer = result.map_or_else(negated, u64::cast_signed);
        self.service.mailbox.answer(call.cell, answer);
    }

    fn serve(&self, call: &Call) {
        self.answer(call, self.service.serve(call));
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
    pub fn new(mailbox: Arc<Mailbox>, handles: Arc<Handles>, access: Access) -> Self {
        let cells = Semaphore::new(Layout::REPLY_CELLS);
        Self {
            shared: Arc::new(Shared {
                service: Service::new(mailbox, handles, access),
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
        let handles = &self.shared.service.handles;
        if let Ok(open) = handles.get(message.head.detail().into()) {
            open.buffer.add(message.body.bytes());
        }
    }

    /// Starts the requests that have been added, and says whether there were any.
    #[inline]
    pub fn start(&mut self, output: &mut Output) -> bool {
        if self.calls.is_empty() {
            return false;
        }
        let (mut quick, handles) = (Vec::new(), &self.shared.service.handles);
        for call in self.calls.drain(..) {
            let (shared, runtime) = (Arc::clone(&self.shared), self.runtime.clone());
            match call.request {
                Request::Now => shared.serve(&call),
                // On the writer's thread, so that later output goes to the new file.
                _ if call.redirects_output() => output.after_writing(move |_| shared.serve(&call)),
                Request::Run => output.after_writing(move |_| {
                    runtime.spawn(
                        async move { shared.answer(&call, shared.service.run(&call).await) },
                    );
                }),
                _ if call.follows_output(handles) => output.after_writing(move |_| {
                    runtime.spawn_blocking(move || shared.serve(&call));
                }),
                _ if call.may_wait(handles) => {
                    drop(runtime.spawn_blocking(move || shared.serve(&call)))
                }
                _ => quick.push(call),
            }
        }
        if !quick.is_empty() {
            let (shared, runtime) = (Arc::clone(&self.shared), self.runtime.clone());
            let serve_all = move || quick.iter().for_each(|call| shared.serve(call));
            // C does not buffer `stderr`, so a program may expect to find its text in that file.
            if handles.has_output_in_a_file() {
                output.after_writing(move |_| drop(runtime.spawn_blocking(serve_all)));
            } else {
                runtime.spawn_blocking(serve_all);
            }
        }
        true
    }
}
