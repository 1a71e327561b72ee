//! How a launch can end, with the message and the exit status for each way.

use gpuc_host::ExitRequest;
use gpuc_proto::symbols::{FINI_KERNEL, INIT_KERNEL, MAIN_KERNEL};

use crate::options::Options;
use crate::{say, status};

/// After any end but the first, the session cannot launch again.
#[derive(Debug)]
pub enum End {
    /// With the OR of what the threads have returned.
    Returned(u32),
    /// `exit`, `abort` or `assert`.
    Requested(ExitRequest),
    Crashed(String),
    Deadlocked(String),
    /// With the kernel, and where its threads were, if the back end can tell.
    TimedOut(String, Option<String>),
    /// The loader has been sent this signal.
    Signalled(i32),
}

impl End {
    /// Prints the message of an abnormal end, and returns the exit status.
    pub fn report(self, options: &Options) -> u8 {
        let is_normal = matches!(
            self,
            Self::Returned(_) | Self::Requested(ExitRequest::Exit(_))
        );
        let (message, status) = self.describe(options);
        if !is_normal {
            say(message);
        }
        status
    }

    /// The message and the exit status.
    pub fn describe(self, options: &Options) -> (String, u8) {
        match self {
            Self::Returned(status) => (format!("main returned {status}"), status as u8),
            Self::Requested(request @ ExitRequest::Exit(status)) => (request.to_string(), status),
            Self::Requested(request) => (request.to_string(), status::CRASHED),
            Self::Crashed(report) => (report, status::CRASHED),
            Self::Deadlocked(report) => (report, status::TIMED_OUT),
            Self::TimedOut(kernel, report) => {
                let part = match kernel.as_str() {
                    INIT_KERNEL => "the constructors",
                    MAIN_KERNEL => "main",
                    FINI_KERNEL => "the destructors",
                    _ => "the test",
                };
                let seconds = options.timeout.unwrap_or_default().as_secs_f64();
                let report = report.map_or_else(String::new, |report| format!(": {report}"));
                (
                    format!("timed out after {seconds} s in {part} (kernel {kernel}){report}"),
                    status::TIMED_OUT,
                )
            }
            Self::Signalled(number) => describe_signal(number),
        }
    }
}

pub fn describe_signal(number: i32) -> (String, u8) {
    (format!("stopped by signal {number}"), 128 + number as u8)
}
