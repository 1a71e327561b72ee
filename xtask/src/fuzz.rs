//! Coverage-guided fuzzing of the parsers, one after the other, on one core.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use gpuc_image::{Entry, Kind};

use crate::workspace::{self, cargo, run};

pub const MANIFEST: [&str; 2] = ["--manifest-path", "fuzz/Cargo.toml"];
pub const PARSERS: [&str; 5] = ["format", "image", "ptx", "records", "scan"];
/// The counters that libFuzzer steers by, and checks that turn a wrong sum into a finding.
const RUST_FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions -Coverflow-checks -Copt-level=1";
/// An input of a few kilobytes that needs more time or memory than this is a finding too.
const LIMITS: [&str; 3] = ["-max_len=4096", "-timeout=20", "-malloc_limit_mb=512"];

pub fn fuzz(parsers: &[String], seconds: u32, runs: Option<u32>) -> Result<()> {
    let folder = workspace::target().join("fuzz");
    // With a target, build scripts do not get the flags.
    let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    run(cargo("build")
        .args(MANIFEST)
        .args(["--features", "engine", "--target", &target, "--target-dir"])
        .arg(&folder)
        .env("RUSTFLAGS", RUST_FLAGS))?;
    for parser in parsers {
        // A counted run starts from the seeds alone, so that it can be repeated.
        let fresh = tempfile::tempdir()?;
        let (corpus, length) = match runs {
            Some(runs) => (fresh.path().into(), format!("-runs={runs} -seed=1")),
            None => (
                folder.join("corpus").join(parser),
                format!("-max_total_time={seconds}"),
            ),
        };
        fs::create_dir_all(&corpus)?;
        let mut fuzzer = Command::new(folder.join(&target).join("release/gpuc-fuzz"));
        fuzzer.env("GPUC_FUZZ_PARSER", parser).current_dir(&folder);
        fuzzer
            .args(LIMITS)
            .args(["-verbosity=0", "-print_funcs=0", "-print_final_stats=1"]);
        fuzzer.args(length.split(' ')).arg(&corpus);
        if parser == "image" {
            fs::write(corpus.join("seed"), small_image())?;
        } else {
            fuzzer.arg(workspace::root().join("fuzz/seeds").join(parser));
        }
        eprintln!("Fuzzing {parser} with {length}");
        run(&mut fuzzer).with_context(|| format!("the input is in {}", folder.display()))?;
    }
    Ok(())
}

fn small_image() -> Vec<u8> {
    let entries = [(Kind::Ptx, "sm_70"), (Kind::CodeObject, "gfx942")];
    gpuc_image::write(&entries.map(|(kind, arch)| Entry {
        kind,
        triple: "triple",
        arch,
        code: b"code",
    }))
}
