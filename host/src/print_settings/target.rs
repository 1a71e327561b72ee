//! Where the text goes.

use std::fmt;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::fs::{Mode, OFlags};

use crate::destination::write_all;
use crate::{Destination, StandardStreams, Stream};

/// Where kernels' text goes. The default is this process's `stdout` and `stderr`.
///
/// Clones share one destination under a lock, so several servers can write to one file.
#[derive(Clone)]
pub struct Target {
    destination: Arc<Mutex<dyn Destination>>,
    path: Option<PathBuf>,
}

impl Target {
    pub fn new(destination: impl Destination) -> Self {
        Self {
            destination: Arc::new(Mutex::new(destination)),
            path: None,
        }
    }

    /// Both streams go to this file, which is created or emptied when the first server starts.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            path: Some(path.clone()),
            ..Self::new(NamedFile { path, file: None })
        }
    }

    /// The path that [`file`](Self::file) was given.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The callback gets the text in order, in pieces of any size, on a thread that may block.
    pub fn callback(callback: impl FnMut(Stream, &[u8]) + Send + 'static) -> Self {
        Self::new(Callback(callback))
    }

    fn lock(&self) -> MutexGuard<'_, dyn Destination> {
        self.destination
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::new(StandardStreams)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Target")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

impl Destination for Target {
    fn open(&mut self) -> io::Result<()> {
        self.lock().open()
    }

    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.lock().write_all(stream, bytes)
    }

    fn is_standard(&self) -> bool {
        self.lock().is_standard()
    }
}

struct NamedFile {
    path: PathBuf,
    file: Option<File>,
}

impl NamedFile {
    fn with(&mut self, action: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        // Appending keeps two processes that are given one name from writing over each other.
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::APPEND;
        let file = match self.file.take() {
            Some(file) => Ok(file),
            None => rustix::fs::open(&self.path, flags | OFlags::CLOEXEC, Mode::from(0o666))
                .map(File::from)
                .map_err(io::Error::from),
        };
        file.and_then(|file| action(self.file.insert(file)))
            .map_err(|error| {
                let message = format!("the printf file {}: {error}", self.path.display());
                io::Error::new(error.kind(), message)
            })
    }
}

impl Destination for NamedFile {
    fn open(&mut self) -> io::Result<()> {
        self.with(|_| Ok(()))
    }

    fn write_all(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.with(|file| write_all(file.as_fd(), bytes))
    }
}

struct Callback<F>(F);

impl<F: FnMut(Stream, &[u8]) + Send + 'static> Destination for Callback<F> {
    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0(stream, bytes);
        Ok(())
    }
}
