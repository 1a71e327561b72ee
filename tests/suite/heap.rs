//! What the loader says about the heap.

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
