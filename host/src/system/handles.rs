//! The files that a program has open, by their descriptors on the device.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::{MAX_HANDLES, REGULAR};
use rustix::io::Errno;

use super::buffer::{Files, WriteBuffer};
use crate::Failure;
use crate::destination::{Destination, Stream, write_all};

pub(super) struct OpenFile {
    pub file: File,
    pub regular: bool,
    pub buffer: WriteBuffer,
    /// Whether the device has a `FILE` for it.
    pub has_stream: AtomicBool,
}

/// What has happened to a standard stream.
#[derive(Clone, Copy, Default)]
struct StandardStream {
    /// The program has closed the descriptor that it started with, so the number is like any other.
    closed: bool,
    /// It has closed the `FILE` too, whose text must not reach the next file with that number.
    ended: bool,
    /// Text has been dropped, and the program has not been told.
    dropped: bool,
}

struct Table {
    /// `stdout` and `stderr` are empty until the program reopens them.
    files: Vec<Option<Arc<OpenFile>>>,
    /// The lowest free number is used first, which keeps the device's table dense.
    free: BTreeSet<usize>,
    standard: [StandardStream; 3],
}

impl Table {
    /// Whether this is the `stdout` or `stderr` that the program started with.
    fn is_original_output(&self, handle: u64) -> bool {
        let index = handle as usize;
        (handle == STDOUT.into() || handle == STDERR.into())
            && self.files[index].is_none()
            && !self.standard[index].closed
    }
}

pub(crate) struct Handles(Mutex<Table>);

impl OpenFile {
    fn new(file: File, has_stream: bool) -> io::Result<Arc<Self>> {
        let regular = file.metadata()?.is_file();
        Ok(Arc::new(Self {
            file,
            regular,
            has_stream: has_stream.into(),
            buffer: WriteBuffer::default(),
        }))
    }
}

impl Handles {
    /// With this process's `stdin`, if that is open.
    pub fn new() -> Arc<Self> {
        let stdin = io::stdin().as_fd().try_clone_to_owned();
        let stdin = stdin.and_then(|stdin| OpenFile::new(stdin.into(), true));
        Arc::new(Self(Mutex::new(Table {
            files: vec![stdin.ok(), None, None],
            free: BTreeSet::new(),
            standard: Default::default(),
        })))
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().expect("no holder of the table panics")
    }

    /// The answer to a request that has opened `file`.
    pub(super) fn add(&self, file: File, has_stream: bool) -> io::Result<u64> {
        let open = OpenFile::new(file, has_stream)?;
        let kind = if open.regular { REGULAR } else { 0 };
        let mut table = self.table();
        let handle = table.free.pop_first().unwrap_or(table.files.len());
        if handle == MAX_HANDLES as usize {
            return Err(Errno::MFILE.into());
        }
        if handle == table.files.len() {
            table.files.push(None);
        }
        table.files[handle] = Some(open);
        Ok(handle as u64 | kind)
    }

    pub(super) fn get(&self, handle: u64) -> io::Result<Arc<OpenFile>> {
        let open = self.table().files.get(handle as usize).cloned().flatten();
        Ok(open.ok_or(Errno::BADF)?)
    }

    /// Writes these files' buffers, and returns a failure for each that could not be written.
    pub fn write_buffers(&self, files: Files) -> Vec<Failure> {
        let mut chosen: Vec<_> = self.table().files.iter().flatten().cloned().collect();
        chosen.retain(|open| open.regular || files == Files::All);
        let written = chosen
            .iter()
            .map(|open| open.buffer.write_for_host(&open.file));
        written.filter_map(Result::err).collect()
    }

    pub(super) fn take(&self, handle: u64) -> io::Result<Arc<OpenFile>> {
        let mut table = self.table();
        let open = table.files.get_mut(handle as usize).and_then(Option::take);
        let standard = table.standard.get(handle as usize);
        if open.is_some() && standard.is_none_or(|standard| standard.closed) {
            table.free.insert(handle as usize);
        }
        Ok(open.ok_or(Errno::BADF)?)
    }

    /// Moves the file of `source` to `handle`, which is open or a standard stream.
    pub(super) fn replace(&self, handle: u64, source: u64) -> io::Result<()> {
        let open = self.take(source)?;
        let mut table = self.table();
        let slot = table.files.get_mut(handle as usize);
        *slot
            .filter(|slot| slot.is_some() || handle <= STDERR.into())
            .ok_or(Errno::BADF)? = Some(open);
        table.free.remove(&(handle as usize));
        if let Some(standard) = table.standard.get_mut(handle as usize) {
            (standard.ended, standard.dropped) = (false, false);
        }
        Ok(())
    }

    /// The stream of `handle`, if its text still goes to the server's destination.
    pub(super) fn original_output(&self, handle: u64) -> Option<Stream> {
        Stream::from_repr(handle as u32).filter(|_| self.table().is_original_output(handle))
    }

    /// This process's own descriptor stays open, since it is not the program's alone.
    pub(super) fn close_standard(&self, handle: u64, ends_stream: bool) -> io::Result<()> {
        let (mut table, index) = (self.table(), handle as usize);
        let was_original = table.is_original_output(handle);
        let standard = table.standard.get_mut(index).ok_or(Errno::BADF)?;
        standard.closed = true;
        standard.ended |= ends_stream;
        table.free.insert(index);
        let was_open = table.files[index].take().is_some() || was_original;
        Ok(was_open.then_some(()).ok_or(Errno::BADF)?)
    }

    pub(super) fn check_dropped(&self, handle: u64) -> io::Result<()> {
        let mut table = self.table();
        let standard = table.standard.get_mut(handle as usize).ok_or(Errno::BADF)?;
        if std::mem::take(&mut standard.dropped) {
            return Err(Errno::BADF.into());
        }
        Ok(())
    }
}

/// Output that goes to a file once the program has reopened its stream, and nowhere once it has
/// closed it.
pub(crate) struct Reopenable<D> {
    pub destination: D,
    pub handles: Arc<Handles>,
}

impl<D: Destination> Destination for Reopenable<D> {
    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let (mut table, index) = (self.handles.table(), stream as usize);
        let (open, standard) = (table.files[index].clone(), &mut table.standard[index]);
        if standard.ended || (standard.closed && open.is_none()) {
            standard.dropped |= !standard.ended;
            return Ok(());
        }
        drop(table);
        match open {
            Some(open) => write_all(open.file.as_fd(), bytes),
            None => self.destination.write_all(stream, bytes),
        }
    }
}
