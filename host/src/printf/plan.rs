//! A format that has been turned into steps once, for the many calls that share it.
//!
//! The common conversions have steps of their own, and the engine does the others. A plan handles
//! no error and no long text: it gives up, and the engine formats that call from its start.

use gpuc_proto::format::{self, Length, Padding, Piece, Pieces, SimpleSpec, Sink, Spec};

use super::Arguments;
use super::cursor::{Cursor, Fixed};

const LITERAL_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Plan {
    text: Vec<u8>,
    steps: Vec<Step>,
}

/// Some plain text, and then a conversion.
struct Step {
    literal: [u8; LITERAL_BYTES],
    literal_length: u8,
    conversion: Conversion,
    padding: Padding,
    width: usize,
    /// For the engine, which also formats the values that the fast step cannot.
    spec: Option<Spec>,
}

/// An integer's step holds how many high bits of its word are not part of it.
#[derive(Clone, Copy)]
enum Conversion {
    None,
    Signed { unused: u8 },
    Unsigned { unused: u8 },
    Hex { unused: u8, ten: u8 },
    Fixed { places: u8 },
    Character,
    Text,
    Other,
}

impl Conversion {
    fn of(spec: SimpleSpec) -> Self {
        let unused = match spec.length {
            Length::Char => 56,
            Length::Short => 48,
            Length::Int => 32,
            Length::Long => 0,
        };
        let is_plain_text = spec.length == Length::Int && spec.padding != Padding::Zeros;
        match (spec.conversion, spec.precision) {
            (b'd' | b'i', None) => Self::Signed { unused },
            (b'u', None) => Self::Unsigned { unused },
            (b'x', None) => Self::Hex { unused, ten: b'a' },
            (b'X', None) => Self::Hex { unused, ten: b'A' },
            (b'f', None) => Self::Fixed { places: 6 },
            (b'f', Some(places @ ..=Fixed::MAX_PLACES)) => Self::Fixed {
                places: places as u8,
            },
            (b'c', None) if is_plain_text => Self::Character,
            (b's', None) if is_plain_text => Self::Text,
            _ => Self::Other,
        }
    }
}

impl Plan {
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Makes this the plan of another format.
    pub fn set(&mut self, text: &[u8]) {
        text.clone_into(&mut self.text);
        self.steps.clear();
        for piece in Pieces::new(text) {
            match piece {
                Piece::Literal { start, end } => {
                    (self.steps).extend(text[start..end].chunks(LITERAL_BYTES).map(Step::literal));
                }
                Piece::Spec(spec) => {
                    let literal = self.steps.pop_if(|step| step.spec.is_none());
                    let step = literal.unwrap_or_else(|| Step::literal(b""));
                    self.steps.push(step.followed_by(spec));
                }
            }
        }
    }

    /// Formats one call at the start of `room`, and returns its length.
    #[inline(always)]
    pub fn format(&self, arguments: &mut Arguments, room: &mut [u8]) -> Option<usize> {
        let mut cursor = Cursor {
            bytes: room,
            length: 0,
        };
        // A copy, which can stay in registers.
        let mut body = arguments.body;
        for step in &self.steps {
            cursor.put(step.literal, step.literal_length.into())?;
            let start = cursor.length;
            match step.conversion {
                Conversion::None => continue,
                Conversion::Signed { unused } => {
                    let value = (body.word() << unused) as i64 >> unused;
                    cursor.sign(value < 0)?;
                    cursor.decimal(value.unsigned_abs())?;
                }
                Conversion::Unsigned { unused } => {
                    cursor.decimal(body.word() << unused >> unused)?;
                }
                Conversion::Hex { unused, ten } => {
                    cursor.hex(body.word() << unused >> unused, ten)?;
                }
                Conversion::Fixed { places }
                    if let Some(number) = Fixed::new({ body }.word(), places.into()) =>
                {
                    body.word();
                    cursor.fixed(number, places.into())?;
                }
                Conversion::Character => cursor.put([body.word() as u8], 1)?,
                Conversion::Text if !body.is_at_null() => cursor.text(&mut body)?,
                Conversion::Fixed { .. } | Conversion::Text | Conversion::Other => {
                    arguments.body = body;
                    cursor.length = convert(step.spec?, arguments, cursor.bytes, start)?;
                    body = arguments.body;
                    continue;
                }
            }
            cursor.pad(start, step.width, step.padding)?;
        }
        Some(cursor.length)
    }
}

impl Step {
    fn literal(text: &[u8]) -> Self {
        let mut literal = [0; _];
        literal[..text.len()].copy_from_slice(text);
        Self {
            literal,
            literal_length: text.len() as u8,
            conversion: Conversion::None,
            padding: Padding::SpacesBefore,
            width: 0,
            spec: None,
        }
    }

    fn followed_by(mut self, spec: Spec) -> Self {
        (self.spec, self.conversion) = (Some(spec), Conversion::Other);
        if let Some(simple) = spec.simple() {
            self.conversion = Conversion::of(simple);
            (self.padding, self.width) = (simple.padding, simple.width);
        }
        self
    }
}

/// Has the engine add one conversion to the `length` bytes of text in `bytes`, and returns the new
/// length. The engine needs earlier conversions only in cases where it fails here.
#[inline(never)]
fn convert(
    spec: Spec,
    arguments: &mut Arguments,
    bytes: &mut [u8],
    length: usize,
) -> Option<usize> {
    let mut sink = Bounded(Some(Cursor { bytes, length }));
    format::format_pieces(b"", [Piece::Spec(spec)].into_iter(), arguments, &mut sink).ok()?;
    Some(sink.0?.length)
}

/// `None` once some text has not fit.
struct Bounded<'a>(Option<Cursor<'a>>);

impl Bounded<'_> {
    #[inline]
    fn add(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) {
        match self.0.as_mut().and_then(|cursor| cursor.take(length)) {
            Some(bytes) => fill(bytes),
            None => self.0 = None,
        }
    }
}

impl Sink for Bounded<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.add(bytes.len(), |place| place.copy_from_slice(bytes));
    }

    #[inline]
    fn fill(&mut self, byte: u8, count: usize) {
        self.add(count, |place| place.fill(byte));
    }
}
