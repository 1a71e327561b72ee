use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use gpuc_toolchain::Llvm;

use crate::machine::{self, assert_fails, calls, lay_out, micromamba, path};

const WHOLE: [&str; 4] = [
    "bin/clang-22",
    "bin/ld.lld",
    "lib/libLLVM.so.22.1",
    "lib/clang/22/include/stddef.h",
];

fn found(recorded: Option<&str>) -> PathBuf {
    Llvm::find(recorded.map(path).as_deref())
        .unwrap()
        .root()
        .into()
}

/// Puts `program` on the `PATH` as `name`.
fn link(program: &str, name: &str) {
    fs::create_dir_all("bin").unwrap();
    symlink(path(program), path("bin").join(name)).unwrap();
}

#[test]
fn gpuc_llvm_comes_first() {
    machine::run(&[("GPUC_LLVM", "chosen")], || {
        lay_out("chosen", &WHOLE);
        lay_out("recorded", &WHOLE);
        assert_eq!(found(Some("recorded")), path("chosen"));
    });
}

#[test]
fn a_bad_gpuc_llvm_is_an_error_that_names_what_is_missing() {
    machine::run(&[("GPUC_LLVM", "chosen")], || {
        micromamba("");
        lay_out("recorded", &WHOLE);
        assert_fails(
            Llvm::find_or_fetch(),
            &["GPUC_LLVM", "chosen is not a folder"],
        );
        assert!(calls().is_empty());

        let complaints = ["bin/clang", "bin/ld.lld", "libLLVM.so.22", "lib/clang/22"];
        for (missing, complaint) in WHOLE.into_iter().zip(complaints) {
            let rest: Vec<_> = WHOLE.into_iter().filter(|file| *file != missing).collect();
            lay_out("chosen", &rest);
            assert_fails(
                Llvm::find(Some(&path("recorded"))),
                &["GPUC_LLVM", complaint],
            );
            fs::remove_dir_all("chosen").unwrap();
        }
    });
}

#[test]
fn the_recorded_folder_comes_before_the_path_unless_it_is_gone() {
    machine::run(&[], || {
        lay_out("recorded", &WHOLE);
        lay_out("system", &WHOLE);
        link("system/bin/clang-22", "clang-22");
        assert_eq!(found(Some("recorded")), path("recorded"));
        assert_eq!(found(Some("gone")), path("system"));
    });
}

#[test]
fn another_version_is_passed_over() {
    machine::run(&[], || {
        for version in ["2", "21", "220"] {
            let library = format!("lib/libLLVM.so.{version}.1");
            lay_out(version, &[WHOLE[0], WHOLE[1], &library, WHOLE[3]]);
        }
        lay_out(
            "plain",
            &["bin/clang", "bin/ld.lld", "lib64/libLLVM-22.so", WHOLE[3]],
        );
        link("21/bin/clang-22", "clang-22");
        link("plain/bin/clang", "clang");
        for recorded in ["2", "21", "220"] {
            assert_eq!(found(Some(recorded)), path("plain"));
        }
    });
}

#[test]
fn a_tool_with_the_version_in_its_name_is_preferred() {
    machine::run(&[("GPUC_LLVM", "usr")], || {
        lay_out("usr", &WHOLE);
        lay_out("usr", &["bin/clang"]);
        let llvm = Llvm::find(None).unwrap();
        assert_eq!(llvm.clang(), path("usr/bin/clang-22"));
        assert_eq!(llvm.tool("ld.lld"), path("usr/bin/ld.lld"));
        assert_eq!(llvm.library(), path("usr/lib/libLLVM.so.22.1"));
    });
}

#[test]
fn debians_library_is_found_outside_the_prefix() {
    machine::run(&[], || {
        let library = format!(
            "usr/lib/{}-linux-gnu/libLLVM.so.22.1",
            std::env::consts::ARCH
        );
        lay_out(".", &[&library]);
        lay_out("usr/lib/llvm-22", &["bin/clang", "bin/ld.lld", WHOLE[3]]);
        link("usr/lib/llvm-22/bin/clang", "clang-22");
        assert_eq!(Llvm::find(None).unwrap().library(), path(&library));
    });
}

#[test]
fn the_cache_serves_only_once_a_fetch_has_ended() {
    machine::run(&[], || {
        if let Ok(system) = Llvm::find(None) {
            assert_eq!(system.root(), Path::new("/usr/lib/llvm-22"));
            return println!("skipped: the system's LLVM comes before the cache");
        }
        lay_out("packages", &WHOLE);
        micromamba(r#"cp -R packages/. "$prefix"; exit 1"#);
        assert_fails(Llvm::find_or_fetch(), &["cannot fetch clang-22"]);
        assert_fails(Llvm::find(None), &["GPUC_LLVM", "gpuc-cc --setup"]);

        micromamba("");
        let cached = path(".cache/gpuc/llvm-22");
        assert_eq!(Llvm::find_or_fetch().unwrap().root(), cached);
        assert_eq!(found(None), cached);

        fs::remove_file(cached.join("bin/ld.lld")).unwrap();
        assert_fails(Llvm::find_or_fetch(), &["is damaged", "bin/ld.lld"]);
    });
}
