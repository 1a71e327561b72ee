//! Runs LLVM in a child process, so that its crashes can be explained.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::marker::PhantomData;
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::thread;

use anyhow::{Context, Result, anyhow};
use borsh::{BorshDeserialize, BorshSerialize};

use crate::diagnostics::{FATAL_ERROR, trace_crashes};
use crate::names::demangle;

/// LLVM's passes recurse deeply on large functions.
const STACK_BYTES: usize = 64 << 20;

/// LLVM has crashed, or has met something that it cannot compile.
#[derive(Debug)]
pub struct Crash {
    /// The symbol that it was working on.
    pub function: Option<String>,
    pub cause: String,
}

impl fmt::Display for Crash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let function = self.function.as_deref().map(demangle);
        let what = function.map_or("this program".into(), |name| format!("`{name}`"));
        write!(formatter, "LLVM cannot compile {what}: {}", self.cause)
    }
}

impl std::error::Error for Crash {}

/// A process that is working out a `T`.
pub struct Child<T> {
    id: libc::pid_t,
    /// Where it writes a `Result<T, String>`.
    result: File,
    stderr: File,
    output: PhantomData<T>,
}

/// The calling process must have one thread, and have loaded LLVM.
pub fn start<T: BorshSerialize + Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<Child<T>> {
    let mut child = Child {
        id: 0,
        result: tempfile::tempfile()?,
        stderr: tempfile::tempfile()?,
        output: PhantomData,
    };
    // SAFETY: with no other thread, the child finds no lock held.
    match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()).context("cannot start a process"),
        0 => {}
        id => return Ok(Child { id, ..child }),
    }
    // SAFETY: these only change this process's settings. It ends with its parent, and leaves no core.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        libc::setrlimit(libc::RLIMIT_CORE, &std::mem::zeroed());
        libc::dup2(child.stderr.as_raw_fd(), libc::STDERR_FILENO);
    }
    let outcome = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || {
            trace_crashes();
            job()
        });
        worker?
            .join()
            .map_err(|_| anyhow!("gpuc-cc has a bug, and has panicked"))?
    });
    let bytes = borsh::to_vec(&outcome.map_err(|error| format!("{error:#}")));
    let written = bytes.and_then(|bytes| child.result.write_all(&bytes));
    if let Err(error) = &written {
        eprintln!("{FATAL_ERROR}cannot write a temporary file: {error}");
    }
    // SAFETY: the parent's buffers and temporary files are not this process's to clean up.
    unsafe { libc::_exit(written.is_err().into()) }
}

impl<T: BorshDeserialize> Child<T> {
    /// The job's result, after its warnings have been shown. A [`Crash`] is one kind of error.
    pub fn wait(self) -> Result<T> {
        self.wait_with(|warnings| eprint!("{warnings}"))
    }

    /// The same, but `show` gets the warnings.
    pub fn wait_with(self, show: fn(&str)) -> Result<T> {
        let mut status = 0;
        // SAFETY: the child is this process's own.
        if unsafe { libc::waitpid(self.id, &mut status, 0) } == -1 {
            return Err(io::Error::last_os_error().into());
        }
        let read = |mut file: File| {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        let (status, stderr) = (ExitStatus::from_raw(status), read(self.stderr)?);
        let stderr = String::from_utf8_lossy(&stderr);
        if !status.success() {
            return Err(Crash::read(status, &stderr).into());
        }
        show(&stderr);
        let outcome: Result<T, String> = borsh::from_slice(&read(self.result)?)?;
        outcome.map_err(|message| anyhow!(message))
    }
}

impl Crash {
    /// LLVM's trace ends with `Running pass 'NAME' on function '@SYMBOL'`, or the same in double quotes.
    fn read(status: ExitStatus, stderr: &str) -> Self {
        let unquote = |text: &str| {
            text.trim_matches(['\'', '"', '@', '(', ')', '.'])
                .to_owned()
        };
        let steps = stderr
            .lines()
            .filter_map(|line| line.split_once("Running pass ")?.1.rsplit_once(" on "));
        let steps: Vec<_> = steps.collect();
        let function = steps
            .iter()
            .rev()
            .find_map(|(_, unit)| unit.strip_prefix("function ").map(unquote));
        let reason = stderr
            .split_once(FATAL_ERROR)
            .and_then(|(_, rest)| rest.lines().next());
        let cause = match (reason, steps.last()) {
            (Some(reason), _) => reason.to_owned(),
            _ if status.signal() == Some(libc::SIGKILL) => {
                "it was killed, perhaps because memory ran out".into()
            }
            (_, Some((pass, _))) => {
                format!("it crashed in its pass `{}` ({status})", unquote(pass))
            }
            _ => format!("it crashed ({status})"),
        };
        Self { function, cause }
    }
}
