use std::fs;

use gpuc_toolchain::Rust;

use crate::machine::{self, calls, lay_out, micromamba, path, script};

const SOURCES: &str = "lib/rustlib/src/rust/library/core/Cargo.toml";

/// A toolchain whose cargo prints its environment.
fn toolchain(root: &str, release: &str, llvm: &str) {
    let report = format!("echo 'release: {release}'; echo 'LLVM version: {llvm}'");
    script(&format!("{root}/bin/rustc"), &report);
    script(&format!("{root}/bin/cargo"), "/usr/bin/env");
    lay_out(root, &[SOURCES, "bin/cargo-clippy"]);
}

fn users_toolchain(release: &str, llvm: &str) {
    toolchain("own", release, llvm);
    script("bin/rustc", r#"echo "$HOME/own""#);
}

fn version() -> String {
    Rust::find_or_fetch().unwrap().version().into()
}

#[test]
fn a_matching_rust_is_used_as_it_is() {
    machine::run(&[], || {
        for release in ["1.96.1", "1.100.0-nightly"] {
            users_toolchain(release, "22.1.0");
            assert_eq!(version(), release);
        }
    });
}

#[test]
fn any_other_rust_gives_way_to_the_pinned_one() {
    machine::run(&[], || {
        micromamba("");
        toolchain("packages", "1.95.0", "22.1.2");
        assert_eq!(version(), "1.95.0", "no rustc");
        for (release, llvm) in [
            ("1.94.1", "22.1.0"),
            ("1.96.0", "21.1.8"),
            ("1.99.0", "23.1.0"),
        ] {
            users_toolchain(release, llvm);
            assert_eq!(version(), "1.95.0", "rustc {release} on LLVM {llvm}");
        }
        for missing in [SOURCES, "bin/cargo", "bin/cargo-clippy"] {
            users_toolchain("1.96.0", "22.1.0");
            fs::remove_file(path("own").join(missing)).unwrap();
            assert_eq!(version(), "1.95.0", "no {missing}");
        }
        assert_eq!(calls().len(), 1);
    });
}

#[test]
fn the_outer_builds_settings_do_not_reach_cargo() {
    let leaks = [
        "CARGO",
        "CARGO_BUILD_TARGET",
        "CARGO_ENCODED_RUSTFLAGS",
        "CARGO_INCREMENTAL",
        "CARGO_PROFILE_RELEASE_LTO",
        "CARGO_TARGET_DIR",
        "CARGO_TARGET_NVPTX64_NVIDIA_CUDA_RUSTFLAGS",
        "RUSTC_WORKSPACE_WRAPPER",
        "RUSTC_WRAPPER",
        "RUSTFLAGS",
        "RUSTUP_TOOLCHAIN",
    ];
    let mut variables = leaks.map(|name| (name, "leaked")).to_vec();
    variables.extend([
        ("LD_LIBRARY_PATH", "leaked/lib:kept"),
        ("CARGO_NET_OFFLINE", "true"),
    ]);
    machine::run(&variables, || {
        users_toolchain("1.96.0", "22.1.0");
        lay_out("leaked/lib", &["rustlib/components"]);
        let output = Rust::find_or_fetch().unwrap().cargo().output().unwrap();
        let environment = String::from_utf8(output.stdout).unwrap();
        assert!(!environment.contains("leaked"), "{environment}");

        let home = std::env::var("HOME").unwrap();
        for expected in [
            "CARGO_NET_OFFLINE=true",
            "LD_LIBRARY_PATH=kept",
            "RUSTC_BOOTSTRAP=1",
            &format!("RUSTC={home}/own/bin/rustc"),
            &format!("PATH={home}/own/bin:{home}/bin:{home}/.cargo/bin"),
        ] {
            assert!(
                environment.lines().any(|line| line == expected),
                "{expected}: {environment}"
            );
        }
    });
}
