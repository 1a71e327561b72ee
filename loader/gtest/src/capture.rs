//! Keeps what the image writes to a stream, for `CaptureStdout` and for death tests.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_host::{Destination, Stream, Target};

/// The most that is kept of one stream. Past it, writing fails.
const MAX_BYTES: usize = 1 << 30;

/// Clones share their captures.
#[derive(Clone, Debug)]
pub struct Capturing {
    target: Target,
    kept: Arc<Mutex<HashMap<Stream, Vec<u8>>>>,
}

impl Capturing {
    pub fn new(target: Target) -> Self {
        let kept = Arc::default();
        Self { target, kept }
    }

    /// Returns whether it was not being captured before.
    pub fn start(&self, stream: Stream) -> bool {
        self.kept().insert(stream, Vec::new()).is_none()
    }

    pub fn end(&self, stream: Stream) -> Option<Vec<u8>> {
        self.kept().remove(&stream)
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<Stream, Vec<u8>>> {
        self.kept.lock().expect("no holder panics")
    }
}

impl Destination for Capturing {
    fn open(&mut self) -> io::Result<()> {
        self.target.open()
    }

    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let Some(kept) = self.kept().get_mut(&stream) {
            if kept.len() > MAX_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            kept.extend_from_slice(bytes);
            return Ok(());
        }
        self.target.write_all(stream, bytes)
    }

    fn is_standard(&self) -> bool {
        self.target.is_standard()
    }
}
