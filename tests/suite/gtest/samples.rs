//! GoogleTest's ten samples, unedited from their package, against their builds with GoogleTest.

use gpuc_toolchain::fetch_from_debian;

use super::{CHIPS, build_both_ways, run, shared_lines};
use crate::tools::Folder;

/// Each run is its arguments, the status that it should have, and a text that it should print.
fn assert_same_as_googletest(names: &str, runs: &[(&str, i32, &str)]) {
    let samples = fetch_from_debian(&["googletest"]).unwrap();
    let samples = samples.join("src/googletest/googletest/samples");
    let files = (names.split(' ')).map(|name| format!("'{}/sample{name}.cc' ", samples.display()));
    let folder = Folder::with(&[]);
    build_both_ways(&folder, &CHIPS, &files.collect::<String>());
    for (arguments, status, text) in runs {
        let result_of = |program: &str| {
            let (status, output) = run(
                &folder,
                &format!("{program} {arguments} --gtest_print_time=0"),
            );
            (status, shared_lines(&output).join("\n"))
        };
        let real = result_of("./real");
        assert!(real.0 == *status && real.1.contains(text), "{real:?}");
        for chip in CHIPS {
            let ours = result_of(&format!("gpu-loader --chip {chip} a.elf"));
            assert_eq!(ours, real, "on {chip}, with {arguments:?}");
        }
    }
}

#[test]
fn the_first_eight_pass() {
    let tests = (1..=8).map(|number| format!(" {number}_unittest"));
    let names = format!("1 2 4{}", tests.collect::<String>());
    assert_same_as_googletest(&names, &[("", 0, "[  PASSED  ] 48 tests.")]);
}

#[test]
fn the_ninth_replaces_the_printer_and_forgives_its_failure() {
    let runs = [
        ("", 0, " 1 FAILED TEST"),
        ("--terse_output", 0, "Succeeded\nSUCCEED() has been"),
    ];
    assert_same_as_googletest("9_unittest", &runs);
}

#[test]
fn the_tenths_listener_fails_the_test_that_leaks() {
    let runs = [
        ("", 0, "[  PASSED  ] 2 tests."),
        ("--check_for_leaks", 1, "Leaked 1 unit(s) of Water!"),
    ];
    assert_same_as_googletest("10_unittest", &runs);
}
