//! The engine behind every `printf`: it prints what glibc prints in the C locale.
//!
//! The server formats records with it, and the device runs it for `snprintf` and for `printf`'s
//! return value. So it allocates nothing, keeps a bounded stack and has no path that panics. For
//! the host its steps are inlined, for speed. For a GPU each has one copy, since there more code
//! costs registers and the driver's compile time.

mod analysis;
mod conversions;
mod decimal;
mod digits;
mod engine;
pub mod error_text;
mod field;
mod float;
mod hex_float;
mod integer;
mod plain;
mod power;
mod simple;
mod spec;
mod string;
mod uses;

pub use conversions::Conversions;
pub use decimal::ExactDecimal;
pub use digits::ShortDigits;
pub use engine::{format, format_pieces};
pub use power::Approximation;
pub use simple::{Padding, SimpleSpec};
pub use spec::{Length, Piece, Pieces, Spec};
pub use string::wide_len;
pub use uses::{ArgKind, ArgUse, ArgUses, Limit, kind_at, letters, prints_errno};

/// A NUL-terminated string, read byte by byte.
///
/// Nothing here asks for a byte beyond the first NUL, so a raw pointer can implement it.
pub trait Text: Copy {
    /// The byte at `index`, or 0 at the end.
    fn at(self, index: usize) -> u8;
}

impl Text for &[u8] {
    #[inline]
    fn at(self, index: usize) -> u8 {
        self.get(index).copied().unwrap_or(0)
    }
}

/// Where formatted text goes.
pub trait Sink {
    /// For `swprintf`: widths and the total count characters, and not their bytes. So do the
    /// precisions of strings, which the [`Args`] must then apply.
    const WIDE: bool = false;

    fn write(&mut self, bytes: &[u8]);
    #[inline(always)]
    fn put(&mut self, byte: u8) {
        self.write(&[byte]);
    }
    /// Writes `count` copies of `byte`. The count can be as large as `INT_MAX`.
    fn fill(&mut self, byte: u8, count: usize);
}

/// A sink for callers that want only the length.
pub struct Discard;

impl Sink for Discard {
    #[inline]
    fn write(&mut self, _: &[u8]) {}
    #[inline]
    fn fill(&mut self, _: u8, _: usize) {}
}

/// The arguments of one call. They are asked for in exactly the order that [`ArgUses`] gives.
pub trait Args {
    /// An `Int` (only its low 32 bits matter), a `Long`, or the bits of a `Double`.
    fn scalar(&mut self, used: ArgUse) -> u64;
    /// A string without its NUL, or `None` for a null pointer. With a `limit`, the array need not
    /// be terminated, and no more than that many bytes may be read.
    fn string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u8]>;
    /// The same for a wide string. `limit` counts bytes of output: see [`wide_len`].
    fn wide_string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u32]>;
    /// Serves `%n`.
    fn store_count(&mut self, used: ArgUse, length: Length, count: usize);
    /// What `%m` describes. For a caller that has no `errno`, it is an unknown conversion.
    #[inline]
    fn errno(&self) -> Option<i32> {
        None
    }
    /// The format has no other kinds than these.
    #[inline(always)]
    fn conversions(&self) -> Conversions {
        Conversions::ALL
    }
}

/// Why `printf` returns -1. What came before the faulty conversion has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// `EOVERFLOW`: a width, a precision or the total is over `INT_MAX`, or a position over 65,535.
    Overflow,
    /// `EINVAL`: the format ends inside a conversion.
    CutOff,
    /// `EILSEQ`: a wide character is not a Unicode scalar value.
    Encoding,
}

impl core::fmt::Display for Error {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        formatter.write_str(match self {
            Self::Overflow => "a width, a precision, a position or the output is too large",
            Self::CutOff => "the format ends inside a conversion",
            Self::Encoding => "a wide character is not valid Unicode",
        })
    }
}

impl core::error::Error for Error {}
