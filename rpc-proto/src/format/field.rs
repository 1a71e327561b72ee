//! Counting, signs and padding: what every conversion shares.

use super::spec::{INT_MAX, Spec, flag};
use super::{Error, Sink};

/// What stands before a number's zero padding: a sign, then a radix such as `0x`. A 0 is absent.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub sign: u8,
    pub radix: u8,
}

impl Prefix {
    pub const NONE: Self = Self { sign: 0, radix: 0 };

    #[inline]
    pub fn signed(spec: &Spec, negative: bool) -> Self {
        let sign = if negative {
            b'-'
        } else if spec.has(flag::PLUS) {
            b'+'
        } else if spec.has(flag::SPACE) {
            b' '
        } else {
            0
        };
        Self { sign, radix: 0 }
    }

    #[inline]
    fn len(self) -> usize {
        usize::from(self.sign != 0) + 2 * usize::from(self.radix != 0)
    }
}

/// A sink, and how much has gone to it.
pub(super) struct Output<'a, S> {
    pub sink: &'a mut S,
    pub total: usize,
}

impl<S: Sink> Output<'_, S> {
    #[inline(always)]
    fn measure(text: &[u8]) -> usize {
        if S::WIDE {
            text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
        } else {
            text.len()
        }
    }

    #[inline]
    pub fn count(&mut self, len: usize) -> Result<(), Error> {
        if len > INT_MAX as usize - self.total {
            return Err(Error::Overflow);
        }
        self.total += len;
        Ok(())
    }

    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    pub fn literal(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.count(Self::measure(bytes))?;
        match *bytes {
            // Most text between conversions is one byte, and a known length needs no `memcpy`.
            [byte] if !cfg!(gpu) => self.sink.put(byte),
            _ => self.sink.write(bytes),
        }
        Ok(())
    }

    /// Writes a prefix and the `len` bytes that `body` writes, padded to the spec's width.
    #[inline(always)]
    pub fn field(
        &mut self,
        spec: &Spec,
        prefix: Prefix,
        zero_pad: bool,
        len: usize,
        body: impl FnOnce(&mut S),
    ) -> Result<(), Error> {
        let after = self
            .start_field(spec, prefix, zero_pad, len)
            .ok_or(Error::Overflow)?;
        body(self.sink);
        fill(self.sink, b' ', after as usize);
        Ok(())
    }

    /// Returns how many spaces follow the body.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    fn start_field(
        &mut self,
        spec: &Spec,
        prefix: Prefix,
        zero_pad: bool,
        len: usize,
    ) -> Option<u32> {
        let len = len + prefix.len();
        let padding = (spec.width as usize).saturating_sub(len);
        self.count(len + padding).ok()?;
        let left = spec.has(flag::LEFT);
        if !left && !zero_pad {
            fill(self.sink, b' ', padding);
        }
        if prefix.sign != 0 {
            self.sink.put(prefix.sign);
        }
        if prefix.radix != 0 {
            self.sink.put(b'0');
            self.sink.put(prefix.radix);
        }
        if !left && zero_pad {
            fill(self.sink, b'0', padding);
        }
        Some(if left { padding as u32 } else { 0 })
    }

    /// Writes text, padded with spaces.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline)]
    pub fn padded(&mut self, spec: &Spec, prefix: Prefix, text: &[u8]) -> Result<(), Error> {
        self.field(spec, prefix, false, Self::measure(text), |sink| {
            sink.write(text)
        })
    }
}

/// Most padding is empty, and a sink need not be quick at that.
#[inline(always)]
pub(super) fn fill(sink: &mut impl Sink, byte: u8, count: usize) {
    if count != 0 {
        sink.fill(byte, count);
    }
}
