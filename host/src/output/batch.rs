//! Collects text into batches, each of which is worth a system call.

use std::mem::{self, discriminant};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_proto::format::Sink;

use crate::failure::BadRecord;
use crate::printf::Buffer;
use crate::record::Message;
use crate::{Failure, Stream, Unsupported};

const BATCH_BYTES: usize = 64 << 10;
/// The most that a width or a precision may add to one conversion.
const MAX_PADDING: usize = 16 << 20;
/// How many buffers wait to be used again.
const MAX_SPARES: usize = 32;

/// Runs once earlier output has been written, with the `errno` of the first write that failed.
pub(super) type AfterWrite = Box<dyn FnOnce(Result<(), i32>) + Send>;

#[derive(Default)]
pub(super) struct Batch {
    /// Empty, or [`BATCH_BYTES`] long.
    pub buffer: Box<[u8]>,
    /// Where each segment ends in the buffer. A segment is consecutive text of one stream.
    pub segments: Vec<(Stream, usize)>,
    /// The first of each kind. They travel with the text so that they are reported in its order.
    pub failures: Vec<Failure>,
    pub after: Option<AfterWrite>,
}

/// What the writer passes back to the threads that make batches.
#[derive(Clone, Default)]
pub(super) struct Feedback {
    /// Buffers that have been written. `malloc` would give their pages back, and fault them in again.
    spares: Arc<Mutex<Vec<Box<[u8]>>>>,
    has_failed: Arc<AtomicBool>,
}

impl Feedback {
    pub fn give_back(&self, buffer: Box<[u8]>) {
        let mut spares = self.spares();
        if !buffer.is_empty() && spares.len() < MAX_SPARES {
            spares.push(buffer);
        }
    }

    /// Says that all further text will be discarded.
    pub fn fail(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }

    fn take_buffer(&self) -> Box<[u8]> {
        let spare = self.spares().pop();
        spare.unwrap_or_else(|| vec![0; BATCH_BYTES].into())
    }

    fn spares(&self) -> MutexGuard<'_, Vec<Box<[u8]>>> {
        self.spares.lock().expect("no holder of the spares panics")
    }
}

/// A sink that sends on each batch as it fills.
pub(super) struct Batcher {
    batch: Batch,
    /// How much of its buffer is text.
    length: usize,
    stream: Stream,
    /// Whether padding has been left out of the current message because there was too much of it.
    has_refused: bool,
    feedback: Feedback,
    /// It may block, which is what bounds the memory.
    send: Box<dyn FnMut(Batch) + Send>,
}

impl Batcher {
    pub fn new(feedback: Feedback, send: impl FnMut(Batch) + Send + 'static) -> Self {
        Self {
            batch: Batch::default(),
            length: 0,
            stream: Stream::Stdout,
            has_refused: false,
            feedback,
            send: Box::new(send),
        }
    }

    /// Chooses the stream for what is written next.
    #[inline]
    pub fn select(&mut self, stream: Stream) {
        if stream != self.stream {
            self.end_segment();
            self.stream = stream;
        }
    }

    /// Whether to write `count` bytes of padding. A ring can hold terabytes of it, which a drain
    /// must not wait for when they would only be discarded.
    pub fn allows_padding(&mut self, count: usize) -> bool {
        self.has_refused |= count > MAX_PADDING;
        count <= MAX_PADDING && !self.feedback.has_failed.load(Ordering::Relaxed)
    }

    /// Notes what has been left out of a message's text.
    #[inline]
    pub fn end_message(&mut self, message: &Message, unsupported: Option<Unsupported>) {
        if let Some(what) = unsupported {
            self.fail(Failure::Conversion(message.sender(), what));
        }
        if self.has_refused {
            self.has_refused = false;
            self.fail(BadRecord::TooWide(message.sender()).into());
        }
    }

    #[cold]
    pub fn fail(&mut self, failure: Failure) {
        let is_same_kind = |it: &Failure| discriminant(it) == discriminant(&failure);
        if !self.batch.failures.iter().any(is_same_kind) {
            self.batch.failures.push(failure);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0 && self.batch.failures.is_empty()
    }

    /// Sends the batch as it is, unless there is nothing for the writer to do.
    pub fn submit(&mut self, after: Option<AfterWrite>) {
        if !self.is_empty() || after.is_some() {
            self.end_segment();
            (self.batch.after, self.length) = (after, 0);
            (self.send)(mem::take(&mut self.batch));
        }
    }

    fn segment_start(&self) -> usize {
        self.batch.segments.last().map_or(0, |&(_, end)| end)
    }

    fn end_segment(&mut self) {
        if self.length != self.segment_start() {
            self.batch.segments.push((self.stream, self.length));
        }
    }

    /// Adds `length` bytes. `add` gets the place of each part, and its offset among them.
    #[inline]
    fn add(&mut self, length: usize, add: impl Fn(&mut [u8], usize)) {
        let mut done = 0;
        while done < length {
            let room = self.room();
            let part = room.len().min(length - done);
            add(&mut room[..part], done);
            self.length += part;
            done += part;
        }
    }

    /// For when the buffer is full, or there is none. An unfinished line moves to the new batch if it
    /// fits, since another server's text or the program's own may come between two batches.
    #[cold]
    fn start_batch(&mut self) {
        let segment = &self.batch.buffer[self.segment_start()..];
        let unfinished = segment.rsplit(|&byte| byte == b'\n').next();
        let moved = unfinished.filter(|it| it.len() < BATCH_BYTES);
        let moved = moved.unwrap_or_default();
        let (mut buffer, length) = (self.feedback.take_buffer(), moved.len());
        buffer[..length].copy_from_slice(moved);
        self.length -= length;
        self.submit(None);
        (self.batch.buffer, self.length) = (buffer, length);
    }
}

impl Sink for Batcher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.add(bytes.len(), |place, offset| {
            place.copy_from_slice(&bytes[offset..][..place.len()]);
        });
    }

    #[inline]
    fn fill(&mut self, byte: u8, count: usize) {
        if self.allows_padding(count) {
            self.add(count, |place, _| place.fill(byte));
        }
    }
}

impl Buffer for Batcher {
    #[inline]
    fn room(&mut self) -> &mut [u8] {
        if self.length == self.batch.buffer.len() {
            self.start_batch();
        }
        &mut self.batch.buffer[self.length..]
    }

    #[inline]
    fn keep(&mut self, length: usize) {
        self.length += length;
    }
}
