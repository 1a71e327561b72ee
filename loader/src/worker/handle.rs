//! The supervisor's end of a worker: the process, and the socket to it.

use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::process::ExitStatus;

use anyhow::Result;
use gpuc_host::Mailbox;
use rustix::io::{FdFlags, fcntl_setfd};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::process::{Child, Command};

use super::protocol::{self, Reply, Request};

pub struct Worker {
    child: Child,
    requests: OwnedWriteHalf,
    replies: Lines<BufReader<OwnedReadHalf>>,
}

impl Worker {
    pub fn spawn(mailbox: &Mailbox) -> std::io::Result<Self> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        let (replies, requests) = UnixStream::from_std(ours)?.into_split();
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(super::FLAG).stdin(OwnedFd::from(theirs));
        // In a group of its own, Ctrl-C reaches only the supervisor, which drains before it exits.
        command.process_group(0).kill_on_drop(true);
        let descriptor = mailbox.descriptor().as_raw_fd();
        // SAFETY: `fcntl` may be called after a fork, and the descriptor is open until then.
        unsafe {
            command.pre_exec(move || {
                let descriptor = BorrowedFd::borrow_raw(descriptor);
                Ok(fcntl_setfd(descriptor, FdFlags::empty())?)
            });
        }
        Ok(Self {
            child: command.spawn()?,
            requests,
            replies: BufReader::new(replies).lines(),
        })
    }

    /// If the worker has died, the next [`receive`](Self::receive) says so.
    pub async fn send(&mut self, request: &Request) {
        let _ = self.requests.write_all(&protocol::line(request)).await;
    }

    /// `None` if the worker has died. Cancelling this loses nothing.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Option<Result<T>> {
        let line = self.replies.next_line().await.ok()??;
        let reply: Reply<T> = serde_json::from_str(&line).ok()?;
        Some(reply.map_err(anyhow::Error::msg))
    }

    pub async fn kill(&mut self) -> Result<ExitStatus> {
        // This fails only for a process that has already been waited for.
        let _ = self.child.start_kill();
        Ok(self.child.wait().await?)
    }
}
