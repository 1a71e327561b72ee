//! What the loader says about the heap, and what its calls cost in the simulator.

use serde_json::Value;

use crate::tools::{Folder, stderr};

/// Each thread holds a megabyte for a moment, asks twice for the size in its first argument, and
/// ends as the second says.
const PROGRAM: &str = r#"
#include <stdlib.h>
void *volatile kept;
int main(int argc, char **argv) {
    void *block = malloc(1 << 20);
    kept = block;
    for (int round = 0; round < 2; ++round) {
        void *other = malloc(strtoull(argv[1], 0, 0));
        kept = other;
        free(other);
    }
    free(block);
    if (argc > 2 && argv[2][0] == 'a')
        abort();
    if (argc > 2)
        exit(0);
}"#;

fn run(folder: &Folder, arguments: &str) -> (String, Value) {
    let line = format!("gpu-loader --heap 32M --stats stats.json {arguments}");
    let output = folder.command(&line).output().unwrap();
    let stats = serde_json::from_str(&folder.read("stats.json")).unwrap();
    (stderr(&output), stats)
}

#[test]
fn exhaustion_is_mentioned_once_and_counted_however_the_program_ends() {
    let folder = Folder::built(PROGRAM);
    for ending in ["", "exit", "abort"] {
        let (message, stats) = run(&folder, &format!("--threads 4 a.elf 40000000 {ending}"));
        assert_eq!(message.matches("--heap").count(), 1, "{message}");
        assert_eq!(stats["heap_failed_requests"], 8);
        assert_eq!(stats["heap_peak_bytes"], 4 << 20);
    }

    // No heap would hold this, so a larger one is no advice.
    let (message, stats) = run(&folder, "a.elf 0xffffffffffffff00");
    assert_eq!(message, "");
    assert_eq!(stats["heap_failed_requests"], 2);

    let (message, stats) = run(&folder, "--heap-check --threads 4 a.elf 100");
    assert_eq!(message, "");
    assert_eq!(stats["heap_failed_requests"], 0);
}

#[test]
fn a_heap_of_an_impossible_size_is_refused() {
    let folder = Folder::with(&[]);
    for size in ["63K", "513G"] {
        let line = format!("gpu-loader --heap {size} a.elf");
        folder.fail(&line, 125, &["--heap", "from 64K to 512G"]);
    }
}

const CROWD: &str = include_str!("../../bench/programs/heap_crowd.c");

fn count(folder: &Folder, options: &str, arguments: &str) -> Value {
    folder.succeed(&format!(
        "gpu-loader --backend sim --stats stats.json {options} a.elf {arguments}"
    ));
    serde_json::from_str(&folder.read("stats.json")).unwrap()
}

fn number(stats: &Value, key: &str) -> u64 {
    stats[key].as_u64().unwrap()
}

#[test]
fn a_refusal_costs_the_same_in_any_heap_while_other_threads_free() {
    let folder = Folder::built(include_str!("../programs/heap/full.c"));
    for sizes in ["1024 2048", "1024 200000"] {
        for heap in ["16M", "256M"] {
            let options = format!("--sim-chip h100 --threads 64 --blocks 8 --heap {heap}");
            let instructions = |rounds: u32| {
                let stats = count(&folder, &options, &format!("{sizes} {rounds}"));
                assert!(number(&stats, "heap_failed_requests") >= u64::from(256 * rounds));
                number(&stats, "warp_instructions")
            };
            // In a round, one warp frees and allocates, and another is refused.
            let round = (instructions(8) - instructions(0)) / 64;
            assert!(round <= 3000, "{round} with {sizes} in {heap}");
        }
    }
}

#[test]
fn a_heap_that_is_too_small_costs_a_few_times_one_that_is_not() {
    let folder = Folder::built(CROWD);
    let [roomy, tight] = ["16M", "8M"].map(|heap| {
        let options = format!("--threads 256 --blocks 32 --heap {heap}");
        count(&folder, &options, "4 16 9")
    });
    assert_eq!(number(&roomy, "heap_failed_requests"), 0);
    assert!(number(&tight, "heap_failed_requests") > 1000);
    assert!(number(&tight, "warp_instructions") <= 5 * number(&roomy, "warp_instructions"));
}

#[test]
fn a_whole_chip_allocates_without_a_queue_on_any_word() {
    let folder = Folder::built(CROWD);
    for (blocks, heap, job, most_on_a_word, most_cycles) in [
        (400, "4G", "1 64 0", 600, 20_000),
        (12, "4G", "1 1048576 0", 4000, 30_000),
        (20, "4G", "1 131072 3", 7000, 40_000),
        (12, "4G", "4 1048576 0", 25_000, 1_200_000),
        (100, "7M", "2 256 0", 5000, 200_000),
    ] {
        let options = format!("--sim-chip h100 --threads 256 --blocks {blocks} --heap {heap}");
        let stats = count(&folder, &options, job);
        assert_eq!(number(&stats, "heap_failed_requests"), 0, "{job}");
        assert!(
            number(&stats, "busiest_word_atomics") <= most_on_a_word,
            "{job}: {stats}"
        );
        assert!(number(&stats, "cycles") <= most_cycles, "{job}: {stats}");
    }
}

#[test]
fn the_heap_sleeps_only_to_report_to_the_host() {
    let folder = Folder::with(&[("a.c", PROGRAM)]);
    folder.succeed("gpuc-cc --emit=ptx a.c -o a.ptx");
    let ptx = folder.read("a.ptx");
    let functions = ptx.split("\n.func").filter(|function| {
        let name = function.lines().next().unwrap_or_default();
        name.contains("4heap") && !name.contains("report")
    });
    let bodies: Vec<_> = functions
        .filter_map(|function| function.split_once("\n}"))
        .collect();
    assert!(bodies.len() > 10);
    for (body, _) in bodies {
        assert!(!body.contains("nanosleep"), "{body}");
    }
}
