use std::ffi::CString;
use std::mem::{transmute, zeroed};
use std::ptr::null_mut;

use fastrand::Rng;
use gpuc::exports::calendar::*;
use gpuc::string::Str;
use gpuc::time::calendar::Tm;

use crate::support::{MILLION, bytes, glibc, ours, pick, text, wide};

fn fields(tm: libc::tm) -> ([i32; 9], i64, Vec<u8>) {
    let numbers = [
        tm.tm_sec,
        tm.tm_min,
        tm.tm_hour,
        tm.tm_mday,
        tm.tm_mon,
        tm.tm_year,
        tm.tm_wday,
        tm.tm_yday,
        tm.tm_isdst,
    ];
    (numbers, tm.tm_gmtoff, bytes(tm.tm_zone))
}

fn as_glibc(tm: Tm) -> libc::tm {
    unsafe { transmute(tm) }
}

#[test]
fn dates_split_and_join_as_in_glibc() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..MILLION {
        let seconds = rng.i64(..) >> rng.u32(..40);
        let mut theirs = unsafe { zeroed() };
        let (found, errno) = ours(|| gmtime(&seconds));
        let expected = glibc(|| unsafe { libc::gmtime_r(&seconds, &mut theirs) }.is_null());
        assert_eq!((found.is_null(), errno), expected, "{seconds}");
        let Some(tm) = (unsafe { found.as_mut() }) else {
            continue;
        };
        assert_eq!(fields(as_glibc(*tm)), fields(theirs), "{seconds}");

        for field in [
            &mut tm.second,
            &mut tm.minute,
            &mut tm.hour,
            &mut tm.day,
            &mut tm.month,
        ] {
            *field = rng.i32(..) >> rng.u32(..32);
        }
        theirs = as_glibc(*tm);
        assert_eq!(
            ours(|| timegm(tm)),
            glibc(|| unsafe { libc::timegm(&mut theirs) })
        );
        assert_eq!(fields(as_glibc(*tm)), fields(theirs));
    }
}

#[test]
fn strftime_writes_what_glibc_writes() {
    let mut rng = Rng::with_seed(2);
    let plain = "a A b B c C d D e F g G h H I j k l m M n p P r R S t T u U V w W x X y Y Z % q Ec EY Ex Od OH OV";
    let conversions: Vec<_> = plain.split(' ').collect();
    for _ in 0..MILLION {
        let mut tm = Tm::at(rng.i64(..) >> rng.u32(24..40), c"GMT").unwrap();
        tm.offset = rng.i64(-50..50) * 900;
        let flags = [
            pick(&mut rng, &["", "", "_", "-", "0"]),
            pick(&mut rng, &["", "", "^", "#"]),
            pick(&mut rng, &["", "", "1", "5", "30"]),
        ];
        let text = format!(
            "é%{}{}{}",
            flags.concat(),
            pick(&mut rng, &conversions),
            pick(&mut rng, &["", " %z", "%"])
        );
        let (format, size) = (CString::new(&*text).unwrap(), rng.usize(..64));
        let (mut found, mut expected, mut found_wide) = ([0u8; 64], [0u8; 64], [0i32; 64]);
        unsafe {
            let len = strftime(found.as_mut_ptr(), size, format.as_c_str().into(), &tm);
            let their_len = libc::strftime(
                expected.as_mut_ptr().cast(),
                size,
                format.as_ptr(),
                &as_glibc(tm),
            );
            let found = str::from_utf8(&found[..len]).unwrap();
            assert_eq!(Ok(found), str::from_utf8(&expected[..their_len]), "{text}");
            if len != 0 && size % 8 == 0 {
                let wide_len = wcsftime(
                    found_wide.as_mut_ptr(),
                    size,
                    Str::new(wide(&text).as_ptr()),
                    &tm,
                );
                assert_eq!(found_wide[..=wide_len], wide(found));
            }
        }
    }
}

#[test]
fn asctime_shows_any_fields_as_glibc_does() {
    unsafe extern "C" {
        #[link_name = "asctime"]
        fn glibc_asctime(tm: &libc::tm) -> *const u8;
    }
    let text = |(start, errno): (*const u8, i32)| ((!start.is_null()).then(|| bytes(start)), errno);
    let mut rng = Rng::with_seed(3);
    for _ in 0..MILLION / 10 {
        let mut tm = Tm::at(rng.i64(..) >> rng.u32(8..40), c"GMT").unwrap();
        let fields = [
            &mut tm.second,
            &mut tm.minute,
            &mut tm.hour,
            &mut tm.day,
            &mut tm.month,
            &mut tm.year,
            &mut tm.weekday,
        ];
        for field in fields {
            if rng.u8(..4) == 0 {
                *field = rng.i32(..).saturating_mul(2) >> rng.u32(..32);
            }
        }
        let (theirs, mut buffer) = (as_glibc(tm), [0u8; 26]);
        assert_eq!(
            text(ours(|| asctime(&tm).cast_const())),
            text(glibc(|| unsafe { glibc_asctime(&theirs) }))
        );
        assert_eq!(
            text(ours(
                || unsafe { asctime_r(&tm, buffer.as_mut_ptr()) }.cast_const()
            )),
            text(glibc(|| unsafe {
                libc::asctime_r(&theirs, buffer.as_mut_ptr().cast())
            }
            .cast_const()
            .cast()))
        );
    }
}

#[test]
fn difftime_does_not_overflow() {
    assert_eq!(difftime(i64::MIN, i64::MAX), -(2f64.powi(64)));
}

#[test]
fn strptime_reads_what_glibc_reads() {
    let mut rng = Rng::with_seed(4);
    let conversions =
        "a A b B c C d D e F g G h H I j k l m M n p r R S t T u U V w W x X y Y z Z % q Od -d 2m";
    let conversions: Vec<_> = conversions.split(' ').collect();
    let mut successes = 0;
    for _ in 0..MILLION / 2 {
        let mut date = Tm::at(rng.i64(-(1 << 32)..1 << 33), c"GMT").unwrap();
        date.offset = rng.i64(-50..50) * 900;
        let part = |_| {
            format!(
                "%{}{}",
                pick(&mut rng, &conversions),
                pick(&mut rng, &["", " ", " ", ":", "x"])
            )
        };
        // glibc fails at a second `O`.
        let format = String::from_iter((0..4).map(part)).replacen('O', "o", 1);
        let format = CString::new(format.replace('O', "").replace('o', "O")).unwrap();
        let mut input = [0u8; 200];
        let len = unsafe { strftime(input.as_mut_ptr(), 200, format.as_c_str().into(), &date) };
        if rng.u8(..3) == 0 {
            input[rng.usize(..=len)] = pick(&mut rng, b"0139 :Z+aM\0");
        }
        let mut tm = Tm::at(rng.i64(0..1 << 31), c"GMT").unwrap();
        let mut theirs = as_glibc(tm);
        let rest = strptime(text(input.as_ptr()), format.as_c_str().into(), &mut tm);
        let their_rest =
            unsafe { libc::strptime(input.as_ptr().cast(), format.as_ptr(), &mut theirs) };
        let case = || format!("{format:?} {:?}", String::from_utf8_lossy(&input[..len]));
        assert_eq!(
            rest.map_or(null_mut(), Str::pointer),
            their_rest.cast(),
            "{}",
            case()
        );
        // glibc reads beyond a table for a day beyond its year, has wrong weekdays in year 0, and
        // mixes the number of a `%W` with the rule of a `%U`.
        let has_both = b"UW".iter().all(|it| format.as_bytes().contains(it));
        let is_sound = (0..365).contains(&theirs.tm_yday) && theirs.tm_year > -1900 && !has_both;
        if rest.is_some() && is_sound {
            assert_eq!(fields(as_glibc(tm)), fields(theirs), "{}", case());
            successes += 1;
        }
    }
    assert!(successes > MILLION / 5, "{successes}");
}
