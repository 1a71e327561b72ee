//! `scanf` formats and their input, narrow and wide. The input is a format, a NUL, and the text.
#![allow(unsafe_code)]

use std::ffi::CString;

use gpuc::exports::scanf::{vsscanf, vswscanf};
use gpuc::string::Str;
use gpuc::varargs::VaList;

/// Enough for every position of one digit, and for this many conversions.
const TARGETS: usize = 16;
const UNTOUCHED: u64 = 0x0707_0707_0707_0707;

pub fn check(input: &[u8]) {
    let (format, rest) = crate::split_at_nul(input);
    let (text, _) = crate::split_at_nul(rest);
    let conversions = format.iter().filter(|&&byte| byte == b'%').count();
    let is_far = |three: &[u8]| three[..2].iter().all(u8::is_ascii_digit) && three[2] == b'$';
    // The caller must pass every pointer, and `%m` needs the device's heap.
    if conversions > TARGETS || format.windows(3).any(is_far) || format.contains(&b'm') {
        return;
    }
    // No conversion needs more than 4 bytes for each character and a NUL, or else 8.
    let words = text.len() / 2 + 2;
    let run = |scan: &dyn Fn(VaList) -> i32| {
        let mut targets = vec![UNTOUCHED; TARGETS * (words + 1)];
        let pointers = targets
            .chunks_mut(words + 1)
            .map(|target| target.as_mut_ptr());
        let pointers: Vec<*mut u64> = pointers.collect();
        let assigned = scan(VaList::new(pointers.as_ptr().cast()));
        assert!((-1..=conversions as i32).contains(&assigned));
        assert!(
            targets
                .chunks(words + 1)
                .all(|target| target[words] == UNTOUCHED)
        );
    };

    let narrow = [text, format].map(|bytes| CString::new(bytes).expect("it has no NUL"));
    // SAFETY: the list has a pointer with enough room for each conversion.
    run(&|list| unsafe {
        vsscanf(
            narrow[0].as_c_str().into(),
            narrow[1].as_c_str().into(),
            list,
        )
    });
    let wide: [Vec<i32>; 2] = [text, format].map(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        text.chars().map(|it| it as i32).chain([0]).collect()
    });
    // SAFETY: the same, and both strings end with a NUL.
    run(&|list| unsafe { vswscanf(Str::new(wide[0].as_ptr()), Str::new(wide[1].as_ptr()), list) });
}
