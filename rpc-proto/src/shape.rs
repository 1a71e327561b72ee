//! What the linker works out about a constant format, so that the device need not parse it.

use crate::format::{ArgKind, ArgUses, Limit, prints_errno};
use crate::ring::MAX_SHARED_BYTES;

/// How one argument is read and sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Narrow = 1,
    Wide = 2,
    Text = 3,
}

/// Facts about a format, in one word. Zero means that nothing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub u64);

impl Shape {
    const MAX_SLOTS: usize = 24;
    const BYTES_SHIFT: u32 = 2 * Self::MAX_SLOTS as u32;
    const NEVER_STORES: u64 = 1 << 63;
    const NEVER_PRINTS_ERRNO: u64 = 1 << 62;

    /// Says only that no `%n` is to store its count. It is the answer under another linker, and never
    /// that of [`of`](Self::of).
    pub const UNLISTED: Self = Self(Self::NEVER_STORES);

    /// The shape of `format`, which is given without its NUL.
    pub fn of(format: &[u8]) -> Self {
        if ArgUses::new(format).any(|used| used.kind == ArgKind::Count) || prints_errno(format) {
            return Self(0);
        }
        Self(Self::NEVER_STORES | Self::NEVER_PRINTS_ERRNO | Self::list(format).unwrap_or(0))
    }

    fn list(format: &[u8]) -> Option<u64> {
        let bytes = format.len() as u64 + 1;
        let mut slots = 0;
        for (index, used) in ArgUses::new(format).enumerate() {
            let slot = match used.kind {
                _ if used.position.is_some() || index == Self::MAX_SLOTS => return None,
                ArgKind::Int => Slot::Narrow,
                ArgKind::Long | ArgKind::Double => Slot::Wide,
                ArgKind::Str if used.limit == Limit::None => Slot::Text,
                _ => return None,
            };
            slots |= (slot as u64) << (2 * index);
        }
        (bytes <= MAX_SHARED_BYTES.into()).then_some(bytes << Self::BYTES_SHIFT | slots)
    }

    /// Whether the format could hold a `%n`.
    #[inline]
    pub fn may_store(self) -> bool {
        self.0 & Self::NEVER_STORES == 0
    }

    /// Whether the format could hold a `%m`.
    #[inline]
    pub fn may_print_errno(self) -> bool {
        self.0 & Self::NEVER_PRINTS_ERRNO == 0
    }

    /// The format's length with its NUL if its arguments are listed, and otherwise zero.
    #[inline]
    pub fn listed_bytes(self) -> u32 {
        (self.0 >> Self::BYTES_SHIFT) as u32 & (2 * MAX_SHARED_BYTES - 1)
    }

    /// The listed arguments.
    #[inline]
    pub fn slots(self) -> Slots {
        Slots(self.0 & ((1 << Self::BYTES_SHIFT) - 1))
    }
}

/// The arguments of a [`Shape`], in order.
#[derive(Clone, Copy)]
pub struct Slots(u64);

impl Iterator for Slots {
    type Item = Slot;

    #[inline]
    fn next(&mut self) -> Option<Slot> {
        let code = self.0 & 3;
        self.0 >>= 2;
        match code {
            0 => None,
            1 => Some(Slot::Narrow),
            2 => Some(Slot::Wide),
            _ => Some(Slot::Text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_formats_are_listed() {
        let shape = Shape::of(b"%d %*f %s%%\n");
        assert_eq!(shape.listed_bytes(), 13);
        assert!(!shape.may_store());
        let expected = [Slot::Narrow, Slot::Narrow, Slot::Wide, Slot::Text];
        assert!(shape.slots().eq(expected));
    }

    #[test]
    fn formats_that_need_parsing_are_not_listed() {
        let many = b"%d".repeat(Shape::MAX_SLOTS + 1);
        let long = [b'x'; MAX_SHARED_BYTES as usize];
        for format in [&b"%.3s"[..], b"%.*s", b"%ls", b"%1$d", &many, &long] {
            assert_eq!(Shape::of(format).listed_bytes(), 0);
            assert!(!Shape::of(format).may_store());
        }
        assert_eq!(Shape::of(&many[2..]).slots().count(), Shape::MAX_SLOTS);
        assert_eq!(Shape::of(&long[1..]).listed_bytes(), MAX_SHARED_BYTES);
        assert!(Shape::of(b"%d%n").may_store());
    }

    #[test]
    fn only_a_real_percent_m_needs_errno() {
        assert!(Shape::of(b"%d %-#8m").may_print_errno());
        assert!(!Shape::of(b"%%m %dm %.3sm").may_print_errno());
    }
}
