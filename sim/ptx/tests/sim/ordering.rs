//! What orders memory under the random schedule, beyond the litmus tests, and what does not.

use gpuc_sim::{Schedule, StopKind};

use crate::harness::{Kernel, kernel};

const SEEDS: u64 = 60;

/// Whether a thread ever reports 1 where it should report 2. Others report 0.
fn is_ever_stale(kernel: &Kernel) -> bool {
    let mut machine = kernel.under(Schedule::Random, 0).machine();
    (0..SEEDS).any(|_| kernel.run_on(&mut machine).unwrap().contains(&1))
}

/// Thread 0 stores, every thread runs `between`, and the others load.
fn passing(between: &str) -> Kernel {
    kernel(&format!(
        "setp.eq.u32 %p0, %id, 0; @%p0 st.u32 [%data], 1; {between}
        @!%p0 ld.u32 %r0, [%data]; @!%p0 add.u32 %r0, %r0, 1;"
    ))
}

#[test]
fn a_warp_sync_orders_its_members_but_shuffles_and_votes_do_not() {
    assert!(!is_ever_stale(&passing("bar.warp.sync -1;").grid(1, 32)));
    for operation in [
        "shfl.sync.idx.b32 %r1, %t, 0, 31, -1;",
        "vote.sync.ballot.b32 %r1, %p0, -1;",
        "match.any.sync.b32 %r1, %t, -1;",
    ] {
        assert!(
            is_ever_stale(&passing(operation).grid(1, 32)),
            "{operation}"
        );
    }
    let in_halves =
        "setp.lt.u32 %p1, %t, 16; selp.b32 %r1, 0xffff, 0xffff0000, %p1; bar.warp.sync %r1;
        vote.sync.all.pred %p1, %p1, -1;";
    assert!(is_ever_stale(&passing(in_halves).grid(1, 32)));
}

#[test]
fn block_barriers_of_every_form_order_memory() {
    for barrier in [
        "bar.sync 0;",
        "bar.sync 3, 96;",
        "bar.red.or.pred %p1, 0, %p0;",
        "setp.lt.u32 %p1, %t, 32; @%p1 bar.arrive 1, 96; @%p1 ret; bar.sync 1, 96;",
        "setp.lt.u32 %p1, %t, 32; @%p1 ret; barrier.sync 0;",
    ] {
        assert!(!is_ever_stale(&passing(barrier).grid(1, 96)), "{barrier}");
    }
}

/// Lane 1 stores, and lane 0 raises a flag after `release`. Another block waits for it, and loads.
fn publishing(release: &str, acquire: &str) -> Kernel {
    let body = format!(
        "setp.ne.u32 %p0, %block, 0; @%p0 bra WAIT;
        setp.eq.u32 %p1, %t, 1; @%p1 st.u32 [%data], 1; {release}
        @!%p1 st.relaxed.gpu.u32 [%data+8], 1; ret;
        WAIT: ld.relaxed.gpu.u32 %r1, [%data+8]; setp.eq.u32 %p1, %r1, 0; @%p1 bra WAIT;
        {acquire} ld.u32 %r0, [%data]; add.u32 %r0, %r0, 1;"
    );
    kernel(&body).grid(2, 2)
}

fn misses(release: &str, acquire: &str) -> bool {
    is_ever_stale(&publishing(release, acquire))
}

#[test]
fn a_fence_releases_other_lanes_stores_only_after_a_sync() {
    let fence = "fence.acq_rel.gpu;";
    assert!(!misses(&format!("bar.warp.sync 3; {fence}"), fence));
    assert!(!misses("bar.sync 0; membar.gl;", fence));
    assert!(misses(&format!("{fence} bar.warp.sync 3;"), fence));
}

#[test]
fn an_acquiring_load_completes_only_the_pattern_of_its_own_location() {
    let release = "bar.warp.sync 3; fence.release.gpu;";
    assert!(!misses(release, "ld.acquire.gpu.u32 %r1, [%data+8];"));
    assert!(!misses(release, "fence.acquire.gpu;"));
    assert!(misses(release, "ld.acquire.gpu.u32 %r1, [%data+16];"));
    assert!(misses(release, "fence.release.gpu;"));
    assert!(misses(release, "fence.acq_rel.cta;"));
}

#[test]
fn a_lock_keeps_a_count_exact_only_with_both_fences() {
    let counts_all = |acquire: &str, release: &str| {
        let body = format!(
            "LOCK: atom.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra LOCK; {acquire}
            ld.u32 %r0, [%data+4]; add.u32 %r0, %r0, 1; st.u32 [%data+4], %r0; {release}
            st.relaxed.gpu.u32 [%data], 0;"
        );
        let counts = kernel(&body)
            .grid(3, 40)
            .under(Schedule::Random, 1)
            .results();
        counts.contains(&120)
    };
    let fence = "fence.acq_rel.gpu;";
    assert!(counts_all(fence, fence));
    assert!(!counts_all("", fence));
    assert!(!counts_all(fence, ""));
}

#[test]
fn a_release_outlasts_more_stores_and_syncs_than_the_model_remembers() {
    let busy = "bar.warp.sync 3; fence.acq_rel.gpu; mov.b32 %r2, 0;
        MORE: st.relaxed.gpu.u32 [%data+24], %r2; add.u32 %r2, %r2, 1; setp.lt.u32 %p2, %r2, 33000; @%p2 bra MORE;";
    let kernel = publishing(busy, "fence.acq_rel.gpu;");
    for seed in 0..4 {
        assert_eq!(kernel.under(Schedule::Random, seed).results(), [0, 0, 2, 2]);
    }
}

#[test]
fn every_kind_of_spin_ends_and_one_that_cannot_is_still_a_deadlock() {
    for (store, load) in [
        ("st", "ld"),
        ("st.volatile", "ld.volatile"),
        ("st.relaxed.cta", "ld.relaxed.cta"),
    ] {
        let waiting_for = |value: u32| {
            let body = format!(
                "setp.eq.u32 %p0, %id, 70; @%p0 {store}.u32 [%data], 1; bar.warp.sync -1;
                WAIT: {load}.u32 %r0, [%data]; setp.ne.u32 %p1, %r0, {value}; @%p1 bra WAIT;"
            );
            kernel(&body).grid(3, 32)
        };
        waiting_for(1).gives(|_| 1);
        (waiting_for(2).under(Schedule::Random, 0)).stops(StopKind::Deadlock, "deadlock");
    }
}

#[test]
fn a_thread_sees_its_own_stores_of_any_size_among_its_neighbours() {
    let body = "cvt.u64.u32 %d1, %id; add.u64 %d1, %d1, %data; st.u8 [%d1], 7; st.u8 [%d1], %id; ld.u8 %r0, [%d1];
        mad.wide.u32 %d2, %id, 8, %data; st.u64 [%d2+256], -1; st.u16 [%d2+258], 0; st.u8 [%d2+259], 1;
        ld.u32 %r1, [%d2+256]; add.u32 %r0, %r0, %r1;";
    kernel(body).grid(8, 3).gives(|thread| thread + 0x0100_ffff);
}

#[test]
fn a_strong_load_of_128_bits_is_never_torn() {
    let body = ".reg .b128 %q; cvt.u64.u32 %d1, %id; mov.b128 %q, {%d1, %d1}; st.relaxed.gpu.b128 [%data], %q;
        ld.relaxed.gpu.b128 %q, [%data]; mov.b128 {%d1, %d2}, %q; sub.u64 %d1, %d1, %d2; cvt.u32.u64 %r0, %d1;";
    kernel(body).grid(16, 2).gives(|_| 0);
}

#[test]
fn a_seed_repeats_its_stale_values() {
    let racy = kernel("st.u32 [%data], %id; bar.sync 0; ld.u32 %r0, [%data];").grid(16, 8);
    let results = |seed| racy.under(Schedule::Random, seed).results();
    assert_eq!(results(5), results(5));
    assert_ne!(results(5), results(6));
}
