//! A record that has been copied out of the ring, and the messages in it.

use std::ffi::CStr;
use std::fmt;

use gpuc_proto::message::{Head, NULL_TEXT};
use gpuc_proto::ring::RunHeader;

/// A thread of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadId {
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

impl fmt::Display for ThreadId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ([a, b, c], [x, y, z]) = (self.block, self.thread);
        write!(formatter, "block ({a},{b},{c}) thread ({x},{y},{z})")
    }
}

/// What the lanes of one group have sent together.
pub struct Record {
    pub(crate) header: RunHeader,
    /// Whether the sender found the ring full.
    pub(crate) waited: bool,
    pub(crate) shared: Vec<u64>,
    /// Each lane's message, in lane order. There may be spare ones at the end.
    pub(crate) columns: Vec<Column>,
}

#[derive(Default)]
pub(crate) struct Column {
    pub head: u64,
    pub words: Vec<u64>,
}

impl Record {
    pub(crate) fn empty() -> Self {
        Self {
            header: RunHeader::default(),
            waited: false,
            shared: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// With one message, from lane 0.
    #[cfg(test)]
    pub(crate) fn of(Head(head): Head, words: Vec<u64>) -> Self {
        let mut record = Self::empty();
        record.header.lanes = 1;
        record.columns.push(Column { head, words });
        record
    }

    /// The text that every lane shares, if there is one.
    pub fn shared_text(&self) -> Option<&[u8]> {
        let length = usize::from(self.header.shared_bytes).checked_sub(1)?;
        bytemuck::cast_slice(&self.shared).get(..length)
    }

    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        let mut lanes = self.header.lanes;
        let columns = self.columns.iter().take(lanes.count_ones() as usize);
        columns.map(move |column| {
            let lane = lanes.trailing_zeros();
            lanes &= lanes - 1;
            Message {
                header: &self.header,
                lane,
                head: Head(column.head),
                body: Body(&column.words),
            }
        })
    }
}

#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub(crate) header: &'a RunHeader,
    pub(crate) lane: u32,
    pub head: Head,
    pub body: Body<'a>,
}

impl Message<'_> {
    pub fn sender(&self) -> ThreadId {
        ThreadId::of(self.header, self.lane)
    }
}

impl ThreadId {
    /// The thread in a lane of the warp that `header` names.
    #[inline]
    pub(crate) fn of(header: &RunHeader, lane: u32) -> Self {
        let index = u32::from(header.first_thread) + lane;
        let [width, height] = [header.threads_x, header.threads_y].map(|n| u32::from(n.max(1)));
        ThreadId {
            block: [header.block_x, header.block_y.into(), header.block_z.into()],
            // Most blocks are one row, and the divisions would be much of a host call's time.
            thread: if index < width {
                [index, 0, 0]
            } else {
                [
                    index % width,
                    index / width % height,
                    index / width / height,
                ]
            },
        }
    }
}

/// The rest of a message. Reading past its end gives zeros and empty texts: a string that another
/// thread changes during the call can leave a message short, and that should garble only itself.
#[derive(Clone, Copy)]
pub struct Body<'a>(&'a [u64]);

impl<'a> Body<'a> {
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// `None` for a null pointer.
    #[inline]
    pub fn text(&mut self) -> Option<&'a [u8]> {
        self.skip_null()?;
        let bytes = bytemuck::cast_slice(self.0);
        let text = CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes);
        self.skip(text.len() / 8 + 1);
        Some(text)
    }

    /// `None` for a null pointer.
    pub fn wide_text(&mut self) -> Option<impl Iterator<Item = u32> + 'a> {
        self.skip_null()?;
        let text = self.0.split(|&word| word == 0).next().unwrap_or_default();
        self.skip(text.len() + 1);
        Some(text.iter().map(|&word| word as u32))
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.word() as usize;
        self.take(length)
    }

    /// The next `length` bytes, or as many as there are.
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let rest: &[u8] = bytemuck::cast_slice(self.0);
        self.skip(length.div_ceil(8));
        rest.get(..length).unwrap_or(rest)
    }

    #[inline]
    fn skip_null(&mut self) -> Option<()> {
        if self.0.first() == Some(&NULL_TEXT) {
            self.skip(1);
            return None;
        }
        Some(())
    }

    #[inline]
    fn skip(&mut self, words: usize) {
        self.0 = self.0.get(words..).unwrap_or_default();
    }
}
