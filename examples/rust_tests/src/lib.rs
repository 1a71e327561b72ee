#![no_std]

use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering};

use gpuc_test::{
    expect, expect_eq, expect_ne, require, require_eq, skip, test, test_after, test_grid,
};

fn middle(values: &[u32]) -> Option<u32> {
    values.get(values.len() / 2).copied()
}

test!(Middle, of_three_is_the_second, {
    require!(middle(&[1, 2, 3]).is_some());
    expect_eq!(middle(&[1, 2, 3]), Some(2));
    expect_ne!(middle(&[]), Some(0));
});

static ARRIVED: AtomicU32 = AtomicU32::new(0);

test_grid!(Grid, every_thread_arrives, 4, 64);
test!(Grid, every_thread_arrives, {
    let place = ARRIVED.fetch_add(1, Ordering::Relaxed);
    expect!(place < 256, "this thread came in place {place}");
});
test_after!(Grid, every_thread_arrives, {
    expect_eq!(ARRIVED.load(Ordering::Relaxed), 256);
});

// Add --gtest_also_run_disabled_tests to see how these are reported.
test!(DISABLED_Shows, a_panic, {
    black_box([1, 2][black_box(2)]);
});
test!(DISABLED_Shows, a_failure, {
    require_eq!(middle(&[1, 2]), Some(1), "with {} values", 2);
    unreachable!();
});
test!(DISABLED_Shows, a_skip, {
    skip!("not today");
});
