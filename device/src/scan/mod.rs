//! The engine behind every `scanf`, over a string, a wide string or a stream.

#![allow(unsafe_code)]

mod input;
mod spec;
mod text;

use core::ptr::null_mut;

use gpuc_proto::format::{Conversions, Length, letters};

use crate::convert::{Precision, Reader, Source, is_space, parse_float, parse_integer};
use crate::errno::{self, ERANGE};
use crate::link_time;
use crate::string::{Str, Unit};
use crate::varargs::{VaList, store_integer};
use input::Field;
pub use input::Narrow;
use spec::Spec;
use text::Text;

/// Why scanning ends before the format does.
enum Stop {
    /// The input has ended.
    Input,
    Mismatch,
}

/// Returns the number of assignments, or -1 if the input ends before the first.
///
/// # Safety
/// `list` holds a fitting pointer for each conversion of `format`.
#[inline(never)]
pub unsafe fn scan<U: Unit>(source: impl Source, format: Str<U>, list: VaList) -> i32 {
    let mut input = Field {
        source,
        left: 0,
        consumed: 0,
    };
    let (mut format, mut next, mut assigned) = (Reader::new(format), list, 0);
    while let Some(symbol) = format.symbol() {
        input.left = usize::MAX;
        let step = if format.peek().is_some_and(is_space) {
            format.advance();
            input.skip_space();
            Ok(())
        } else if format.eat(b'%') {
            let Some(spec) = &Spec::parse(&mut format) else {
                break;
            };
            // SAFETY: the caller's promise.
            unsafe {
                let target = target(spec, list, &mut next);
                let step = input.convert(spec, target);
                assigned += i32::from(step.is_ok() && !target.is_null() && spec.conversion != b'n');
                step
            }
        } else {
            format.advance();
            input.expect(symbol)
        };
        match step {
            Ok(()) => {}
            Err(Stop::Input) if assigned == 0 => return -1,
            Err(_) => break,
        }
    }
    assigned
}

/// The conversion's pointer, or null if it takes none.
#[inline(never)]
unsafe fn target<U>(spec: &Spec<U>, mut first: VaList, next: &mut VaList) -> *mut u8 {
    const TAKES_ARGUMENT: u64 = letters(b"diouxXpaAeEfFgGcCsS[n");
    let letter = 1u64.checked_shl(spec.conversion.wrapping_sub(b'A').into());
    let takes_argument = letter.is_some_and(|letter| letter & TAKES_ARGUMENT != 0);
    if !spec.assigns || !takes_argument {
        return null_mut();
    }
    // SAFETY: the caller knows that the list holds this argument, and only pointers before it.
    unsafe {
        let has_positions = link_time::conversions().has(Conversions::SCAN_POSITION);
        (0..if has_positions { spec.position } else { 0 })
            .map(|_| first.wide())
            .last()
            .unwrap_or_else(|| next.wide()) as *mut u8
    }
}

fn failed(error: i32) -> Stop {
    errno::set(error);
    Stop::Mismatch
}

impl<S: Source> Field<S> {
    #[inline(never)]
    fn expect(&mut self, symbol: u32) -> Result<(), Stop> {
        if self.symbol().ok_or(Stop::Input)? != symbol {
            return Err(Stop::Mismatch);
        }
        self.advance();
        Ok(())
    }

    /// # Safety
    /// `target` is null, or fits the conversion.
    #[inline(never)]
    unsafe fn convert<U: Unit>(&mut self, spec: &Spec<U>, target: *mut u8) -> Result<(), Stop> {
        let (mut length, conversion) = (spec.length, spec.conversion);
        if !matches!(conversion, b'c' | b'C' | b'[' | b'n') {
            self.skip_space();
        }
        self.left = spec.width.unwrap_or(usize::MAX);
        let has = |kind| link_time::conversions().has(kind);
        let bits = match conversion {
            b'%' => return self.expect(b'%'.into()),
            b'c' | b'C' | b's' | b'S' | b'[' if has(Conversions::SCAN_TEXT) => {
                // SAFETY: the caller's promise.
                return unsafe { self.text(spec, target) };
            }
            b'n' => self.consumed as u64,
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'p' if has(Conversions::SCAN_INTEGER) => {
                if conversion == b'p' {
                    length = Length::Long;
                }
                self.integer(conversion)?
            }
            b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G'
                if has(Conversions::SCAN_FLOAT) =>
            {
                length = if length == Length::Long {
                    length
                } else {
                    Length::Int
                };
                self.float(length)?
            }
            _ => return Err(Stop::Mismatch),
        };
        if !target.is_null() {
            // SAFETY: the caller's promise.
            unsafe { store_integer(target, length, bits) };
        }
        Ok(())
    }

    #[inline(never)]
    fn integer(&mut self, conversion: u8) -> Result<u64, Stop> {
        self.symbol().ok_or(Stop::Input)?;
        let has_pointers = link_time::conversions().has(Conversions::SCAN_POINTER);
        if has_pointers && conversion == b'p' && self.left >= 5 && self.eat(b'(') {
            let null = b"nil)".iter().all(|&letter| self.eat(letter));
            return if null { Ok(0) } else { Err(Stop::Mismatch) };
        }
        let base = match conversion {
            b'i' => 0,
            b'o' => 8,
            b'd' | b'u' => 10,
            _ => 16,
        };
        let integer = parse_integer(self, base).ok_or(Stop::Mismatch)?;
        let value = match conversion {
            b'd' | b'i' => integer
                .signed()
                .map(i64::cast_unsigned)
                .map_err(i64::cast_unsigned),
            _ => integer.unsigned(),
        };
        Ok(value.unwrap_or_else(|nearest| {
            errno::set(ERANGE);
            nearest
        }))
    }

    #[inline(never)]
    fn float(&mut self, length: Length) -> Result<u64, Stop> {
        self.symbol().ok_or(Stop::Input)?;
        let precision = if length == Length::Long {
            Precision::DOUBLE
        } else {
            Precision::FLOAT
        };
        let float = parse_float(self, precision, false).filter(|float| !float.is_cut_short);
        let value = float.ok_or(Stop::Mismatch)?.value;
        if value.out_of_range {
            errno::set(ERANGE);
        }
        Ok(value.bits)
    }

    /// # Safety
    /// `target` is null, or fits the conversion.
    #[inline(never)]
    unsafe fn text<U: Unit>(&mut self, spec: &Spec<U>, target: *mut u8) -> Result<(), Stop> {
        let kind = spec.conversion.to_ascii_lowercase();
        let wide = spec.length == Length::Long || kind != spec.conversion;
        let place = target.cast::<*mut u8>();
        // SAFETY: the caller's promise; with `m`, the target is the place for a pointer.
        let mut text = unsafe {
            if spec.allocates && !place.is_null() {
                place.write(null_mut());
            }
            Text::new(target, spec.allocates, wide)
        };
        if kind == b'c' {
            self.left = spec.width.unwrap_or(1);
        }
        self.symbol().ok_or(Stop::Input)?;
        let start = self.consumed;
        while let Some(symbol) = self.symbol().filter(|&symbol| match kind {
            b'c' => true,
            b's' => !u8::try_from(symbol).is_ok_and(is_space),
            _ => spec.set_has(symbol),
        }) {
            self.advance();
            text.push(symbol, size_of::<U>() > 1).map_err(failed)?;
            if text.is_unfinished() {
                // The width counts characters.
                self.left += 1;
            }
        }
        if self.consumed == start {
            return Err(Stop::Mismatch);
        }
        if let Some(block) = text.finish(kind != b'c').map_err(failed)? {
            // SAFETY: as above.
            unsafe { place.write(block) };
        }
        Ok(())
    }
}
