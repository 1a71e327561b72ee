//! Text that is not PTX gets an error, and nothing makes the simulator panic.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use gpuc_sim::{Config, Fill, Machine};
use gpuc_sim_ptx::parse;

use crate::harness::{HEADER, check_instructions, kernel};

#[test]
fn an_error_names_its_line_and_cause() {
    let refuses = |text: &str, line: u32, phrase: &str| {
        let error = parse(&format!("{HEADER}{text}")).err().expect(phrase);
        assert_eq!(error.line, line, "{error}");
        assert!(error.message.contains(phrase), "{error}");
    };
    refuses(".entry k() {\n ret;", 5, "the text ends");
    refuses(".global .b32 a[2] = {1, 2, 3};", 4, "more initialisers");
    refuses(".global .b32 a[2][1] = {{1, 2}};", 4, "a row has more");
    refuses(".global .b32 a[2] = {{1}};", 4, "nest too deeply");
    refuses(".global .b8 a[2][99999999] = {{1}};", 4, "too large");
    refuses(".global .b33 a;", 4, "not a type");
    refuses(".global .align 3 .b8 a;", 4, "alignment");
    refuses(".global .b64 a[0xffffffffffffffff];", 4, "too large");
    refuses("\n.global .u64 a = b;", 5, "`b`, which is not defined");
    refuses(&".func f() { ret; }\n".repeat(2), 5, "defined twice");
    let huge_family = ".func f() { .reg .b32 r<99999999999>; }";
    refuses(huge_family, 4, "too many registers");
    let deep_blocks = format!(".func f() {}", "{".repeat(100_000));
    refuses(&deep_blocks, 4, "nested too deeply");
    refuses(".address_size 32", 4, "64-bit");
    let error = parse("\u{7f}ELF").err().unwrap();
    assert!(error.message.contains("`.version`"));
}

#[test]
fn a_target_needs_the_ptx_that_brought_it() {
    let loads = |version, target| parse(&format!(".version {version}\n.target {target}")).is_ok();
    assert!(loads("6.0", "sm_70") && loads("7.8", "sm_90, debug") && loads("8.0", "sm_90a"));
    assert!(!loads("7.7", "sm_90") && !loads("7.7", "compute_90") && !loads("7.8", "sm_90a"));
}

#[test]
fn numbers_come_in_every_notation() {
    check_instructions(&[
        ("mov.b32 %r0, 017", 15),
        ("mov.b32 %r0, 0b101U", 5),
        ("mov.b32 %r0, /* a comment */ 0X1e", 30),
        ("mov.b32 %r0, WARP_SZ", 32),
        ("mov.f32 %r0, -2.5e-1", 0xbe80_0000),
        ("mov.f64 %d0, 0F3F800000", 0x3ff0_0000_0000_0000),
    ]);
}

const FUNCTIONS: &str = ".const .f32 word = 1.5 ;
    .func ( .param .b32 r ) pick ( .param .align 4 .b8 s [ 12 ] ) { .reg .b64 p ; .reg .b32 x ; .local .b8 a [ 9 ] ;
    mov.b64 p , s ; ld.local.u32 x , [ p + 4 ] ; alloca.u64 p , 8 , 8 ; stackrestore.u64 p ; st.param.b32 [ r ] , x ; ret ; }
    .global .align 8 .u64 table [ 2 ] = { pick , generic ( word ) + 0 } ;";
const BODY: &str = ".shared .b32 tile [ 40 ] ; ld.global.u64 %d1 , [ table ] ;
    { .param .b8 s [ 12 ] ; .param .b32 r ; st.param.v2.b32 [ s ] , { 1 , %t } ; call ( r ) , %d1 , ( s ) , shape ; ld.param.b32 %r1 , [ r ] ; }
    and.b32 %r1 , %r1 , 1 ; cases : .branchtargets A , B ; brx.idx %r1 , cases ;
    A : atom.shared.add.u32 %r2 , [ tile + 8 ] , 1 ; mov.b32 { %h1 , %h2 } , %r2 ; fma.rz.f32 %r3 , %r2 , 1.0 , 0f00000001 ;
    B : shfl.sync.up.b32 %r4 | %p1 , %r1 , 1 , 0 , -1 ; bfe.s32 %r5 , %r4 , 3 , 64 ; cvt.rzi.s16.f32 %h3 , %r3 ;
    mul.hi.s64 %d2 , %d1 , 0x8000000000000000 ; setp.lt.u32 %p2 , %r5 , 0 ; @ %p2 bra A ; bar.red.popc.u32 %r0 , 0 , ! %p1 ;";

/// Runs whatever parses, for a bounded time.
fn survives(ptx: &str) -> bool {
    let Ok(module) = parse(ptx) else {
        return false;
    };
    module.stack_need("test");
    let mut machine = Machine::new(module, Config::default()).unwrap();
    let (data, stop) = (
        machine.alloc(64, Fill::Zero).unwrap(),
        &AtomicBool::new(false),
    );
    let (finished, watchdog) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            stop.store(
                watchdog.recv_timeout(Duration::from_millis(20)).is_err(),
                Ordering::Relaxed,
            )
        });
        let outcome = kernel("").grid(1, 40).launch(&mut machine, data, stop);
        drop(finished);
        outcome.is_ok()
    })
}

#[test]
fn damaged_ptx_never_panics() {
    let sound = kernel(BODY).with(FUNCTIONS).grid(1, 40);
    assert_eq!(sound.results(), [2; 40]);
    let ptx = sound.ptx();
    let words: Vec<&str> = ptx.split(' ').filter(|word| !word.is_empty()).collect();
    let types = [
        "pred", "u8", "s16", "b64", "f16", "bf16x2", "f32x2", "s16x2", "f64", "b128", "v4.b8",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let mut survivors = 0;
    for _ in 0..4000 {
        let mut damaged: Vec<String> = words.iter().map(|&word| word.into()).collect();
        for _ in 0..rng.usize(1..4) {
            let word = &mut damaged[rng.usize(..words.len())];
            *word = match (rng.u8(..4), word.rsplit_once('.')) {
                (0, _) => rng
                    .choice(["", "0", "-1", "é", "\"", "/*", "_", "4294967296"])
                    .unwrap()
                    .into(),
                (1 | 2, Some((stem, _))) => format!("{stem}.{}", rng.choice(types).unwrap()),
                _ => words[rng.usize(..words.len())].into(),
            };
        }
        survivors += u32::from(survives(&damaged.join(" ")));
    }
    assert!(
        survivors > 20,
        "too few damaged programs ran to the end to test the interpreter"
    );
    assert!(
        (0..ptx.len() - 1)
            .filter(|&end| end % 7 == 0)
            .all(|end| !survives(&ptx[..end]))
    );
}
