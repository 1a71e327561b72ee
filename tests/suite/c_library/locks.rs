//! The linker rebuilds the control flow of a function that takes locks. So random functions, with
//! locks in random places, must count on lanes in lockstep as they do on the host's threads.

use std::ops::Range;

use fastrand::Rng;

use crate::tools::Folder;

const PRELUDE: &str = r#"
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#define R PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP
static pthread_mutex_t m[3] = {R, R, R};
static volatile unsigned total[3];
static unsigned draw(unsigned *s) { return (*s = *s * 1664525 + 1013904223) >> 20; }
#define ADD(k) { unsigned old = total[k]; PAUSE; total[k] = old + draw(s); }
__attribute__((noinline)) static void enter(int k) { pthread_mutex_lock(&m[k]); }
__attribute__((noinline)) static void leave(int k) { pthread_mutex_unlock(&m[k]); }
static void (*volatile table[])(int) = {enter, leave};
static void run(unsigned thread);
#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#define PAUSE sched_yield()
#define BARRIER __gpu_sync_threads()
int main(void) { run(__gpu_thread_id_x()); }
#else
static pthread_barrier_t barrier;
#define PAUSE
#define BARRIER pthread_barrier_wait(&barrier)
static void *start(void *thread) { run((long)thread); return 0; }
int main(void) {
    pthread_t threads[70];
    pthread_barrier_init(&barrier, 0, 70);
    for (long at = 0; at < 70; at++) pthread_create(&threads[at], 0, start, (void *)at);
    for (long at = 0; at < 70; at++) pthread_join(threads[at], 0);
}
#endif
#define SHOW BARRIER; if (thread == 0) printf("%u %u %u\n", total[0], total[1], total[2]); BARRIER;
"#;

/// What a statement may do.
#[derive(Clone, Copy)]
struct Place<'a> {
    depth: u32,
    /// Every thread gets here, so it may be a barrier.
    is_uniform: bool,
    /// The highest mutex that is held. Only that one and higher ones may be taken.
    held: Option<usize>,
    /// Statements that jump away without skipping a barrier or an unlock.
    jumps: &'a [&'a str],
    /// How many functions there are to call.
    functions: usize,
}

fn block(rng: &mut Rng, place: Place) -> String {
    let place = Place {
        depth: place.depth - 1,
        ..place
    };
    let count = if place.depth == 0 { 0 } else { rng.u32(1..4) };
    format!(
        "{{ {} }}\n",
        String::from_iter((0..count).map(|_| statement(rng, place)))
    )
}

fn statement(rng: &mut Rng, place: Place) -> String {
    let apart = Place {
        is_uniform: false,
        ..place
    };
    match rng.u32(..12) {
        0 | 1 => format!(
            "if (draw(s) % 3) {} else {}",
            block(rng, apart),
            block(rng, apart)
        ),
        2 | 3 => {
            let jumps = &[place.jumps, &["break;", "continue;"]].concat();
            format!(
                "for (int n = draw(s) % 3; n--;) {}",
                block(rng, Place { jumps, ..apart })
            )
        }
        4 if !place.jumps.is_empty() => format!(
            "if (draw(s) % 3 == 0) {}\n",
            rng.choice(place.jumps).unwrap()
        ),
        // A loop with two entries.
        5 => {
            let (label, first, second) = (rng.u32(..), block(rng, apart), block(rng, apart));
            format!(
                "if (draw(s) % 2) goto b{label}; a{label}: {first} b{label}: {second} if (draw(s) % 4 == 0) goto a{label};\n"
            )
        }
        6 if place.held.is_none() && place.functions != 0 => {
            format!("f{}(s);\n", rng.usize(..place.functions))
        }
        4 | 7 if place.is_uniform => "SHOW\n".into(),
        8 if place.is_uniform => format!("for (volatile int n = 2; n--;) {}", block(rng, place)),
        _ => critical_section(rng, apart),
    }
}

fn critical_section(rng: &mut Rng, place: Place) -> String {
    let k = rng.usize(place.held.unwrap_or(0)..3);
    let (lock, unlock) = (
        format!("pthread_mutex_lock(m + {k});"),
        format!("pthread_mutex_unlock(m + {k});"),
    );
    let leaving = Vec::from_iter(
        place
            .jumps
            .iter()
            .map(|jump| format!("{{ {unlock} {jump} }}")),
    );
    // Only a return leaves every loop within the section too.
    let jumps = &Vec::from_iter(
        leaving
            .iter()
            .map(String::as_str)
            .filter(|it| it.contains("return")),
    );
    let body = format!(
        "ADD({k}) {}",
        block(
            rng,
            Place {
                held: Some(k),
                jumps,
                ..place
            }
        )
    );
    match rng.u32(..8) {
        0 => format!("enter({k}); {body} leave({k});\n"),
        1 => format!("table[0]({k}); {body} table[1]({k});\n"),
        2 => format!("while (pthread_mutex_trylock(m + {k})) sched_yield(); {body} {unlock}\n"),
        3 => format!("for (volatile int n = 2; n--;) {lock} {unlock} {body} {unlock}\n"),
        _ => format!("{lock} {body} {unlock}\n"),
    }
}

fn program(seed: u64) -> String {
    let (rng, mut text) = (&mut Rng::with_seed(seed), PRELUDE.to_owned());
    let mut place = Place {
        depth: 4,
        is_uniform: false,
        held: None,
        jumps: &["return;"],
        functions: 0,
    };
    while place.functions < 3 {
        let (attribute, body) = (
            ["", "__attribute__((noinline))"][rng.usize(..2)],
            block(rng, place),
        );
        text += &format!(
            "{attribute} static void f{}(unsigned *s) {body}",
            place.functions
        );
        place.functions += 1;
    }
    (place.is_uniform, place.jumps) = (true, &[]);
    let parts = String::from_iter((0..3).map(|at| format!("{} SHOW f{at}(s);", block(rng, place))));
    text + &format!(
        "static void run(unsigned thread) {{ unsigned seed = thread, *s = &seed; {parts} SHOW }}"
    )
}

fn compare(seeds: Range<u64>) {
    for seed in seeds {
        let folder = Folder::with(&[("a.c", &program(seed))]);
        folder.succeed("cc -w a.c -o host -pthread");
        let expected = folder.succeed("./host");
        let (chip, level) = (
            ["gfx942", "gfx1100"][seed as usize % 2],
            [2, 1, 0][seed as usize % 3],
        );
        folder.succeed(&format!(
            "gpuc-cc -w -O{level} --offload-arch=sm_70,{chip} a.c"
        ));
        for options in [
            "--chip sm_70 --schedule lockstep".into(),
            format!("--chip {chip}"),
        ] {
            let line =
                format!("env SEED={seed} gpu-loader --timeout 100 --threads 70 {options} a.elf");
            assert_eq!(folder.succeed(&line), expected, "{line}");
        }
    }
}

#[test]
fn random_functions_count_as_on_the_host() {
    compare(7..8);
}

#[test]
#[ignore = "it takes minutes"]
fn more_random_functions_count_as_on_the_host() {
    compare(0..25);
}

#[test]
fn what_would_start_or_wake_a_thread_is_a_link_error_that_says_why() {
    for (header, call, reason) in [
        (
            "pthread.h",
            "pthread_create(0, 0, 0, 0)",
            "gpu-loader --threads",
        ),
        ("threads.h", "cnd_wait(0, 0)", "use a block barrier"),
        ("unistd.h", "fork()", "cannot start a process"),
    ] {
        let text = format!("#include <{header}>\nint main(void) {{ return {call}; }}");
        let name = call.split('(').next().unwrap();
        Folder::with(&[("a.c", &text)]).fail("gpuc-cc -w a.c", 1, &[name, "`main`", reason]);
    }
}
