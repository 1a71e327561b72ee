//! Which kinds of conversion a program's formats have. The code for the others is left out.

/// A set of those kinds that not every program needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversions(pub u32);

impl Conversions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// `%x`, `%o`, `%b` and `%p`.
    pub const BINARY: Self = Self(1 << 0);
    pub const FLOAT: Self = Self(1 << 1);
    pub const HEX_FLOAT: Self = Self(1 << 2);
    pub const WIDE: Self = Self(1 << 3);
    /// `%n$`.
    pub const POSITION: Self = Self(1 << 4);
    /// `%m`, and what is no conversion.
    pub const UNKNOWN: Self = Self(1 << 5);
    /// A `*` for a width or a precision.
    pub const STAR: Self = Self(1 << 6);
    pub const STRING: Self = Self(1 << 7);
    /// `%n`.
    pub const COUNT: Self = Self(1 << 8);

    pub const SCAN_INTEGER: Self = Self(1 << 16);
    pub const SCAN_FLOAT: Self = Self(1 << 17);
    pub const SCAN_TEXT: Self = Self(1 << 18);
    /// `%ms`, `%mc` and `%m[`, which need the heap.
    pub const SCAN_ALLOCATION: Self = Self(1 << 19);
    /// `%p`.
    pub const SCAN_POINTER: Self = Self(1 << 20);
    /// `%n$`.
    pub const SCAN_POSITION: Self = Self(1 << 21);

    #[inline(always)]
    pub fn has(self, kind: Self) -> bool {
        self.0 & kind.0 != 0
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
