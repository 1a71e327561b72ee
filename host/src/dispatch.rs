//! Serves each message of a record.

use std::sync::Arc;

use gpuc_proto::message::Opcode;
use gpuc_proto::thread_state::Report;
use gpuc_proto::{heap, system};

use crate::calls::Calls;
use crate::failure::BadRecord;
use crate::output::Output;
use crate::record::{Message, Record};
use crate::sanitizer::Sanitizer;
use crate::state::StateSender;
use crate::system::System;
use crate::{ExitRequest, Layout, Mailbox, printf};

/// Takes the messages of a test image, on the polling thread.
pub trait TestLog: std::fmt::Debug + Send + Sync {
    fn receive(&self, message: Message) -> Result<(), BadRecord>;
}

pub(crate) struct Services {
    pub output: Output,
    pub system: System,
    pub calls: Calls,
    pub sanitizer: Sanitizer,
    pub test_log: Option<Arc<dyn TestLog>>,
    pub mailbox: Arc<Mailbox>,
    pub state: StateSender,
    /// Records that were answered, or whose sender found the ring full.
    pub host_waits: u64,
    /// The reply cells of the current record that wait for a flush.
    pub flushing: Vec<usize>,
}

impl Services {
    pub fn serve(&mut self, record: &Record) -> Result<(), BadRecord> {
        self.host_waits += u64::from(record.waited);
        if self.output.defer(record) {
            return Ok(());
        }
        // The requests before a bad message are still started, so that none stays queued.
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
    pub fn drop_when_idle(&mut self, done: impl Send + Sync + 'static) {
        self.output.finish_lines();
        let done = Arc::new(done);
        if !self.output.is_flushed() {
            let done = Arc::clone(&done);
            self.output.after_writing(move |_| drop(done));
        }
        self.calls.after_posted(move || drop(done));
    }

    #[inline]
    fn serve_message(&mut self, record: &Record, mut message: Message) -> Result<(), BadRecord> {
        let (opcode, state) = (Opcode::from_repr(message.head.opcode_byte()), &self.state);
        match opcode.ok_or(BadRecord::Unknown("opcode"))? {
            Opcode::Printf | Opcode::PrintfErrno | Opcode::Write | Opcode::WritePart => {
                self.output.print(record, message)?;
            }
            Opcode::Count => {
                let cell = check_cell(message.head.detail() as usize)?;
                self.mailbox.answer(cell, printf::count(message.body));
            }
            Opcode::Flush => {
                self.flushing.push(reply_cell(&mut message)?);
                self.output.release_lines(&message);
            }
            Opcode::Post => self.calls.add_posted(message)?,
            Opcode::Hold => self.system.buffer(message),
            Opcode::System => {
                let cell = reply_cell(&mut message)?;
                let request = decode(&message, system::Request::from_repr, "request")?;
                self.system.add(request, cell, message.body)?;
            }
            Opcode::Exit => state.request_exit(ExitRequest::Exit(message.head.detail() as u8)),
            Opcode::Abort => state.request_exit(ExitRequest::Abort(message.sender())),
            Opcode::Assert => state.request_exit(ExitRequest::assertion(message)),
            Opcode::Fatal => state.request_exit(ExitRequest::fatal(message)),
            Opcode::Sanitizer => self.report_failed_check(message)?,
            Opcode::ThreadState => self.report_thread_state(&message)?,
            Opcode::Test => (self.test_log.iter()).try_for_each(|log| log.receive(message))?,
            Opcode::Heap => {
                let report = decode(&message, heap::Report::from_repr, "heap report")?;
                state.0.send_modify(|state| {
                    if let Some(fault) = state.heap.receive(report, message) {
                        state.exit_request.get_or_insert(ExitRequest::Heap(fault));
                    }
                });
            }
        }
        Ok(())
    }

    #[cold]
    fn report_thread_state(&mut self, message: &Message) -> Result<(), BadRecord> {
        let report = decode(message, Report::from_repr, "report of a thread's state")?;
        let (thread, text) = (message.sender(), crate::thread_state::describe(report));
        if report == Report::NoSeed {
            self.output.warn(&format!("gpuc: {thread}: {text}\n"));
        } else {
            (self.state).request_exit(ExitRequest::Fatal(thread, text.into()));
        }
        Ok(())
    }

    #[cold]
    fn report_failed_check(&mut self, message: Message) -> Result<(), BadRecord> {
        let log = self.test_log.as_ref();
        let fail_test = log.map(|log| move |piece: Message| log.receive(piece));
        (self.sanitizer).serve(message, &mut self.output, &self.state, fail_test)
    }

    fn flush(&mut self) {
        if self.output.is_flushed() {
            for cell in self.flushing.drain(..) {
                self.mailbox.answer(cell, 0);
            }
            return;
        }
        let (cells, mailbox) = (std::mem::take(&mut self.flushing), self.mailbox.clone());
        self.output.after_writing(move |outcome| {
            let answer = outcome.map_or_else(|errno| -i64::from(errno), |()| 0);
            for cell in cells {
                mailbox.answer(cell, answer);
            }
        });
    }
}

/// Reads a message's detail as an enum. `what` names that in the error.
fn decode<T>(
    message: &Message,
    from_repr: fn(u8) -> Option<T>,
    what: &'static str,
) -> Result<T, BadRecord> {
    let number = u8::try_from(message.head.detail()).ok();
    number.and_then(from_repr).ok_or(BadRecord::Unknown(what))
}

fn reply_cell(message: &mut Message) -> Result<usize, BadRecord> {
    check_cell(message.body.word() as usize)
}

fn check_cell(cell: usize) -> Result<usize, BadRecord> {
    (cell < Layout::REPLY_CELLS)
        .then_some(cell)
        .ok_or(BadRecord::Unknown("reply cell"))
}
