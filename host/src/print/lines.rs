//! Keeps the chosen threads' text, and marks each line with its thread.
//!
//! The lanes of a warp take turns call by call, so a line that is built from several calls is
//! *held* until its newline comes. One that has to go out sooner stays *open*: its thread can still
//! add to it, unless another thread's line comes first.

use std::collections::HashMap;
use std::io::Write;

use gpuc_proto::format::Sink;

use super::{PrintSettings, Selection};
use crate::output::Batcher;
use crate::printf::Buffer;
use crate::{Stream, ThreadId};

/// When the held lines take more than this, they all go out as they are.
const MOST_HELD_BYTES: usize = 64 << 20;
/// About what a held line takes beside its text.
const BOOKKEEPING_BYTES: usize = 160;
/// The longest text of one call that a plan can format.
const ROOM_BYTES: usize = 4 << 10;

type Writer = (ThreadId, Stream);

struct Held {
    /// Counts up with each line that is held.
    age: u64,
    text: Vec<u8>,
}

pub(crate) struct Lines {
    prefix: bool,
    threads: Selection,
    blocks: Selection,
    held: HashMap<Writer, Held>,
    held_bytes: usize,
    next_age: u64,
    open: Option<Writer>,
    label: Vec<u8>,
    room: Vec<u8>,
}

impl Lines {
    /// `None` if the text passes unchanged.
    pub fn new(settings: &PrintSettings) -> Option<Self> {
        let is_plain = !settings.prefix && settings.threads.is_all() && settings.blocks.is_all();
        (!is_plain).then(|| Self {
            prefix: settings.prefix,
            threads: settings.threads.clone(),
            blocks: settings.blocks.clone(),
            held: HashMap::new(),
            held_bytes: 0,
            next_age: 0,
            open: None,
            label: Vec::new(),
            room: vec![0; ROOM_BYTES],
        })
    }

    /// Where a thread's text for `stream` goes, if it is kept.
    pub fn sink<'a>(
        &'a mut self,
        thread: ThreadId,
        stream: Stream,
        output: &'a mut Batcher,
    ) -> Option<impl Buffer + 'a> {
        let is_kept = self.threads.contains(thread.thread) && self.blocks.contains(thread.block);
        is_kept.then_some(ThreadSink {
            lines: self,
            writer: (thread, stream),
            output,
        })
    }

    /// For `fflush`: sends what this thread has held.
    pub fn release(&mut self, thread: ThreadId, output: &mut Batcher) {
        for writer in [(thread, Stream::Stdout), (thread, Stream::Stderr)] {
            if let Some(text) = self.take(writer) {
                self.send(writer, &text, output);
            }
        }
    }

    /// For a drain: sends all that is held, and ends the last line.
    pub fn finish(&mut self, output: &mut Batcher) {
        self.release_all(output);
        self.close(output);
    }

    fn release_all(&mut self, output: &mut Batcher) {
        let mut held: Vec<_> = std::mem::take(&mut self.held).into_iter().collect();
        held.sort_unstable_by_key(|(_, line)| line.age);
        self.held_bytes = 0;
        for (writer, line) in held {
            self.send(writer, &line.text, output);
        }
    }

    fn add(&mut self, writer: Writer, text: &[u8], output: &mut Batcher) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            if piece.ends_with(b"\n") {
                if let Some(start) = self.take(writer) {
                    self.send(writer, &start, output);
                }
                self.send(writer, piece, output);
            } else {
                self.hold(writer, piece, output);
            }
        }
    }

    fn hold(&mut self, writer: Writer, piece: &[u8], output: &mut Batcher) {
        let line = self.held.entry(writer).or_insert_with(|| {
            self.held_bytes += BOOKKEEPING_BYTES;
            self.next_age += 1;
            Held {
                age: self.next_age,
                text: Vec::new(),
            }
        });
        line.text.extend_from_slice(piece);
        self.held_bytes += piece.len();
        if self.held_bytes > MOST_HELD_BYTES {
            self.release_all(output);
        }
    }

    fn take(&mut self, writer: Writer) -> Option<Vec<u8>> {
        let text = self.held.remove(&writer)?.text;
        self.held_bytes -= BOOKKEEPING_BYTES + text.len();
        Some(text)
    }

    /// Writes a line, or a part of one.
    fn send(&mut self, writer @ (thread, stream): Writer, text: &[u8], output: &mut Batcher) {
        if self.open != Some(writer) {
            self.close(output);
            self.label.clear();
            write!(self.label, "[{thread}] ").expect("a vector takes any text");
            output.select(stream);
            output.write(&self.label);
        }
        output.write(text);
        self.open = (!text.ends_with(b"\n")).then_some(writer);
    }

    /// An open line's stream is still the selected one.
    fn close(&mut self, output: &mut Batcher) {
        if self.open.take().is_some() {
            output.write(b"\n");
        }
    }
}

struct ThreadSink<'a> {
    lines: &'a mut Lines,
    writer: Writer,
    output: &'a mut Batcher,
}

impl Sink for ThreadSink<'_> {
    fn write(&mut self, bytes: &[u8]) {
        if self.lines.prefix {
            self.lines.add(self.writer, bytes, self.output);
        } else {
            self.output.select(self.writer.1);
            self.output.write(bytes);
        }
    }

    fn fill(&mut self, byte: u8, count: usize) {
        if !self.output.allows_padding(count) {
            return;
        }
        let chunk = [byte; 256];
        for start in (0..count).step_by(chunk.len()) {
            self.write(&chunk[..chunk.len().min(count - start)]);
        }
    }
}

impl Buffer for ThreadSink<'_> {
    fn room(&mut self) -> &mut [u8] {
        &mut self.lines.room
    }

    fn keep(&mut self, length: usize) {
        let room = std::mem::take(&mut self.lines.room);
        self.write(&room[..length]);
        self.lines.room = room;
    }
}
