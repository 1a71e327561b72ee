//! The blocking task that writes batches, in the order of their records.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Receiver;

use tokio::sync::mpsc;

use super::batch::{Batch, Feedback};
use crate::destination::{deliver, errno};
use crate::{Destination, Failure};

/// How many parts may wait. It also bounds the jobs, so it is more than there are threads for them.
const QUEUED_PARTS: usize = 12;

/// The next part of the output.
pub(super) enum Part {
    Batch(Batch),
    /// The batches of a job, which another thread may still be formatting.
    Job(Receiver<Batch>),
}

/// The polling thread's end. The task ends when the last clone is dropped.
#[derive(Clone)]
pub(super) struct Writer {
    queue: mpsc::Sender<Part>,
    /// Parts that have been queued and not written. One that failed stays counted.
    unwritten: Arc<AtomicUsize>,
    /// Counts the batches that have been written.
    pub writes: Arc<AtomicUsize>,
}

impl Writer {
    /// Starts the task on the current tokio runtime. After a failed write it discards all text.
    pub fn start(
        mut destination: impl Destination,
        feedback: Feedback,
        on_failure: impl Fn(Failure) + Send + 'static,
    ) -> Self {
        let (queue, mut parts) = mpsc::channel(QUEUED_PARTS);
        let writer = Self {
            queue,
            unwritten: Arc::default(),
            writes: Arc::default(),
        };
        let (unwritten, writes) = (Arc::clone(&writer.unwritten), Arc::clone(&writer.writes));
        tokio::task::spawn_blocking(move || {
            let mut outcome = Ok(());
            while let Some(part) = parts.blocking_recv() {
                let mut after = None;
                let write = |mut batch: Batch| {
                    batch.failures.drain(..).for_each(&on_failure);
                    outcome = outcome.and_then(|()| write(&batch, &mut destination, &on_failure));
                    if outcome.is_err() {
                        feedback.fail();
                    }
                    writes.fetch_add(1, Ordering::Relaxed);
                    feedback.give_back(batch.buffer);
                    after = batch.after;
                };
                match part {
                    Part::Batch(batch) => [batch].into_iter().for_each(write),
                    Part::Job(batches) => batches.into_iter().for_each(write),
                }
                if outcome.is_ok() {
                    unwritten.fetch_sub(1, Ordering::Release);
                }
                if let Some(after) = after {
                    after(outcome);
                }
            }
        });
        writer
    }

    /// Waits while the queue is full.
    pub fn send(&self, part: Part) {
        self.unwritten.fetch_add(1, Ordering::Relaxed);
        // The writer is gone only if the runtime is, and then nobody is waiting for the text.
        let _ = self.queue.blocking_send(part);
    }

    /// Whether its queue is empty.
    pub fn is_free(&self) -> bool {
        self.queue.capacity() == QUEUED_PARTS
    }

    /// Whether it has written all that has been sent, and reported its failures.
    pub fn is_flushed(&self) -> bool {
        self.unwritten.load(Ordering::Acquire) == 0
    }
}

/// Stops at the first write that fails, and returns its `errno`.
fn write(
    batch: &Batch,
    destination: &mut impl Destination,
    on_failure: impl Fn(Failure),
) -> Result<(), i32> {
    let mut start = 0;
    for &(stream, end) in &batch.segments {
        if let Err(error) = deliver(destination, stream, &batch.buffer[start..end]) {
            let errno = errno(&error).raw_os_error();
            on_failure(Failure::Output(stream, error.into()));
            return Err(errno);
        }
        start = end;
    }
    Ok(())
}
