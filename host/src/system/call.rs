//! One request, and the system calls that serve it.

#![allow(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::slice;
use std::sync::atomic::Ordering;
use std::time::UNIX_EPOCH;

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::{HAS_STREAM, REGULAR, Request, STDIN, TEMPORARY_PREFIX, open};
use rustix::event::PollFlags;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{Signal, set_parent_process_death_signal};

use super::handles::OpenFile;
use super::{Access, Shared, zone};
use crate::destination::{Destination, Stream, when_ready};
use crate::record::Body;

const PATH_LIMIT: usize = 4 << 10;
const COMMAND_LIMIT: usize = 128 << 10;

/// A request that has been copied out of its record.
pub(super) struct Call {
    pub request: Request,
    pub cell: usize,
    numbers: [u64; 3],
    texts: [Result<OsString, Errno>; 2],
}

impl Call {
    pub fn read(request: Request, cell: usize, mut body: Body) -> Self {
        let numbers = [(); 3].map(|()| body.word());
        // Thousands of requests can be open, so none keeps a text that Linux would refuse anyway.
        let (limit, too_long) = match request {
            Request::Run => (COMMAND_LIMIT, Errno::TOOBIG),
            _ => (PATH_LIMIT, Errno::NAMETOOLONG),
        };
        let texts = [(); 2].map(|()| match body.text() {
            Some(text) if text.len() < limit => Ok(OsStr::from_bytes(text).to_owned()),
            Some(_) => Err(too_long),
            None => Err(Errno::FAULT),
        });
        Self {
            request,
            cell,
            numbers,
            texts,
        }
    }

    /// Whether it can wait for another process: opening a FIFO does, as does using one.
    pub fn may_wait(&self, shared: &Shared) -> bool {
        match self.request {
            Request::Open | Request::OpenAgain => true,
            Request::Read | Request::Write | Request::WriteHeld => shared
                .handles
                .get(self.numbers[0])
                .is_ok_and(|open| !open.regular),
            _ => false,
        }
    }

    /// Whether it uses the file that posted text goes to, and so must come after that text.
    pub fn follows_output(&self) -> bool {
        matches!(self.request, Request::Read | Request::Write | Request::Seek)
            && matches!(self.numbers[0] as u32, STDOUT | STDERR)
    }

    /// A path or a command. Everything that names one is refused in the sandbox.
    fn text(&self, index: usize, shared: &Shared) -> io::Result<&OsStr> {
        shared.access.check()?;
        Ok(self.texts[index].as_deref().map_err(|&errno| errno)?)
    }

    /// Serves any request but `Run`. It may block.
    pub fn serve(&self, shared: &Shared) -> io::Result<u64> {
        let ([first, second, third], handles) = (self.numbers, &shared.handles);
        match self.request {
            Request::Open => handles.add(
                open_path(self.text(0, shared)?, first as u32, second as u32)?,
                first as u32 & open::NO_STREAM == 0,
            ),
            Request::OpenAgain => {
                shared.access.check()?;
                let old = handles.get(first)?;
                let path = format!("/proc/self/fd/{}", old.file.as_raw_fd());
                handles.add(open_path(path.as_ref(), second as u32, 0)?, true)
            }
            Request::OpenStream => Ok(first | open_stream(&*handles.get(first)?, second as u32)?),
            Request::OpenTemporary => {
                shared.access.check()?;
                handles.add(tempfile::tempfile()?, true)
            }
            Request::Close => handles.take(first).map(|_| 0),
            Request::CloseStandard => handles.close_standard(first, second != 0).map(|()| 0),
            Request::CheckDropped => handles.check_dropped(first).map(|()| 0),
            Request::Read | Request::Write => {
                let file = &handles.get(first)?.file;
                let (start, len) = shared.mailbox.staged(second, third).ok_or(Errno::FAULT)?;
                // SAFETY: the range is inside the mapping. Only Linux looks at its bytes, so a
                // program that touches them meanwhile garbles only its own data.
                let bytes = unsafe { slice::from_raw_parts_mut(start, len) };
                if self.request == Request::Read {
                    when_ready(file, PollFlags::IN, || rustix::io::read(file, &mut *bytes))
                } else {
                    when_ready(file, PollFlags::OUT, || rustix::io::write(file, bytes))
                }
            }
            Request::WriteHeld => {
                let open = handles.get(first)?;
                open.buffer.write_for_device(&open.file).map(|()| 0)
            }
            Request::Seek => {
                let to = match third {
                    0 => SeekFrom::Start(second),
                    1 => SeekFrom::Current(second as i64),
                    2 => SeekFrom::End(second as i64),
                    _ => return Err(Errno::INVAL.into()),
                };
                match handles.original_output(first) {
                    Some(stream) => (shared.seekable.clone().ok_or(Errno::SPIPE)?).seek(stream, to),
                    None => (&handles.get(first)?.file).seek(to),
                }
            }
            Request::Replace => handles.replace(first, second).map(|()| 0),
            Request::Remove => remove(self.text(0, shared)?).map(|()| 0),
            Request::Unlink => fs::remove_file(self.text(0, shared)?).map(|()| 0),
            Request::Rename => fs::rename(self.text(0, shared)?, self.text(1, shared)?).map(|()| 0),
            Request::TemporaryName => shared.access.check().and_then(|()| unused_name()),
            Request::IsTerminal => Ok(match handles.original_output(first) {
                Some(Stream::Stdout) => is_terminal(io::stdout()),
                Some(Stream::Stderr) => is_terminal(io::stderr()),
                None => is_terminal(&handles.get(first)?.file),
            }),
            Request::Now => Ok(UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64),
            Request::LocalTime => zone::local_time(first as i64),
            Request::MakeTime => zone::make_time(first as i64, second as i32, third as i32),
            Request::Zone => zone::zone(),
            Request::ZoneName => zone::name_word(first, second),
            Request::Run => unreachable!("commands run as tasks"),
        }
    }

    /// Serves `Run`. The command is killed if the server goes away first.
    pub async fn run(&self, shared: &Shared) -> io::Result<u64> {
        if self.texts[0] == Err(Errno::FAULT) {
            return Ok((shared.access == Access::Full).into());
        }
        let stream = |handle: u32| match shared.handles.get(handle.into()) {
            Ok(open) => open.file.try_clone().map(Stdio::from),
            Err(_) => Ok(Stdio::inherit()),
        };
        let mut shell = tokio::process::Command::new("/bin/sh");
        shell
            .arg0("sh")
            .args(["-c", "--"])
            .arg(self.text(0, shared)?)
            .kill_on_drop(true);
        shell
            .stdin(stream(STDIN)?)
            .stdout(stream(STDOUT)?)
            .stderr(stream(STDERR)?);
        let closed = [STDIN, STDOUT, STDERR].map(|handle| {
            let is_open = shared.handles.get(handle.into()).is_ok()
                || shared.handles.original_output(handle.into()).is_some();
            (!is_open).then_some(handle as i32)
        });
        // SAFETY: `close` and `prctl` may be called after a fork, and the descriptors are the child's.
        unsafe {
            shell.pre_exec(move || {
                for descriptor in closed.into_iter().flatten() {
                    libc::close(descriptor);
                }
                // For a process that exits or is killed, and so drops nothing.
                Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
            })
        };
        Ok(shell.status().await?.into_raw() as u64)
    }
}

fn open_path(path: &OsStr, flags: u32, permissions: u32) -> io::Result<File> {
    let mut own = match flags & open::ACCESS {
        open::READ_ONLY => OFlags::RDONLY,
        open::WRITE_ONLY => OFlags::WRONLY,
        open::READ_WRITE => OFlags::RDWR,
        _ => return Err(Errno::INVAL.into()),
    };
    own.set(OFlags::CREATE, flags & open::CREATE != 0);
    own.set(OFlags::EXCL, flags & open::EXCLUSIVE != 0);
    own.set(OFlags::TRUNC, flags & open::TRUNCATE != 0);
    own.set(OFlags::APPEND, flags & open::APPEND != 0);
    let permissions = Mode::from_bits_truncate(permissions);
    let mut file = File::from(rustix::fs::open(path, own | OFlags::CLOEXEC, permissions)?);
    if flags & open::AT_END != 0 {
        // A pipe has no end to start at, and needs none.
        let _ = file.seek(SeekFrom::End(0));
    }
    Ok(file)
}

/// What `fdopen` checks and changes. Returns the flags to set beside the handle.
fn open_stream(open: &OpenFile, flags: u32) -> io::Result<u64> {
    let own = rustix::fs::fcntl_getfl(&open.file)?;
    let access = (own & OFlags::ACCMODE).bits();
    if access != open::READ_WRITE && access != flags & open::ACCESS {
        return Err(Errno::INVAL.into());
    }
    if flags & open::APPEND != 0 && !own.contains(OFlags::APPEND) {
        rustix::fs::fcntl_setfl(&open.file, own | OFlags::APPEND)?;
        if flags & open::AT_END != 0 && open.regular {
            (&open.file).seek(SeekFrom::End(0))?;
        }
    }
    let had_stream = open.has_stream.swap(true, Ordering::Relaxed);
    Ok(u64::from(open.regular) * REGULAR + u64::from(had_stream) * HAS_STREAM)
}

fn remove(path: &OsStr) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::IsADirectory => fs::remove_dir(path),
        result => result,
    }
}

fn unused_name() -> io::Result<u64> {
    loop {
        let number = fastrand::u64(..1 << 63);
        if !fs::exists(format!("{TEMPORARY_PREFIX}{number:016x}"))? {
            return Ok(number);
        }
    }
}

fn is_terminal(file: impl AsFd) -> u64 {
    io::IsTerminal::is_terminal(&file.as_fd()).into()
}
