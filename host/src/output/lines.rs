//! Keeps the chosen threads' text, joins the parts of each line, and marks it with its thread.
//!
//! The lanes of a warp take turns call by call, so a line that is built from several calls is
//! buffered until its newline comes. That is done for every line if there is a prefix, and otherwise
//! for those that C++'s streams have started. A line with a prefix that has to be written sooner stays
//! *open*: its thread can still add to it, unless another thread's line comes first.

use std::collections::HashMap;
use std::io::Write;

use gpuc_proto::format::Sink;

use super::batch::Batcher;
use crate::printf::Buffer;
use crate::{PrintSettings, Selection, Stream, ThreadId};

/// When the buffered lines take more than this, they are all written as they are.
const MAX_BUFFERED_BYTES: usize = 64 << 20;
/// About what a buffered line takes beside its text.
const BOOKKEEPING_BYTES: usize = 160;
/// The longest text of one call that a plan can format.
const ROOM_BYTES: usize = 4 << 10;

/// Whose line it is.
type Source = (ThreadId, Stream);

struct BufferedLine {
    /// Counts up with each line that is buffered.
    age: u64,
    text: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Lines {
    /// Whether there is neither a prefix nor a choice of threads.
    is_plain: bool,
    prefix: bool,
    threads: Selection,
    blocks: Selection,
    buffered: HashMap<Source, BufferedLine>,
    buffered_bytes: usize,
    next_age: u64,
    open: Option<Source>,
    label: Vec<u8>,
    room: Vec<u8>,
}

impl Lines {
    pub fn new(settings: &PrintSettings) -> Self {
        Self {
            is_plain: !settings.prefix && settings.threads.is_all() && settings.blocks.is_all(),
            prefix: settings.prefix,
            threads: settings.threads.clone(),
            blocks: settings.blocks.clone(),
            room: vec![0; ROOM_BYTES],
            ..Self::default()
        }
    }

    /// Whether any text but a part of a line would pass unchanged.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.is_plain && self.buffered.is_empty()
    }

    /// Where a thread's text for a stream goes, if it is kept.
    pub(super) fn sink<'a>(
        &'a mut self,
        source @ (thread, _): Source,
        is_part: bool,
        output: &'a mut Batcher,
    ) -> Option<impl Buffer + 'a> {
        let is_kept = self.threads.contains(thread.thread) && self.blocks.contains(thread.block);
        is_kept.then_some(ThreadSink {
            joins: self.prefix || is_part || self.buffered.contains_key(&source),
            lines: self,
            source,
            output,
        })
    }

    /// For `fflush`: sends this thread's buffered text.
    pub(super) fn release(&mut self, thread: ThreadId, output: &mut Batcher) {
        for source in [(thread, Stream::Stdout), (thread, Stream::Stderr)] {
            self.release_one(source, output);
        }
    }

    pub(super) fn release_one(&mut self, source: Source, output: &mut Batcher) {
        if let Some(text) = self.take(source) {
            self.send(source, &text, output);
        }
    }

    /// For a drain: sends all buffered text, and ends the last line.
    pub(super) fn finish(&mut self, output: &mut Batcher) {
        self.release_all(output);
        self.close(output);
    }

    fn release_all(&mut self, output: &mut Batcher) {
        let mut buffered: Vec<_> = std::mem::take(&mut self.buffered).into_iter().collect();
        buffered.sort_unstable_by_key(|(_, line)| line.age);
        self.buffered_bytes = 0;
        for (source, line) in buffered {
            self.send(source, &line.text, output);
        }
    }

    fn add(&mut self, source: Source, text: &[u8], output: &mut Batcher) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            if piece.ends_with(b"\n") {
                self.release_one(source, output);
                self.send(source, piece, output);
            } else {
                self.buffer(source, piece, output);
            }
        }
    }

    fn buffer(&mut self, source: Source, piece: &[u8], output: &mut Batcher) {
        let line = self.buffered.entry(source).or_insert_with(|| {
            self.buffered_bytes += BOOKKEEPING_BYTES;
            self.next_age += 1;
            BufferedLine {
                age: self.next_age,
                text: Vec::new(),
            }
        });
        line.text.extend_from_slice(piece);
        self.buffered_bytes += piece.len();
        if self.buffered_bytes > MAX_BUFFERED_BYTES {
            self.release_all(output);
        }
    }

    fn take(&mut self, source: Source) -> Option<Vec<u8>> {
        let text = self.buffered.remove(&source)?.text;
        self.buffered_bytes -= BOOKKEEPING_BYTES + text.len();
        Some(text)
    }

    /// Writes a line, or a part of one.
    fn send(&mut self, source @ (thread, stream): Source, text: &[u8], output: &mut Batcher) {
        if !self.prefix {
            output.select(stream);
            return output.write(text);
        }
        if self.open != Some(source) {
            self.close(output);
            self.label.clear();
            write!(self.label, "[{thread}] ").expect("a vector takes any text");
            output.select(stream);
            output.write(&self.label);
        }
        output.write(text);
        self.open = (!text.ends_with(b"\n")).then_some(source);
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
    source: Source,
    /// Whether the end of the text waits for a newline.
    joins: bool,
    output: &'a mut Batcher,
}

impl Sink for ThreadSink<'_> {
    fn write(&mut self, bytes: &[u8]) {
        if self.joins {
            self.lines.add(self.source, bytes, self.output);
        } else {
            self.output.select(self.source.1);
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
