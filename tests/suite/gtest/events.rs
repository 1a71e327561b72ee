//! Listeners, `UnitTest`, death tests and the generators of tests.

use std::sync::LazyLock;

use super::{CHIPS, assert_has, built, built_both_ways, run, shared_lines};
use crate::tools::Folder;

fn built_for(chip: &str) -> Folder {
    built_both_ways(include_str!("events.cpp"), "", chip)
}

static NVIDIA: LazyLock<Folder> = LazyLock::new(|| built_for(CHIPS[0]));

fn compare_with_googletest(folder: &Folder) {
    let settings = [
        "--gtest_repeat=1",
        "--gtest_shuffle --gtest_random_seed=7 --gtest_filter=-*Other*",
        "--gtest_repeat=1 --gtest_filter=Ends*:Plain.*",
    ];
    for (seed, flags) in settings.into_iter().enumerate() {
        let [real, ours] = ["./real", "gpu-loader a.elf"].map(|program| {
            let (status, output) = run(folder, &format!("{program} {flags} {seed}"));
            let mut lines = shared_lines(&output);
            // GoogleTest reports a failed `EXPECT_FATAL_FAILURE` at a line of its own, and we at the test's.
            let places = ["/gtest.cc:", "a.cpp:70", "a.cpp:71"];
            lines.retain(|line| !places.iter().any(|place| line.contains(place)));
            format!("status {status}\n{}", lines.join("\n"))
        });
        let difference = real.lines().zip(ours.lines()).find(|(a, b)| a != b);
        assert_eq!(difference, None, "with {flags}");
        assert_eq!(real, ours, "with {flags}");
        assert_has(&real, &["Death test: ", "b OnTestEnd Plain.Disliked"]);
    }
}

/// `filter` chooses among the tests that exist only with `ON_A_GPU` in the environment.
fn run_own(folder: &Folder, options: &str, filter: &str) -> (i32, String) {
    let flags = format!("--gtest_repeat=1 --gtest_filter={filter}");
    let line = format!("env ON_A_GPU=1 gpu-loader {options} a.elf {flags} 0");
    run(folder, &line)
}

fn check_each_thread_dies(folder: &Folder) {
    let (status, output) = run_own(folder, "--threads 4", "Gpu.OneThreadLives");
    assert_eq!(status, 1);
    let lived = "[  DEATH   ] in way 3\nOn block (0,0,0) thread (2,0,0)\n";
    assert_has(&output, &["failed to die", lived]);
}

#[test]
fn listeners_and_death_tests_agree_with_googletest() {
    compare_with_googletest(&NVIDIA);
}

#[test]
fn a_death_test_must_die_on_each_thread_that_reaches_it() {
    check_each_thread_dies(&NVIDIA);
}

#[test]
#[ignore = "building it for AMD too is too slow for CI"]
fn both_of_those_hold_on_amd() {
    let folder = built_for(CHIPS[1]);
    compare_with_googletest(&folder);
    check_each_thread_dies(&folder);
}

#[test]
fn what_is_not_proven_fails() {
    for (grid, filter, text) in [
        (
            "--blocks 64 --threads 64",
            "Gpu.Faults",
            "more than 128 threads have reached",
        ),
        ("", "Gpu.Depends*", "must not depend on earlier tests"),
        ("", "Gpu.Quotes", "died but not with expected error"),
        ("", "Gpu.CannotCatch", "cannot catch exceptions"),
    ] {
        let (status, output) = run_own(&NVIDIA, grid, filter);
        assert_eq!(status, 1);
        assert_has(&output, &[text, " 1 FAILED TEST"]);
    }
}

#[test]
fn a_fault_is_a_death_and_listeners_go_on_after_a_crash() {
    let (status, output) = run_own(&NVIDIA, "", "Gpu.Faults:Gpu.Crashes:Gpu.DependsOn*");
    assert_eq!(status, 1);
    let texts = [
        "[       OK ] Gpu.Faults",
        "a OnTestEnd Gpu.Crashes",
        "a OnTestSuiteEnd Gpu: OneThreadLives first, 1 of 3",
    ];
    assert_has(&output, &texts);
}

#[test]
fn a_typed_test_that_would_never_run_fails_the_run() {
    let suite = "template <class> struct S : testing::Test {};
        TYPED_TEST_SUITE_P(S);
        TYPED_TEST_P(S, First) {}
        TYPED_TEST_P(S, Second) {}";
    let folder = built(&format!("{suite} REGISTER_TYPED_TEST_SUITE_P(S, First);"));
    folder.fail("gpu-loader a.elf", 125, &["leaves out Second"]);
    let folder = built(&format!(
        "{suite} REGISTER_TYPED_TEST_SUITE_P(S, First, Second);"
    ));
    let (status, output) = run(&folder, "gpu-loader a.elf");
    assert_eq!(status, 1);
    assert_has(&output, &["UninstantiatedTypeParameterizedTestSuite<S>"]);
}
