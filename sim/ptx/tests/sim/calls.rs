//! Calls, frames and branches.

use gpuc_sim::StopKind;
use gpuc_sim_ptx::{parse, stack_needs};

use crate::harness::{Kernel, kernel};

/// `sum(n)` is `n + sum(n - 1)`, with `n` kept on the stack across the call.
const SUM: &str = ".func (.param .b32 result) sum(.param .b32 n) {
    .local .b32 saved; .reg .b32 %r<3>; .reg .pred %p;
    ld.param.b32 %r1, [n]; st.local.b32 [saved], %r1; mov.b32 %r2, 0;
    setp.eq.u32 %p, %r1, 0; @%p bra DONE;
    { .param .b32 less; .param .b32 rest; sub.u32 %r1, %r1, 1; st.param.b32 [less], %r1;
      call (rest), sum, (less); ld.param.b32 %r2, [rest]; }
    DONE: ld.local.b32 %r1, [saved]; add.u32 %r1, %r1, %r2; st.param.b32 [result], %r1; ret; }";

/// Sets `%r0` to `callee(argument)`.
fn call(callee: &str, argument: &str) -> String {
    format!(
        "{{ .param .b32 a; .param .b32 r; st.param.b32 [a], {argument}; call (r), {callee}, (a); ld.param.b32 %r0, [r]; }}"
    )
}

fn adder(name: &str, term: u32) -> String {
    format!(
        ".func (.param .b32 r) {name}(.param .b32 a) {{ .reg .b32 x; ld.param.b32 x, [a]; add.u32 x, x, {term}; st.param.b32 [r], x; ret; }}"
    )
}

#[test]
fn lanes_recurse_to_different_depths() {
    kernel(&call("sum", "%t"))
        .with(SUM)
        .grid(1, 40)
        .gives(|n| n * (n + 1) / 2);
}

#[test]
fn lanes_call_through_different_pointers() {
    let declarations = format!(
        "{} {} .global .u64 table[2] = {{ten, twenty}};",
        adder("ten", 10),
        adder("twenty", 20)
    );
    let body = "and.b32 %r1, %t, 1; mov.u64 %d1, table; mad.wide.u32 %d1, %r1, 8, %d1; ld.global.u64 %d1, [%d1];
        { .param .b32 a; .param .b32 r; st.param.b32 [a], %t; shape: .callprototype (.param .b32 _) _ (.param .b32 _);
          call (r), %d1, (a), shape; ld.param.b32 %r0, [r]; }";
    kernel(body)
        .with(&declarations)
        .grid(1, 32)
        .gives(|t| t + 10 + t % 2 * 10);
}

#[test]
fn lanes_that_meet_in_a_callee_return_to_their_own_callers() {
    let meet = ".func meet() { bar.warp.sync -1; ret; }";
    let body = "setp.lt.u32 %p1, %t, 5; @%p1 bra LOW; call meet; mov.b32 %r0, 2; bra END; LOW: call meet; mov.b32 %r0, 1; END:";
    kernel(body)
        .with(meet)
        .grid(1, 32)
        .gives(|t| if t < 5 { 1 } else { 2 });
}

#[test]
fn a_struct_passed_by_value_can_be_indexed_through_its_address() {
    let pick = ".func (.param .b32 r) pick(.param .align 4 .b8 s[12], .param .b32 i) {
        .reg .b32 x; .reg .b64 p; mov.b64 p, s; ld.param.b32 x, [i]; mad.wide.u32 p, x, 4, p;
        ld.local.u32 x, [p]; st.param.b32 [r], x; ret; }";
    let body = "{ .param .align 4 .b8 s[12]; .param .b32 i; .param .b32 r;
        st.param.v2.b32 [s], {7, 8}; st.param.b16 [s+8], 9; st.param.b16 [s+10], 0; st.param.b32 [i], %t;
        call (r), pick, (s, i); ld.param.b32 %r0, [r]; }";
    kernel(body).with(pick).grid(1, 3).gives(|t| 7 + t);
}

#[test]
fn a_table_sends_each_lane_to_its_own_case() {
    let body = |cases: u32| {
        format!(
            "rem.u32 %r1, %t, {cases}; cases: .branchtargets A, B, C; brx.idx %r1, cases;
            C: add.u32 %r0, %r0, 100; B: add.u32 %r0, %r0, 10; A: add.u32 %r0, %r0, 1;"
        )
    };
    kernel(&body(3))
        .grid(1, 32)
        .gives(|t| [1, 11, 111][t as usize % 3]);
    kernel(&body(4))
        .grid(1, 32)
        .stops(StopKind::Fault, "entry 3 of a table of 3");
}

#[test]
fn values_survive_loops_with_several_entries() {
    let body = "mov.b32 %r1, 0; mov.b32 %r5, 1000; and.b32 %r2, %t, 1; setp.eq.u32 %p1, %r2, 0; @%p1 bra SECOND;
        FIRST: add.u32 %r0, %r0, %r5; add.u32 %r3, %r1, 0; mov.b32 %r1, %r3;
        SECOND: add.u32 %r4, %r1, 1; mov.b32 %r1, %r4; setp.lt.u32 %p2, %r1, %t; @%p2 bra FIRST;";
    kernel(body)
        .grid(1, 32)
        .gives(|t| 1000 * (t.max(1) - 1 + t % 2));
}

#[test]
fn labels_belong_to_their_block() {
    let skip = "{ bra OVER; add.u32 %r0, %r0, 100; OVER: add.u32 %r0, %r0, 1; }";
    assert_eq!(kernel(&skip.repeat(2)).results(), [2]);
}

#[test]
fn restoring_the_stack_frees_what_alloca_took() {
    let body = |restore: &str| {
        format!(
            "AGAIN: stacksave.u64 %d1; alloca.u64 %d2, 1000, 16; st.local.u32 [%d2+996], %r0; {restore}
            add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 50; @%p1 bra AGAIN;"
        )
    };
    kernel(&body("stackrestore.u64 %d1;")).gives(|_| 50);
    kernel(&body("")).stops(StopKind::Fault, "stack overflow");
    kernel(&body("stackrestore.u64 %d1; ld.local.u32 %r1, [%d2];"))
        .stops(StopKind::Fault, "live stack frames");
}

#[test]
fn endless_recursion_overflows_even_without_local_variables() {
    let report = kernel("call down;")
        .with(".func down() { call down; ret; }")
        .stops(StopKind::Fault, "stack overflow")
        .to_string();
    assert!(
        report.contains("256 times") && report.lines().count() < 6,
        "{report}"
    );
}

/// The bytes, and whether they are unbounded.
fn need(kernel: &Kernel) -> (u64, bool) {
    let need = parse(&kernel.ptx()).unwrap().stack_need("test").unwrap();
    (need.bytes, need.unbounded)
}

#[test]
fn the_stated_stack_need_is_exactly_enough() {
    let functions =
        ".func small() { .local .b8 a[8]; ret; } .func big() { .local .b8 a[200]; ret; }
        .func middle() { .local .b8 a[40]; call small; call big; ret; }";
    let mut kernel = kernel(".local .b8 a[100]; call small; call middle;").with(functions);
    assert_eq!(need(&kernel), (100 + 56 + 216, false));
    kernel.stack = need(&kernel).0;
    kernel.gives(|_| 0);
    kernel.stack -= 1;
    kernel.stops(StopKind::Fault, "stack overflow");
}

#[test]
fn recursion_and_pointers_make_the_stack_need_unbounded() {
    assert_eq!(need(&kernel(&call("sum", "1")).with(SUM)), (20, true));
    let functions =
        ".func taken() { .local .b8 a[64]; ret; } .func other() { .local .b8 a[900]; ret; }";
    let indirect = kernel("mov.u64 %d1, taken; call %d1, (), shape;");
    assert_eq!(need(&indirect.with(functions)), (80, true));
}

#[test]
fn a_stack_is_sized_without_decoding_but_not_from_bad_syntax() {
    let ptx = kernel(".local .b8 a[24]; novel.b32 %r0;").ptx();
    assert!(parse(&ptx).is_err());
    assert_eq!(stack_needs(&ptx).unwrap()["test"].bytes, 24);
    assert!(stack_needs(&ptx.replace("[24]", "[24")).is_err());
}

#[test]
fn a_bad_call_is_a_fault() {
    kernel("call %data, (), shape;").stops(StopKind::Fault, "not a function's address");
    kernel("mov.u64 %d1, ten; call %d1, (), shape;")
        .with(&adder("ten", 10))
        .stops(StopKind::Fault, "signature of `ten`");
}
