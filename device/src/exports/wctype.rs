//! `<wctype.h>`: ASCII in the `C` locale, and Unicode's properties in `C.UTF-8`.

use super::ctype;
use crate::locale::Locale;
use crate::string::Str;

/// The character, if it is beyond ASCII and the locale knows such characters.
#[inline]
fn beyond_ascii(wide: u32) -> Option<char> {
    char::from_u32(wide)
        .filter(|wide| !wide.is_ascii() && Locale::current().resolved() == Locale::UTF8)
}

#[inline]
fn separates_lines(wide: char) -> bool {
    matches!(wide, '\u{2028}' | '\u{2029}')
}

#[inline]
fn is_control(wide: char) -> bool {
    wide.is_control() || separates_lines(wide)
}

/// C does not count a non-breaking space as blank.
#[inline]
fn is_blank(wide: char) -> bool {
    wide.is_whitespace() && !is_control(wide) && !matches!(wide, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

#[inline]
fn is_graphic(wide: char) -> bool {
    !is_control(wide) && !is_blank(wide)
}

/// Defines a class from the function for ASCII and a test for the rest.
macro_rules! class {
    ($name:ident, $ascii:ident, $unicode:expr) => {
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $name(wide: u32) -> i32 {
            ctype::$ascii(wide as i32) | i32::from(beyond_ascii(wide).is_some_and($unicode))
        }
    };
}

class!(iswalnum, isalnum, char::is_alphabetic);
class!(iswalpha, isalpha, char::is_alphabetic);
class!(iswblank, isblank, is_blank);
class!(iswcntrl, iscntrl, is_control);
class!(iswdigit, isdigit, |_| false);
class!(iswgraph, isgraph, is_graphic);
class!(iswlower, islower, char::is_lowercase);
class!(iswprint, isprint, |wide| !is_control(wide));
class!(iswpunct, ispunct, |wide| is_graphic(wide)
    && !wide.is_alphabetic());
class!(iswspace, isspace, |wide| is_blank(wide)
    || separates_lines(wide));
class!(iswupper, isupper, char::is_uppercase);
class!(iswxdigit, isxdigit, |_| false);

/// C ignores a mapping to several characters, such as that of `ß` to `SS`.
#[inline]
fn single(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<u32> {
    mapped.next().filter(|_| mapped.len() == 0).map(u32::from)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn towlower(wide: u32) -> u32 {
    let mapped = beyond_ascii(wide).and_then(|wide| wide.to_lowercase().next());
    mapped.map_or(ctype::tolower(wide as i32) as u32, u32::from)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn towupper(wide: u32) -> u32 {
    let mapped = beyond_ascii(wide).and_then(|wide| single(wide.to_uppercase()));
    mapped.unwrap_or(ctype::toupper(wide as i32) as u32)
}

/// One more than the place of `name` among `names`, or zero.
fn number_of(name: &[u8], names: &[u8]) -> usize {
    let mut names = names.split(|&byte| byte == b' ');
    names
        .position(|own| name.iter().eq(own))
        .map_or(0, |index| index + 1)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wctype(name: Str) -> usize {
    class_named(name.units())
}

pub(super) fn class_named(name: &[u8]) -> usize {
    number_of(
        name,
        b"alnum alpha blank cntrl digit graph lower print punct space upper xdigit",
    )
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn iswctype(wide: u32, class: usize) -> i32 {
    match class {
        1 => iswalnum(wide),
        2 => iswalpha(wide),
        3 => iswblank(wide),
        4 => iswcntrl(wide),
        5 => iswdigit(wide),
        6 => iswgraph(wide),
        7 => iswlower(wide),
        8 => iswprint(wide),
        9 => iswpunct(wide),
        10 => iswspace(wide),
        11 => iswupper(wide),
        12 => iswxdigit(wide),
        _ => 0,
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wctrans(name: Str) -> usize {
    number_of(name.units(), b"tolower toupper")
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn towctrans(wide: u32, mapping: usize) -> u32 {
    match mapping {
        1 => towlower(wide),
        2 => towupper(wide),
        _ => wide,
    }
}
