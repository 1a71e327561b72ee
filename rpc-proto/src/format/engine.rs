//! Walks a format, fetches each argument and hands it to its conversion.

use super::digits::ShortDigits;
use super::field::{Output, Prefix};
use super::spec::{Cursor, Length, Piece, Spec, flag};
use super::{ArgKind, Args, Conversions, Error, Sink, error_text};

/// Formats `text`, which ends at its first NUL if it has one, and returns the length of the output.
#[inline]
pub fn format(text: &[u8], args: &mut impl Args, sink: &mut impl Sink) -> Result<usize, Error> {
    let (mut cursor, kinds) = (Cursor::new(text), args.conversions());
    format_pieces(
        text,
        core::iter::from_fn(|| cursor.piece(kinds)),
        args,
        sink,
    )
}

/// The same for a format that has been parsed already. `pieces` must come from `text`.
pub fn format_pieces(
    text: &[u8],
    pieces: impl Iterator<Item = Piece>,
    args: &mut impl Args,
    sink: &mut impl Sink,
) -> Result<usize, Error> {
    let mut output = Output { sink, total: 0 };
    let mut echo_cut_off = false;
    for piece in pieces {
        match piece {
            Piece::Literal { start, end } => {
                output.literal(text.get(start..end).unwrap_or_default())?;
            }
            Piece::Spec(spec) => match output.plain(&spec, args) {
                Some(result) => result?,
                None => output.convert(spec, args, &mut echo_cut_off)?,
            },
        }
    }
    Ok(output.total)
}

impl Spec {
    /// Replaces each `*` by its argument.
    #[inline]
    fn read_stars(&mut self, args: &mut impl Args) {
        if self.has(flag::STAR_WIDTH) {
            let width = args.scalar(Self::star_use(self.width)) as i32;
            self.width = width.unsigned_abs();
            if width < 0 {
                self.flags |= flag::LEFT;
            }
        }
        if self.has(flag::STAR_PRECISION) {
            let precision = args.scalar(Self::star_use(self.precision)) as i32;
            self.precision = precision as u32;
            if precision < 0 {
                self.flags &= !flag::PRECISION;
            }
        }
    }

    /// Whether glibc leaves its first parser for its second here. The first fails on a format that
    /// is cut off, and the second echoes it.
    #[inline]
    fn is_unusual(&self) -> bool {
        self.position != 0
            || (self.has(flag::STAR_WIDTH) && self.width != 0)
            || (self.has(flag::STAR_PRECISION) && self.precision != 0)
            || (self.length == Length::Short
                && !matches!(
                    self.conversion,
                    0 | b'%' | b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' | b'n'
                ))
    }
}

impl<S: Sink> Output<'_, S> {
    /// The arms for a kind that `args` rules out are never reached.
    #[inline(never)]
    fn convert(
        &mut self,
        mut spec: Spec,
        args: &mut impl Args,
        echo_cut_off: &mut bool,
    ) -> Result<(), Error> {
        if spec.has(flag::OVERFLOW) {
            return Err(Error::Overflow);
        }
        let (written, kinds) = (spec, args.conversions());
        *echo_cut_off |= kinds.has(Conversions::UNKNOWN) && spec.is_unusual();
        let used = spec.value_use();
        if kinds.has(Conversions::STAR) {
            spec.read_stars(args);
        }
        let Some(used) = used else {
            return match spec.conversion {
                b'%' => self.literal(b"%"),
                _ if !kinds.has(Conversions::UNKNOWN) => Err(Error::CutOff),
                b'm' if let Some(errno) = args.errno() => self.errno(spec, errno),
                0 if !*echo_cut_off => Err(Error::CutOff),
                _ => {
                    *echo_cut_off = true;
                    self.echo(&spec, written.has(flag::LEFT))
                }
            };
        };
        match used.kind {
            ArgKind::Int | ArgKind::Long => {
                let bits = args.scalar(used);
                match spec.conversion {
                    b'd' | b'i' | b'u' => self.decimal(&spec, bits),
                    b'c' if spec.length != Length::Long => {
                        self.padded(&spec, Prefix::NONE, &[bits as u8])
                    }
                    b'c' | b'C' if kinds.has(Conversions::WIDE) => {
                        self.wide_chars(&spec, &[bits as u32])
                    }
                    _ if kinds.has(Conversions::BINARY) => self.binary(&spec, bits),
                    _ => Err(Error::CutOff),
                }
            }
            ArgKind::Double => match (spec.conversion, args.scalar(used)) {
                (b'a' | b'A', bits) if kinds.has(Conversions::HEX_FLOAT) => {
                    self.hex_float(&spec, bits)
                }
                (_, bits) if kinds.has(Conversions::FLOAT) => self.float(&spec, bits),
                _ => Err(Error::CutOff),
            },
            ArgKind::Str if kinds.has(Conversions::STRING) => {
                self.string(&spec, args.string(used, spec.precision()))
            }
            ArgKind::WideStr if kinds.has(Conversions::WIDE) => {
                self.wide_string(&spec, args.wide_string(used, spec.precision()))
            }
            ArgKind::Count if kinds.has(Conversions::COUNT) => {
                args.store_count(used, spec.length, self.total);
                Ok(())
            }
            _ => Err(Error::CutOff),
        }
    }

    /// `%m`. With `#` it is the number's name, or the number if it has none.
    #[cold]
    #[inline(never)]
    fn errno(&mut self, mut spec: Spec, number: i32) -> Result<(), Error> {
        let mut spare = [0; _];
        let text = if spec.has(flag::ALTERNATE) {
            error_text::name(number)
        } else {
            Some(error_text::describe(number, &mut spare).to_bytes())
        };
        let Some(text) = text else {
            spec.length = Length::Int;
            return self.decimal(&spec, number as u64);
        };
        let limit = spec.precision().unwrap_or(usize::MAX);
        self.padded(&spec, Prefix::NONE, text.get(..limit).unwrap_or(text))
    }

    /// Prints an unknown conversion as glibc does: rebuilt from its parts, without its length.
    #[cold]
    #[inline(never)]
    fn echo(&mut self, spec: &Spec, minus_written: bool) -> Result<(), Error> {
        self.byte_if(true, b'%')?;
        self.byte_if(spec.has(flag::ALTERNATE), b'#')?;
        self.byte_if(spec.has(flag::GROUP), b'\'')?;
        let sign = Prefix::signed(spec, false).sign;
        self.byte_if(sign != 0, sign)?;
        self.byte_if(spec.has(flag::LEFT), b'-')?;
        self.byte_if(spec.has(flag::ZERO) && !minus_written, b'0')?;
        self.byte_if(spec.has(flag::LOCAL_DIGITS), b'I')?;
        if spec.width != 0 {
            self.literal(ShortDigits::new(spec.width.into()).text())?;
        }
        if let Some(precision) = spec.precision() {
            self.literal(b".")?;
            self.literal(ShortDigits::new(precision as u64).text())?;
        }
        self.byte_if(spec.conversion != 0, spec.conversion)
    }

    #[inline(never)]
    fn byte_if(&mut self, wanted: bool, byte: u8) -> Result<(), Error> {
        if wanted {
            self.literal(&[byte])
        } else {
            Ok(())
        }
    }
}
