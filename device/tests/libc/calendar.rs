use std::ffi::CString;
use std::mem::{transmute, zeroed};

use fastrand::Rng;
use gpuc::exports::calendar::*;
use gpuc::string::Str;
use gpuc::time::calendar::Tm;

use crate::support::{MILLION, bytes, glibc, ours, pick, wide};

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
fn local_time_is_utc_and_its_text_has_a_fixed_form() {
    let tm = unsafe { &mut *localtime(&951_782_400) };
    assert_eq!(
        (mktime(tm), bytes(asctime(tm))),
        (951_782_400, b"Tue Feb 29 00:00:00 2000\n".to_vec())
    );
    let mut text = [0u8; 32];
    unsafe { strftime(text.as_mut_ptr(), 32, c"%s %Z %z".into(), tm) };
    assert_eq!(bytes(text.as_ptr()), b"951782400 UTC +0000");
    assert_eq!(
        ours(|| ctime(&(1 << 40)).is_null()),
        (true, libc::EOVERFLOW)
    );
    assert_eq!(difftime(i64::MIN, i64::MAX), -(2f64.powi(64)));
}
