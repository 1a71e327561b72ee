//! The ways in which a program asks to end.

use std::fmt;

use crate::record::Message;
use crate::{HeapFault, ThreadId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With the status as a parent process would see it.
    Exit(u8),
    Abort(ThreadId),
    Assert(Assertion),
    Heap(HeapFault),
    /// A check of the C++ library's, or what would have been an exception.
    Fatal(ThreadId, String),
}

impl Ending {
    pub(crate) fn fatal(mut message: Message) -> Self {
        let thread = message.sender();
        let (text, detail) = (next_text(&mut message), next_text(&mut message));
        Self::Fatal(thread, text.replacen("%s", &detail, 1))
    }
}

fn next_text(message: &mut Message) -> String {
    String::from_utf8_lossy(message.body.text().unwrap_or(b"?")).into_owned()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assertion {
    pub thread: ThreadId,
    pub line: u32,
    pub expression: String,
    pub file: String,
    pub function: String,
}

impl Assertion {
    pub(crate) fn read(mut message: Message) -> Self {
        let (thread, line) = (message.sender(), message.body.word() as u32);
        Self {
            thread,
            line,
            expression: next_text(&mut message),
            file: next_text(&mut message),
            function: next_text(&mut message),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(formatter, "exit({status}) was called"),
            Self::Abort(thread) => write!(formatter, "{thread} called abort()"),
            Self::Fatal(thread, text) => write!(formatter, "{thread}: {}", text.trim_end()),
            Self::Heap(fault) => fault.fmt(formatter),
            Self::Assert(failed) => write!(
                formatter,
                "{}:{}: {}: {}: Assertion `{}' failed.",
                failed.file, failed.line, failed.function, failed.thread, failed.expression
            ),
        }
    }
}
