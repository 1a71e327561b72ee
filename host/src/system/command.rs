//! `system`.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::sync::Arc;

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::STDIN;
use rustix::process::{Signal, fchdir, set_parent_process_death_signal};

use super::handles::Handles;
use super::open_file::OpenFile;

/// The environment of a program that has changed it, as [`Run`](gpuc_proto::system::Request::Run)
/// has it.
pub(super) struct Variables<'a> {
    pub text: &'a OsStr,
    pub are_all: bool,
}

impl Variables<'_> {
    fn give_to(&self, shell: &mut tokio::process::Command) {
        if self.are_all {
            shell.env_clear();
        }
        let (mut bytes, mut entry) = (self.text.as_bytes().iter(), Vec::new());
        while let Some(&byte) = bytes.next() {
            match byte {
                b'\\' => entry.extend(bytes.next()),
                b'\n' => {
                    if let Some(at) = entry.iter().position(|&byte| byte == b'=') {
                        shell.env(
                            OsStr::from_bytes(&entry[..at]),
                            OsStr::from_bytes(&entry[at + 1..]),
                        );
                    }
                    entry.clear();
                }
                _ => entry.push(byte),
            }
        }
    }
}

/// Returns the wait status. The command is killed if the server goes away first.
pub(super) async fn run(
    command: &OsStr,
    variables: Option<Variables<'_>>,
    handles: &Handles,
    folder: Option<Arc<OpenFile>>,
) -> io::Result<u64> {
    let stream = |handle: u32| match handles.get(handle.into()) {
        Ok(open) if open.output().is_none_or(|stream| stream as u32 != handle) => {
            (open.nearest_descriptor().try_clone_to_owned()).map(Stdio::from)
        }
        _ => Ok(Stdio::inherit()),
    };
    let mut shell = tokio::process::Command::new("/bin/sh");
    shell
        .arg0("sh")
        .args(["-c", "--"])
        .arg(command)
        .kill_on_drop(true);
    shell
        .stdin(stream(STDIN)?)
        .stdout(stream(STDOUT)?)
        .stderr(stream(STDERR)?);
    variables.inspect(|variables| variables.give_to(&mut shell));
    let closed = [STDIN, STDOUT, STDERR]
        .map(|handle| handles.get(handle.into()).is_err().then_some(handle as i32));
    // SAFETY: `fchdir`, `close` and `prctl` may be called after a fork, and the descriptors are the
    // child's.
    unsafe {
        shell.pre_exec(move || {
            if let Some(folder) = &folder {
                fchdir(folder.nearest_descriptor())?;
            }
            for descriptor in closed.into_iter().flatten() {
                libc::close(descriptor);
            }
            // For a process that exits or is killed, and so drops nothing.
            Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
        })
    };
    Ok(shell.status().await?.into_raw() as u64)
}
