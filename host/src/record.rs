//! A record that has been copied out of the ring, and the messages in it.

use std::fmt;
use std::ops::Deref;

use gpuc_proto::message::{Head, NULL_TEXT};
use gpuc_proto::ring::{RunHeader, body_start};

/// A thread of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadId {
    pub block: [u32; 3],
    pub thread: [u32; 3],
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
                let row = index / width;
                [index % width, row % height, row / height]
            },
        }
    }
}

impl fmt::Display for ThreadId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ([a, b, c], [x, y, z]) = (self.block, self.thread);
        write!(formatter, "block ({a},{b},{c}) thread ({x},{y},{z})")
    }
}

/// What the lanes of one group have sent together.
#[derive(Default)]
pub struct Record<W = Vec<u64>> {
    pub(crate) header: RunHeader,
    /// Whether the sender found the ring full.
    pub(crate) waited: bool,
    /// The shared text, each lane's head, and each lane's body, with no gaps.
    pub(crate) words: W,
}

#[cfg(test)]
impl Record {
    /// With one message, from lane 0.
    pub(crate) fn of(head: Head, words: Vec<u64>) -> Self {
        let mut record = Self::default();
        record.header.lanes = 1;
        record.words = vec![head.0];
        record.words.extend(words);
        record
    }
}

impl<W> Record<W> {
    pub(crate) fn with_words<V>(&self, words: V) -> Record<V> {
        Record {
            header: self.header,
            waited: self.waited,
            words,
        }
    }
}

impl<W: Deref<Target = [u64]>> Record<W> {
    /// The text that every lane shares, if there is one.
    pub fn shared_text(&self) -> Option<&[u8]> {
        let length = usize::from(self.header.shared_bytes).checked_sub(1)?;
        bytemuck::cast_slice(&self.words).get(..length)
    }

    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        let (mut lanes, (heads, mut bodies)) = (self.header.lanes, self.heads_and_bodies());
        heads.iter().map(move |&head| {
            let (lane, head) = (lanes.trailing_zeros(), Head(head));
            lanes &= lanes - 1;
            let body;
            (body, bodies) = bodies.split_at(head.words() as usize);
            Message {
                header: &self.header,
                lane,
                head,
                body: Body(body),
            }
        })
    }

    pub(crate) fn heads(&self) -> impl Iterator<Item = Head> {
        self.heads_and_bodies().0.iter().copied().map(Head)
    }

    fn heads_and_bodies(&self) -> (&[u64], &[u64]) {
        self.words[shared_words(&self.header)..].split_at(self.header.lanes.count_ones() as usize)
    }
}

pub(crate) fn shared_words(header: &RunHeader) -> usize {
    (body_start(header.shared_bytes.into()) - RunHeader::WORDS) as usize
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
        let (bytes, mut length): (&[u8], _) = (bytemuck::cast_slice(self.0), 0);
        while let Some(&word) = self.0.split_off_first() {
            let before_nul = bytes_before_nul(word);
            length += before_nul;
            if before_nul < 8 {
                break;
            }
        }
        Some(&bytes[..length])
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

    /// Whether a text that comes next is a null pointer.
    #[inline]
    pub(crate) fn is_at_null(&self) -> bool {
        self.0.first() == Some(&NULL_TEXT)
    }

    #[inline]
    fn skip_null(&mut self) -> Option<()> {
        if self.is_at_null() {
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

/// 8 if the word has no NUL.
#[inline]
pub(crate) fn bytes_before_nul(word: u64) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // A borrow can mark a byte above a NUL, but none below the first.
    let marks = word.wrapping_sub(ONES) & !word & ONES << 7;
    marks.trailing_zeros() as usize / 8
}

/// A text as a message holds it.
#[cfg(test)]
pub(crate) fn text_words(text: &[u8]) -> Vec<u64> {
    let mut words = vec![0; text.len() / 8 + 1];
    bytemuck::cast_slice_mut(&mut words)[..text.len()].copy_from_slice(text);
    words
}
