//! Which arguments a format takes. This runs inside every device `printf`, so it is kept lean.

use core::num::NonZeroU16;

use super::spec::{Cursor, Length, Piece, Pieces, Spec, flag};
use super::{Conversions, Text};

/// What a conversion takes from the argument list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgKind {
    /// Four bytes.
    Int,
    /// Eight bytes: a `long`, or the pointer of `%p`.
    Long,
    Double,
    Str,
    WideStr,
    /// The pointer of `%n`.
    Count,
}

/// How many bytes a `Str` or a `WideStr` may print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    None,
    Bytes(u32),
    /// The `Int` that was used just before; a negative one means no limit.
    Previous,
}

/// One use of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgUse {
    pub kind: ArgKind,
    /// The `n` of `n$`. Uses without one take the arguments in order, from the first.
    pub position: Option<NonZeroU16>,
    /// Means something only for a `Str` or a `WideStr`.
    pub limit: Limit,
}

/// A set of conversion letters, with a bit for each from `A` on. A mask, unlike a `match`, never becomes a table.
pub const fn letters(set: &[u8]) -> u64 {
    match set {
        [] => 0,
        [first, rest @ ..] => 1 << (*first - b'A') | letters(rest),
    }
}

impl Spec {
    /// The use of a `*`, whose position is the spec's width or precision.
    #[inline(always)]
    pub(super) fn star_use(position: u32) -> ArgUse {
        ArgUse {
            kind: ArgKind::Int,
            position: NonZeroU16::new(position as u16),
            limit: Limit::None,
        }
    }

    #[inline(always)]
    fn kind(&self) -> Option<ArgKind> {
        let letter = 1u64.checked_shl(u32::from(self.conversion.wrapping_sub(b'A')))?;
        let is = |set: u64| letter & set != 0;
        let long = self.length == Length::Long;
        Some(if is(const { letters(b"diuoxXbB") }) {
            if long { ArgKind::Long } else { ArgKind::Int }
        } else if is(const { letters(b"fFeEgGaA") }) {
            ArgKind::Double
        } else if self.conversion == b's' && !long {
            ArgKind::Str
        } else if is(const { letters(b"sS") }) {
            ArgKind::WideStr
        } else if is(const { letters(b"cC") }) {
            ArgKind::Int
        } else if self.conversion == b'p' {
            ArgKind::Long
        } else if self.conversion == b'n' {
            ArgKind::Count
        } else {
            return None;
        })
    }

    /// The use of the value itself. `%%` and unknown conversions have none.
    #[inline(always)]
    pub(super) fn value_use(&self) -> Option<ArgUse> {
        let limit = if self.has(flag::STAR_PRECISION) {
            Limit::Previous
        } else if self.has(flag::PRECISION) {
            Limit::Bytes(self.precision)
        } else {
            Limit::None
        };
        Some(ArgUse {
            kind: self.kind()?,
            position: NonZeroU16::new(self.position as u16),
            limit,
        })
    }
}

/// Every argument of a format in order of use: a `*` width, a `*` precision, then the value.
///
/// It ends at a conversion that holds too large a number, as formatting does.
#[derive(Clone)]
pub struct ArgUses<T: Text> {
    cursor: Cursor<T>,
    spec: Spec,
    /// Which uses of `spec` are still to come.
    pending: u16,
}

const STARS: u16 = flag::STAR_WIDTH | flag::STAR_PRECISION;
const VALUE: u16 = 1;

impl<T: Text> ArgUses<T> {
    #[inline]
    pub fn new(text: T) -> Self {
        Self {
            cursor: Cursor::new(text),
            spec: Spec::EMPTY,
            pending: 0,
        }
    }

    #[inline(always)]
    fn take(&mut self, part: u16) -> bool {
        let was_pending = self.pending & part != 0;
        self.pending &= !part;
        was_pending
    }
}

impl<T: Text> Iterator for ArgUses<T> {
    type Item = ArgUse;

    #[inline(always)]
    fn next(&mut self) -> Option<ArgUse> {
        loop {
            if self.pending == 0 {
                self.cursor.skip_literal();
                if !self.cursor.eat(b'%') {
                    return None;
                }
                self.spec = self.cursor.spec(Conversions::ALL);
                self.pending = self.spec.flags & STARS | VALUE;
            }
            if self.spec.has(flag::OVERFLOW) {
                return None;
            }
            if self.take(flag::STAR_WIDTH) {
                return Some(Spec::star_use(self.spec.width));
            }
            if self.take(flag::STAR_PRECISION) {
                return Some(Spec::star_use(self.spec.precision));
            }
            self.pending = 0;
            if let Some(used) = self.spec.value_use() {
                return Some(used);
            }
        }
    }
}

/// The kind of the argument at `position`, counted from 1, or `None` if the format never uses it.
///
/// With it a caller can walk a `va_list` to a `%n$` argument without storing anything.
#[inline]
pub fn kind_at<T: Text>(text: T, position: u32) -> Option<ArgKind> {
    let mut in_order = 0u32;
    for used in ArgUses::new(text) {
        in_order = in_order.wrapping_add(u32::from(used.position.is_none()));
        if used.position.map_or(in_order, |at| at.get().into()) == position {
            return Some(used.kind);
        }
    }
    None
}

/// Whether the format has a `%m`, which takes no argument.
#[inline]
pub fn prints_errno<T: Text>(text: T) -> bool {
    Pieces::new(text).any(|piece| matches!(piece, Piece::Spec(spec) if spec.conversion == b'm'))
}
