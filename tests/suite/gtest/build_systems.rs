//! The example projects, built as their comments say.

use std::path::Path;

use gpuc_toolchain::Rust;

use super::{assert_has, references, run};
use crate::tools::{Folder, prefix};

#[test]
fn ctest_passes_the_example_from_an_installed_prefix() {
    let folder = Folder::with(&[]);
    folder.succeed(&format!("cp -a '{}' installed", prefix().root().display()));
    let tools = references().join("bin").display().to_string();
    let example = gpuc_tests::workspace().join("examples/cmake");
    let toolchain = folder.path("installed/lib/cmake/gpuc/toolchain.cmake");
    folder.succeed(&format!(
        "'{tools}/cmake' -S '{}' -B build --toolchain '{}' '-DCMAKE_MAKE_PROGRAM={tools}/make' \
         '-DGPUC_LOADER_OPTIONS=--schedule;lockstep'",
        example.display(),
        toolchain.display()
    ));
    folder.succeed(&format!("'{tools}/cmake' --build build"));
    let output = folder.succeed(&format!("'{tools}/ctest' --test-dir build -j 4 --verbose"));
    assert_has(
        &output,
        &["100% tests passed", "out of 7", "schedule: lockstep"],
    );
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
