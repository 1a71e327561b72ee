//! The messages in which AMD's device library sends a `printf`, seven words at a time.

use std::collections::HashMap;

use gpuc_api::text::Text;
use gpuc_proto::format::{self, ArgUse, Args, Length};
use gpuc_runtime::{process, report};

/// The fields of a part's first word.
const BEGINS: u64 = 1;
const ENDS: u64 = 2;
const LENGTH_SHIFT: u32 = 5;
const ID_SHIFT: u32 = 8;
/// The first word of a message, if it is not for `stdout`.
const TO_STDERR: u64 = 1;

/// Those that have begun and not ended, by their ids.
#[derive(Default)]
pub struct Messages {
    open: HashMap<u64, Vec<u8>>,
    last_id: u64,
}

impl Messages {
    /// Takes one lane's part, and returns the answer: the next part's first word, or `printf`'s result.
    pub fn take(&mut self, [mut head, words @ ..]: [u64; 8]) -> u64 {
        if head & BEGINS != 0 {
            self.last_id += 1;
            head = head & !BEGINS & ((1 << ID_SHIFT) - 1) | self.last_id << ID_SHIFT;
        }
        let words = &words[..(head >> LENGTH_SHIFT & 7) as usize];
        let mut message = self.open.remove(&(head >> ID_SHIFT)).unwrap_or_default();
        message.extend(words.iter().flat_map(|it| it.to_le_bytes()));
        if head & ENDS != 0 {
            return print(&message);
        }
        self.open.insert(head >> ID_SHIFT, message);
        head
    }
}

/// The rest of a message. A string lies in it with its NUL, padded to whole words.
struct Arguments<'a>(&'a [u8]);

impl<'a> Arguments<'a> {
    fn word(&mut self) -> u64 {
        let word = self.0.split_off(..8).and_then(<[u8]>::first_chunk);
        word.map_or(0, |it| u64::from_le_bytes(*it))
    }

    fn text(&mut self) -> &'a [u8] {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        self.0 = (self.0.get((text.len() + 1).next_multiple_of(8)..)).unwrap_or_default();
        text
    }
}

impl Args for Arguments<'_> {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        if used.position.is_some() {
            report::refuse("HIP's printf has no arguments by position, as in %1$d");
        }
        self.word()
    }

    fn string(&mut self, _: ArgUse, limit: Option<usize>) -> Option<&[u8]> {
        let text = self.text();
        Some(&text[..limit.unwrap_or(usize::MAX).min(text.len())])
    }

    fn wide_string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        report::refuse("HIP's printf has no wide strings");
        self.text();
        None
    }

    /// HIP skips it.
    fn store_count(&mut self, _: ArgUse, _: Length, _: usize) {
        self.word();
    }
}

/// Returns the length, as C's does.
fn print(message: &[u8]) -> u64 {
    let (mut arguments, mut text) = (Arguments(message), Text(Vec::new()));
    let (stream, format) = (arguments.word(), arguments.text());
    // What comes before a faulty conversion is printed.
    let length = format::format(format, &mut arguments, &mut text);
    match stream {
        TO_STDERR => process::print_error(&text.0),
        _ => process::print(&text.0),
    }
    length.map_or(u64::MAX, |it| it as u64)
}
