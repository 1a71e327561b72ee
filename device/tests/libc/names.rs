//! Paths, patterns and the locale's names.

use std::ffi::{CString, c_char};

use fastrand::Rng;
use gpuc::exports::langinfo::nl_langinfo;
use gpuc::exports::locale::uselocale;
use gpuc::exports::path::{basename, dirname, fnmatch};
use gpuc::locale::Locale;

use crate::support::{MILLION, bytes, jumble, pick, text, use_utf8};

#[test]
fn paths_split_as_in_glibc() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..MILLION / 10 {
        let path = jumble(&mut rng, &["/", "/", "a", ".", "bc"], 8) + "\0";
        let mut copies = [(); 4].map(|()| path.clone().into_bytes());
        let [a, b, c, d] = copies.each_mut().map(|copy| copy.as_mut_ptr());
        let (ours, theirs) = unsafe {
            let ours = [basename(Some(text(a))), dirname(Some(text(b)))];
            let theirs = [libc::posix_basename(c.cast()), libc::dirname(d.cast())];
            (ours.map(|it| bytes(it)), theirs.map(|it| bytes(it)))
        };
        assert_eq!(ours, theirs, "{path}");
    }
    assert_eq!(
        unsafe { [basename(None), dirname(None)] }.map(|it| bytes(it)),
        [b"."; 2]
    );
}

/// Returns how many matched.
fn compare_matches(seed: u64, letters: &[&str], wildcards: &[&str]) -> usize {
    let mut rng = Rng::with_seed(seed);
    let members = [
        letters,
        &[
            "a-c",
            "!",
            "\\]",
            "*",
            "[:alpha:]",
            "[:upper:]",
            "[:punct:]",
            "+-/",
        ],
    ]
    .concat();
    let mut matches = 0;
    for _ in 0..MILLION / 2 {
        let element = |rng: &mut Rng| match rng.u8(..8) {
            0..4 => pick(rng, letters).to_owned(),
            4..7 => pick(rng, wildcards).to_owned(),
            _ => {
                let start = pick(rng, &["[", "[", "[!", "[^", "[]", "[!]", "[-"]);
                let (first, end) = (pick(rng, letters), pick(rng, &["]", "]", "-]"]));
                format!("{start}{first}{}{end}", jumble(rng, &members, 3))
            }
        };
        let pattern: String = (0..rng.u8(..5)).map(|_| element(&mut rng)).collect();
        let name = jumble(
            &mut rng,
            &[letters, letters, &["]", "-", "*", "\\"]].concat(),
            5,
        );
        let flags = rng.i32(..) & rng.i32(..) & 31;
        // After `*?`, glibc takes a period for a leading one.
        let flags = flags & !(i32::from(pattern.contains("*?")) * libc::FNM_PERIOD);
        let [pattern, name] = [pattern, name].map(|it| CString::new(it).unwrap());
        let run = || fnmatch(pattern.as_c_str().into(), name.as_c_str().into(), flags);
        // In UTF-8, glibc 2.36 also takes what matches only byte by byte.
        let (ours, locale) = (run(), uselocale(Locale::C));
        let ours = ours & run();
        uselocale(locale);
        let theirs = unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), flags) };
        assert_eq!(ours, theirs, "{pattern:?} {name:?} {flags}");
        matches += usize::from(ours == 0);
    }
    matches
}

#[test]
fn patterns_match_bytes_as_in_glibc() {
    let wildcards = ["*", "*", "*", "?", "?", "\\*", "\\a", "\\."];
    assert!(compare_matches(2, &["a", "b", "B", ".", "/", "é"], &wildcards) > 20_000);
}

#[test]
fn patterns_match_characters_in_utf8() {
    use_utf8();
    assert!(compare_matches(3, &["a", "é", "É", ".", "/"], &["*", "?"]) > 20_000);
    assert_eq!(fnmatch(c"?".into(), c"é".into(), 0), 0);
    assert_eq!(fnmatch(c"??".into(), c"é".into(), 0), 1);
    assert_eq!(fnmatch(c"??".into(), c"\xc3(".into(), 0), 0);
}

#[test]
fn malformed_patterns_match_as_in_glibc() {
    let patterns = [
        c"[",
        c"[a",
        c"a[",
        c"[]",
        c"[!]",
        c"[!",
        c"a\\",
        c"\\",
        c"[[:nothing:]]",
        c"[a[:nothing:]]",
        c"[[:alpha:]",
        c"[c-a]",
        c"[[.a.]]",
        c"[[.a.]-c]",
        c"[[=a=]]",
        c"[[.ab.]]",
        c"[[]",
        c"*[",
    ];
    for pattern in patterns {
        for name in [pattern, c"a", c"b", c"[", c"[a", c""] {
            let theirs = unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), 0) };
            assert_eq!(
                fnmatch(pattern.into(), name.into(), 0),
                theirs,
                "{pattern:?} {name:?}"
            );
        }
    }
}

#[test]
fn each_item_of_the_header_has_glibcs_text() {
    use_utf8();
    let items = include_str!("../../include/langinfo.h").lines();
    let items = Vec::from_iter(items.filter_map(|line| line.split_once(" 0x")));
    assert!(items.len() > 60);
    for (name, item) in items.into_iter().chain([("none", "7f000000")]) {
        let item = i32::from_str_radix(item, 16).unwrap();
        let theirs: *const c_char = unsafe { libc::nl_langinfo(item) };
        assert_eq!(bytes(nl_langinfo(item)), bytes(theirs), "{name}");
    }
}
