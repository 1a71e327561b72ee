//! The `strtol` and `strtod` families. Every integer type here has 64 bits, and `long double` is
//! `double`, so most names are another name for one of four functions.

use core::mem::MaybeUninit;

use crate::convert::{Integer, Precision, Reader, Source, parse_float, parse_integer};
use crate::errno::{self, EINVAL, ERANGE};
use crate::locale::Locale;
use crate::string::{Str, Unit};

/// Where the address of the first unit after the number goes, if anywhere.
pub type End<'a, U = u8> = Option<&'a mut MaybeUninit<*mut U>>;

#[inline]
fn read<U: Unit, T>(text: Str<U>, end: End<U>, parse: impl FnOnce(&mut Reader<U>) -> T) -> T {
    let mut reader = Reader::new(text);
    reader.skip_space();
    let value = parse(&mut reader);
    if let Some(end) = end {
        end.write(reader.accepted.pointer());
    }
    value
}

#[inline]
fn integer<U: Unit, T: Default>(
    text: Str<U>,
    end: End<U>,
    base: i32,
    fit: impl FnOnce(Integer) -> Result<T, T>,
) -> T {
    if !matches!(base, 0 | 2..=36) {
        errno::set(EINVAL);
        return T::default();
    }
    let value = read(text, end, |reader| parse_integer(reader, base as u32));
    value
        .map_or(Ok(T::default()), fit)
        .unwrap_or_else(|nearest| {
            errno::set(ERANGE);
            nearest
        })
}

#[inline]
fn float<U: Unit>(text: Str<U>, end: End<U>, precision: Precision) -> u64 {
    read(text, end, |reader| parse_float(reader, precision, true)).map_or(0, |float| {
        if float.value.out_of_range {
            errno::set(ERANGE);
        }
        float.value.bits
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strtol(text: Str, end: End, base: i32) -> i64 {
    integer(text, end, base, Integer::signed)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strtoul(text: Str, end: End, base: i32) -> u64 {
    integer(text, end, base, Integer::unsigned)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strtod(text: Str, end: End) -> f64 {
    f64::from_bits(float(text, end, Precision::DOUBLE))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strtof(text: Str, end: End) -> f32 {
    f32::from_bits(float(text, end, Precision::FLOAT) as u32)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcstol(text: Str<i32>, end: End<i32>, base: i32) -> i64 {
    integer(text, end, base, Integer::signed)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcstoul(text: Str<i32>, end: End<i32>, base: i32) -> u64 {
    integer(text, end, base, Integer::unsigned)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcstod(text: Str<i32>, end: End<i32>) -> f64 {
    f64::from_bits(float(text, end, Precision::DOUBLE))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcstof(text: Str<i32>, end: End<i32>) -> f32 {
    f32::from_bits(float(text, end, Precision::FLOAT) as u32)
}

/// Defines names that call another function, with or without a locale that changes nothing.
macro_rules! same_as {
    ($target:ident($unit:ty $(, $base:ident)?) -> $result:ty: $name:ident $(with $locale:ty)?) => {
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $name(text: Str<$unit>, end: End<$unit> $(, $base: i32)? $(, _: $locale)?) -> $result {
            $target(text, end $(, $base)?)
        }
    };
}

same_as!(strtol(u8, base) -> i64: strtoll);
same_as!(strtol(u8, base) -> i64: strtoimax);
same_as!(strtol(u8, base) -> i64: strtol_l with Locale);
same_as!(strtol(u8, base) -> i64: strtoll_l with Locale);
same_as!(strtoul(u8, base) -> u64: strtoull);
same_as!(strtoul(u8, base) -> u64: strtoumax);
same_as!(strtoul(u8, base) -> u64: strtoul_l with Locale);
same_as!(strtoul(u8, base) -> u64: strtoull_l with Locale);
same_as!(strtod(u8) -> f64: strtold);
same_as!(strtod(u8) -> f64: strtod_l with Locale);
same_as!(strtod(u8) -> f64: strtold_l with Locale);
same_as!(strtof(u8) -> f32: strtof_l with Locale);
same_as!(wcstol(i32, base) -> i64: wcstoll);
same_as!(wcstol(i32, base) -> i64: wcstoimax);
same_as!(wcstoul(i32, base) -> u64: wcstoull);
same_as!(wcstoul(i32, base) -> u64: wcstoumax);
same_as!(wcstod(i32) -> f64: wcstold);

export! {
    atoi(text: Str) -> i32 = atol(text) as i32;
    atol(text: Str) -> i64 = strtol(text, None, 10);
    atoll(text: Str) -> i64 = atol(text);
    atof(text: Str) -> f64 = strtod(text, None);
}
