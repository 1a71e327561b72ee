//! `<libgen.h>` and `<fnmatch.h>`.

use super::wctype::{class_named, iswctype, towlower};
use crate::locale::Locale;
use crate::string::wildcard::{Alphabet, Matcher};
use crate::string::{Str, path};
use crate::utf8::State;

const FNM_NOMATCH: i32 = 1;

/// The part of `path` that `choose` gives, or `.` if that is empty.
///
/// # Safety
/// `path` is null or a string, which is writable if the part ends before it does.
#[inline]
unsafe fn cut(path: Option<Str>, choose: impl Fn(&[u8]) -> core::ops::Range<usize>) -> *mut u8 {
    let path = path.unwrap_or(c"".into());
    let (part, len) = (choose(path.units()), path.units().len());
    if part.is_empty() {
        return c".".as_ptr().cast_mut().cast();
    }
    // SAFETY: the caller's promise.
    unsafe {
        if part.end < len {
            path.pointer().add(part.end).write(0);
        }
        path.pointer().add(part.start)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn basename(path: Option<Str>) -> *mut u8 {
    // SAFETY: POSIX's contract.
    unsafe { cut(path, path::name) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn dirname(path: Option<Str>) -> *mut u8 {
    // SAFETY: POSIX's contract.
    unsafe { cut(path, |path| 0..path::folder(path)) }
}

/// As in glibc, each byte is a character unless the locale is `C.UTF-8` and the texts are valid.
struct Characters {
    are_utf8: bool,
}

impl Characters {
    fn knows(&self, character: u32) -> bool {
        self.are_utf8 || character < 0x80
    }
}

impl Alphabet for Characters {
    #[inline(never)]
    fn next(&self, text: &mut Str) -> Option<u32> {
        if !self.are_utf8 {
            return text.next().map(u32::from);
        }
        let decoded = State::default().decode(text).ok()??;
        Some(decoded.0.into())
    }

    #[inline(never)]
    fn lower(&self, character: u32) -> u32 {
        if self.knows(character) {
            towlower(character)
        } else {
            character
        }
    }

    fn is_in_class(&self, character: u32, class: &[u8]) -> Option<bool> {
        let class = class_named(class);
        (class != 0).then(|| self.knows(character) && iswctype(character, class) != 0)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn fnmatch(pattern: Str, name: Str, flags: i32) -> i32 {
    let is_valid = |text: Str| State::default().accepts(text.chain([0]));
    let are_utf8 =
        Locale::current().resolved() == Locale::UTF8 && is_valid(pattern) && is_valid(name);
    let alphabet = Characters { are_utf8 };
    if (Matcher { alphabet, flags }).matches(pattern, name) {
        0
    } else {
        FNM_NOMATCH
    }
}
