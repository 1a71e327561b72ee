//! Text on its way to a [`Destination`].
//!
//! ```text
//!                   ┌─ a formatting thread ─┐
//! records ──▶ job ──┤                       ├─▶ batches ──▶ the writer
//!                   └─ the polling thread ──┘
//! ```
//!
//! The polling thread copies records of text into a job. That goes to the pool when it is full or
//! the ring is empty, and takes its place in the writer's queue at once, which keeps the order. The
//! polling thread itself formats a job that is small or that something waits for, so a lone
//! line or a flush waits for no thread but the writer.
//!
//! Every queue is short, so a slow reader fills the ring and slows the kernel: nothing is dropped,
//! and memory stays bounded.

mod batch;
mod job;
mod lines;
mod pool;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use gpuc_proto::format::Sink;
use gpuc_proto::message::Opcode;

use crate::failure::BadRecord;
use crate::printf::Formatter;
use crate::record::{Message, Record};
use crate::{Destination, Failure, Stream};
use batch::{AfterWrite, Batcher, Feedback};
use job::Job;
pub(crate) use lines::Lines;
use pool::Pool;
pub(crate) use pool::useful_threads;
use writer::{Part, Writer};

/// How long text may wait for more while the ring is never empty.
const MAX_DELAY: Duration = Duration::from_millis(10);

/// The polling thread's end.
pub(crate) struct Output {
    /// Its text follows that of `batcher`.
    job: Job,
    formatter: Formatter,
    batcher: Batcher,
    /// While text depends on earlier text, there are no jobs.
    lines: Lines,
    pool: Pool,
    writer: Writer,
    last_submitted: Instant,
}

impl Output {
    /// Starts the writer on the current tokio runtime, and later up to `threads` that format.
    pub fn start(
        destination: impl Destination,
        lines: Lines,
        threads: usize,
        on_failure: impl Fn(Failure) + Send + 'static,
    ) -> Self {
        let feedback = Feedback::default();
        let writer = Writer::start(destination, feedback.clone(), on_failure);
        let queue = writer.clone();
        Self {
            job: Job::default(),
            formatter: Formatter::default(),
            batcher: Batcher::new(feedback.clone(), move |it| queue.send(Part::Batch(it))),
            lines,
            pool: Pool::new(threads, feedback),
            writer,
            last_submitted: Instant::now(),
        }
    }

    /// Counts the batches that have been written.
    pub fn writes(&self) -> Arc<AtomicUsize> {
        Arc::clone(&self.writer.writes)
    }

    /// Takes a whole record, if it can be formatted later.
    #[inline]
    pub fn defer(&mut self, record: &Record) -> bool {
        let is_taken = self.lines.is_idle() && self.job.add(record);
        if self.job.is_full() {
            self.start_job();
        }
        is_taken
    }

    /// Formats a message of a record that could not be deferred.
    pub fn print(&mut self, record: &Record, message: Message) -> Result<(), BadRecord> {
        let stream = job::stream(message.head).ok_or(BadRecord::Unknown("stream"))?;
        self.format_job();
        self.formatter.start_record(record.shared_text());
        let is_part = message.head.opcode_byte() == Opcode::WritePart as u8;
        let unsupported = if !is_part && self.lines.is_idle() {
            self.batcher.select(stream);
            self.formatter.print(&message, &mut self.batcher)
        } else if is_part && { message.body }.bytes().is_empty() {
            (self.lines).release_one((message.sender(), stream), &mut self.batcher);
            None
        } else {
            let sink = (self.lines).sink((message.sender(), stream), is_part, &mut self.batcher);
            sink.and_then(|mut sink| self.formatter.print(&message, &mut sink))
        };
        self.batcher.end_message(&message, unsupported);
        Ok(())
    }

    /// Adds the server's own text to `stderr`.
    pub fn warn(&mut self, text: &str) {
        self.format_job();
        self.batcher.select(Stream::Stderr);
        self.batcher.write(text.as_bytes());
    }

    /// For `fflush`: writes its sender's unfinished lines.
    pub fn release_lines(&mut self, message: &Message) {
        self.lines.release(message.sender(), &mut self.batcher);
    }

    /// For a drain: writes all unfinished lines.
    pub fn finish_lines(&mut self) {
        self.lines.finish(&mut self.batcher);
    }

    /// Whether everything so far has been written.
    pub fn is_flushed(&self) -> bool {
        !self.holds_text() && self.writer.is_flushed()
    }

    /// Runs `then` on the writer's thread, with the `errno` of the first write that has failed.
    pub fn after_writing(&mut self, then: impl FnOnce(Result<(), i32>) + Send + 'static) {
        self.submit(Some(Box::new(then)));
    }

    /// For when the ring is empty. While the writer is busy, text collects into a larger write.
    pub fn submit_if_writer_is_free(&mut self) {
        if self.holds_text() && self.writer.is_free() {
            if self.job.is_worth_a_thread() {
                self.start_job();
            }
            self.submit(None);
        }
    }

    /// For when the ring is busy.
    pub fn submit_if_overdue(&mut self, now: Instant) {
        if now.duration_since(self.last_submitted) > MAX_DELAY {
            self.submit_if_writer_is_free();
        }
    }

    fn holds_text(&self) -> bool {
        !self.job.is_empty() || !self.batcher.is_empty()
    }

    fn submit(&mut self, after: Option<AfterWrite>) {
        self.format_job();
        self.batcher.submit(after);
        self.last_submitted = Instant::now();
    }

    fn format_job(&mut self) {
        self.job.format(&mut self.formatter, &mut self.batcher);
    }

    fn start_job(&mut self) {
        let Some(batches) = self.pool.start(&mut self.job) else {
            return self.format_job();
        };
        self.batcher.submit(None);
        self.writer.send(Part::Job(batches));
        self.last_submitted = Instant::now();
    }
}
