//! UTF-8, a byte at a time, with the state that C keeps in an `mbstate_t`.

use bytemuck::Zeroable;

use crate::errno::EILSEQ;

/// C's `mbstate_t`. Zero is the initial state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct State {
    /// The bits of the character so far.
    bits: u32,
    /// A surrogate that `mbrtoc16` has yet to give, or that `c16rtomb` has been given.
    pub surrogate: u16,
    missing: u8,
    len: u8,
}

impl State {
    /// Takes a byte, and gives the character that it ends, if any. The error is `EILSEQ`, which
    /// comes as soon as no further bytes could make a valid character.
    #[inline]
    pub fn feed(&mut self, byte: u8) -> Result<Option<char>, i32> {
        let Self {
            mut bits,
            mut missing,
            mut len,
            ..
        } = core::mem::take(self);
        match (missing, byte) {
            (0, 0..=0x7f) => return Ok(Some(byte.into())),
            (0, 0xc2..=0xf4) => {
                len = byte.leading_ones() as u8;
                (bits, missing) = (u32::from(byte & 0x7f >> len), len - 1);
            }
            (1..=3, 0x80..=0xbf) => {
                (bits, missing) = (bits << 6 | u32::from(byte & 0x3f), missing - 1)
            }
            _ => return Err(EILSEQ),
        }
        // After two bytes, every way to go on is valid, or none is.
        let least = char::from_u32(bits << (6 * missing));
        if missing + 1 != len && least.is_none_or(|least| least.len_utf8() != usize::from(len)) {
            return Err(EILSEQ);
        }
        if missing == 0 {
            return Ok(least);
        }
        *self = Self {
            bits,
            surrogate: 0,
            missing,
            len,
        };
        Ok(None)
    }

    /// Reads one character, and counts its bytes. `None` if the bytes end first.
    #[inline]
    pub fn decode(
        &mut self,
        bytes: impl Iterator<Item = u8>,
    ) -> Result<Option<(char, usize)>, i32> {
        for (index, byte) in bytes.enumerate() {
            if let Some(character) = self.feed(byte)? {
                return Ok(Some((character, index + 1)));
            }
        }
        Ok(None)
    }

    /// Whether the bytes are valid so far.
    #[inline]
    pub fn accepts(&mut self, mut bytes: impl Iterator<Item = u8>) -> bool {
        bytes.all(|byte| self.feed(byte).is_ok())
    }

    #[inline]
    pub fn is_initial(&self) -> bool {
        *self == Self::default()
    }
}

/// The bytes of a wide character. The error is `EILSEQ`.
#[inline]
pub fn encode(wide: u32) -> Result<impl ExactSizeIterator<Item = u8>, i32> {
    let mut bytes = [0; 4];
    let len = char::from_u32(wide)
        .ok_or(EILSEQ)?
        .encode_utf8(&mut bytes)
        .len();
    let packed = u32::from_le_bytes(bytes);
    Ok((0..len).map(move |index| (packed >> (8 * index)) as u8))
}
