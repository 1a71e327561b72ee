//! `gpu-loader --backend cuda`.

use std::sync::LazyLock;

use super::simulated::{self, Ran};
use crate::tools::Folder;

pub const PROGRAM: &str = r#"
#include <errno.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int depth(int n) {
  volatile char pad[64];
  pad[n] = 1;
  return n ? depth(n - 1) + pad[n] : 0;
}

int main(int argc, char **argv) {
  int *cell = malloc(sizeof *cell);
  errno = __gpu_thread_id(0);
  __gpu_sync_threads();
  *(volatile int *)cell = errno;
  for (int line = 0; line < 20; line++)
    printf("thread %d line %d\n", *(volatile int *)cell, line);
  switch (argc > 1 ? argv[1][0] : 0) {
  case 'd': return depth(40);
  case 'f': return *(volatile int *)8;
  case 'h': for (;;) *(volatile int *)cell;
  case 't': __builtin_trap();
  }
}
"#;

pub fn run(environment: &[(&str, &str)], line: &str) -> Ran {
    static FOLDER: LazyLock<Folder> = LazyLock::new(|| Folder::built(PROGRAM));

    let mut command = simulated::command(&FOLDER, &format!("gpu-loader {line}"));
    command.env_remove("GPUC_BACKEND");
    Ran::of(command.envs(environment.iter().copied()))
}

pub fn sorted(text: String) -> Vec<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

#[test]
fn a_gpu_prints_what_the_simulator_does_also_when_launches_block() {
    let line = "--threads 70 --blocks 2 --mailbox 4K --heap 1M a.elf";
    let expected = sorted(run(&[], &format!("--backend sim {line}")).expect(0, &[]));
    assert_eq!(expected.len(), 2 * 70 * 20);
    for blocking in ["0", "1"] {
        let environment = [("CUDA_LAUNCH_BLOCKING", blocking)];
        let ran = run(&environment, &format!("--backend cuda --device 1 {line}"));
        assert_eq!(sorted(ran.expect(0, &[])), expected);
    }
}

#[test]
fn auto_takes_a_gpu_and_simulates_only_without_one() {
    let stats = run(&[], "--stats /dev/stdout a.elf").expect(0, &[]);
    assert!(stats.contains("gpuc simulator (sm_90)") && stats.contains("CUDA 13.0"));
    let (name, none) = simulated::settings(serde_json::json!({"devices": 0}));
    run(&[(name, &none)], "a.elf").expect(0, &["no GPU found"]);
}

#[test]
fn a_trap_or_a_fault_gives_the_drivers_error_and_loses_no_line() {
    for blocking in ["0", "1"] {
        for (ending, error) in [("t", "LAUNCH_FAILED"), ("f", "ILLEGAL_ADDRESS")] {
            let ran = run(
                &[("CUDA_LAUNCH_BLOCKING", blocking)],
                &format!("a.elf {ending}"),
            );
            assert_eq!(ran.expect(134, &[error]).lines().count(), 20);
        }
    }
}

#[test]
fn a_hung_kernel_is_killed_and_loses_no_line() {
    let stdout = run(&[], "--timeout 2 a.elf hang").expect(124, &["timed out"]);
    assert_eq!(stdout.lines().count(), 20);
}

#[test]
fn recursion_gets_a_stack_limit() {
    run(&[], "a.elf deep").expect(40, &[]);
    run(&[], "--stack 1K a.elf deep").expect(134, &["fault"]);
}

#[test]
fn what_the_gpu_cannot_give_is_refused() {
    run(&[], "--device 2 a.elf").expect(125, &["--device 2", "are 2"]);
    run(&[], "--heap 2G a.elf").expect(125, &["--heap", "CUDA_ERROR_OUT_OF_MEMORY"]);
}

#[test]
fn tests_go_on_after_one_has_spoilt_its_context() {
    let tests = "#include <gtest/gtest.h>\n\
        TEST(A, Traps) { __builtin_trap(); }\n\
        TEST(A, Passes) { EXPECT_EQ(1, 1); }\n";
    let folder = Folder::with(&[("a.cpp", tests)]);
    folder.succeed("gpuc-c++ a.cpp");
    let mut loader = simulated::command(&folder, "gpu-loader --backend cuda a.elf");
    let stdout = Ran::of(&mut loader).expect(1, &[]);
    assert!(stdout.contains("[  FAILED  ] A.Traps") && stdout.contains("[       OK ] A.Passes"));
}

#[test]
fn each_test_gets_the_dynamic_shared_memory_that_it_states() {
    let tests = "#include <gtest/gtest.h>\n\
        extern __shared__ volatile char bytes[];\n\
        TEST_SUITE_SHARED(A, 60000); TEST_SHARED(A, HasLess, 8);\n\
        TEST(A, HasOver48K) { bytes[59999] = 1; }\n\
        TEST(A, HasLess) { bytes[8] = 1; }\n";
    let folder = Folder::with(&[("a.cu", tests)]);
    folder.succeed("gpuc-c++ a.cu");
    let mut loader = simulated::command(&folder, "gpu-loader --backend cuda a.elf");
    let stdout = Ran::of(&mut loader).expect(1, &[]);
    assert!(stdout.contains("[       OK ] A.HasOver48K"), "{stdout}");
    assert!(stdout.contains("[  FAILED  ] A.HasLess"), "{stdout}");
}
