//! Serves each message of a record.

use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_proto::message::Opcode;
use gpuc_proto::thread_state::Report;
use tokio::sync::watch;

use crate::calls::Calls;
use crate::output::Output;
use crate::record::{Message, Record};
use crate::ring::BadRecord;
use crate::system::System;
use crate::testing::Log;
use crate::{Assertion, Ending, Layout, Mailbox, State};

pub(crate) struct Services {
    pub output: Output,
    /// Records that were answered, or whose sender found the ring full.
    pub host_waits: u64,
    pub test_log: Arc<Mutex<Log>>,
    mailbox: Arc<Mailbox>,
    state: watch::Sender<State>,
    system: System,
    pub calls: Calls,
    /// The reply cells of the current record that wait for a flush.
    flushing: Vec<usize>,
}

impl Services {
    pub fn new(
        mailbox: Arc<Mailbox>,
        output: Output,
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
            system,
            calls,
            flushing: Vec::new(),
        }
    }

    pub fn serve(&mut self, record: &Record) -> Result<(), BadRecord> {
        self.host_waits += u64::from(record.waited);
        if self.output.defer(record) {
            return Ok(());
        }
        // What has been gathered before a bad message is still started, so nothing piles up.
        let outcome = record
            .messages()
            .try_for_each(|message| self.serve_message(record, message));
        self.host_waits += u64::from(self.system.start(&mut self.output));
        if !self.flushing.is_empty() {
            self.host_waits += 1;
            self.flush();
        }
        self.calls.start_posted()?;
        outcome
    }

    /// Drops `done` once all output so far has been written and all posted calls have ended.
    pub fn settle(&mut self, done: impl Send + Sync + 'static) {
        self.output.finish_lines();
        let done = Arc::new(done);
        if !self.output.is_settled() {
            let done = Arc::clone(&done);
            self.output.after_writing(move |_| drop(done));
        }
        self.calls.after_posted(move || drop(done));
    }

    #[inline]
    fn serve_message(&mut self, record: &Record, mut message: Message) -> Result<(), BadRecord> {
        let opcode = Opcode::from_byte(message.head.opcode_byte());
        match opcode.ok_or(BadRecord::Unknown("opcode"))? {
            Opcode::Printf | Opcode::PrintfErrno | Opcode::Write => {
                self.output.print(record, message)?;
            }
            Opcode::Flush => {
                self.flushing.push(reply_cell(&mut message)?);
                self.output.release_lines(&message);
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
        Ok(())
    }

    #[cold]
    fn report_thread_state(&mut self, message: &Message) -> Result<(), BadRecord> {
        let report = Report::from_detail(message.head.detail());
        let report = report.ok_or(BadRecord::Unknown("report of a thread's state"))?;
        let (thread, text) = (message.sender(), crate::thread_state::describe(report));
        if report == Report::NoSeed {
            self.output.warn(&format!("gpuc: {thread}: {text}\n"));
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

fn reply_cell(message: &mut Message) -> Result<usize, BadRecord> {
    let cell = message.body.word() as usize;
    (cell < Layout::REPLY_CELLS)
        .then_some(cell)
        .ok_or(BadRecord::Unknown("reply cell"))
}
