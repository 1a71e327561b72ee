//! The chip of an H100's size, whose warps race for shared words.

use gpuc_sim::{Config, StopKind};

use crate::harness::{Kernel, kernel};

fn on_h100(body: &str, blocks: u32, threads: u32) -> Kernel {
    let mut kernel = kernel(body).grid(blocks, threads);
    kernel.config = Config::h100();
    kernel
}

#[test]
fn exactly_8448_warps_are_resident() {
    let all_meet = |blocks: u32| {
        let body = format!(
            "mov.u32 %r1, %laneid; setp.eq.u32 %p1, %r1, 0; @%p1 red.add.u32 [%data], 1;
             WAIT: nanosleep.u32 100000; ld.relaxed.gpu.u32 %r0, [%data];
             setp.lt.u32 %p2, %r0, {}; @%p2 bra WAIT;",
            2 * blocks
        );
        on_h100(&body, blocks, 33).run()
    };
    assert!(all_meet(4224).unwrap().iter().all(|&warps| warps == 8448));
    assert_eq!(all_meet(4225).unwrap_err().kind, StopKind::Deadlock);
}

#[test]
fn warps_that_load_a_word_together_all_race_for_it() {
    let increment = "RETRY: ld.relaxed.gpu.u32 %r1, [%data]; add.u32 %r2, %r1, 1;
        atom.cas.b32 %r0, [%data], %r1, %r2; setp.ne.u32 %p1, %r0, %r1; @%p1 bra RETRY;";
    let stats = |kernel: Kernel| {
        let mut machine = kernel.machine();
        kernel.run_on(&mut machine).unwrap();
        machine.stats()
    };
    assert_eq!(stats(kernel(increment).grid(40, 1)).device_atomics, 40);
    let raced = stats(on_h100(increment, 40, 1));
    assert_eq!(raced.busiest_word_atomics, 40 * 41 / 2);
    assert!(raced.cycles > 40 * 2 * 400);

    let queued = stats(on_h100("atom.add.u32 %r0, [%data], 1;", 10, 1000));
    assert_eq!(queued.busiest_word_atomics, 10_000);
    assert!((40_000..41_000).contains(&queued.cycles));
}

#[test]
fn a_lane_that_spins_lets_the_one_that_it_waits_for_run() {
    let body = "setp.eq.u32 %p1, %t, 1; @%p1 bra SET;
        WAIT: ld.acquire.gpu.u32 %r0, [%data]; setp.eq.u32 %p2, %r0, 0; @%p2 bra WAIT; exit;
        SET: st.release.gpu.u32 [%data], 1; mov.u32 %r0, 1;";
    assert_eq!(on_h100(body, 1, 2).results()[1], 1);
}
