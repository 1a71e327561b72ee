//! What a report says about where threads stand.

use gpuc_sim::StopKind;

use crate::harness::kernel;

#[test]
fn a_fault_gives_files_lines_and_inlined_calls() {
    let declarations = r#".func _ZN5store3putEPi() {
        .loc 2 3 40   // lib.h:3:40 @[ lib.h:9:5 @[ store.cpp:20:7 ] ]
        st.u32 [0], 1; ret; }
        .file 1 "/src" "main.cpp"
        .file 2 "/src/caf\303\251/lib.h"
        .section .debug_info { .b8 1 .b64 $L__func_begin0 }"#;
    let stopped = kernel(".loc 1 12 3\n call _ZN5store3putEPi;")
        .with(declarations)
        .stops(StopKind::Fault, "null");
    let expected = "
  in block (0,0,0) thread (0,0,0)
    at inlined code (/src/café/lib.h:3:40)
    at inlined code (lib.h:9:5)
    at store::put(int*) (store.cpp:20:7)
    at test (/src/main.cpp:12:3)";
    assert_eq!(stopped.stacks, expected);
}

#[test]
fn rust_names_are_demangled_and_c_names_left_alone() {
    for (symbol, name) in [
        ("_ZN4gpuc3rpc4post17h0123456789abcdefE", "gpuc::rpc::post"),
        ("i", "i"),
    ] {
        let function = format!(".func {symbol}() {{ trap; }}");
        kernel(&format!("call {symbol};"))
            .with(&function)
            .stops(StopKind::Trap, &format!("at {name} (PTX line 4)"));
    }
}

#[test]
fn a_deadlock_lists_each_place_once_with_the_odd_threads_first() {
    let declarations =
        ".func hang() {\n.loc 1 5 0\n FOREVER: nanosleep.u32 9; bra FOREVER; }\n.file 1 \"a.c\"\n";
    let body = "setp.eq.u32 %p1, %t, 40;\n.loc 1 11 0\n @%p1 call hang;\n.loc 1 12 0\n bar.sync 0;";
    let expected = "
  4 threads running: blocks 0-3; thread 40
    at hang (a.c:5)
    at test (a.c:11)
  4092 threads waiting at a block barrier: blocks 0-3; threads 0-39, 41-1023
    at test (a.c:12)
  60 blocks not started, as the chip holds 4 at a time";
    assert_eq!(
        kernel(body)
            .with(declarations)
            .grid(64, 1024)
            .stops(StopKind::Deadlock, "deadlock")
            .stacks,
        expected
    );
}
