//! The files that a program has open, by their descriptors on the device.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use gpuc_proto::message::{STDERR, STDOUT};
use gpuc_proto::system::{MAX_HANDLES, REGULAR};
use rustix::io::Errno;

use super::buffer::Files;
use super::open_file::{OpenFile, Output};
use crate::destination::{Destination, Stream};
use crate::{Failure, Target};

/// What has happened to a standard stream.
#[derive(Clone, Copy, Default)]
struct StandardStream {
    /// The program has closed the `FILE`, whose text must not reach the next file with that number.
    ended: bool,
    /// Text has been dropped, and the program has not been told.
    dropped: bool,
}

/// To close a file can take long, so each is dropped only once the table has been unlocked.
struct Table {
    files: Vec<Option<Arc<OpenFile>>>,
    /// The lowest free number is used first, which keeps the device's table dense.
    free: BTreeSet<usize>,
    standard: [StandardStream; 3],
}

impl Table {
    /// Returns the file that had the number, which is below [`MAX_HANDLES`].
    fn put(&mut self, index: usize, open: Arc<OpenFile>) -> Option<Arc<OpenFile>> {
        if index >= self.files.len() {
            self.free.extend(self.files.len()..index);
            self.files.resize(index + 1, None);
        }
        self.free.remove(&index);
        self.files[index].replace(open)
    }
}

pub(crate) struct Handles(Mutex<Table>);

impl Handles {
    /// With this process's `stdin`, if that is open, and with output that goes to `target`.
    pub fn new(target: &Target, is_direct: bool) -> Arc<Self> {
        let output = |stream| {
            Some(Arc::new(OpenFile::standard_output(Output {
                stream,
                target: target.clone(),
                is_direct,
            })))
        };
        let input = OpenFile::standard_input().ok().map(Arc::new);
        Arc::new(Self(Mutex::new(Table {
            files: vec![input, output(Stream::Stdout), output(Stream::Stderr)],
            free: BTreeSet::new(),
            standard: Default::default(),
        })))
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().expect("no holder of the table panics")
    }

    /// The answer to a request that has opened a file.
    pub(super) fn add(&self, open: OpenFile) -> Result<u64, Errno> {
        let kind = if open.regular { REGULAR } else { 0 };
        Ok(self.add_from(0, open)? | kind)
    }

    /// Gives a file the first free handle from `lowest` on.
    pub(super) fn add_from(&self, lowest: u64, open: OpenFile) -> Result<u64, Errno> {
        if lowest >= MAX_HANDLES.into() {
            return Err(Errno::INVAL);
        }
        let (mut table, lowest) = (self.table(), lowest as usize);
        let free = table.free.range(lowest..).next().copied();
        let index = free.unwrap_or(table.files.len().max(lowest));
        if index == MAX_HANDLES as usize {
            return Err(Errno::MFILE);
        }
        table.put(index, Arc::new(open));
        Ok(index as u64)
    }

    pub(super) fn get(&self, handle: u64) -> Result<Arc<OpenFile>, Errno> {
        let open = self.table().files.get(handle as usize).cloned().flatten();
        open.ok_or(Errno::BADF)
    }

    /// Writes these files' buffers, and returns a failure for each that could not be written.
    pub fn write_buffers(&self, files: Files) -> Vec<Failure> {
        let mut chosen: Vec<_> = self.table().files.iter().flatten().cloned().collect();
        chosen.retain(|open| open.regular || files == Files::All);
        let written = chosen.iter().map(|open| open.write_buffer());
        written.filter_map(Result::err).collect()
    }

    pub(super) fn take(&self, handle: u64) -> Result<Arc<OpenFile>, Errno> {
        let mut table = self.table();
        let open = table.files.get_mut(handle as usize).and_then(Option::take);
        let open = open.ok_or(Errno::BADF)?;
        table.free.insert(handle as usize);
        Ok(open)
    }

    /// Moves the file of `source` to `handle`, which is open or a standard stream.
    pub(super) fn replace(&self, handle: u64, source: u64) -> Result<(), Errno> {
        let open = self.take(source)?;
        let mut table = self.table();
        let slot = table.files.get(handle as usize);
        if !slot.is_some_and(|slot| slot.is_some() || handle <= STDERR.into()) {
            return Err(Errno::BADF);
        }
        if let Some(standard) = table.standard.get_mut(handle as usize) {
            *standard = StandardStream::default();
        }
        let _old = table.put(handle as usize, open);
        drop(table);
        Ok(())
    }

    /// Makes `handle` a copy of `source`.
    pub(super) fn duplicate(&self, source: u64, handle: u64, flags: u32) -> io::Result<()> {
        let source_file = self.get(source)?;
        if handle >= MAX_HANDLES.into() {
            return Err(Errno::BADF.into());
        }
        if handle != source {
            let mut copy = source_file.duplicate(flags)?;
            let mut table = self.table();
            if let Some(Some(old)) = table.files.get(handle as usize) {
                copy.take_over_stream(old);
            }
            let _old = table.put(handle as usize, Arc::new(copy));
            drop(table);
        }
        Ok(())
    }

    /// Whether posted text goes to a regular file, which the program may also reach in other ways.
    pub(super) fn has_output_in_a_file(&self) -> bool {
        let outputs = &self.table().files[STDOUT as usize..=STDERR as usize];
        outputs.iter().flatten().any(|open| open.regular)
    }

    /// This process's own descriptor stays open, since it is not the program's alone.
    pub(super) fn close_standard(&self, handle: u64, ends_stream: bool) -> Result<(), Errno> {
        let mut table = self.table();
        let standard = table.standard.get_mut(handle as usize).ok_or(Errno::BADF)?;
        standard.ended |= ends_stream;
        drop(table);
        self.take(handle).map(drop)
    }

    pub(super) fn check_dropped(&self, handle: u64) -> Result<(), Errno> {
        let mut table = self.table();
        let standard = table.standard.get_mut(handle as usize).ok_or(Errno::BADF)?;
        match std::mem::take(&mut standard.dropped) {
            true => Err(Errno::BADF),
            false => Ok(()),
        }
    }
}

/// Posted text, which goes to whatever its stream's descriptor refers to, and nowhere once the
/// program has closed that.
pub(crate) struct Reopenable(pub Arc<Handles>);

impl Destination for Reopenable {
    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let (mut table, index) = (self.0.table(), stream as usize);
        let (open, standard) = (table.files[index].clone(), &mut table.standard[index]);
        let Some(open) = open.filter(|_| !standard.ended) else {
            standard.dropped |= !standard.ended;
            return Ok(());
        };
        drop(table);
        open.write_all(bytes)
    }
}
