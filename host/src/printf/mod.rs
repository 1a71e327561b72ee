//! Turns messages into text.

mod cursor;
mod plan;
#[cfg(test)]
mod tests;

use gpuc_proto::format::{self, ArgUse, Args, Length, Sink};
use gpuc_proto::message::{Opcode, STORES_NO_COUNTS};
use gpuc_proto::ring::MAX_SHARED_BYTES;

use crate::Unsupported;
use crate::record::{Body, Message};
use plan::Plan;

/// How many formats a formatter keeps plans for.
const CACHED_PLANS: usize = 16;

/// A sink that also lets text be formatted in place.
pub(crate) trait Buffer: Sink {
    /// The free space for the next text. It may be short, and holds stale bytes.
    fn room(&mut self) -> &mut [u8];
    /// Adds the first `length` bytes of the room to the text.
    fn keep(&mut self, length: usize);
}

/// Caches the plans of the last few formats, since a kernel's next record most likely repeats one.
#[derive(Default)]
pub(crate) struct Formatter {
    plans: [Plan; CACHED_PLANS],
    /// The plan that was used last, and the one that was made last.
    current: usize,
    newest: usize,
    /// Whether the current plan is that of all the record's messages.
    shared: bool,
    wide: Vec<u32>,
}

impl Formatter {
    pub fn start_record(&mut self, shared_text: Option<&[u8]>) {
        self.shared = shared_text.is_some();
        if let Some(text) = shared_text {
            self.choose_plan(text);
        }
    }

    /// Serves a `Write` or a `printf` of either kind, and returns any feature that it could not use.
    #[inline(always)]
    pub fn print(&mut self, message: &Message, sink: &mut impl Buffer) -> Option<Unsupported> {
        let (opcode, mut body) = (message.head.opcode_byte(), message.body);
        if opcode == Opcode::Write as u8 || opcode == Opcode::WritePart as u8 {
            sink.write(body.bytes());
            return None;
        }
        let errno = (opcode == Opcode::PrintfErrno as u8).then(|| body.word() as i32);
        let own_text = (!self.shared).then(|| body.text().unwrap_or_default());
        let is_planned = own_text.is_none_or(|text| self.choose_plan(text));
        let plan = &self.plans[self.current];
        let mut arguments = Arguments::new(errno, body, &mut self.wide);
        if is_planned && let Some(length) = plan.format(&mut arguments, sink.room()) {
            sink.keep(length);
        } else {
            arguments.body = body;
            format_unplanned(own_text.unwrap_or(plan.text()), &mut arguments, sink);
        }
        let is_lost = arguments.has_count && message.head.detail() & STORES_NO_COUNTS != 0;
        is_lost.then_some(Unsupported::Count)
    }

    /// Makes the plan of `text` the current one, unless that is too long to keep.
    fn choose_plan(&mut self, text: &[u8]) -> bool {
        if text.len() > MAX_SHARED_BYTES as usize {
            return false;
        }
        if self.plans[self.current].text() != text {
            let kept = self.plans.iter().position(|plan| plan.text() == text);
            self.current = kept.unwrap_or_else(|| {
                self.newest = (self.newest + 1) % CACHED_PLANS;
                self.plans[self.newest].set(text);
                self.newest
            });
        }
        true
    }
}

/// The answer to an [`Opcode::Count`].
#[cold]
pub(crate) fn count(mut body: Body) -> i64 {
    struct Nowhere;

    impl Sink for Nowhere {
        fn write(&mut self, _: &[u8]) {}
        fn fill(&mut self, _: u8, _: usize) {}
    }

    let (text, mut wide) = (body.text().unwrap_or_default(), Vec::new());
    let mut arguments = Arguments::new(None, body, &mut wide);
    format_unplanned(text, &mut arguments, &mut Nowhere);
    arguments.marked_count.map_or(-1, |count| count as i64)
}

#[inline(never)]
fn format_unplanned(text: &[u8], arguments: &mut Arguments, sink: &mut impl Sink) {
    // As in glibc, what precedes a faulty conversion is printed. The device returns the -1.
    let _ = format::format(text, arguments, sink);
}

/// The device has sent the arguments in the order of their use, and cut the strings to size.
struct Arguments<'a> {
    errno: Option<i32>,
    body: Body<'a>,
    wide: &'a mut Vec<u32>,
    /// Whether the format has had a `%n` so far.
    has_count: bool,
    /// The count of the last `%n` whose word is not zero.
    marked_count: Option<usize>,
}

impl<'a> Arguments<'a> {
    #[inline]
    fn new(errno: Option<i32>, body: Body<'a>, wide: &'a mut Vec<u32>) -> Self {
        Self {
            errno,
            body,
            wide,
            has_count: false,
            marked_count: None,
        }
    }
}

impl Args for Arguments<'_> {
    #[inline]
    fn scalar(&mut self, _: ArgUse) -> u64 {
        self.body.word()
    }

    #[inline]
    fn string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u8]> {
        self.body.text()
    }

    fn wide_string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        *self.wide = self.body.wide_text()?.collect();
        Some(self.wide)
    }

    /// The device stores the count. The host never writes through a pointer from a message.
    fn store_count(&mut self, _: ArgUse, _: Length, count: usize) {
        self.has_count = true;
        if self.body.word() != 0 {
            self.marked_count = Some(count);
        }
    }

    fn errno(&self) -> Option<i32> {
        self.errno
    }
}
