//! Which pages a program has mapped.
//!
//! Each `mmap` takes a *block* of the device's heap, and `munmap` may cut that into *pieces*. The
//! device frees the block once it has no piece left. The list is kept here, where threads that use it
//! at the same time need no lock on the device.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use gpuc_proto::posix::map;
use rustix::fs::{FileType, fstat, makedev};
use rustix::io::Errno;

use super::buffer::lock;
use super::open_file::OpenFile;

const MAX_PIECES: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Piece {
    end: u64,
    block: u64,
    is_anonymous: bool,
}

/// By their starts.
#[derive(Default)]
struct Pieces(BTreeMap<u64, Piece>);

impl Pieces {
    fn insert(&mut self, start: u64, piece: Piece) -> Result<(), Errno> {
        if self.0.len() >= MAX_PIECES {
            return Err(Errno::NOMEM);
        }
        self.0.insert(start, piece);
        Ok(())
    }

    fn holding(&self, address: u64) -> Option<(u64, Piece)> {
        let (&start, &piece) = self.0.range(..=address).next_back()?;
        (address < piece.end).then_some((start, piece))
    }

    /// Cuts pieces in two, so that none is partly in the range.
    fn cut_around(&mut self, range: &Range<u64>) -> Result<(), Errno> {
        for end in [range.start, range.end] {
            if let Some((start, piece)) = self.holding(end).filter(|&(start, _)| start != end) {
                self.insert(end, piece)?;
                self.0.insert(start, Piece { end, ..piece });
            }
        }
        Ok(())
    }

    /// Fails unless the whole range is mapped.
    fn are_anonymous(&self, range: &Range<u64>) -> Result<bool, Errno> {
        let (mut next, mut all) = (range.start, true);
        while next < range.end {
            let (_, piece) = self.holding(next).ok_or(Errno::NOMEM)?;
            (next, all) = (piece.end, all && piece.is_anonymous);
        }
        Ok(all)
    }

    fn remove_first_in(&mut self, range: &Range<u64>) -> Option<Piece> {
        let start = *self.0.range(range.clone()).next()?.0;
        self.0.remove(&start)
    }
}

#[derive(Default)]
pub(super) struct Mappings(Mutex<Pieces>);

fn range(start: u64, bytes: u64) -> Result<Range<u64>, Errno> {
    Ok(start..start.checked_add(bytes).ok_or(Errno::INVAL)?)
}

impl Mappings {
    pub fn map(&self, start: u64, bytes: u64, flags: u64) -> Result<(), Errno> {
        let (range, mut pieces) = (range(start, bytes)?, lock(&self.0));
        let is_anonymous = flags & map::ANONYMOUS != 0;
        pieces.cut_around(&range)?;
        if flags & map::REPLACES != 0 {
            pieces.are_anonymous(&range)?;
            (pieces.0.range_mut(range)).for_each(|(_, piece)| piece.is_anonymous = is_anonymous);
            return Ok(());
        }
        // These are from before the heap was made anew, as it is after a test has crashed.
        while pieces.remove_first_in(&range).is_some() {}
        let piece = Piece {
            end: range.end,
            block: start,
            is_anonymous,
        };
        pieces.insert(start, piece)
    }

    /// Stops at the first block that becomes empty, and returns it.
    pub fn unmap(&self, start: u64, bytes: u64) -> Result<Option<u64>, Errno> {
        let (range, mut pieces) = (range(start, bytes)?, lock(&self.0));
        pieces.cut_around(&range)?;
        while let Some(Piece { block, .. }) = pieces.remove_first_in(&range) {
            // Blocks do not overlap, so any other piece of this one would come first.
            let next = pieces.0.range(block..).next();
            if next.is_none_or(|(_, piece)| piece.block != block) {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// Fails unless all the pages are mapped.
    pub fn are_anonymous(&self, start: u64, bytes: u64) -> Result<bool, Errno> {
        lock(&self.0).are_anonymous(&range(start, bytes)?)
    }
}

/// Linux's checks for a private mapping. Of the devices, only `/dev/zero` can be copied in its place.
pub(super) fn check_file(open: &OpenFile) -> Result<(), Errno> {
    use gpuc_proto::system::open::{ACCESS, PATH_ONLY, WRITE_ONLY};

    match open.status_flags()? {
        flags if flags & PATH_ONLY != 0 => return Err(Errno::BADF),
        flags if flags & ACCESS == WRITE_ONLY => return Err(Errno::ACCESS),
        _ => {}
    }
    let status = fstat(open.descriptor()?)?;
    match FileType::from_raw_mode(status.st_mode) {
        FileType::RegularFile => Ok(()),
        FileType::CharacterDevice if status.st_rdev == makedev(1, 5) => Ok(()),
        _ => Err(Errno::NODEV),
    }
}
