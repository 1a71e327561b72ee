//! `gpu-loader --backend hip`.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::run;
use crate::attach::loader::{PROGRAM, sorted};
use crate::attach::simulated::Ran;
use crate::tools::Folder;

static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[("a.c", PROGRAM)]);
    folder.succeed("gpuc-cc --offload-arch=gfx1100,gfx942 a.c");
    folder
});

/// On a machine without PCIe atomics, under a major version of HIP.
fn load_with(release: u32, mut settings: Value, line: &str) -> Ran {
    settings["has_pcie_atomics"] = false.into();
    run(
        &BUILT,
        settings,
        &format!("LD_PRELOAD=libamdhip64.so.{release} gpu-loader {line}"),
    )
}

fn load(release: u32, line: &str) -> Ran {
    load_with(
        release,
        json!({"chip": "gfx942"}),
        &format!("--backend hip {line}"),
    )
}

#[test]
fn a_gpu_prints_what_the_simulator_does_also_where_it_cannot_pin() {
    let line = "--threads 70 --blocks 2 --mailbox 4K --heap 1M a.elf";
    let expected = sorted(BUILT.succeed(&format!("gpu-loader {line}")));
    assert_eq!(expected.len(), 2 * 70 * 20);
    for settings in [
        json!({"chip": "gfx942"}),
        json!({"chip": "gfx1100", "can_register": false}),
    ] {
        let ran = load_with(6, settings, &format!("--backend hip --device 1 {line}"));
        assert_eq!(sorted(ran.expect(0, &[])), expected);
    }
}

#[test]
fn auto_takes_the_amd_gpu_for_amds_code_through_whichever_version_is_loaded() {
    for (release, version) in [(5, "HIP 5.7"), (7, "HIP 7.0")] {
        let stats = load_with(release, json!({}), "--stats /dev/stdout a.elf").expect(0, &[]);
        assert!(stats.contains(version), "{stats}");
    }
}

#[test]
fn a_trap_or_a_fault_loses_no_line_whether_hip_aborts_or_returns() {
    for (release, ending, words) in [
        (6, "t", "trap"),
        (7, "t", "hipErrorLaunchFailure"),
        (7, "f", "hipErrorIllegalAddress"),
    ] {
        let stdout = load(release, &format!("a.elf {ending}")).expect(134, &[words]);
        assert_eq!(stdout.lines().count(), 20);
    }
}

#[test]
fn recursion_gets_the_allowance_on_top_and_a_size_that_hip_6_would_cut_is_refused() {
    for backend in ["hip", "sim"] {
        let load = |line| load_with(6, json!({}), &format!("--backend {backend} {line}"));
        load("a.elf deep").expect(40, &[]);
        load("--stack 1K a.elf deep").expect(134, &["stack"]);
        load("--stack 200K a.elf").expect(125, &["at most 127K"]);
    }
    load(6, "--stack 16K a.elf deep").expect(40, &[]);
    load(6, "--stack 17K a.elf").expect(125, &["17408 bytes", "HIP 6 would cut to 16K"]);
    load(7, "--stack 64K a.elf deep").expect(40, &[]);
}

#[test]
fn the_default_stack_grows_with_the_frames_as_far_as_hip_allows() {
    let folder = Folder::with(&[("a.c", include_str!("../../programs/startup/stack.c"))]);
    folder.succeed("gpuc-cc --offload-arch=gfx942 a.c");
    let descend = |release, depth| {
        let loader = format!("LD_PRELOAD=libamdhip64.so.{release} gpu-loader --backend hip");
        let line = format!("{loader} a.elf {depth}");
        run(&folder, json!({"chip": "gfx942"}), &line)
    };
    descend(7, 200).expect(0, &[]);
    descend(6, 100).expect(0, &[]);
    descend(6, 200).expect(134, &["stack overflow"]);
}

#[test]
fn a_failed_load_gives_hips_own_error_for_each_target() {
    let ran = load_with(6, json!({"chip": "gfx90a"}), "--backend hip a.elf");
    let error =
        "gfx942: no kernel image is available for execution on the device (hipErrorNoBinaryForGpu)";
    ran.expect(125, &[error, "gfx1100: no kernel", "--offload-arch=native"]);
}
