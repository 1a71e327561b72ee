//! `strftime` in the C locale, with glibc's flags and widths.

use gpuc_proto::format::ShortDigits;

use super::calendar::Tm;
use super::zone;
use crate::convert::{Reader, Source};
use crate::string::{Str, Unit};

pub(super) const WEEKDAYS: &[u8] = b"Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
pub(super) const MONTHS: &[u8] =
    b"January February March April May June July August September October November December";

/// What a conversion stands for.
enum Part<'a> {
    Text(&'a [u8]),
    /// A value, its least number of digits, and the flag that pads it by default.
    Number(i64, usize, u8),
    /// Conversion letters and the punctuation between them.
    Compound(&'static [u8]),
}

fn name(names: &[u8], index: i32, most: usize) -> Part<'_> {
    let name = names
        .split(|&byte| byte == b' ')
        .nth(index as usize)
        .unwrap_or(b"?");
    Part::Text(name.get(..most).unwrap_or(name))
}

/// A date that a program has filled in itself has no name, and gets the local zone's.
fn zone_name(tm: &Tm) -> &[u8] {
    match (tm.zone.filter(|name| name.first() != 0), tm.daylight) {
        (Some(name), _) => name.units(),
        (None, ..0) => b"",
        (None, 0 | 1) => zone::current_name(tm.daylight == 1).map_or(b"?", Str::units),
        (None, _) => b"?",
    }
}

/// The letters and the punctuation of a conversion that stands for several.
pub(super) fn compound(conversion: u8) -> Option<&'static [u8]> {
    Some(match conversion {
        b'c' => b"a b e H:M:S Y",
        b'D' | b'x' => b"m/d/y",
        b'F' => b"Y-m-d",
        b'r' => b"I:M:S p",
        b'R' => b"H:M",
        b'T' | b'X' => b"H:M:S",
        _ => return None,
    })
}

fn part(conversion: u8, tm: &Tm) -> Option<Part<'_>> {
    let zeros = |value: i64, digits| Part::Number(value, digits, b'0');
    let spaces = |value: i64| Part::Number(value, 2, b'_');
    let [hour, weekday, year_day] = [tm.hour, tm.weekday, tm.year_day].map(i64::from);
    let clock_hour = (hour + 11) % 12 + 1;
    Some(match conversion {
        b'a' => name(WEEKDAYS, tm.weekday, 3),
        b'A' => name(WEEKDAYS, tm.weekday, usize::MAX),
        b'b' | b'h' => name(MONTHS, tm.month, 3),
        b'B' => name(MONTHS, tm.month, usize::MAX),
        b'C' => zeros(tm.full_year().div_euclid(100), 1),
        b'd' => zeros(tm.day.into(), 2),
        b'e' => spaces(tm.day.into()),
        b'g' => zeros(tm.iso_week().0.rem_euclid(100), 2),
        b'G' => zeros(tm.iso_week().0, 1),
        b'H' => zeros(hour, 2),
        b'I' => zeros(clock_hour, 2),
        b'j' => zeros(year_day + 1, 3),
        b'k' => spaces(hour),
        b'l' => spaces(clock_hour),
        b'm' => zeros(i64::from(tm.month) + 1, 2),
        b'M' => zeros(tm.minute.into(), 2),
        b'n' => Part::Text(b"\n"),
        b'p' | b'P' => Part::Text(if hour < 12 { b"AM" } else { b"PM" }),
        b's' => Part::Number(zone::seconds_of(tm).unwrap_or(-1), 1, b'_'),
        b'S' => zeros(tm.second.into(), 2),
        b't' => Part::Text(b"\t"),
        b'u' => zeros((weekday + 6) % 7 + 1, 1),
        b'U' => zeros((year_day + 7 - weekday) / 7, 2),
        b'V' => zeros(tm.iso_week().1, 2),
        b'w' => zeros(weekday, 1),
        b'W' => zeros((year_day + 7 - (weekday + 6) % 7) / 7, 2),
        b'y' => zeros(tm.full_year().rem_euclid(100), 2),
        b'Y' => zeros(tm.full_year(), 1),
        b'z' if tm.daylight < 0 => Part::Text(b""),
        b'z' => zeros((tm.offset / 3600 * 100 + tm.offset / 60 % 60).abs(), 4),
        b'Z' => Part::Text(zone_name(tm)),
        b'%' => Part::Text(b"%"),
        _ => Part::Compound(compound(conversion)?),
    })
}

/// A buffer. Each method gives `None` when it is full.
struct Output<'a, U> {
    buffer: &'a mut [U],
    len: usize,
}

impl<U: Unit> Output<'_, U> {
    fn push(&mut self, unit: U) -> Option<()> {
        *self.buffer.get_mut(self.len)? = unit;
        self.len += 1;
        Some(())
    }

    /// Pads what has been written since `start` to `width`, on its left.
    fn pad(&mut self, start: usize, width: usize, byte: u8) -> Option<()> {
        let padding = width.saturating_sub(self.len - start);
        self.len += padding;
        let field = self.buffer.get_mut(start..self.len)?;
        for at in (0..field.len()).rev() {
            field[at] = field
                .get(at.wrapping_sub(padding))
                .copied()
                .unwrap_or(byte.into());
        }
        Some(())
    }

    /// Writes a part that is not a compound.
    fn simple(&mut self, part: Part, flag: Option<u8>, width: usize) -> Option<()> {
        let start = self.len;
        match part {
            Part::Text(text) | Part::Compound(text) => {
                text.iter().try_for_each(|&byte| self.push(byte.into()))
            }
            Part::Number(value, digits, default) => {
                if value < 0 {
                    self.push(b'-'.into())?;
                }
                let after_sign = self.len;
                for &digit in ShortDigits::new(value.unsigned_abs()).text() {
                    self.push(digit.into())?;
                }
                match flag.unwrap_or(default) {
                    b'0' => self.pad(after_sign, digits.max(width) - (after_sign - start), b'0'),
                    b'_' => self.pad(start, digits, b' '),
                    _ => Some(()),
                }
            }
        }
    }

    /// Writes the conversion that `format` is at, from its `%`.
    fn convert(&mut self, format: &mut Reader<U>, tm: &Tm) -> Option<()> {
        let (start, mut written) = (self.len, format.next);
        format.advance();
        let (mut padding, mut upper, mut other_case) = (None, false, false);
        while let Some(flag) = format.take_if(|it| b"_-0^#".contains(&it)) {
            match flag {
                b'^' => upper = true,
                b'#' => other_case = true,
                _ => padding = Some(flag),
            }
        }
        let width = format.count() as usize;
        // The C locale has no eras and no other digits.
        format.take_if(|it| matches!(it, b'E' | b'O'));
        let conversion = format.take(Some).unwrap_or(0);
        if conversion == b'z' && tm.daylight >= 0 {
            self.push(if tm.offset < 0 { b'-' } else { b'+' }.into())?;
        }
        match part(conversion, tm) {
            Some(Part::Compound(letters)) => {
                for letter in letters {
                    let literal = Part::Text(core::slice::from_ref(letter));
                    self.simple(part(*letter, tm).unwrap_or(literal), None, 0)?;
                }
            }
            Some(part) => self.simple(part, padding, width.saturating_sub(self.len - start))?,
            None => {
                while written.pointer() != format.next.pointer() {
                    self.push(written.next()?)?;
                }
            }
        }
        let lower = conversion == b'P' || (other_case && matches!(conversion, b'p' | b'Z'));
        upper |= other_case && matches!(conversion, b'a' | b'A' | b'b' | b'B' | b'h');
        for unit in self.buffer.get_mut(start..self.len)? {
            match u8::try_from(unit.symbol()) {
                Ok(byte) if lower => *unit = byte.to_ascii_lowercase().into(),
                Ok(byte) if upper => *unit = byte.to_ascii_uppercase().into(),
                _ => {}
            }
        }
        self.pad(
            start,
            width,
            if padding == Some(b'0') { b'0' } else { b' ' },
        )
    }
}

/// Writes the text and a NUL, and returns the text's length, or `None` if they do not fit.
#[inline(never)]
pub fn strftime<U: Unit>(buffer: &mut [U], format: Str<U>, tm: &Tm) -> Option<usize> {
    let (mut output, mut format) = (Output { buffer, len: 0 }, Reader::new(format));
    while format.symbol().is_some() {
        if format.peek() == Some(b'%') {
            output.convert(&mut format, tm)?;
        } else {
            output.push(format.next.next()?)?;
        }
    }
    output.push(U::NUL)?;
    Some(output.len - 1)
}
