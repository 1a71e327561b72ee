//! Host memory that a live thread shares with the kernel.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use gpuc_sim::{Schedule, Stats, StopKind, Stopped};

use crate::harness::{Kernel, NEVER, SCHEDULES, kernel};

fn run_with(
    kernel: &Kernel,
    words: &[AtomicU32],
    stop: &AtomicBool,
) -> (Result<Vec<u32>, Stopped>, Stats) {
    let mut machine = kernel.machine();
    // SAFETY: the words are atomics, and outlive the machine.
    let data = unsafe { machine.map_host(words.as_ptr().cast_mut().cast(), size_of_val(words)) };
    (kernel.launch(&mut machine, data, stop), machine.stats())
}

fn wait_for(flag: &AtomicU32) {
    while flag.load(Ordering::Acquire) == 0 {
        std::thread::yield_now();
    }
}

const WAIT_FOR_HOST: &str = "WAIT: nanosleep.u32 200; ld.acquire.sys.u32 %r0, [%data+4]; setp.eq.u32 %p1, %r0, 0; @%p1 bra WAIT;";

#[test]
fn waiting_for_a_slow_host_lets_other_warps_run_and_is_no_deadlock() {
    for schedule in SCHEDULES {
        let words = [0, 0].map(AtomicU32::new);
        let body = format!(
            "setp.eq.u32 %p1, %id, 255; @%p1 st.release.sys.u32 [%data], 20; {WAIT_FOR_HOST}"
        );
        std::thread::scope(|scope| {
            scope.spawn(|| {
                wait_for(&words[0]);
                std::thread::sleep(Duration::from_millis(30));
                words[1].store(words[0].load(Ordering::Acquire) + 1, Ordering::Release);
            });
            let (results, _) = run_with(
                &kernel(&body).grid(2, 128).under(schedule, 0),
                &words,
                &NEVER,
            );
            assert_eq!(results.unwrap(), [21; 256]);
        });
    }
}

#[test]
fn the_stop_flag_ends_a_wait_and_says_where_threads_stand() {
    let (words, stop) = ([0, 0].map(AtomicU32::new), AtomicBool::new(false));
    let body = format!("st.relaxed.sys.u32 [%data], 1; {WAIT_FOR_HOST}");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_for(&words[0]);
            stop.store(true, Ordering::Relaxed);
        });
        let (result, _) = run_with(&kernel(&body).grid(1, 32), &words, &stop);
        let stopped = result.unwrap_err();
        assert_eq!(stopped.kind, StopKind::Interrupted);
        let place = "32 threads running: block 0; threads 0-31\n    at test";
        assert!(stopped.to_string().contains(place), "{stopped}");
    });
}

#[test]
fn warps_that_wait_for_the_host_leave_the_core_to_one_that_works() {
    let body = format!(
        "setp.lt.u32 %p1, %t, 992; @%p1 bra WAITER; mov.b32 %r1, 0;
        WORK: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 300000; @%p1 bra WORK; st.u32 [%data+4], 1; WAITER: {WAIT_FOR_HOST}"
    );
    for schedule in SCHEDULES {
        let kernel = kernel(&body).grid(1, 1024).under(schedule, 0);
        let (results, stats) = run_with(&kernel, &[0, 0].map(AtomicU32::new), &NEVER);
        assert_eq!(results.unwrap(), [1; 1024]);
        // In the worker's 900,000 cycles, plain sleeps would allow over 100,000 polls.
        assert!(stats.host_reads < 20_000, "{schedule:?}: {stats:?}");
    }
}

#[test]
fn host_memory_refuses_atomics_and_has_bounds() {
    for (body, phrase) in [
        (
            "atom.add.u32 %r0, [%data], 1;",
            "read-modify-write on host memory",
        ),
        ("ld.u32 %r0, [%data+4];", "host mapping"),
    ] {
        let stopped = run_with(&kernel(body), &[AtomicU32::new(0)], &NEVER)
            .0
            .unwrap_err();
        assert!(
            stopped.kind == StopKind::Fault && stopped.cause.contains(phrase),
            "{stopped}"
        );
    }
}

#[test]
fn counters_count_groups_or_lanes_as_documented() {
    let stats = |body: &str| run_with(&kernel(body).grid(1, 64), &[AtomicU32::new(0)], &NEVER).1;
    let body = "ld.u32 %r1, [%data]; st.u32 [%data], 0; setp.lt.u32 %p1, %t, 5; @%p1 red.add.u32 [%result], 1;
        ld.acquire.gpu.u32 %r1, [%result];\n// sim.allow %result, 4;\n";
    let (all, empty) = (stats(body), stats(""));
    assert_eq!(all.warp_instructions - empty.warp_instructions, 10);
    assert_eq!((all.device_atomics, all.host_reads), (5, 2));
}

/// What the host finds in word 0 when the kernel raises word 2 after `publish`, and what the kernel
/// finds in word 0 after the host has changed it, raised word 4, and `receive` has run.
fn exchange_with_host(publish: &str, receive: &str, seed: u64) -> (u32, u32) {
    let words = [0; 6].map(AtomicU32::new);
    let body = format!(
        "setp.eq.u32 %p0, %t, 32; @%p0 st.u32 [%data], 1; {publish}
        setp.ne.u32 %p0, %t, 0; @%p0 ret; st.relaxed.sys.u32 [%data+8], 1;
        WAIT: nanosleep.u32 200; ld.relaxed.sys.u32 %r1, [%data+16]; setp.eq.u32 %p1, %r1, 0; @%p1 bra WAIT;
        {receive} ld.u32 %r0, [%data];"
    );
    let kernel = kernel(&body).grid(1, 64).under(Schedule::Random, seed);
    std::thread::scope(|scope| {
        let host = scope.spawn(|| {
            wait_for(&words[2]);
            let found = words[0].swap(2, Ordering::Relaxed);
            words[4].store(1, Ordering::Release);
            found
        });
        let results = run_with(&kernel, &words, &NEVER).0;
        (host.join().unwrap(), results.unwrap()[0])
    })
}

#[test]
fn only_system_scope_orders_memory_with_the_host() {
    let (system, device) = ("fence.acq_rel.sys;", "fence.acq_rel.gpu;");
    let publish = format!("bar.sync 0; {system}");
    for seed in 0..20 {
        assert_eq!(exchange_with_host(&publish, system, seed), (1, 2));
    }
    let is_ever = |publish: &str, receive: &str, test: fn((u32, u32)) -> bool| {
        (0..200).any(|seed| test(exchange_with_host(publish, receive, seed)))
    };
    let too_narrow = format!("bar.sync 0; {device}");
    assert!(is_ever(&too_narrow, system, |(found, _)| found == 0));
    assert!(is_ever(&publish, device, |(_, received)| received == 1));
}

#[test]
fn a_trap_can_lose_only_the_plain_stores_that_no_fence_has_sent() {
    let body = "st.u32 [%data], 1; fence.acq_rel.sys; st.u32 [%data+8], 1; st.relaxed.sys.u32 [%data+16], 1;";
    let survivors = |ending: &str, seed| {
        let words = [0; 6].map(AtomicU32::new);
        let kernel = kernel(&format!("{body} {ending}")).under(Schedule::Random, seed);
        _ = run_with(&kernel, &words, &NEVER);
        [0, 2, 4].map(|index| words[index].load(Ordering::Relaxed))
    };
    let outcomes = |ending| BTreeSet::from_iter((0..20).map(|seed| survivors(ending, seed)));
    assert_eq!(outcomes(""), [[1, 1, 1]].into());
    assert_eq!(outcomes("trap;"), [[1, 0, 1], [1, 1, 1]].into());
}

#[test]
fn a_plain_store_reaches_the_host_in_the_end() {
    let words = [0, 0].map(AtomicU32::new);
    let kernel = kernel(&format!("st.u32 [%data], 1; {WAIT_FOR_HOST}")).under(Schedule::Random, 0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_for(&words[0]);
            words[1].store(2, Ordering::Release);
        });
        let (results, _) = run_with(&kernel, &words, &NEVER);
        assert_eq!(results.unwrap(), [2]);
    });
}
