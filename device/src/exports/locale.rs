//! `<locale.h>`. Only `LC_CTYPE` differs between the two locales.

use core::ffi::{CStr, c_char};
use core::ptr::null;

use super::environment::getenv;
use crate::environment::{self, Environment};
use crate::errno::{self, EINVAL, ENOENT};
use crate::locale::Locale;
use crate::string::Str;

const LC_CTYPE: i32 = 0;
const LC_ALL: i32 = 6;
const LC_ALL_MASK: i32 = (1 << LC_ALL) - 1;

/// The empty name asks the environment, and a program that has none gets UTF-8.
fn find(name: Str) -> Option<Locale> {
    if name.first() != 0 {
        return Locale::named(name.units());
    }
    if !environment::read(Environment::exists) {
        return Some(Locale::UTF8);
    }
    let value = |variable: &CStr| {
        let value = getenv(variable.into());
        // SAFETY: the environment holds C strings.
        let value = (!value.is_null()).then(|| unsafe { Str::new(value) }.units());
        value.filter(|value| !value.is_empty())
    };
    let chosen = [c"LC_ALL", c"LC_CTYPE", c"LANG"]
        .into_iter()
        .find_map(value);
    chosen.map_or(Some(Locale::C), Locale::nearest)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn setlocale(category: i32, name: Option<Str>) -> *const c_char {
    if !(LC_CTYPE..=LC_ALL).contains(&category) {
        errno::set(EINVAL);
        return null();
    }
    let sets_characters = matches!(category, LC_CTYPE | LC_ALL);
    let locale = match name.map(find) {
        Some(Some(locale)) => locale,
        Some(None) => return null(),
        None if sets_characters => Locale::GLOBAL.resolved(),
        None => Locale::C,
    };
    if sets_characters && name.is_some() {
        locale.make_global();
    }
    locale.name().as_ptr()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn newlocale(mask: i32, name: Option<Str>, base: Locale) -> Locale {
    let name = name.filter(|_| mask & !LC_ALL_MASK == 0).ok_or(EINVAL);
    match errno::report(name.and_then(|name| find(name).ok_or(ENOENT))) {
        None => Locale::NULL,
        Some(named) if mask & 1 << LC_CTYPE != 0 => named,
        Some(_) if base == Locale::NULL => Locale::C,
        Some(_) => base,
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn duplocale(locale: Locale) -> Locale {
    locale.resolved()
}

/// A locale owns nothing.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn freelocale(_: Locale) {}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn uselocale(locale: Locale) -> Locale {
    let previous = Locale::current();
    if locale != Locale::NULL {
        locale.make_current();
    }
    previous
}

/// C's `struct lconv`.
#[repr(C)]
pub struct Conventions {
    /// The decimal point, and then nine strings that are empty.
    pub texts: [&'static u8; 10],
    /// `CHAR_MAX`, which means that the value is not available.
    pub numbers: [i8; 14],
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn localeconv() -> &'static Conventions {
    static CONVENTIONS: Conventions = {
        let mut texts = [&0; 10];
        texts[0] = &b".\0"[0];
        Conventions {
            texts,
            numbers: [i8::MAX; 14],
        }
    };
    &CONVENTIONS
}
