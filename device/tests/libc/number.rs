use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use fastrand::Rng;
use gpuc::exports::arithmetic::{Division, abs, div, ldiv};
use gpuc::exports::number::*;

use crate::support::{MILLION, glibc, jumble, ours, pick};

#[test]
fn integers_their_ends_and_errno_agree_with_glibc() {
    let parts = [
        "0",
        "0x",
        "0X",
        "1",
        "7",
        "9",
        "f",
        "z",
        " ",
        "\x0b",
        "-",
        "+",
        "é",
        "9223372036854775807",
        "9223372036854775808",
        "18446744073709551615",
        "18446744073709551616",
        "ffffffff",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..MILLION {
        let text = CString::new(jumble(&mut rng, &parts, 5)).unwrap();
        let base = pick(&mut rng, &[0, 0, 10, 10, 16, 8, 2, 36, 1, 37, -1]);
        let (mut end, mut their_end) = (MaybeUninit::new(null_mut()), null_mut());
        let ours_text = text.as_c_str().into();
        unsafe {
            assert_eq!(
                ours(|| strtol(ours_text, Some(&mut end), base)),
                glibc(|| libc::strtol(text.as_ptr(), &mut their_end, base)),
                "{text:?} {base}"
            );
            assert_eq!(end.assume_init(), their_end.cast(), "{text:?} {base}");
            assert_eq!(
                ours(|| strtoull(ours_text, None, base)),
                glibc(|| libc::strtoull(text.as_ptr(), null_mut(), base)),
                "{text:?} {base}"
            );
            assert_eq!(atoi(ours_text), libc::atoi(text.as_ptr()));
        }
    }
}

#[track_caller]
fn assert_same_float(text: &str) {
    let text = CString::new(text).unwrap();
    let (mut end, mut their_end) = (MaybeUninit::uninit(), null_mut());
    let ours_text = text.as_c_str().into();
    unsafe {
        assert_eq!(
            ours(|| strtod(ours_text, Some(&mut end)).to_bits()),
            glibc(|| libc::strtod(text.as_ptr(), &mut their_end).to_bits()),
            "{text:?}"
        );
        assert_eq!(end.assume_init(), their_end.cast(), "{text:?}");
        assert_eq!(
            ours(|| strtof(ours_text, None).to_bits()),
            glibc(|| libc::strtof(text.as_ptr(), null_mut()).to_bits()),
            "{text:?} as a float"
        );
    }
}

#[test]
fn the_grammar_of_floats_is_that_of_glibc() {
    let parts = [
        "0", "0x", "1", "5", "25", "f", ".", ".", "e", "E", "p", "-", "+", " ", "inf", "INFINITY",
        "ini", "nan", "nan(", "NAN(", ")", "_", "308", "99999",
    ];
    let mut rng = Rng::with_seed(2);
    for _ in 0..MILLION / 2 {
        assert_same_float(&jumble(&mut rng, &parts, 7));
    }
}

#[test]
fn floats_of_every_size_round_as_in_glibc() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..MILLION / 2 {
        let (digits, zeros) = (rng.u128(..) >> rng.u32(..128), "0".repeat(rng.usize(..4)));
        assert_same_float(&match rng.u8(..4) {
            0 => format!("{}.{zeros}{digits}", rng.u16(..)),
            1 => format!("{digits}{zeros}e{}", rng.i32(-370..320)),
            2 => format!(".{zeros}{digits}e{}", rng.i32(-50..45)),
            _ => format!(
                "0x{zeros}.{digits:x}p{}",
                pick(&mut rng, &[-1130, -1015, -205, -120, 0, 100, 1000]) + rng.i32(0..50)
            ),
        });
    }
}

/// The exact digits of `(2 * mantissa + 1) * 2^exponent`, and their decimal exponent.
fn tie(mantissa: u64, exponent: i32) -> (Vec<u8>, i32) {
    let mut digits: Vec<u8> = (2 * mantissa + 1)
        .to_string()
        .bytes()
        .rev()
        .map(|digit| digit - b'0')
        .collect();
    let mut left = exponent.unsigned_abs();
    while left != 0 {
        let factor = if exponent < 0 { 5u64 } else { 2 }.pow(left.min(24));
        left -= left.min(24);
        let mut carry = 0;
        digits.extend([0; 17]);
        for digit in &mut digits {
            carry += u64::from(*digit) * factor;
            (*digit, carry) = ((carry % 10) as u8, carry / 10);
        }
    }
    let digits = digits.iter().rev().skip_while(|&&digit| digit == 0);
    (digits.map(|digit| digit + b'0').collect(), exponent.min(0))
}

#[test]
fn the_last_of_a_thousand_digits_decides_a_tie() {
    let mut rng = Rng::with_seed(4);
    for (bits, least, most) in [(52, -1075, 970), (23, -150, 103)] {
        let top = (2u64 << bits) - 1;
        // Zero, the edges of the subnormals, the limit of tininess, an exact subnormal, and overflow.
        let edges = [
            (0, least),
            (1, least),
            (top / 2, least),
            (top, least - 1),
            (top, least),
            (1, least + 1),
            (top, most),
            (top - 1, most),
        ];
        let random = std::iter::repeat_with(|| (rng.u64(1 << bits..=top), rng.i32(least..=most)));
        for (mantissa, exponent) in edges.into_iter().chain(random.take(1500)) {
            let (mut digits, scale) = tie(mantissa, exponent);
            let exact = String::from_utf8(digits.clone()).unwrap();
            assert_same_float(&format!("{exact}e{scale}"));
            assert_same_float(&format!("{exact}.{}1e{scale}", "0".repeat(1000)));
            for kept in [17, 19, 20, 40]
                .into_iter()
                .filter(|&kept| kept < exact.len())
            {
                assert_same_float(&format!(
                    "{}e{}",
                    &exact[..kept],
                    scale + (exact.len() - kept) as i32
                ));
            }
            if let Some(last @ b'1'..) = digits.last_mut() {
                *last -= 1;
                assert_same_float(&format!(
                    "{}.{}e{scale}",
                    digits.escape_ascii(),
                    "9".repeat(1000)
                ));
            }
        }
    }
}

/// glibc 2.36 rounds some of these twice, so the reference is Rust's parser on the exact digits.
#[test]
fn hexadecimal_subnormals_round_once() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..4000 {
        let mantissa = rng.u64(..1 << 60) >> rng.u32(..60);
        let exponent = pick(&mut rng, &[-1074, -149]) - rng.i32(0..12);
        let (digits, scale) = tie(mantissa, exponent);
        let exact = format!("{}e{scale}", digits.escape_ascii());
        let text = CString::new(format!("{:#x}p{exponent}", 2 * mantissa + 1)).unwrap();
        assert_eq!(
            Ok(strtod(text.as_c_str().into(), None)),
            exact.parse(),
            "{text:?}"
        );
        assert_eq!(
            Ok(strtof(text.as_c_str().into(), None)),
            exact.parse(),
            "{text:?}"
        );
    }
}

#[test]
fn long_runs_of_zeros_and_huge_exponents_cancel() {
    let zeros = "0".repeat(100_000);
    for text in [
        format!("1{zeros}e-100000"),
        format!("0.{zeros}1e100001"),
        format!("0x1{zeros}p-400000"),
        format!("1e{zeros}5"),
        format!("1e-1{zeros}"),
        format!("0e1{zeros}"),
    ] {
        assert_same_float(&text);
    }
}

#[test]
fn division_rounds_towards_zero() {
    assert_eq!(div(-7, 2), Division { quot: -3, rem: -1 });
    assert_eq!(
        ldiv(1 << 40 | 1, -2),
        Division {
            quot: -(1 << 39),
            rem: 1
        }
    );
    assert_eq!([abs(-3), abs(3)], [3, 3]);
}
