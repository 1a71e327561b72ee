//! The example projects, built as their comments say.

use std::path::Path;

use gpuc_toolchain::Rust;

use super::{assert_has, references, run};
use crate::tools::{Folder, prefix};

/// Builds in the folder `build`, and returns the folder that holds CMake's programs.
fn build_with_cmake(folder: &Folder, prefix: &Path, options: &str) -> String {
    let tools = references().join("bin").display().to_string();
    let toolchain = prefix.join("lib/cmake/gpuc/toolchain.cmake");
    folder.succeed(&format!(
        "'{tools}/cmake' {options} -B build --toolchain '{}' '-DCMAKE_MAKE_PROGRAM={tools}/make'",
        toolchain.display()
    ));
    folder.succeed(&format!("'{tools}/cmake' --build build"));
    tools
}

#[test]
fn ctest_passes_the_example_from_an_installed_prefix() {
    let folder = Folder::with(&[]);
    folder.succeed(&format!("cp -a '{}' installed", prefix().root().display()));
    let example = gpuc_tests::workspace().join("examples/cmake");
    let options = format!(
        "-S '{}' '-DGPUC_LOADER_OPTIONS=--schedule;lockstep'",
        example.display()
    );
    let tools = build_with_cmake(&folder, &folder.path("installed"), &options);
    let output = folder.succeed(&format!("'{tools}/ctest' --test-dir build -j 4 --verbose"));
    assert_has(
        &output,
        &["100% tests passed", "out of 7", "schedule: lockstep"],
    );
}

#[test]
fn ctest_fails_a_test_whose_suite_cannot_be_set_up() {
    let project = "cmake_minimum_required(VERSION 3.20)\nproject(a CXX)\nenable_testing()
        find_package(GTest REQUIRED)\ninclude(GoogleTest)\nadd_executable(a a.cpp)
        gtest_discover_tests(a DISCOVERY_TIMEOUT 60)";
    let source = "#include <gtest/gtest.h>
        struct Broken : testing::Test { static void SetUpTestSuite() { FAIL(); } };
        TEST_F(Broken, Test) {}";
    let folder = Folder::with(&[("CMakeLists.txt", project), ("a.cpp", source)]);
    let tools = build_with_cmake(&folder, prefix().root(), "-S .");
    let (status, output) = run(&folder, &format!("'{tools}/ctest' --test-dir build"));
    assert_ne!(status, 0, "{output}");
    assert_has(&output, &["Broken.Test (Failed)"]);
}

#[test]
fn rust_tests_pass_fail_skip_and_panic() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-tests");
    let mut cargo = Rust::find_or_fetch().unwrap().cargo();
    cargo.current_dir(gpuc_tests::workspace().join("examples/rust_tests"));
    cargo.args(["build", "--release", "--quiet", "--target-dir"]);
    assert!(cargo.arg(&target).status().unwrap().success());

    let archive = target.join("nvptx64-nvidia-cuda/release/librust_tests.a");
    let folder = Folder::with(&[]);
    folder.succeed(&format!("gpuc-cc '{}'", archive.display()));
    let listing = folder.succeed("gpu-loader a.elf --gtest_list_tests");
    assert!(listing.ends_with("DISABLED_Shows.\n  a_panic\n  a_failure\n  a_skip\n"));
    let (status, output) = run(&folder, "gpu-loader a.elf --gtest_also_run_disabled_tests");
    assert_eq!(status, 1);
    let expected = [
        "Panicked\nindex out of bounds: the len is 2 but the index is 2",
        "    Which is: Some(2)\n  Some(1)\nwith 2 values",
        "Skipped\nnot today",
        "[  PASSED  ] 2 tests.",
        " 2 FAILED TESTS",
    ];
    assert_has(&output, &expected);
    assert!(!output.contains("unreachable"));
}
