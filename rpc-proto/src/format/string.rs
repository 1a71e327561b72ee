//! `%c` and `%s`, and their wide forms, which print UTF-8.

use super::field::{Output, Prefix};
use super::spec::Spec;
use super::{Error, Sink};

/// How many characters of a wide string `%ls` needs, when it may print `limit` bytes.
///
/// `unit` reads one character. It is not asked for any beyond the NUL or once the limit is full,
/// because the array need not be terminated then. An invalid character is counted, as the last
/// one, so that formatting finds it.
#[inline]
pub fn wide_len(limit: Option<usize>, mut unit: impl FnMut(usize) -> u32) -> usize {
    let mut room = limit.unwrap_or(usize::MAX);
    let mut count = 0;
    while room != 0 {
        match char::from_u32(unit(count)) {
            None => return count + 1,
            Some(wide) if wide == '\0' || wide.len_utf8() > room => break,
            Some(wide) => room -= wide.len_utf8(),
        }
        count += 1;
    }
    count
}

#[inline]
fn write_utf8(sink: &mut impl Sink, wide: char) {
    sink.write(wide.encode_utf8(&mut [0; 4]).as_bytes());
}

impl<S: Sink> Output<'_, S> {
    #[inline]
    pub(super) fn string(&mut self, spec: &Spec, text: Option<&[u8]>) -> Result<(), Error> {
        let limit = spec.precision().unwrap_or(usize::MAX);
        let text = match text {
            Some(text) if S::WIDE => text,
            Some(text) => text.get(..limit).unwrap_or(text),
            None if limit >= 6 => b"(null)",
            None => b"",
        };
        self.padded(spec, Prefix::NONE, text)
    }

    pub(super) fn wide_string(&mut self, spec: &Spec, text: Option<&[u32]>) -> Result<(), Error> {
        let Some(text) = text else {
            return self.string(spec, None);
        };
        let count = wide_len(spec.precision().filter(|_| !S::WIDE), |at| {
            text.get(at).copied().unwrap_or(0)
        });
        self.wide_chars(spec, text.get(..count).unwrap_or(text))
    }

    #[inline(never)]
    pub(super) fn wide_chars(&mut self, spec: &Spec, units: &[u32]) -> Result<(), Error> {
        let mut len = 0;
        for &unit in units {
            let wide = char::from_u32(unit).ok_or(Error::Encoding)?;
            len += if S::WIDE { 1 } else { wide.len_utf8() };
        }
        self.field(spec, Prefix::NONE, false, len, |sink| {
            for wide in units.iter().copied().filter_map(char::from_u32) {
                write_utf8(sink, wide);
            }
        })
    }
}
