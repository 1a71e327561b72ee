use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use fastrand::Rng;
use gpuc::exports::multibyte::*;
use gpuc::exports::number::wcstod;
use gpuc::exports::sprintf::vswprintf;
use gpuc::exports::wctype::*;
use gpuc::exports::wide::*;
use gpuc::string::Str;
use gpuc::utf8::State;

use crate::support::{MILLION, glibc, jumble, list, offset, ours, pick, use_utf8, wide};

/// glibc's functions that the `libc` crate does not declare.
mod theirs {
    unsafe extern "C" {
        pub fn mbrtowc(out: *mut u32, bytes: *const u8, len: usize, state: *mut u64) -> usize;
        pub fn mbrtoc16(out: *mut u16, bytes: *const u8, len: usize, state: *mut u64) -> usize;
        pub fn mbsrtowcs(to: *mut u32, from: *mut *const u8, room: usize, state: *mut u64)
        -> usize;
        pub fn wcsrtombs(to: *mut u8, from: *mut *const u32, room: usize, state: *mut u64)
        -> usize;
        pub fn swprintf(to: *mut u32, size: usize, format: *const i32, ...) -> i32;
        pub fn wctype(name: *const std::ffi::c_char) -> usize;
        pub fn iswctype(wide: u32, class: usize) -> i32;
        pub safe fn towlower(wide: u32) -> u32;
        pub safe fn towupper(wide: u32) -> u32;
        pub fn wcscmp(left: *const i32, right: *const i32) -> i32;
        pub fn wcsncmp(left: *const i32, right: *const i32, limit: usize) -> i32;
        pub fn wmemcmp(left: *const i32, right: *const i32, len: usize) -> i32;
        pub fn wcsspn(text: *const i32, set: *const i32) -> usize;
        pub fn wcscspn(text: *const i32, set: *const i32) -> usize;
        pub fn wcsstr(text: *const i32, needle: *const i32) -> *mut i32;
        pub fn wcspbrk(text: *const i32, set: *const i32) -> *mut i32;
        pub fn wcschr(text: *const i32, wanted: i32) -> *mut i32;
        pub fn wcsrchr(text: *const i32, wanted: i32) -> *mut i32;
        pub fn wcsncpy(to: *mut i32, from: *const i32, len: usize) -> *mut i32;
        pub fn wcsncat(to: *mut i32, from: *const i32, limit: usize) -> *mut i32;
        pub fn wcstod(text: *const i32, end: *mut *mut i32) -> f64;
    }
}

const CHARACTERS: &[&str] = &[
    "a",
    "1",
    ".",
    "é",
    "\u{131}",
    "€",
    "\u{ffff}",
    "😀",
    "\u{10ffff}",
];

#[test]
fn characters_decode_in_any_pieces_as_in_glibc() {
    use_utf8();
    let mut rng = Rng::with_seed(1);
    let text = jumble(&mut rng, CHARACTERS, 2) + &CHARACTERS.concat().repeat(MILLION / 8) + "\0";
    let (mut state, mut their_state, mut pair_state, mut their_pair_state) =
        (State::default(), 0, State::default(), 0);
    let mut rest = text.as_bytes();
    for _ in 0..MILLION {
        let (start, len) = (rest.as_ptr(), rng.usize(1..5));
        let (mut out, mut their_out, mut unit, mut their_unit) =
            (MaybeUninit::new(0), 0, MaybeUninit::new(0), 0);
        unsafe {
            let used = mbrtowc(Some(&mut out), start, len, Some(&mut state));
            assert_eq!(
                (used, out.assume_init()),
                (
                    theirs::mbrtowc(&mut their_out, start, len, &mut their_state),
                    their_out
                )
            );
            for _ in 0..1 + u8::from(their_out > 0xffff) {
                let used = mbrtoc16(Some(&mut unit), start, len, Some(&mut pair_state));
                assert_eq!(
                    (used, unit.assume_init()),
                    (
                        theirs::mbrtoc16(&mut their_unit, start, len, &mut their_pair_state),
                        their_unit
                    )
                );
            }
            rest = &rest[used.min(len)..];
        }
    }
}

/// glibc takes sequences beyond Unicode, so the reference is Rust's decoder.
#[test]
fn malformed_utf8_is_refused_at_its_first_wrong_byte() {
    for (first, second) in
        (0x80..=255).flat_map(|first| (0..=255).map(move |second| (first, second)))
    {
        for bytes in [
            [first, second, 0x80, 0xbf],
            [first, second, 0xbf, b'a'],
            [first, second, 0xc0, 0x80],
        ] {
            for len in 1..=4 {
                let expected = match bytes[..len]
                    .utf8_chunks()
                    .next()
                    .and_then(|chunk| chunk.valid().chars().next())
                {
                    Some(character) => (character.len_utf8(), 0),
                    None if str::from_utf8(&bytes[..len])
                        .unwrap_err()
                        .error_len()
                        .is_none() =>
                    {
                        (usize::MAX - 1, 0)
                    }
                    None => (usize::MAX, libc::EILSEQ),
                };
                assert_eq!(
                    ours(|| unsafe { mbrlen(bytes.as_ptr(), len, Some(&mut State::default())) }),
                    expected,
                    "{bytes:x?}"
                );
            }
        }
    }
}

#[test]
fn surrogate_pairs_encode_and_lone_ones_do_not() {
    let mut bytes = [0; 4];
    let mut feed = |unit| unsafe { c16rtomb(bytes.as_mut_ptr(), unit, None) };
    assert_eq!(
        [0xde00, 0xd83d, 0x41, 0xd83d, 0xde00].map(&mut feed),
        [usize::MAX, 0, usize::MAX, 0, 4]
    );
    assert_eq!(bytes, "😀".as_bytes());
}

#[test]
fn strings_convert_and_stop_as_in_glibc() {
    use_utf8();
    let mut rng = Rng::with_seed(2);
    for _ in 0..MILLION / 4 {
        let text = jumble(&mut rng, CHARACTERS, 6);
        let (mut narrow, mut units) = (text.clone().into_bytes(), wide(&text));
        if rng.u8(..4) == 0 {
            narrow.push(0xff);
            units.insert(units.len() - 1, 0xd800);
        }
        narrow.push(0);
        let (room, counting) = (rng.usize(1..16), rng.u8(..4) == 0);
        let (mut to_wide, mut to_narrow) = ([[7u32; 16]; 2], [[7u8; 16]; 2]);
        let (mut from_narrow, mut from_wide) =
            ([narrow.as_ptr(); 2], [units.as_ptr().cast::<u32>(); 2]);
        let [a, b] = to_wide.each_mut().map(|to| {
            if counting {
                null_mut()
            } else {
                to.as_mut_ptr()
            }
        });
        let [c, d] = to_narrow.each_mut().map(|to| {
            if counting {
                null_mut()
            } else {
                to.as_mut_ptr()
            }
        });
        unsafe {
            assert_eq!(
                ours(|| mbsrtowcs(a, &mut from_narrow[0], room, None)),
                glibc(|| theirs::mbsrtowcs(b, &mut from_narrow[1], room, &mut 0)),
                "{narrow:x?} in {room}"
            );
            assert_eq!(
                ours(|| wcsrtombs(c, &mut from_wide[0], room, null_mut())),
                glibc(|| theirs::wcsrtombs(d, &mut from_wide[1], room, &mut 0)),
                "{units:x?} in {room}"
            );
        }
        assert_eq!(
            (to_wide[0], to_narrow[0], from_narrow[0], from_wide[0]),
            (to_wide[1], to_narrow[1], from_narrow[1], from_wide[1]),
            "{narrow:x?} in {room}"
        );
    }
}

#[test]
fn wide_strings_agree_with_glibc() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..MILLION {
        let letters = &[0x31, 0x2e, 0x131, -1][..rng.usize(1..5)];
        let [left, right] = [12, 4].map(|most| {
            let mut units = [0i32; 24];
            units[..rng.usize(..most)].fill_with(|| pick(&mut rng, letters));
            units
        });
        let (x, y, limit) = (left.as_ptr(), right.as_ptr(), rng.usize(..6));
        let (mut copy, mut their_copy) = (left, left);
        unsafe {
            let (a, b) = (Str::new(x), Str::new(y));
            let orders = [
                theirs::wcscmp(x, y),
                theirs::wcsncmp(x, y, limit),
                theirs::wmemcmp(x, y, limit),
            ];
            assert_eq!(
                [wcscmp(a, b), wcsncmp(x, y, limit), wmemcmp(x, y, limit)],
                orders.map(i32::signum)
            );
            assert_eq!(
                [wcsspn(a, b), wcscspn(a, b)],
                [theirs::wcsspn(x, y), theirs::wcscspn(x, y)]
            );
            let places = [
                theirs::wcsstr(x, y),
                theirs::wcspbrk(x, y),
                theirs::wcschr(x, *y),
                theirs::wcsrchr(x, *y),
                libc::wmemchr(x, *y, limit),
            ];
            assert_eq!(
                [
                    wcsstr(a, b),
                    wcspbrk(a, b),
                    wcschr(a, *y),
                    wcsrchr(a, *y),
                    wmemchr(x, *y, limit)
                ],
                places
            );
            wcsncat(wcsncpy(copy.as_mut_ptr(), y, limit), x, limit);
            theirs::wcsncat(theirs::wcsncpy(their_copy.as_mut_ptr(), y, limit), x, limit);
            assert_eq!(copy, their_copy);
            let (mut end, mut their_end) = (MaybeUninit::uninit(), null_mut());
            assert_eq!(wcstod(a, Some(&mut end)), theirs::wcstod(x, &mut their_end));
            assert_eq!(offset(end.assume_init(), x), offset(their_end, x));
        }
    }
}

#[test]
fn swprintf_counts_characters_as_glibc_does() {
    use_utf8();
    let mut rng = Rng::with_seed(4);
    for _ in 0..MILLION / 20 {
        let mut amounts = || pick(&mut rng, &["", "6", "-6", ".2", "5.3"]);
        let format = wide(&format!(
            "€%{}s|%{}ls|%{}ld%ln",
            amounts(),
            amounts(),
            amounts()
        ));
        let (narrow, units) = (
            CString::new(jumble(&mut rng, CHARACTERS, 6)).unwrap(),
            wide(&jumble(&mut rng, CHARACTERS, 6)),
        );
        let (mut found, mut expected, mut count, mut their_count, size) =
            ([0u32; 32], [0u32; 32], 0i64, 0i64, rng.usize(..32));
        let arguments = [
            narrow.as_ptr() as u64,
            units.as_ptr() as u64,
            42,
            &raw mut count as u64,
        ];
        unsafe {
            let len = vswprintf(
                found.as_mut_ptr(),
                size,
                format.as_ptr().cast(),
                list(&arguments),
            );
            assert_eq!(
                len,
                theirs::swprintf(
                    expected.as_mut_ptr(),
                    size,
                    format.as_ptr(),
                    narrow.as_ptr(),
                    units.as_ptr(),
                    42i64,
                    &raw mut their_count
                )
            );
            assert!(len < 0 || (found, count) == (expected, their_count));
        }
    }
}

fn assert_same_classes(characters: impl Iterator<Item = u32> + Clone) {
    for name in
        "alnum alpha blank cntrl digit graph lower print punct space upper xdigit".split(' ')
    {
        let name = CString::new(name).unwrap();
        let (class, their_class) = (wctype(name.as_c_str().into()), unsafe {
            theirs::wctype(name.as_ptr())
        });
        let differs = |&wide: &u32| {
            (iswctype(wide, class) != 0) != (unsafe { theirs::iswctype(wide, their_class) } != 0)
        };
        assert_eq!(
            characters.clone().filter(differs).collect::<Vec<_>>(),
            [0; 0],
            "{name:?}"
        );
    }
    let (lower, upper) = (wctrans(c"tolower".into()), wctrans(c"toupper".into()));
    for wide in characters {
        assert_eq!(
            [towctrans(wide, lower), towctrans(wide, upper)],
            [theirs::towlower(wide), theirs::towupper(wide)],
            "{wide:#x}"
        );
    }
}

#[test]
fn the_c_locale_knows_only_ascii() {
    assert_same_classes((0..0x3000).chain([u32::MAX]));
}

/// Blocks that have not changed between the Unicode versions of glibc and of Rust.
#[test]
fn the_utf8_locale_knows_latin_greek_cyrillic_spaces_and_han() {
    use_utf8();
    assert_same_classes(
        [
            0..0x180,
            0x3a3..0x3f0,
            0x400..0x460,
            0x2000..0x2060,
            0x3000..0x3004,
            0x4e00..0x5000,
        ]
        .into_iter()
        .flatten(),
    );
}
