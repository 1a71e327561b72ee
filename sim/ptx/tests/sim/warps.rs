//! Warp operations and special registers.

use gpuc_sim::{Schedule, StopKind};

use crate::harness::{Kernel, kernel};

fn in_a_warp(body: &str, expected: impl Fn(u32) -> u32) {
    kernel(body).grid(1, 32).gives(expected);
}

#[test]
fn shuffles_respect_their_segments() {
    in_a_warp("shfl.sync.idx.b32 %r0, %t, 37, 31, -1;", |_| 5);
    in_a_warp("shfl.sync.idx.b32 %r0, %t, 9, 0x181f, -1;", |t| {
        t / 8 * 8 + 1
    });
    in_a_warp("shfl.sync.up.b32 %r0, %t, 3, 0x1000, -1;", |t| {
        if t % 16 < 3 { t } else { t - 3 }
    });
    in_a_warp("shfl.sync.down.b32 %r0, %t, 3, 0x101f, -1;", |t| {
        if t % 16 > 12 { t } else { t + 3 }
    });
    in_a_warp(
        "mov.b32 %r0, %t; shfl.sync.bfly.b32 %r0, %r0, 5, 31, -1;",
        |t| t ^ 5,
    );
    in_a_warp(
        "shfl.sync.down.b32 %r1|%p1, %t, 30, 31, -1; selp.b32 %r0, 1, 0, %p1;",
        |t| (t < 2).into(),
    );
}

#[test]
fn a_shuffle_from_outside_the_mask_gives_garbage() {
    let results = kernel("setp.ge.u32 %p1, %t, 2; @%p1 exit; shfl.sync.idx.b32 %r0, %t, 7, 31, 3;")
        .grid(1, 32)
        .results();
    assert!(results[0] > 31);
}

#[test]
fn votes_matches_and_reductions_cover_their_mask() {
    let vote = |mode: &str, below: u32| {
        format!(
            "setp.lt.u32 %p1, %t, {below}; vote.sync.{mode}.pred %p2, %p1, -1; selp.b32 %r0, 1, 0, %p2;"
        )
    };
    for (mode, expected) in [("all", [0, 0, 1]), ("any", [0, 1, 1]), ("uni", [1, 0, 1])] {
        for (below, expected) in [0, 5, 32].into_iter().zip(expected) {
            in_a_warp(&vote(mode, below), |_| expected);
        }
    }
    in_a_warp(
        "setp.lt.u32 %p1, %t, 4; vote.sync.ballot.b32 %r0, !%p1, -1;",
        |_| !0xf,
    );
    in_a_warp(
        "and.b32 %r1, %t, 3; mov.b64 %d1, {0, %r1}; match.any.sync.b64 %r0, %d1, -1;",
        |t| 0x1111_1111 << (t % 4),
    );
    in_a_warp("match.all.sync.b32 %r0|%p1, 7, -1;", |_| u32::MAX);
    in_a_warp("match.all.sync.b32 %r0, %t, -1;", |_| 0);
    in_a_warp("redux.sync.add.u32 %r0, %t, -1;", |_| 496);
    in_a_warp(
        "sub.s32 %r1, 3, %t; redux.sync.min.s32 %r0, %r1, -1;",
        |_| -28i32 as u32,
    );
    in_a_warp("elect.sync %r1|%p1, -1; selp.b32 %r0, 1, 0, %p1;", |t| {
        (t == 0).into()
    });
}

#[test]
fn halves_of_a_warp_can_run_one_instruction_with_their_own_masks() {
    let body = "and.b32 %r1, %t, 16; shl.b32 %r1, 0xffff, %r1; redux.sync.max.u32 %r0, %t, %r1;";
    in_a_warp(body, |t| t | 15);
}

#[test]
fn lanes_that_have_ended_or_never_existed_are_not_waited_for() {
    let body = "setp.lt.u32 %p1, %t, 3; @!%p1 bra LEAVE; vote.sync.ballot.b32 %r0, %p1, -1; LEAVE:";
    kernel(body)
        .grid(1, 20)
        .gives(|t| if t < 3 { 7 } else { 0 });
}

#[test]
fn lanes_meet_from_different_instructions_except_in_lockstep() {
    let body =
        "setp.lt.u32 %p1, %t, 16; @%p1 bra LOW; shfl.sync.bfly.b32 %r0, 1, 16, 31, -1; bra END;
        LOW: shfl.sync.bfly.b32 %r0, 2, 16, 31, -1; END:";
    for kernel in kernel(body).grid(1, 32).everywhere() {
        if kernel.config.schedule == Schedule::Lockstep {
            kernel.stops(StopKind::Deadlock, "warp operation");
        } else {
            assert_eq!(kernel.results(), [[1; 16], [2; 16]].concat());
        }
    }
}

#[test]
fn a_wrong_mask_stops_the_run() {
    kernel("bar.warp.sync 0x7fffffff;")
        .grid(1, 32)
        .always_stops(
            StopKind::Fault,
            "lane 31 runs a warp operation whose mask 0x7fffffff leaves it out",
        );
    kernel("setp.eq.u32 %p1, %t, 0; selp.b32 %r1, 3, -1, %p1; bar.warp.sync %r1;")
        .grid(1, 32)
        .always_stops(StopKind::Deadlock, "same mask");
}

#[test]
fn lane_registers_describe_each_lane() {
    let read = |name: &str, expected: fn(u32) -> u32| {
        kernel(&format!("mov.u32 %r0, %{name};"))
            .grid(1, 64)
            .gives(|t| expected(t % 32))
    };
    read("laneid", |lane| lane);
    read("lanemask_eq", |lane| 1 << lane);
    read("lanemask_lt", |lane| (1 << lane) - 1);
    read("lanemask_le", |lane| u32::MAX >> (31 - lane));
    read("lanemask_ge", |lane| u32::MAX << lane);
    read("lanemask_gt", |lane| !(u32::MAX >> (31 - lane)));
}

#[test]
fn resident_warps_have_distinct_numbers() {
    let body = "mov.u32 %r1, %smid; mov.u32 %r2, %nwarpid; mov.u32 %r3, %warpid; mad.lo.u32 %r0, %r1, %r2, %r3;";
    let mut numbers: Vec<u32> = kernel(body)
        .grid(16, 256)
        .results()
        .into_iter()
        .step_by(32)
        .collect();
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..128));
}

/// The odd and the even lanes call one function apart, take a mask into `%m` there, and then vote
/// with it in a loop that does `pause`.
fn halves_that_vote(take_mask: &str, pause: &str) -> Kernel {
    let function = format!(
        ".func (.param .b32 votes) rounds() {{ .reg .b32 %m, %a, %b, %i, %v; .reg .pred %q;
        {take_mask} mov.b32 %i, 0;
        AGAIN: {pause} setp.lt.u32 %q, %i, 99; vote.sync.ballot.b32 %v, %q, %m;
        add.u32 %i, %i, 1; setp.lt.u32 %q, %i, 8; @%q bra AGAIN;
        sub.u32 %v, %v, %m; st.param.b32 [votes], %v; ret; }}"
    );
    let call = "{ .param .b32 votes; call (votes), rounds, (); ld.param.b32 %r0, [votes]; }";
    let body = format!(
        "and.b32 %r1, %t, 1; setp.eq.u32 %p1, %r1, 0; @%p1 bra EVEN; {call} bra END; EVEN: {call} END:"
    );
    kernel(&body).with(&function).grid(1, 32)
}

#[test]
fn groups_that_wake_together_with_bare_active_masks_are_reported() {
    for take_mask in ["activemask.b32 %m;", "activemask.b32 %a; mov.b32 %m, %a;"] {
        halves_that_vote(take_mask, "nanosleep.u32 100;")
            .under(Schedule::Converged, 0)
            .stops(StopKind::Fault, "different results of `activemask`");
    }
}

#[test]
fn an_opaque_active_mask_and_one_that_is_used_without_waiting_are_not_reported() {
    let opaque = "activemask.b32 %a; mov.b32 %b, %lanemask_eq; or.b32 %m, %a, %b;";
    halves_that_vote(opaque, "nanosleep.u32 100;").gives(|_| 0);
    halves_that_vote("activemask.b32 %m;", "").gives(|_| 0);
    halves_that_vote("", "nanosleep.u32 100; activemask.b32 %m;").gives(|_| 0);
}
