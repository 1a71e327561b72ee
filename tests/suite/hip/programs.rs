//! An unedited program that clang has built, with AMD's own device library.

use std::sync::LazyLock;

use gpuc_tests::workspace;
use serde_json::json;

use super::{hipcc, library, run};
use crate::attach::simulated::Ran;
use crate::host::host;
use crate::offload::toolchains::quoted;
use crate::tools::Folder;

const MODULE: &str = r#"
#define __device__ __attribute__((device))
__device__ int made;
__attribute__((constructor)) __device__ void make() { *(volatile int *)&made = 40; }
extern "C" __attribute__((global)) void add(int *cell, long added) { *cell = made + added; }"#;

/// It holds `a.out`, which is linked with AMD's library of HIP 6, and `seven`.
static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let (folder, hipcc) = (
        Folder::with(&[("module.hip", MODULE)]),
        hipcc("gfx942,gfx1100"),
    );
    let source = quoted(workspace().join("tests/suite/hip/program.hip"));
    folder.succeed(&format!(
        "{hipcc} -Wall -Wextra -Werror -gline-tables-only -c {source} -o a.o"
    ));
    folder.succeed(&format!("{hipcc} a.o -Wl,--allow-shlib-undefined"));
    folder.succeed(&format!("c++ a.o {} -o seven", library(7)));
    folder
});

fn hosted(line: &str) -> Ran {
    host(&BUILT, line)
}

#[test]
fn variables_streams_graphs_and_the_devices_heap_work_on_both_wave_sizes() {
    for (option, chip) in [
        ("", "gfx942:sramecc+:xnack-, 64"),
        ("--chip gfx1100", "gfx1100, 32"),
    ] {
        let ran = hosted(&format!(
            "{option} ./a.out describe variables streams heap together"
        ));
        assert_eq!(ran.stderr, "");
        let (summed, allocated) = (3 * (0..384).sum::<u32>(), 2 * (0..70).sum::<u32>());
        let expected = format!("{chip} lanes, 256 threads, 1\n6 167\n{summed} 1\n{allocated}\n6\n");
        assert_eq!(ran.expect(0, &[]), expected);
    }
    let words = [
        "[gfx1100, gfx942] does not run on gfx90a",
        "--offload-arch=gfx90a",
    ];
    hosted("--chip gfx90a ./a.out variables").expect(125, &words);
}

#[test]
fn hips_printf_writes_what_glibcs_does_and_needs_pcie_atomics() {
    let on_host = hosted("./a.out formats").expect(0, &[]);
    let threads = (0..70).map(|it| format!("thread {it}"));
    let mut expected = Vec::from_iter(on_host.lines().map(String::from).chain(threads));
    expected.push("hipSuccess".into());
    expected.sort();
    for chip in ["gfx942", "gfx1100"] {
        let printed = hosted(&format!("--chip {chip} ./a.out print")).expect(0, &[]);
        assert_eq!(crate::attach::loader::sorted(printed), expected);
    }
    let refused = run(&BUILT, json!({"has_pcie_atomics": false}), "./a.out print");
    assert_eq!(
        refused.expect(0, &["PCIe atomics"]),
        "hipErrorIllegalState\n0\n"
    );
}

#[test]
fn a_fault_aborts_before_hip_7_and_lasts_until_a_reset_since() {
    let words = ["assertion `value == 0' failed", "trap"];
    assert_eq!(hosted("./a.out assert").expect(134, &words), "");
    let ran = hosted("./seven overrun");
    let words = ["program.hip:", "status 0, but the fault"];
    assert_eq!(ran.expect(134, &words), "hipErrorIllegalAddress\n");
}

#[test]
fn a_call_that_succeeds_clears_the_last_error_only_before_hip_7() {
    let (failed, none) = ("hipErrorLaunchFailure\n", "hipSuccess\n");
    let words = ["at most 256 threads"];
    assert_eq!(
        hosted("./a.out last").expect(0, &words),
        [failed, none, none].concat()
    );
    assert_eq!(
        hosted("./seven last").expect(0, &words),
        [failed, failed, none].concat()
    );
}

#[test]
fn a_reset_frees_memory_and_ends_streams_but_keeps_variables() {
    let stdout = hosted("./a.out reset").expect(0, &[]);
    assert_eq!(stdout, "6\nhipErrorInvalidValue\nhipErrorInvalidHandle\n");
}

#[test]
fn a_dynamic_stack_follows_the_limit_which_hip_6_cuts() {
    hosted("./a.out stack 1024 20").expect(134, &["stack"]);
    assert_eq!(hosted("./a.out stack 8192 20").expect(0, &[]), "20\n");
    hosted("./a.out stack 65536 150").expect(134, &["16K of stack and not 65536"]);
    assert_eq!(hosted("./seven stack 65536 150").expect(0, &[]), "150\n");
}

#[test]
fn a_module_is_a_bundle_or_a_code_object_and_its_constructors_run() {
    let flags = "-nogpuinc -nogpulib -fgpu-allow-device-init --offload-device-only module.hip";
    for (name, more) in [
        ("bundle", ""),
        ("packed", "--offload-compress"),
        ("bare", "--no-gpu-bundle-output"),
    ] {
        BUILT.succeed(&format!("{} {flags} {more} -o {name}", hipcc("gfx942")));
        assert_eq!(
            hosted(&format!("./a.out module {name}")).expect(0, &[]),
            "42 40\n"
        );
    }
    let bundle = std::fs::read(BUILT.path("bundle")).unwrap();
    std::fs::write(BUILT.path("cut"), &bundle[..bundle.len() / 2]).unwrap();
    let stdout =
        hosted("./a.out module cut module absent").expect(0, &["damaged", "cannot read absent"]);
    assert_eq!(stdout, "hipErrorInvalidImage\nhipErrorFileNotFound\n");
}

#[test]
fn a_function_that_we_lack_fails_the_run_by_name() {
    let stdout =
        hosted("./a.out lacking").expect(125, &["hipIpcGetMemHandle fails", "status 0, but"]);
    assert_eq!(stdout, "hipErrorNotSupported\n");
}

#[test]
fn a_report_cannot_control_the_terminal() {
    let stderr = hosted("./a.out module \x1b[2J").stderr;
    assert!(stderr.contains("cannot read \\x1B[2J"), "{stderr:?}");
}
