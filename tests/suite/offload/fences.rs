//! The orderings of `gpuc/printf.h` under weak memory: they suffice, and each one is needed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use gpuc_tests::fences::Mutation;

use super::toolchains::{assignment, command, nvcc, random, source};
use crate::tools::Folder;

const SEEDS: u32 = 8;
/// The host's timing also decides whether a seed shows a fault. The search ends at the first that does.
const SEEDS_FOR_A_MUTANT: u32 = 64;

/// Whether this PTX delivers each line of `flood.cu` once, with no race, under every seed.
fn is_right(folder: &Folder, ptx: &str, seeds: u32) -> bool {
    fs::write(folder.path("tried.ptx"), ptx).unwrap();
    let lines = (0..320).flat_map(|thread| (0..4).map(move |round| format!("{thread} {round}")));
    let expected = sorted(lines.collect());
    (1..=seeds).all(|seed| {
        let mut settings = random(seed, true);
        settings["code"] = "tried.ptx".into();
        let line = format!(
            "GPUC_MAILBOX=4K {} timeout 60 ./a.out",
            assignment(settings)
        );
        let mut program = (command(folder, &line).stderr(Stdio::piped()))
            .stdout(File::create(folder.path("printed")).unwrap())
            .spawn()
            .unwrap();
        // A server that has reported a damaged record reads no more, so the kernel would wait.
        let has_reported = program.stderr.as_mut().unwrap().read(&mut [0]).unwrap() != 0;
        if has_reported {
            folder.succeed(&format!("sh -c 'kill {}'", program.id()));
        }
        let status = program.wait().unwrap();
        let printed = || Vec::from_iter(folder.read("printed").lines().map(String::from));
        !has_reported && status.success() && sorted(printed()) == expected
    })
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort();
    lines
}

fn opcode(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

#[test]
fn no_line_is_lost_unless_a_fence_an_acquire_or_a_sync_is_removed_or_narrowed() {
    let folder = Folder::with(&[]);
    let arguments = format!("--keep {}", source("programs/flood.cu"));
    folder.succeed(&nvcc("printf.h", &arguments));
    let ptx = folder.read("flood.ptx");
    assert!(is_right(&folder, &ptx, SEEDS));

    // Each of these has one place in the writer, so its opcode tells it from the others.
    let orderings = ptx.lines().filter(|it| Mutation::Removed.of(it).is_some());
    let opcodes = BTreeSet::from_iter(orderings.map(opcode));
    assert_eq!(opcodes.len(), 5, "{opcodes:?}");
    let mut survivors = Vec::new();
    for changed in opcodes {
        for mutation in Mutation::ALL {
            let mutate = |line: &str| {
                let mutant = mutation.of(line).filter(|_| opcode(line) == changed);
                mutant.unwrap_or_else(|| line.into()) + "\n"
            };
            let mutant: String = ptx.lines().map(mutate).collect();
            if mutant != ptx && is_right(&folder, &mutant, SEEDS_FOR_A_MUTANT) {
                survivors.push((changed, mutation));
            }
        }
    }
    assert_eq!(survivors, []);
}

#[test]
fn a_lane_that_traps_just_after_its_call_keeps_its_line() {
    let program = "__global__ void k() { printf(\"last words\\n\"); __trap(); }
        int main() { k<<<1, 32>>>(); cudaDeviceSynchronize(); }";
    let folder = Folder::with(&[("a.cu", program)]);
    folder.succeed(&nvcc("printf.h", "a.cu"));
    for seed in 1..=40 {
        let line = format!("{} timeout 60 ./a.out", assignment(random(seed, false)));
        let printed = command(&folder, &line).output().unwrap().stdout;
        assert!(printed.starts_with(b"last words\n"), "seed {seed}");
    }
}
