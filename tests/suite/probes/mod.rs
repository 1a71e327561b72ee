//! What CMake and autoconf find out about the compiler and the library.

use crate::gtest::references;
use crate::tools::{Folder, prefix, stderr};

/// The messages of CMake's configure step.
fn configure(project: &str, options: &str) -> String {
    let folder = Folder::with(&[("CMakeLists.txt", project)]);
    let tools = references().join("bin").display().to_string();
    let line = format!(
        "'{tools}/cmake' -B build --toolchain '{}' '-DCMAKE_MAKE_PROGRAM={tools}/make' {options}",
        prefix().cmake().join("toolchain.cmake").display()
    );
    let output = folder.command(&line).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    stderr(&output)
}

#[test]
fn cmake_finds_sizes_the_byte_order_and_functions() {
    assert_eq!(
        configure(include_str!("CMakeLists.txt"), ""),
        "ptr=8 long=8 order=LITTLE_ENDIAN malloc=1 strdup=1/1 sin=1 fork= nosuch=\nbig=0\n"
    );
}

#[test]
fn cmake_finds_sizes_in_an_archive_and_knows_the_compiler() {
    let project = r#"
        cmake_minimum_required(VERSION 3.20)
        project(p CXX)
        include(CheckTypeSize)
        check_type_size("short[21]" SIZE LANGUAGE CXX)
        string(REGEX MATCH "^[0-9]+" major ${CMAKE_CXX_COMPILER_VERSION})
        message("${CMAKE_CXX_COMPILER_ID} ${major} ${CMAKE_SIZEOF_VOID_P} ${CMAKE_CXX_BYTE_ORDER} ${SIZE}")
    "#;
    assert_eq!(
        configure(project, "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"),
        "Clang 22 8 LITTLE_ENDIAN 42\n"
    );
}

#[test]
fn autoconf_configures_for_a_gpu() {
    let autoconf = gpuc_toolchain::fetch("autoconf-2.72", &["autoconf=2.72"]).unwrap();
    let folder = Folder::with(&[("configure.ac", include_str!("configure.ac"))]);
    let tools = autoconf.join("bin").display().to_string();
    folder.succeed(&format!("sh -c 'PATH=$0:$PATH autoconf' '{tools}'"));
    folder.succeed("sh configure --host=nvptx-none CC=gpuc-cc");
    assert_eq!(
        folder.read("answers"),
        "cross=yes order=little long=8 ptr=8 stdio=yes socket=no malloc=yes strdup=yes fork=no \
         sin=none required nosuch=no\n"
    );
}
