//! One request, as it has come from the device.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::posix::{PATH_BYTES, at, control};
use gpuc_proto::system::Request;
use rustix::io::Errno;

use super::handles::Handles;
use crate::record::Body;

const COMMAND_BYTES: usize = 128 << 10;

/// A request that has been copied out of its record.
pub(super) struct Call {
    pub request: Request,
    pub cell: usize,
    pub numbers: [u64; 3],
    texts: [Result<OsString, Errno>; 2],
}

impl Call {
    pub fn read(request: Request, cell: usize, mut body: Body) -> Self {
        let numbers = [(); 3].map(|()| body.word());
        // Thousands of requests can be open, so none keeps a text that Linux would refuse anyway.
        let (limit, too_long) = match request {
            Request::Run => (COMMAND_BYTES, Errno::TOOBIG),
            _ => (PATH_BYTES, Errno::NAMETOOLONG),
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

    /// A path or a command.
    pub fn text(&self, index: usize) -> Result<&OsStr, Errno> {
        self.texts[index].as_deref().map_err(|&errno| errno)
    }

    /// The same for a text that may be null.
    pub fn optional_text(&self, index: usize) -> Result<Option<&OsStr>, Errno> {
        match self.text(index) {
            Err(Errno::FAULT) => Ok(None),
            text => text.map(Some),
        }
    }

    /// Whether it can wait for another process: opening a FIFO does, as does using one.
    pub fn may_wait(&self, handles: &Handles) -> bool {
        match self.request {
            Request::Open | Request::OpenAgain => true,
            Request::Lock => self.numbers[1] == control::WAIT_FOR_LOCK,
            Request::Read | Request::Write | Request::WriteHeld => {
                handles.get(self.numbers[0]).is_ok_and(|open| !open.regular)
            }
            _ => false,
        }
    }

    /// Whether it changes or checks where posted text goes.
    pub fn redirects_output(&self) -> bool {
        match self.request {
            Request::Replace | Request::CloseStandard | Request::CheckDropped => true,
            Request::Duplicate => is_posted(self.numbers[1]),
            _ => false,
        }
    }

    /// Whether it uses the file that posted text goes to, and so must come after that text.
    pub fn follows_output(&self, handles: &Handles) -> bool {
        use Request::*;

        let [handle, flags, _] = self.numbers;
        let uses_data = match self.request {
            Read | Write | WriteHeld | ReadAt | WriteAt | Seek | Sync | Allocate => true,
            Status | SetLength | SetTimes => flags & at::HANDLE != 0,
            _ => false,
        };
        let is_copy = || handles.get(handle).is_ok_and(|it| it.output().is_some());
        uses_data && (is_posted(handle) || is_copy())
    }
}

fn is_posted(handle: u64) -> bool {
    handle == STDOUT.into() || handle == STDERR.into()
}
