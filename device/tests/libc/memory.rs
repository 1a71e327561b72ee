use fastrand::Rng;
use gpuc::exports::memory::*;
use gpuc::exports::string::{strchr, strlen, strnlen, strstr};

use crate::support::{MILLION, offset, text};

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(align(16))]
struct Buffer([u8; 400]);

fn noise(rng: &mut Rng) -> Buffer {
    Buffer(std::array::from_fn(|_| rng.u8(..)))
}

#[test]
fn copies_and_fills_are_right_at_every_alignment_length_and_overlap() {
    let start = noise(&mut Rng::with_seed(1));
    for (to, from) in (0..48).flat_map(|to| (0..48).map(move |from| (to, from))) {
        for len in 0..150 {
            let (mut ours, mut expected) = (start, start);
            let base = ours.0.as_mut_ptr();
            unsafe { assert_eq!(memmove(base.add(to), base.add(from), len), base.add(to)) };
            expected.0.copy_within(from..from + len, to);
            unsafe {
                assert_eq!(
                    mempcpy(base.add(200 + to), base.add(from), len),
                    base.add(200 + to + len)
                )
            };
            expected.0.copy_within(from..from + len, 200 + to);
            assert_eq!(ours, expected, "{len} bytes from {from} to {to}");
            unsafe { memset(ours.0.as_mut_ptr().add(to), 0x100 + from as i32, len) };
            expected.0[to..to + len].fill(from as u8);
            assert_eq!(ours, expected, "{len} bytes at {to}");
        }
    }
}

#[test]
fn searches_and_comparisons_agree_with_glibc() {
    let mut rng = Rng::with_seed(2);
    let (mut left, mut right) = (Buffer([0; 400]), Buffer([0; 400]));
    for case in 0..MILLION {
        if case % 100 == 0 {
            let alphabet = [0, 1, 0x80, 0xff, b'a', 0x7f];
            let (used, period) = (rng.usize(1..7), rng.usize(1..12));
            let pattern: Vec<_> = (0..period).map(|_| alphabet[rng.usize(..used)]).collect();
            left.0 = std::array::from_fn(|at| pattern[at % period]);
            right = left;
            for _ in 0..rng.u8(..30) {
                left.0[rng.usize(..200)] = alphabet[rng.usize(..6)];
                right.0[rng.usize(..200)] = alphabet[rng.usize(..6)];
            }
        }
        let start = rng.usize(..32);
        let other = if rng.bool() { start } else { rng.usize(..32) };
        let (a, b) = (left.0[start..].as_ptr(), right.0[other..].as_ptr());
        let (len, short, byte) = (
            rng.usize(..120),
            rng.usize(..16),
            left.0[rng.usize(..200)].into(),
        );
        unsafe {
            assert_eq!(
                memcmp(a, b, len).signum(),
                libc::memcmp(a.cast(), b.cast(), len).signum()
            );
            assert_eq!(
                memchr(a, byte, len),
                libc::memchr(a.cast(), byte, len).cast()
            );
            assert_eq!(
                memrchr(a, byte, len),
                libc::memrchr(a.cast(), byte, len).cast()
            );
            assert_eq!(
                memmem(a, len, b, short),
                libc::memmem(a.cast(), len, b.cast(), short).cast()
            );
            let (mut ours, mut theirs) = ([7u8; 120], [7u8; 120]);
            let our_end = offset(memccpy(ours.as_mut_ptr(), a, byte, len), &raw const ours);
            let their_end = offset(
                libc::memccpy(theirs.as_mut_ptr().cast(), a.cast(), byte, len),
                &raw const theirs,
            );
            assert_eq!((our_end, ours), (their_end, theirs));
        }
    }
}

#[test]
fn nothing_is_read_in_the_pages_beside_a_range() {
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let map = libc::mmap(
            std::ptr::null_mut(),
            3 * page,
            libc::PROT_NONE,
            flags,
            -1,
            0,
        );
        let first = map.cast::<u8>().add(page);
        assert_eq!(
            libc::mprotect(first.cast(), page, libc::PROT_READ | libc::PROT_WRITE),
            0
        );
        for len in 1..80 {
            for start in [first, first.add(page - len)] {
                memset(start, 1, len);
                assert_eq!(strnlen(start, len), len);
                assert!(memchr(start, 2, len).is_null());
                for skew in 0..16 {
                    assert_eq!(
                        memcmp(memcpy(first.add(1000 + skew), start, len), start, len),
                        0
                    );
                }
                start.add(len - 1).write(0);
                assert_eq!(strlen(text(start)), len - 1);
                assert_eq!(memchr(start, 0, usize::MAX), start.add(len - 1));
                assert!(strchr(text(start), 2).is_null());
                assert!(strstr(text(start), c"\x01\x02".into()).is_null());
            }
        }
        libc::munmap(map, 3 * page);
    }
}

#[test]
fn substring_search_compares_a_linear_number_of_units() {
    let mut haystack = vec![b'a'; 100_000];
    for gap in [0, 999, 1000] {
        if gap != 0 {
            haystack
                .iter_mut()
                .step_by(gap)
                .for_each(|byte| *byte = b'c');
        }
        for odd_one in [0, 500, 999] {
            let mut needle = vec![b'a'; 1000];
            needle[odd_one] = b'b';
            let folds = std::cell::Cell::new(0);
            let count = |byte| {
                folds.update(|folds| folds + 1);
                byte
            };
            assert_eq!(
                gpuc::string::search::find(|_| &haystack, &needle, count),
                None
            );
            assert!(folds.get() <= 5 * haystack.len(), "{} folds", folds.get());
        }
    }
}
