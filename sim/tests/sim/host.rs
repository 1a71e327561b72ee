//! Host memory that a live thread shares with the kernel.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use gpuc_sim::{Stats, StopKind, Stopped};

use crate::harness::{Kernel, SCHEDULES, kernel};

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
                while words[0].load(Ordering::Acquire) == 0 {
                    std::thread::yield_now();
                }
                std::thread::sleep(Duration::from_millis(30));
                words[1].store(words[0].load(Ordering::Acquire) + 1, Ordering::Release);
            });
            let (results, _) = run_with(
                &kernel(&body).grid(2, 128).under(schedule, 0),
                &words,
                &AtomicBool::new(false),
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
            while words[0].load(Ordering::Acquire) == 0 {
                std::thread::yield_now();
            }
            stop.store(true, Ordering::Relaxed);
        });
        let stopped = run_with(&kernel(&body).grid(1, 32), &words, &stop)
            .0
            .unwrap_err();
        assert_eq!(stopped.kind, StopKind::Interrupted);
        assert!(
            stopped
                .to_string()
                .contains("32 threads running: block 0; threads 0-31\n    at test"),
            "{stopped}"
        );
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
        let (results, stats) = run_with(
            &kernel,
            &[0, 0].map(AtomicU32::new),
            &AtomicBool::new(false),
        );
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
        let stopped = run_with(&kernel(body), &[AtomicU32::new(0)], &AtomicBool::new(false))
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
    let stats = |body: &str| {
        run_with(
            &kernel(body).grid(1, 64),
            &[AtomicU32::new(0)],
            &AtomicBool::new(false),
        )
        .1
    };
    let body = "ld.u32 %r1, [%data]; st.u32 [%data], 0; setp.lt.u32 %p1, %t, 5; @%p1 red.add.u32 [%result], 1;
        ld.acquire.gpu.u32 %r1, [%result];\n// sim.allow %result, 4;\n";
    let Stats {
        warp_instructions,
        device_atomics,
        host_reads,
    } = stats(body);
    assert_eq!(
        (
            warp_instructions - stats("").warp_instructions,
            device_atomics,
            host_reads
        ),
        (10, 5, 2)
    );
}
