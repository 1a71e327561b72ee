use std::ffi::{CString, c_char};

use fastrand::Rng;
use gpuc::exports::scanf::{vsscanf, vswscanf};
use gpuc::string::Str;

use crate::support::{MILLION, bytes, glibc, jumble, list, ours, pick, use_utf8, wide};

unsafe extern "C" {
    fn __isoc99_sscanf(input: *const c_char, format: *const c_char, ...) -> i32;
    fn __isoc99_swscanf(input: *const i32, format: *const i32, ...) -> i32;
}

const INPUTS: &[&str] = &[
    "0",
    "0x",
    "1",
    "25",
    "9",
    "f",
    "-",
    "+",
    ".",
    "e",
    "p",
    " ",
    " ",
    "\n",
    ",",
    "%",
    "]",
    "ab",
    "é",
    "inf",
    "infinity",
    "nan",
    "(nil)",
    "99999999999999999999",
];

fn any_format(rng: &mut Rng) -> String {
    let conversions = [
        "d", "hhd", "hi", "li", "u", "lu", "o", "x", "zX", "p", "f", "lf", "lg", "a", "s", "c",
        "ls", "lc", "n", "hhn", "[0-9a-f]", "[^,\n]", "[]-]", "[^]a]", "[9-0]", "[--1]", "%", "y",
    ];
    let mut directive = || {
        let literal = pick(rng, &["", "", "", "", " ", " ", ",", "é"]);
        let conversion = pick(rng, &conversions);
        let [flag, width] = match conversion {
            "%" => ["", ""],
            _ => [
                pick(rng, &["", "", "", "*"]),
                pick(rng, &["", "", "", "1", "3", "4", "8"]),
            ],
        };
        format!("{literal}%{flag}{width}{conversion}")
    };
    [directive(), directive(), directive()].concat() + pick(rng, &["", "%n", " %n", "%", "%[a"])
}

type Targets = [[u64; 80]; 4];

/// What a call returns and stores.
fn stored(call: impl FnOnce([u64; 4]) -> (i32, i32)) -> (i32, Targets) {
    let mut targets: Targets = [[0x0707_0707_0707_0707; 80]; 4];
    let (count, _) = call(targets.each_mut().map(|target| target.as_mut_ptr() as u64));
    (count, targets)
}

#[test]
fn sscanf_assigns_and_stops_as_in_glibc() {
    use_utf8();
    let mut rng = Rng::with_seed(1);
    for _ in 0..MILLION {
        let format = CString::new(any_format(&mut rng)).unwrap();
        let input = CString::new(jumble(&mut rng, INPUTS, 7)).unwrap();
        // glibc reports a character that an earlier `%c` has cut in two in ways of its own.
        if !input.to_bytes().is_ascii()
            && format
                .to_bytes()
                .windows(2)
                .any(|pair| pair == b"ls" || pair == b"lc")
        {
            continue;
        }
        let found = stored(|to| {
            ours(|| unsafe {
                vsscanf(input.as_c_str().into(), format.as_c_str().into(), list(&to))
            })
        });
        let expected = stored(|[a, b, c, d]| {
            glibc(|| unsafe { __isoc99_sscanf(input.as_ptr(), format.as_ptr(), a, b, c, d) })
        });
        assert!(
            found == expected,
            "{format:?} on {input:?}: {} and {}",
            found.0,
            expected.0
        );
    }
}

#[test]
fn swscanf_assigns_and_stops_as_in_glibc() {
    use_utf8();
    let mut rng = Rng::with_seed(2);
    for _ in 0..MILLION / 10 {
        let texts = (any_format(&mut rng), jumble(&mut rng, INPUTS, 7));
        let (format, input) = (wide(&texts.0), wide(&texts.1));
        let found = stored(|to| {
            ours(|| unsafe {
                vswscanf(
                    Str::new(input.as_ptr()),
                    Str::new(format.as_ptr()),
                    list(&to),
                )
            })
        });
        let expected = stored(|[a, b, c, d]| {
            glibc(|| unsafe { __isoc99_swscanf(input.as_ptr(), format.as_ptr(), a, b, c, d) })
        });
        // After a narrow string, glibc stores a second NUL.
        let spare_nul = |(&ours, &theirs): (&u8, &u8)| ours == theirs || (ours, theirs) == (7, 0);
        let same = bytemuck::cast_slice(&found.1.concat())
            .iter()
            .zip(bytemuck::cast_slice(&expected.1.concat()))
            .all(spare_nul);
        assert!(
            same && found.0 == expected.0,
            "{texts:?}: {} and {}",
            found.0,
            expected.0
        );
    }
}

#[test]
fn positions_allocation_wide_text_and_range_errors_work() {
    let (mut number, mut word, mut letters) = (0i64, std::ptr::null_mut::<c_char>(), [7i32; 4]);
    let targets = [
        &raw mut number as u64,
        &raw mut word as u64,
        &raw mut letters as u64,
    ];
    let long_word = "w".repeat(1000);
    let input = CString::new(format!("é€{long_word} 99999999999999999999")).unwrap();
    let format = c"%3$2ls%2$ms%1$ld".into();
    assert_eq!(
        ours(|| unsafe { vsscanf(input.as_c_str().into(), format, list(&targets)) }),
        (3, libc::ERANGE)
    );
    assert_eq!(
        (number, bytes(word), letters),
        (i64::MAX, long_word.into_bytes(), [0xe9, 0x20ac, 0, 7])
    );
    unsafe { libc::free(word.cast()) };
    assert_eq!(
        ours(|| unsafe { vsscanf(c"\xff".into(), format, list(&targets)) }),
        (0, libc::EILSEQ)
    );
}
