use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_void};
use std::os::unix::ffi::OsStringExt;

use fastrand::Rng;
use gpuc::exports::environment::getenv;
use gpuc::exports::locale::{localeconv, setlocale};
use gpuc::exports::random::{rand, rand_r, srand};
use gpuc::exports::sort::{bsearch, qsort, qsort_r};
use gpuc::exports::stdbit::us;

use crate::support::{MILLION, bytes, pick};

unsafe extern "C" fn by_first_byte(left: *const c_void, right: *const c_void) -> i32 {
    unsafe { libc::memcmp(left, right, 1) }
}

unsafe extern "C" fn by_bytes(left: *const c_void, right: *const c_void, size: *mut c_void) -> i32 {
    unsafe { libc::memcmp(left, right, size.addr()) }
}

#[test]
fn sorting_and_searching_agree_with_glibc_for_any_size_and_alignment() {
    let mut rng = Rng::with_seed(1);
    let noise: Vec<u8> = (0..4096).map(|_| rng.u8(..) >> rng.u32(..8)).collect();
    for _ in 0..MILLION {
        let (size, skew) = (
            pick(&mut rng, &[1, 3, 4, 8, 12, 16]),
            pick(&mut rng, &[0, 0, 1, 4]),
        );
        let len = if rng.u8(..) == 0 {
            rng.usize(..120)
        } else {
            rng.usize(..14)
        };
        let mut ours = noise[rng.usize(..2048)..][..skew + len * size].to_vec();
        let mut theirs = ours.clone();
        let (base, their_base) = (
            ours[skew..].as_mut_ptr().cast(),
            theirs[skew..].as_mut_ptr().cast(),
        );
        let key = (&raw const noise[rng.usize(..4096)]).cast();
        unsafe {
            // Equal elements stay in order, as in glibc's merge sort.
            if rng.bool() {
                qsort(base, len, size, by_first_byte);
                libc::qsort(their_base, len, size, Some(by_first_byte));
            } else {
                qsort_r(base, len, size, by_bytes, size as *mut c_void);
                libc::qsort_r(their_base, len, size, Some(by_bytes), size as *mut c_void);
            }
            assert_eq!(
                bsearch(key, base, len, size, by_first_byte),
                libc::bsearch(key, base, len, size, Some(by_first_byte))
            );
        }
        assert_eq!(ours, theirs);
    }
}

#[test]
fn sorting_takes_n_log_n_comparisons_whatever_they_answer() {
    const LEN: usize = 1 << 14;
    let rng = RefCell::new(Rng::with_seed(2));
    let orders: [&dyn Fn(usize, usize) -> bool; 5] = [
        &|a, b| a > b,
        &|a, b| a < b,
        &|_, _| true,
        &|_, _| false,
        &|_, _| rng.borrow_mut().bool(),
    ];
    for order in orders {
        let (items, count) = (Vec::from_iter((0..LEN).map(Cell::new)), Cell::new(0));
        let greater = |a: usize, b: usize| {
            count.update(|count| count + 1);
            order(items[a].get(), items[b].get())
        };
        gpuc::sort::sort(LEN, greater, |a, b| items[a].swap(&items[b]));
        assert!(count.get() <= 2 * LEN * 14, "{} comparisons", count.get());
    }
}

#[test]
fn long_arrays_sort_stably_with_a_comparator_that_never_says_less() {
    let mut rng = Rng::with_seed(4);
    for len in (0..300).chain([1023, 1024, 1025, 40_000]) {
        let kinds = pick(&mut rng, &[2, 10, u32::MAX]);
        let mut expected = Vec::from_iter((0..len).map(|index| (rng.u32(..kinds), index)));
        let items = Vec::from_iter(expected.iter().copied().map(Cell::new));
        let greater = |a: usize, b: usize| items[a].get().0 > items[b].get().0;
        gpuc::sort::sort(len, greater, |a, b| items[a].swap(&items[b]));
        expected.sort_by_key(|item| item.0);
        assert!(items.iter().map(Cell::get).eq(expected), "{len} elements");
    }
}

#[test]
fn rand_gives_the_sequences_of_glibc() {
    let mut rng = Rng::with_seed(3);
    for seed in [None, Some(0), Some(u32::MAX), Some(i32::MAX as u32)]
        .into_iter()
        .chain((0..1000).map(|_| Some(rng.u32(..))))
    {
        if let Some(seed) = seed {
            srand(seed);
            unsafe { libc::srand(seed) };
        }
        unsafe extern "C" {
            #[link_name = "rand_r"]
            safe fn glibc_rand_r(state: &mut u32) -> i32;
        }
        let [mut small, mut their_small] = [seed.unwrap_or(1); 2];
        for _ in 0..1000 {
            assert_eq!(rand(), unsafe { libc::rand() }, "seed {seed:?}");
            assert_eq!(rand_r(&mut small), glibc_rand_r(&mut their_small));
        }
    }
}

#[test]
fn getenv_matches_whole_names() {
    for (name, _) in std::env::vars_os() {
        let name = name.into_vec();
        for len in [0, name.len() - 1, name.len()] {
            let name = CString::new(&name[..len]).unwrap();
            assert_eq!(
                getenv(name.as_c_str().into()),
                unsafe { libc::getenv(name.as_ptr()) }.cast()
            );
        }
    }
}

#[test]
fn setlocale_knows_two_locales_and_refuses_others() {
    assert_eq!(bytes(setlocale(libc::LC_ALL, None)), b"C");
    assert_eq!(
        bytes(setlocale(libc::LC_NUMERIC, Some(c"POSIX".into()))),
        b"C"
    );
    assert!(setlocale(libc::LC_ALL, Some(c"de_DE".into())).is_null());
    let (ours, theirs) = (localeconv(), unsafe { &*libc::localeconv() });
    assert_eq!(size_of_val(ours), size_of_val(theirs));
    assert_eq!(bytes(ours.texts[0]), bytes(theirs.decimal_point));
}

#[test]
fn bit_functions_follow_their_definitions() {
    for value in 0..=u16::MAX {
        let high_first = format!("{value:016b}");
        let low_first: String = high_first.chars().rev().collect();
        let run = |bits: &str, other| bits.find(other).unwrap_or(16) as u32;
        let first = |bits: &str, bit| bits.find(bit).map_or(0, |at| at as u32 + 1);
        let runs = [
            us::leading_zeros,
            us::leading_ones,
            us::trailing_zeros,
            us::trailing_ones,
        ];
        assert_eq!(
            runs.map(|own| own(value)),
            [
                run(&high_first, '1'),
                run(&high_first, '0'),
                run(&low_first, '1'),
                run(&low_first, '0')
            ]
        );
        let firsts = [
            us::first_leading_zero,
            us::first_leading_one,
            us::first_trailing_zero,
            us::first_trailing_one,
        ];
        assert_eq!(
            firsts.map(|own| own(value)),
            [
                first(&high_first, '0'),
                first(&high_first, '1'),
                first(&low_first, '0'),
                first(&low_first, '1')
            ]
        );
        let ones = high_first.matches('1').count() as u32;
        assert_eq!(
            (
                us::count_ones(value),
                us::count_zeros(value),
                us::has_single_bit(value)
            ),
            (ones, 16 - ones, ones == 1)
        );
        let powers = (0..16).map(|bit| 1u16 << bit);
        assert_eq!(us::bit_width(value), 16 - run(&high_first, '1'));
        assert_eq!(
            us::bit_floor(value),
            powers.clone().rfind(|&power| power <= value).unwrap_or(0)
        );
        assert_eq!(
            us::bit_ceil(value),
            powers.clone().find(|&power| power >= value).unwrap_or(0)
        );
    }
}

#[test]
fn the_rand48_family_gives_the_sequences_of_glibc() {
    use gpuc::exports::rand48::*;

    let mut rng = Rng::with_seed(5);
    let [mut own, mut theirs] = [[1, 2, 3]; 2];
    for _ in 0..MILLION {
        let (mut words, seed) = ([(); 7].map(|()| rng.u16(..)), rng.i64(..));
        unsafe {
            match rng.u8(..33) {
                0 => (srand48(seed), libc::srand48(seed)).0,
                1 => (lcong48(&words), libc::lcong48(words.as_mut_ptr())).0,
                2 => assert_eq!(
                    *seed48(words.as_ptr().cast()),
                    *libc::seed48(words.as_mut_ptr()).cast::<[u16; 3]>()
                ),
                3..8 => assert_eq!(drand48(), libc::drand48()),
                8..13 => assert_eq!(lrand48(), libc::lrand48()),
                13..18 => assert_eq!(mrand48(), libc::mrand48()),
                18..23 => assert_eq!(erand48(&mut own), libc::erand48(theirs.as_mut_ptr())),
                23..28 => assert_eq!(nrand48(&mut own), libc::nrand48(theirs.as_mut_ptr())),
                _ => assert_eq!(jrand48(&mut own), libc::jrand48(theirs.as_mut_ptr())),
            }
        }
    }
}
