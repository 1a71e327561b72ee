//! A quick sample of `cargo xtask generate`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use gpuc_tests::generate::{self, Kind, Settings, Summary};
use gpuc_toolchain::Prefix;

use crate::tools::{Folder, prefix};

fn compare(prefix: &Prefix, folder: &Path, kind: Kind, seed: u64, count: u64) -> Summary {
    let settings = Settings {
        count,
        seed,
        jobs: None,
        keep: false,
        chips: None,
    };
    generate::run(prefix, folder, kind, settings).unwrap()
}

fn sample_agrees(kind: Kind, seed: u64, count: u64) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("generated");
    let summary = compare(&prefix(), &folder, kind, seed, count);
    assert_eq!(summary.agreed, count, "{:#?}", summary.failed);
}

#[test]
fn csmith_programs_agree_with_the_host() {
    sample_agrees(Kind::Csmith, 1, 10);
}

#[test]
fn signature_programs_agree_with_the_host() {
    sample_agrees(Kind::Signatures, 1, 20);
}

/// For AMD, these two have loops with several entries that LLVM alone gets wrong.
#[test]
fn control_programs_agree_with_the_host() {
    for seed in [1, 3] {
        sample_agrees(Kind::Control, seed, 1);
    }
}

/// LLVM's back end sinks a cast into one arm of a branch, and would then move it into another.
#[test]
fn a_control_program_with_a_sunk_cast_agrees_with_the_host() {
    sample_agrees(Kind::Control, 9010, 1);
}

/// A widened load at a variable's end, a struct that is one `bool` bit-field, and a union that AMD
/// passes as a struct with padding.
#[test]
fn signature_programs_with_rare_layouts_agree_with_the_host() {
    for seed in [93, 269, 466] {
        sample_agrees(Kind::Signatures, seed, 1);
    }
}

#[test]
fn a_wrong_output_is_reported_and_kept_and_the_run_goes_on() {
    let (folder, real) = (Folder::with(&[]), prefix());
    let wrong = Prefix::new(folder.path("prefix"));
    fs::create_dir_all(wrong.root().join("bin")).unwrap();
    symlink(real.root().join("lib"), wrong.root().join("lib")).unwrap();
    symlink(real.tool("gpuc-cc"), wrong.tool("gpuc-cc")).unwrap();
    let loader = wrong.tool("gpu-loader");
    fs::write(&loader, "#!/bin/sh\necho checksum = none\n").unwrap();
    fs::set_permissions(loader, fs::Permissions::from_mode(0o755)).unwrap();

    let summary = compare(&wrong, &folder.path("work"), Kind::Csmith, 1, 2);
    assert_eq!((summary.agreed, summary.failed.len()), (0, 2));
    for (seed, message) in summary.failed {
        let wrong = ": line 1 is \"checksum = none\", but \"checksum = ";
        let stages = message.lines().map(|line| Some(line.split_once(wrong)?.0));
        let amd = format!("  and {}", if seed == 1 { "gfx942" } else { "gfx1100" });
        assert!(stages.eq([Some("sm_70"), Some(&amd)]), "{message}");
        assert!(folder.path(&format!("work/csmith-{seed}/main.c")).is_file());
    }
}
