//! Reading wide characters from a stream. It keeps no state between them: a character that is
//! given back becomes bytes again.

use super::Stream;
use crate::convert::Source;
use crate::errno::EILSEQ;
use crate::utf8::State;

impl Stream {
    /// As in glibc, bytes that make no character stay unread.
    #[inline(never)]
    pub fn get_wide(&mut self) -> Option<char> {
        let (mut decoder, mut bytes, mut len) = (State::default(), [0; 4], 0);
        while let Some((byte, place)) = self.get().zip(bytes.get_mut(len)) {
            (*place, len) = (byte, len + 1);
            match decoder.feed(byte) {
                Ok(None) => {}
                Ok(character) => return character,
                Err(_) => break,
            }
        }
        let read = bytes.get(..len).filter(|read| !read.is_empty())?;
        self.unget_all(read)?;
        self.fail(EILSEQ)
    }

    pub fn unget_wide(&mut self, character: char) -> Option<()> {
        self.unget_all(character.encode_utf8(&mut [0; 4]).as_bytes())
    }

    /// Gives back all of the bytes or none.
    #[inline(never)]
    fn unget_all(&mut self, bytes: &[u8]) -> Option<()> {
        self.start_reading()?;
        self.next.checked_sub(bytes.len() as u32)?;
        bytes.iter().rev().try_for_each(|&byte| self.unget(byte))
    }
}

/// What `fwscanf` reads from.
pub struct WideInput<'a> {
    stream: &'a mut Stream,
    /// The character that has been looked at.
    next: Option<char>,
}

impl<'a> WideInput<'a> {
    pub fn new(stream: &'a mut Stream) -> Self {
        Self { stream, next: None }
    }
}

impl Source for WideInput<'_> {
    #[inline]
    fn symbol(&mut self) -> Option<u32> {
        self.next = self.next.or_else(|| self.stream.get_wide());
        self.next.map(u32::from)
    }

    #[inline]
    fn advance(&mut self) {
        self.next = None;
    }
}

impl Drop for WideInput<'_> {
    fn drop(&mut self) {
        self.next.and_then(|next| self.stream.unget_wide(next));
    }
}
