//! What a server has seen. Its threads write this, and its owner watches it.

use tokio::sync::watch;

use crate::{ExitRequest, Failure, HeapReports};

#[derive(Clone, Debug, Default)]
pub struct State {
    /// The first request to end the program.
    pub exit_request: Option<ExitRequest>,
    /// The first permanent failure, or else the first since the last drain.
    pub failure: Option<Failure>,
    /// As of the last drain: each answered record, and each whose sender found the ring full.
    pub host_waits: u64,
    pub heap: HeapReports,
}

impl State {
    /// Whether the kernel should be stopped: it has asked to end, or serving has failed.
    pub(crate) fn wants_stop(&self) -> bool {
        self.exit_request.is_some() || self.failure.is_some()
    }
}

/// The end that a server's threads write to.
#[derive(Clone, Default)]
pub(crate) struct StateSender(pub watch::Sender<State>);

impl StateSender {
    pub fn fail(&self, failure: impl Into<Failure>) {
        let failure = failure.into();
        self.0.send_if_modified(|state| {
            let outranks = |earlier: &Failure| failure.is_permanent() && !earlier.is_permanent();
            let is_kept = state.failure.as_ref().is_none_or(outranks);
            if is_kept {
                state.failure = Some(failure);
            }
            is_kept
        });
    }

    /// Only the first request counts.
    pub fn request_exit(&self, request: ExitRequest) {
        self.0.send_modify(|state| {
            state.exit_request.get_or_insert(request);
        });
    }
}
