//! Serves each message of a record.

use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_proto::format::Sink;
use gpuc_proto::message::{IN_CALL_ORDER, Opcode, STORES_NO_COUNTS};
use gpuc_proto::thread_state::Report;
use tokio::sync::watch;

use crate::calls::Calls;
use crate::destination::Stream;
use crate::output::Output;
use crate::print::Lines;
use crate::printf::{Formatter, Unsupported};
use crate::record::{Message, Record};
use crate::ring::BadRecord;
use crate::server::fail;
use crate::system::System;
use crate::testing::Log;
use crate::{Assertion, Ending, Failure, Layout, Mailbox, State, ThreadId};

pub(crate) struct Services {
    pub output: Output,
    /// Records that were answered, or whose sender found the ring full.
    pub host_waits: u64,
    pub test_log: Arc<Mutex<Log>>,
    mailbox: Arc<Mailbox>,
    state: watch::Sender<State>,
    formatter: Formatter,
    lines: Option<Lines>,
    system: System,
    pub calls: Calls,
    /// The reply cells of the current record that wait for a flush.
    flushing: Vec<usize>,
    /// Its first thread whose padding was refused. The other lanes are still served.
    refused: Option<ThreadId>,
}

impl Services {
    pub fn new(
        mailbox: Arc<Mailbox>,
        output: Output,
        lines: Option<Lines>,
        system: System,
        calls: Calls,
        state: watch::Sender<State>,
    ) -> Self {
        Self {
            output,
            host_waits: 0,
            test_log: Arc::default(),
            mailbox,
            state,
            formatter: Formatter::default(),
            lines,
            system,
            calls,
            flushing: Vec::new(),
            refused: None,
        }
    }

    pub fn serve(&mut self, record: &Record) -> Result<(), BadRecord> {
        self.host_waits += u64::from(record.waited);
        self.formatter.start_record(record.shared_text());
        // What has been gathered before a bad message is still started, so nothing piles up.
        let outcome = record
            .messages()
            .try_for_each(|message| self.serve_message(message));
        self.host_waits += u64::from(self.system.start(&mut self.output));
        if !self.flushing.is_empty() {
            self.host_waits += 1;
            self.flush();
        }
        self.calls.start_posted()?;
        let refused = self.refused.take().map(BadRecord::TooWide);
        refused.map_or(outcome, Err)
    }

    /// Drops `done` once all output so far has been written and all posted calls have ended.
    pub fn settle(&mut self, done: impl Send + Sync + 'static) {
        if let Some(lines) = &mut self.lines {
            lines.finish(&mut self.output);
        }
        let done = Arc::new(done);
        if !self.output.is_settled() {
            let done = Arc::clone(&done);
            self.output.after_writing(move |_| drop(done));
        }
        self.calls.after_posted(move || drop(done));
    }

    #[inline]
    fn serve_message(&mut self, mut message: Message) -> Result<(), BadRecord> {
        let whole = message;
        let opcode = Opcode::from_byte(message.head.opcode_byte());
        match opcode.ok_or(BadRecord::Unknown("opcode"))? {
            opcode @ (Opcode::Printf | Opcode::PrintfErrno | Opcode::Write)
                if self.lines.is_some() =>
            {
                self.write_lines(opcode, message)?;
            }
            opcode @ (Opcode::Printf | Opcode::PrintfErrno) => {
                self.output.select(stream(&message)?);
                let features = self
                    .formatter
                    .format(opcode, message.body, &mut self.output);
                self.check_format(features, &message);
            }
            Opcode::Write => {
                self.output.select(stream(&message)?);
                self.output.write(message.body.bytes());
            }
            Opcode::Flush => {
                self.flushing.push(reply_cell(&mut message)?);
                if let Some(lines) = &mut self.lines {
                    lines.release(message.sender(), &mut self.output);
                }
            }
            Opcode::Post => self.calls.add_posted(message)?,
            Opcode::Hold => self.system.hold(message),
            Opcode::System => self.system.add(reply_cell(&mut message)?, message)?,
            Opcode::Exit => self.end(Ending::Exit(message.head.detail() as u8)),
            Opcode::Abort => self.end(Ending::Abort(message.sender())),
            Opcode::Assert => self.end(Ending::Assert(Assertion::read(message))),
            Opcode::Fatal => self.end(Ending::fatal(message)),
            Opcode::ThreadState => self.report_thread_state(&message)?,
            Opcode::Test => lock(&self.test_log).receive(message)?,
            Opcode::Heap => {
                let mut outcome = Ok(());
                self.state
                    .send_modify(|state| outcome = crate::heap::note(state, message));
                outcome?;
            }
        }
        if self.output.has_refused {
            self.output.has_refused = false;
            self.refused.get_or_insert(whole.sender());
        }
        Ok(())
    }

    /// Out of line, so that text with no settings pays only for the test.
    #[inline(never)]
    fn write_lines(&mut self, opcode: Opcode, mut message: Message) -> Result<(), BadRecord> {
        let (thread, stream) = (message.sender(), stream(&message)?);
        let (lines, mut features) = (self.lines.as_mut(), 0);
        match lines.and_then(|lines| lines.sink(thread, stream, &mut self.output)) {
            Some(mut sink) if opcode == Opcode::Write => sink.write(message.body.bytes()),
            Some(mut sink) => features = self.formatter.format(opcode, message.body, &mut sink),
            None => {}
        }
        self.check_format(features, &message);
        Ok(())
    }

    #[inline]
    fn check_format(&self, features: u32, message: &Message) {
        if let Some(what) = Unsupported::among(features, message.head.detail()) {
            fail(&self.state, Failure::Conversion(message.sender(), what));
        }
    }

    #[cold]
    fn report_thread_state(&mut self, message: &Message) -> Result<(), BadRecord> {
        let report = Report::from_detail(message.head.detail());
        let report = report.ok_or(BadRecord::Unknown("report of a thread's state"))?;
        let (thread, text) = (message.sender(), crate::thread_state::describe(report));
        if report == Report::NoSeed {
            self.output.select(Stream::Stderr);
            (self.output).write(format!("gpuc: {thread}: {text}\n").as_bytes());
        } else {
            self.end(Ending::Fatal(thread, text.into()));
        }
        Ok(())
    }

    fn flush(&mut self) {
        if self.output.is_settled() {
            return self
                .flushing
                .drain(..)
                .for_each(|cell| self.mailbox.answer(cell, 0));
        }
        let (cells, mailbox) = (
            std::mem::take(&mut self.flushing),
            Arc::clone(&self.mailbox),
        );
        self.output.after_writing(move |outcome| {
            let answer = outcome.map_or_else(|errno| -i64::from(errno), |()| 0);
            cells
                .into_iter()
                .for_each(|cell| mailbox.answer(cell, answer));
        });
    }

    /// The first ending decides.
    fn end(&self, ending: Ending) {
        self.state.send_modify(|state| {
            state.ending.get_or_insert(ending);
        });
    }
}

pub(crate) fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().expect("no holder of the log panics")
}

fn stream(message: &Message) -> Result<Stream, BadRecord> {
    let number = message.head.detail() & !(STORES_NO_COUNTS | IN_CALL_ORDER);
    Stream::numbered(number).ok_or(BadRecord::Unknown("stream"))
}

fn reply_cell(message: &mut Message) -> Result<usize, BadRecord> {
    let cell = message.body.word() as usize;
    (cell < Layout::REPLY_CELLS)
        .then_some(cell)
        .ok_or(BadRecord::Unknown("reply cell"))
}
