//! The C++ library against other people's: fmt, and GCC's own streams, `<format>` and RTTI.

mod cost;
mod endings;
mod rtti;

use gpuc_toolchain::{fetch, fetch_from_debian};

use crate::tools::Folder;

const NVIDIA: &str = "sm_70";
const AMD: &str = "gfx942";
const CHIPS: [&str; 2] = [NVIDIA, AMD];

/// A folder with this source as `a.cpp`, and what it may read.
fn folder_with(source: &str) -> Folder {
    Folder::with(&[
        ("a.cpp", source),
        ("random.h", include_str!("../../programs/cxx/random.h")),
        ("input", "12 -7.5 word\nthe rest of the input\n"),
    ])
}

/// Builds with `arguments`, and compares with what the folder's `a.out` prints. Returns that.
fn assert_same_as_host(folder: &Folder, arguments: &str, chips: &[&str]) -> String {
    let run = |program: &str| folder.succeed(&format!("sh -c '{program} < input'"));
    let (host, list) = (run("./a.out"), chips.join(","));
    folder.succeed(&format!("gpuc-c++ --offload-arch={list} {arguments}"));
    for chip in chips {
        let ours = run(&format!(
            "gpu-loader --backend sim --heap-check --chip {chip} a.elf"
        ));
        for (ours, host) in ours.lines().zip(host.lines()) {
            assert_eq!(ours, host, "on {chip}");
        }
        assert_eq!(ours, host, "on {chip}");
    }
    host
}

#[test]
fn fmt_prints_what_it_does_on_the_host() {
    let include = fetch_from_debian(&["libfmt-dev"]).unwrap().join("include");
    let folder = folder_with(include_str!("../../third_party/fmt.cpp"));
    // Its package has the library's code in its headers, for builds that ask for it.
    let arguments = format!("-DFMT_HEADER_ONLY -isystem '{}' a.cpp", include.display());
    folder.succeed(&format!("c++ {arguments}"));
    assert!(assert_same_as_host(&folder, &arguments, &CHIPS).ends_with("kept 2.5\n"));
}

fn compare_streams(chip: &str) {
    let folder = folder_with(include_str!("streams.cpp"));
    folder.succeed("c++ a.cpp");
    let output = assert_same_as_host(&folder, "a.cpp", &[chip]);
    assert!(output.ends_with("opening: Permission denied\n"));
}

#[test]
fn streams_locales_and_errors_agree_with_libstdcxx() {
    compare_streams(NVIDIA);
}

fn compare_format(chip: &str) {
    // A system's own is often too old to have it.
    let gcc = fetch("libstdcxx-15", &["libstdcxx-devel_linux-64=15"]).unwrap();
    let versions = gcc.join("lib/gcc/x86_64-conda-linux-gnu").read_dir();
    let version = versions.unwrap().next().unwrap().unwrap().path();
    let (version, folder) = (version.display(), folder_with(include_str!("format.cpp")));
    folder.succeed(&format!(
        "clang++-22 --no-default-config -std=c++23 -nostdinc++ -nostdlib++ a.cpp \
         -isystem '{version}/include/c++' -isystem '{version}/include/c++/x86_64-conda-linux-gnu' \
         '{version}/libstdc++.a' -lm"
    ));
    let output = assert_same_as_host(&folder, "-std=c++23 a.cpp", &[chip]);
    assert_eq!(output.lines().count(), 181);
}

#[test]
fn format_and_print_agree_with_libstdcxx() {
    compare_format(NVIDIA);
}

#[test]
#[ignore = "AMD's back end takes too long over them for CI"]
fn streams_and_format_agree_with_libstdcxx_on_amd() {
    compare_streams(AMD);
    compare_format(AMD);
}

#[test]
#[ignore = "it links nearly all of libc++, which is too slow for CI"]
fn every_facet_wide_files_and_regular_expressions_work_as_on_the_host() {
    let folder = folder_with(include_str!("facets.cpp"));
    folder.succeed("c++ -w -std=c++20 a.cpp");
    assert_same_as_host(&folder, "-w -std=c++20 a.cpp", &CHIPS);
}
