//! The test runner, as its users and their tools see it.

mod build_systems;
mod comparison;
mod events;
mod false_passes;
mod header;
mod mocks;
mod report;
mod runner;
mod samples;

use std::path::PathBuf;

use crate::tools::Folder;

/// Real GoogleTest, CMake and pkg-config.
pub fn references() -> PathBuf {
    gpuc_toolchain::fetch(
        "gtest-1.18",
        &["gtest=1.18", "cmake=4", "make", "pkg-config"],
    )
    .unwrap()
}

const CHIPS: [&str; 2] = ["sm_70", "gfx942"];

/// Builds `a.elf` for `chips`, and `real` for the host with GoogleTest and gMock.
fn build_both_ways(folder: &Folder, chips: &[&str], arguments: &str) {
    let (chips, prefix) = (chips.join(","), references().display().to_string());
    folder.succeed(&format!("gpuc-c++ --offload-arch={chips} {arguments}"));
    folder.succeed(&format!(
        "c++ -w {arguments} '-I{prefix}/include' '-L{prefix}/lib' '-Wl,-rpath,{prefix}/lib' \
         -lgmock -lgtest -lgtest_main -o real"
    ));
}

/// A folder where `source` has been built both ways, for one chip.
fn built_both_ways(source: &str, flags: &str, chip: &str) -> Folder {
    let folder = Folder::with(&[("a.cpp", source)]);
    build_both_ways(&folder, &[chip], &format!("{flags} a.cpp"));
    folder
}

/// Without the lines that say where a `main` is, and where a test has run.
fn shared_lines(output: &str) -> Vec<&str> {
    let own = ["Running main()", "[  DEVICE  ]", "[  REPEAT  ]", "On block"];
    let is_shared = |line: &&str| !own.iter().any(|start| line.starts_with(start));
    output.lines().filter(is_shared).collect()
}

/// A folder where `tests`, after GoogleTest's header, have been built into `a.elf`.
fn built(tests: &str) -> Folder {
    let source = format!("#include <gpuintrin.h>\n#include <gtest/gtest.h>\n{tests}");
    let folder = Folder::with(&[("a.cpp", &source)]);
    folder.succeed("gpuc-c++ -g a.cpp");
    folder
}

/// The exit status and stdout.
pub fn run(folder: &Folder, line: &str) -> (i32, String) {
    let output = folder.command(line).output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    (output.status.code().unwrap(), stdout)
}

#[track_caller]
pub fn assert_has(output: &str, texts: &[&str]) {
    for text in texts {
        assert!(output.contains(text), "no {text:?} in:\n{output}");
    }
}
