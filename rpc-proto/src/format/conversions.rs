//! Which kinds of conversion a program's formats have. The code for the others is left out.

use super::spec::{Length, Piece, Pieces, Spec, flag};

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
    /// `%ms` and its kin, which need the heap.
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

    /// Those of a `printf` format, or of any if it is not known.
    pub fn printed_by(format: Option<&[u8]>) -> Self {
        let Some(format) = format else {
            return Self(Self::SCAN_INTEGER.0 - 1);
        };
        let positions = Self::POSITION.only_if(format.contains(&b'$'));
        Pieces::new(format).fold(positions, |set, piece| match piece {
            Piece::Spec(spec) => (set.with(Self::of(spec)))
                .with(Self::STAR.only_if(spec.has(flag::STAR_WIDTH | flag::STAR_PRECISION))),
            Piece::Literal { .. } => set,
        })
    }

    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    fn of(spec: Spec) -> Self {
        match spec.conversion {
            b'c' | b's' if spec.length == Length::Long => Self::WIDE,
            b'd' | b'i' | b'u' | b'c' | b'%' => Self::NONE,
            b's' => Self::STRING,
            b'n' => Self::COUNT,
            b'x' | b'X' | b'o' | b'b' | b'B' | b'p' => Self::BINARY,
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => Self::FLOAT,
            b'a' | b'A' => Self::HEX_FLOAT,
            b'C' | b'S' => Self::WIDE,
            _ => Self::UNKNOWN,
        }
    }

    /// Those of a `scanf` format, or of any if it is not known. Every `%` is taken to start a
    /// conversion, which can only add to the set.
    pub fn scanned_by(format: Option<&[u8]>) -> Self {
        let Some(format) = format else {
            return Self(!(Self::SCAN_INTEGER.0 - 1));
        };
        let mut set = Self::SCAN_POSITION.only_if(format.contains(&b'$'));
        for rest in format.split(|&byte| byte == b'%').skip(1) {
            for byte in rest.iter().map(u8::to_ascii_lowercase) {
                let (kind, is_last) = match byte {
                    b'm' => (Self::SCAN_ALLOCATION, false),
                    // An `I` is a flag, so more may follow.
                    b'i' => (Self::SCAN_INTEGER, false),
                    b'd' | b'o' | b'u' | b'x' => (Self::SCAN_INTEGER, true),
                    b'p' => (Self::SCAN_INTEGER.with(Self::SCAN_POINTER), true),
                    b'a' | b'e' | b'f' | b'g' => (Self::SCAN_FLOAT, true),
                    b'c' | b's' | b'[' => (Self::SCAN_TEXT, true),
                    _ => (Self::NONE, byte == b'n' || byte == b' '),
                };
                set = set.with(kind);
                if is_last {
                    break;
                }
            }
        }
        set
    }
}
