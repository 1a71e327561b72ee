//! Warp instructions for each second of CPU time: `cargo bench -p gpuc-sim`.
#![allow(unsafe_code)]

use std::error::Error;
use std::sync::atomic::AtomicBool;

use gpuc_sim::{Config, Fill, Launch, Machine, Module, Schedule};

const INTEGER: &str = "
    mad.lo.s32 %a, %a, 1664525, 1013904223;
    shr.u32 %b, %a, 15;
    xor.b32 %a, %a, %b;
    and.b32 %b, %a, 255;
    add.s32 %c, %c, %b;";
const FLOAT: &str = "
    cvt.rn.f32.s32 %a, %i;
    fma.rn.f32 %b, %a, 0f3E000000, 0f3F800000;
    fma.rn.f32 %b, %b, %a, 0f3F000000;
    mul.rn.f32 %b, %b, %a;
    add.rn.f32 %c, %c, %b;";
const GLOBAL: &str = "
    ld.u32 %a, [%word];
    add.s32 %a, %a, %i;
    st.u32 [%word], %a;";
const LOCAL: &str = "
    ld.u32 %a, [%stack];
    add.s32 %a, %a, %i;
    st.u32 [%stack], %a;";
const DIVERGENT: &str = "
    add.s32 %b, %a, %i;
    and.b32 %b, %b, 1;
    setp.eq.s32 %p, %b, 0;
    @%p bra EVEN;
    mad.lo.s32 %c, %c, 3, 1;
    bra JOIN;
EVEN:
    shr.u32 %c, %c, 1;
JOIN:";
const CALL: &str = "
    { .param .b32 argument; .param .b32 result;
      st.param.b32 [argument], %c;
      call.uni (result), next, (argument);
      ld.param.b32 %c, [result]; }";

/// A kernel that runs `body` in a loop.
fn program(body: &str, rounds: u32) -> String {
    format!(
        ".version 7.0 .target sm_70 .address_size 64
        .func (.param .b32 result) next(.param .b32 argument) {{
            .reg .b32 %r;
            ld.param.b32 %r, [argument];
            add.s32 %r, %r, 1;
            st.param.b32 [result], %r;
            ret;
        }}
        .entry run(.param .u64 words) {{
            .local .b32 frame;
            .reg .b32 %a, %b, %c, %i; .reg .b64 %word, %stack; .reg .pred %p;
            ld.param.u64 %word, [words];
            mov.u32 %a, %tid.x;
            mad.wide.u32 %word, %a, 4, %word;
            cvta.local.u64 %stack, frame;
            mov.b32 %c, 0;
            mov.b32 %i, 0;
        AGAIN:
            {body}
            add.s32 %i, %i, 1;
            setp.lt.u32 %p, %i, {rounds};
            @%p bra AGAIN;
            st.u32 [%word], %c;
            ret;
        }}"
    )
}

fn cpu_seconds() -> f64 {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is valid for the write.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

fn measure(body: &str, threads: u32, schedule: Schedule) -> Result<f64, Box<dyn Error>> {
    let module = Module::parse(&program(body, 1_000_000 / threads.div_ceil(32)))?;
    let mut machine = Machine::new(
        module,
        Config {
            schedule,
            ..Config::default()
        },
    )?;
    let words = machine
        .alloc(4 * u64::from(threads), Fill::Zero)?
        .to_le_bytes();
    let launch = Launch {
        kernel: "run",
        blocks: [1; 3],
        threads: [threads, 1, 1],
        params: &[&words],
        dynamic_shared: 0,
        stack: 1024,
    };
    let start = cpu_seconds();
    machine.launch(&launch, &AtomicBool::new(false))?;
    Ok(machine.stats().warp_instructions as f64 / (cpu_seconds() - start))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("millions of warp instructions for each second of CPU time");
    println!(
        "{:<16}{:>14}{:>14}{:>14}",
        "loop", "1,024 threads", "random", "1 thread"
    );
    let loops = [
        ("integer", INTEGER),
        ("float", FLOAT),
        ("global memory", GLOBAL),
        ("stack", LOCAL),
        ("divergent", DIVERGENT),
        ("calls", CALL),
    ];
    for (name, body) in loops {
        print!("{name:<16}");
        for (threads, schedule) in [
            (1024, Schedule::Converged),
            (1024, Schedule::Random),
            (1, Schedule::Converged),
        ] {
            print!("{:>14.1}", measure(body, threads, schedule)? / 1e6);
        }
        println!();
    }
    Ok(())
}
