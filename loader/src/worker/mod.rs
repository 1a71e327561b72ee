//! The process that owns the device. It does what the supervisor asks, and ends when that does.

#![allow(unsafe_code)]

mod handle;
mod program;
pub mod protocol;

use std::io::{self, BufRead, Write};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, bail};
use gpuc_host::Mailbox;
use serde::Serialize;

pub use handle::Worker;
use program::Program;
use protocol::{Reply, Request};

/// The only argument of a worker. Its standard input is the socket to the supervisor.
pub const FLAG: &str = "--internal-worker";

static INTERRUPT: AtomicBool = AtomicBool::new(false);

pub fn main() -> ! {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || listen(&sender));
    match serve(&requests) {
        Ok(()) => crate::exit(0),
        Err(error) => crate::fail(&error),
    }
}

/// Runs beside a launch, so that a worker whose supervisor has been killed does not live on.
fn listen(requests: &mpsc::Sender<Request>) {
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match serde_json::from_str(&line) {
            Ok(Request::Interrupt) => INTERRUPT.store(true, Ordering::Relaxed),
            Ok(request) => drop(requests.send(request)),
            Err(_) => break,
        }
    }
    // Not `exit`: a driver's exit handlers would wait for the kernel.
    let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL);
}

fn serve(requests: &mpsc::Receiver<Request>) -> Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let Request::Load { options, mailbox } = requests.recv()? else {
        bail!("{FLAG} is not for users");
    };
    // SAFETY: the supervisor has left this descriptor open for the worker alone.
    let mailbox = Mailbox::open(unsafe { OwnedFd::from_raw_fd(mailbox) }, options.layout())?;
    let mut program = match Program::load(&options, mailbox) {
        Ok(program) => program,
        Err(error) => return reply(&socket, Err::<(), _>(error)),
    };
    reply(&socket, program.describe())?;
    for request in requests {
        if let Request::Launch(job) = request {
            reply(&socket, program.launch(&job, &INTERRUPT))?;
        }
    }
    Ok(())
}

fn reply<T: Serialize>(mut socket: &UnixStream, outcome: Result<T>) -> Result<()> {
    let reply: Reply<T> = outcome.map_err(|error| format!("{error:#}"));
    Ok(socket.write_all(&protocol::line(&reply))?)
}
