//! The engine has its own tests. These are of the buffer, the `va_list` and `errno`.

use std::ffi::CString;
use std::ptr::null_mut;

use fastrand::Rng;
use gpuc::exports::sprintf::*;

use crate::support::{MILLION, glibc, list, ours, pick};

#[test]
fn output_is_cut_to_the_buffer_as_in_glibc() {
    let formats = [
        c"%ld %s %g",
        c"%20lx|%-30s|%.3e%ln",
        c"%3$a %2$.2s %1$08lo",
        c"%lu%s%f%",
        c"%ld%2147483648s",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..MILLION {
        let (format, size) = (pick(&mut rng, &formats), rng.usize(..70));
        let (integer, word, real) = (
            rng.i64(..) >> rng.u32(..64),
            pick(&mut rng, &[c"", c"one", c"more than sixteen bytes"]),
            rng.f64() * 1e3,
        );
        let (mut our_text, mut their_text, mut our_count, mut their_count) =
            ([7u8; 72], [7u8; 72], 0i64, 0i64);
        let arguments = [
            integer as u64,
            word.as_ptr() as u64,
            real.to_bits(),
            &raw mut our_count as u64,
        ];
        let result = ours(|| unsafe {
            vsnprintf(our_text.as_mut_ptr(), size, format.into(), list(&arguments))
        });
        let expected = glibc(|| unsafe {
            libc::snprintf(
                their_text.as_mut_ptr().cast(),
                size,
                format.as_ptr(),
                integer,
                word.as_ptr(),
                real,
                &raw mut their_count,
            )
        });
        assert_eq!(
            (result, our_text, our_count),
            (expected, their_text, their_count),
            "{format:?} in {size}"
        );
    }
}

#[test]
fn asprintf_allocates_the_whole_text() {
    let mut text = null_mut();
    unsafe {
        assert_eq!(vasprintf(&mut text, c"%5000ld".into(), list(&[42])), 5000);
        assert_eq!(
            CString::from_raw(text.cast()).to_str().unwrap(),
            format!("{:5000}", 42)
        );
    }
}
