//! Paths, and the folders that they start from.
//!
//! A program's working folder is its server's own, and not this process's. So its `chdir` moves
//! neither the loader's reports nor the files of a host program's threads.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gpuc_proto::posix::Folder;
use gpuc_proto::system::open;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, SeekFrom, openat, seek, unlinkat};
use rustix::io::{Errno, retry_on_intr};

use super::buffer::lock;
use super::flags;
use super::handles::Handles;
use super::open_file::OpenFile;

/// Empty while it is this process's.
#[derive(Default)]
pub(super) struct WorkingFolder(Mutex<Option<Arc<OpenFile>>>);

impl WorkingFolder {
    pub fn get(&self) -> Option<Arc<OpenFile>> {
        lock(&self.0).clone()
    }

    pub fn change(&self, to: &Subject) -> io::Result<()> {
        let open = |folder: BorrowedFd, path: &Path| {
            let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
            OpenFile::new(openat(folder, path, flags, Mode::empty())?, open::NO_STREAM)
        };
        // Only a search of the folder checks the permission that `chdir` needs.
        let enter = |folder: &OpenFile| open(folder.descriptor()?, ".".as_ref());
        let entered = match to {
            Subject::Open(folder) => enter(folder)?,
            Subject::Named(place, _) => enter(&open(place.folder(), place.path)?)?,
        };
        *lock(&self.0) = Some(Arc::new(entered));
        Ok(())
    }
}

pub(super) struct Place<'a> {
    /// `None` for an absolute path, and for this process's working folder.
    folder: Option<Arc<OpenFile>>,
    pub path: &'a Path,
}

/// The file that a request is about.
pub(super) enum Subject<'a> {
    Open(Arc<OpenFile>),
    Named(Place<'a>, AtFlags),
}

impl<'a> Place<'a> {
    pub fn new(
        path: &'a Path,
        folder: Folder,
        handles: &Handles,
        working: &WorkingFolder,
    ) -> Result<Self, Errno> {
        let folder = match folder.handle() {
            _ if path.is_absolute() => None,
            Some(handle) => Some(handles.get(handle)?),
            None => working.get(),
        };
        if folder.as_ref().is_some_and(|it| it.output().is_some()) {
            return Err(Errno::NOTDIR);
        }
        Ok(Self { folder, path })
    }

    pub fn folder(&self) -> BorrowedFd<'_> {
        (self.folder.as_deref()).map_or(CWD, OpenFile::nearest_descriptor)
    }

    /// For the calls that take no folder. It is valid while the place exists.
    pub fn whole_path(&self) -> Result<PathBuf, Errno> {
        match &self.folder {
            _ if self.path.as_os_str().is_empty() => Err(Errno::NOENT),
            Some(folder) => Ok(folder.path()?.join(self.path)),
            None => Ok(self.path.into()),
        }
    }

    pub fn open(&self, flags: u32, permissions: u32) -> io::Result<OpenFile> {
        open_at(self.folder(), self.path, flags, permissions)
    }

    /// C's `remove`.
    pub fn remove(&self) -> Result<(), Errno> {
        match unlinkat(self.folder(), self.path, AtFlags::empty()) {
            Err(Errno::ISDIR) => unlinkat(self.folder(), self.path, AtFlags::REMOVEDIR),
            result => result,
        }
    }
}

pub(super) fn open_at(
    folder: BorrowedFd,
    path: &Path,
    flags: u32,
    permissions: u32,
) -> io::Result<OpenFile> {
    let (own, mode) = (flags::for_opening(flags)?, Mode::from(permissions));
    let file = retry_on_intr(|| openat(folder, path, own, mode))?;
    if flags & open::AT_END != 0 {
        // A pipe has no end to start at, and needs none.
        let _ = seek(&file, SeekFrom::End(0));
    }
    OpenFile::new(file, flags)
}
