//! `<ctype.h>`. A single byte beyond ASCII is in no class, in UTF-8 as in the C locale.

use crate::convert::is_space;
use crate::locale::Locale;

/// Defines a class's function and its `_l` form.
macro_rules! class {
    ($name:ident, $with_locale:ident, $test:expr) => {
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $name(character: i32) -> i32 {
            u8::try_from(character).is_ok_and($test).into()
        }

        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $with_locale(character: i32, _: Locale) -> i32 {
            $name(character)
        }
    };
}

class!(isalnum, isalnum_l, |byte| byte.is_ascii_alphanumeric());
class!(isalpha, isalpha_l, |byte| byte.is_ascii_alphabetic());
class!(isblank, isblank_l, |byte| matches!(byte, b' ' | b'\t'));
class!(iscntrl, iscntrl_l, |byte| byte.is_ascii_control());
class!(isdigit, isdigit_l, |byte| byte.is_ascii_digit());
class!(isgraph, isgraph_l, |byte| byte.is_ascii_graphic());
class!(islower, islower_l, |byte| byte.is_ascii_lowercase());
class!(isprint, isprint_l, |byte| matches!(byte, b' '..=b'~'));
class!(ispunct, ispunct_l, |byte| byte.is_ascii_punctuation());
class!(isspace, isspace_l, is_space);
class!(isupper, isupper_l, |byte| byte.is_ascii_uppercase());
class!(isxdigit, isxdigit_l, |byte| byte.is_ascii_hexdigit());

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn isascii(character: i32) -> i32 {
    (character & !0x7f == 0).into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn toascii(character: i32) -> i32 {
    character & 0x7f
}

/// As in glibc, a negative `char` other than `EOF` stands for its byte.
#[inline]
fn unsigned(character: i32) -> i32 {
    if (-128..-1).contains(&character) {
        character & 0xff
    } else {
        character
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn tolower(character: i32) -> i32 {
    unsigned(character) + isupper(character) * 32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn toupper(character: i32) -> i32 {
    unsigned(character) - islower(character) * 32
}

export! {
    tolower_l(character: i32, _: Locale) -> i32 = tolower(character);
    toupper_l(character: i32, _: Locale) -> i32 = toupper(character);
}
