//! What `scanf` reads from.

use crate::convert::{Reader, Source, digit_value, is_letter, is_space};
use crate::file::Stream;
use crate::link_time;

/// A string or a stream, so that one copy of the scanner serves both.
pub struct Narrow<'a> {
    text: Reader<'a, u8>,
    stream: Option<&'a mut Stream>,
}

impl<'a> Narrow<'a> {
    #[inline]
    pub fn string(text: Reader<'a, u8>) -> Self {
        Self { text, stream: None }
    }

    #[inline]
    pub fn stream(stream: &'a mut Stream) -> Self {
        link_time::scanning_streams::mark();
        Self {
            text: Reader::new(c"".into()),
            stream: Some(stream),
        }
    }
}

impl Source for Narrow<'_> {
    #[inline]
    fn symbol(&mut self) -> Option<u32> {
        match &mut self.stream {
            Some(stream) => stream.symbol(),
            None => self.text.symbol(),
        }
    }

    #[inline]
    fn advance(&mut self) {
        match &mut self.stream {
            Some(stream) => stream.advance(),
            None => self.text.advance(),
        }
    }
}

/// The input, cut off at the width of the current field.
///
/// The grammars read a symbol in dozens of places, so each way to read one is a call.
pub(super) struct Field<S> {
    pub source: S,
    pub left: usize,
    pub consumed: usize,
}

impl<S: Source> Source for Field<S> {
    #[inline(never)]
    fn symbol(&mut self) -> Option<u32> {
        if self.left == 0 {
            None
        } else {
            self.source.symbol()
        }
    }

    #[inline(never)]
    fn advance(&mut self) {
        self.source.advance();
        self.left -= 1;
        self.consumed += 1;
    }

    #[inline]
    fn room(&self) -> usize {
        self.left
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        while self.take(|byte| is_space(byte).then_some(())).is_some() {}
    }

    #[inline(never)]
    fn eat(&mut self, lower: u8) -> bool {
        self.take(|byte| is_letter(byte, lower).then_some(()))
            .is_some()
    }

    #[inline(never)]
    fn digit(&mut self, base: u32) -> Option<u32> {
        self.take(|byte| digit_value(byte, base))
    }
}
