//! The functions that kernels may call, by id.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError, RwLock};

use tokio::runtime::Handle;

use super::Call;
use crate::CallError;

/// The handlers of host calls. Clones share one table, which may change while servers use it.
///
/// Posted calls run one at a time, in the order in which they were sent. An answered call starts
/// once the posted calls before it have ended, and may run beside any later call.
///
/// ```
/// let handlers = gpuc_host::Handlers::default();
/// handlers.register(1, async |call| {
///     for lane in call.lanes() {
///         lane.buffer.reverse();
///         *lane.result = lane.buffer.len() as i32;
///     }
/// });
/// ```
#[derive(Clone, Default)]
pub struct Handlers(Arc<RwLock<BTreeMap<u32, Handler>>>);

type Function = dyn Fn(&mut Call, &Handle) + Send + Sync;

#[derive(Clone)]
pub(super) struct Handler {
    function: Arc<Function>,
    /// Whether the polling thread may run it.
    pub is_immediate: bool,
}

impl Handlers {
    /// Registers an async handler, in place of any that has this id. It can use the timers, I/O
    /// and tasks of the server's tokio runtime. Its future stays on one thread, so it need not be
    /// `Send`.
    pub fn register(&self, id: u32, handler: impl AsyncFn(&mut Call) + Send + Sync + 'static) {
        self.insert(id, false, move |call, runtime| {
            runtime.block_on(handler(call));
        });
    }

    /// Registers a handler that may block.
    pub fn register_blocking(&self, id: u32, handler: impl Fn(&mut Call) + Send + Sync + 'static) {
        self.insert(id, false, move |call, _| handler(call));
    }

    /// Registers a handler that runs on the polling thread, which saves waking another. All output
    /// and all other calls wait for it, so it must be brief, and must not wait for a drain.
    pub fn register_immediate(&self, id: u32, handler: impl Fn(&mut Call) + Send + Sync + 'static) {
        self.insert(id, true, move |call, _| handler(call));
    }

    /// Returns whether the id had a handler. Calls that have already started run to their end.
    pub fn remove(&self, id: u32) -> bool {
        let removed = self.change(|table| table.remove(&id));
        removed.is_some()
    }

    fn insert(
        &self,
        id: u32,
        is_immediate: bool,
        function: impl Fn(&mut Call, &Handle) + Send + Sync + 'static,
    ) {
        let handler = Handler {
            function: Arc::new(function),
            is_immediate,
        };
        self.change(|table| table.insert(id, handler));
    }

    /// The caller drops the old handler, outside the lock, since that runs a user's code.
    fn change<T>(&self, change: impl FnOnce(&mut BTreeMap<u32, Handler>) -> T) -> T {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn find(&self, id: u32) -> Option<Handler> {
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        table.get(&id).cloned()
    }
}

impl fmt::Debug for Handlers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        formatter.debug_set().entries(table.keys()).finish()
    }
}

impl Handler {
    pub fn run(self, call: &mut Call, runtime: &Handle) -> Result<(), CallError> {
        // After a panic nobody sees the buffers. The handler moves in because its drop may panic.
        let run = AssertUnwindSafe(move || (self.function)(call, runtime));
        catch_unwind(run).map_err(|_| CallError::Panicked)
    }
}
