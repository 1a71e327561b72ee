//! Finds the kinds of conversion in a format, for the linker.

use super::Conversions;
use super::spec::{Length, Piece, Pieces, Spec, flag};

impl Conversions {
    /// The conversions of a `printf` format, or all of them if it is not known.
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

    /// The same for a `scanf` format. Every `%` is taken to start a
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
