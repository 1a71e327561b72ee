//! gMock, against the real library and on many threads.

use std::sync::LazyLock;

use super::comparison::comparable;
use super::{CHIPS, assert_has, built_both_ways, run, shared_lines};
use crate::tools::Folder;

fn built_for(chip: &str) -> Folder {
    built_both_ways(include_str!("mocks.cpp"), "-DGTEST_HAS_RTTI=0", chip)
}

static NVIDIA: LazyLock<Folder> = LazyLock::new(|| built_for(CHIPS[0]));

/// Our failures follow what their test has printed, so each of the two is compared in its own order.
fn in_order(output: &str) -> String {
    let mut lines = shared_lines(output);
    lines.retain(|line| !line.is_empty() && !line.contains("DISABLED"));
    lines.sort_by_key(|line| line.contains(" gives ") || line.starts_with("verified"));
    lines.join("\n")
}

/// gMock does not end the line of a warning about the count of actions.
fn with_warnings(output: &str) -> String {
    let output = output.replace("().", "().\n").replace("()s.", "()s.\n");
    let is_shared = |line: &&str| !line.starts_with("NOTE: ") && !line.contains("DISABLED");
    comparable(&Vec::from_iter(output.lines().filter(is_shared)).join("\n"))
}

fn compare_with_gmock(folder: &Folder) {
    let quiet = ("--gmock_verbose=error", in_order as fn(&str) -> _);
    let strict = ("--gmock_default_mock_behavior=2", with_warnings as _);
    let settings = [quiet, ("", with_warnings), quiet, strict];
    for (seed, (flag, outline)) in settings.into_iter().enumerate() {
        let [real, ours] = ["./real", "gpu-loader a.elf"].map(|program| {
            let line = format!("{program} --gtest_print_time=0 {flag} {seed}");
            let (status, output) = run(folder, &line);
            format!("status {status}\n{}", outline(&output))
        });
        let difference = real.lines().zip(ours.lines()).find(|(a, b)| a != b);
        assert_eq!(difference, None, "with seed {seed}");
        assert_eq!(real, ours, "with seed {seed}");
        assert_has(
            &real,
            &["Unexpected mock", "call count doesn't", "element #"],
        );
    }
}

fn run_on_threads(folder: &Folder, options: &str, filter: &str) -> (i32, String) {
    let flags = format!("--gtest_also_run_disabled_tests --gtest_filter={filter}");
    run(folder, &format!("gpu-loader {options} a.elf {flags} 0"))
}

fn check_threads(folder: &Folder, options: &str) {
    let (status, output) = run_on_threads(folder, options, "*Threads.*");
    assert_eq!(status, 1);
    let texts = [
        "saturated and retired\nOn 40 of 140 threads",
        "never called - unsatisfied and active\nOn block (0,0,0) thread (5,0,0)\n",
        "Read(0)\n          Returns: 0\nOn block (1,0,0) thread (1,0,0)\n",
    ];
    assert_has(&output, &texts);
    assert_eq!(output.matches(": Failure\n").count(), 4, "{output}");
}

fn check_leaks(folder: &Folder) {
    let (status, output) = run_on_threads(folder, "", "*Leaks.*");
    assert_eq!(status, 1);
    assert_eq!(output.matches("should be deleted").count(), 1, "{output}");
    let allowed = "*Leaks.* --gmock_catch_leaked_mocks=0";
    assert_eq!(run_on_threads(folder, "", allowed).0, 0);
}

#[test]
fn random_matchers_and_scripts_agree_with_gmock() {
    compare_with_gmock(&NVIDIA);
}

#[test]
fn threads_keep_their_own_mocks_apart_and_count_each_call_of_a_shared_one() {
    check_threads(&NVIDIA, "--race-check");
}

#[test]
fn a_mock_that_one_thread_leaks_fails_the_run() {
    check_leaks(&NVIDIA);
}

#[test]
#[ignore = "building it for AMD too is too slow for CI"]
fn all_that_holds_on_amd() {
    let folder = built_for(CHIPS[1]);
    compare_with_gmock(&folder);
    check_threads(&folder, "");
    check_leaks(&folder);
}
