//! The host library and its hooks, on a machine without PCIe atomics.

use std::sync::LazyLock;

use gpuc_tests::workspace;
use serde_json::{Value, json};

use super::{hipcc, host_library, library, run};
use crate::attach::simulated::Ran;
use crate::offload::toolchains::{HIP, including, quoted};
use crate::tools::{Folder, prefix};

fn source(name: &str) -> String {
    quoted(workspace().join("tests/suite/hip").join(name))
}

/// It holds `hooked.hip` as `6` and `7`, for those versions.
static HOOKED: LazyLock<Folder> = LazyLock::new(|| {
    let (folder, hipcc, header) = (Folder::with(&[]), hipcc("gfx1100"), including("printf.h"));
    folder.succeed(&format!(
        "{hipcc} -Wall -Wextra -Werror {header} -c {}",
        source("hooked.hip")
    ));
    for release in [6, 7] {
        folder.succeed(&format!(
            "c++ hooked.o {} {} -o {release}",
            library(release),
            host_library()
        ));
    }
    folder
});

static MODULES: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    let [kernels, hsa, program] = ["kernels.c", "hsa.c", "modules.c"].map(source);
    folder.succeed(&format!(
        "gpuc-cc --offload-arch=gfx942 --emit=hsaco {kernels} -o kernels.hsaco"
    ));
    let folders = [
        HIP.include(),
        HIP.libraries().with_file_name("include"),
        prefix().host_include(),
    ];
    let includes = folders
        .map(|it| format!("-isystem {}", quoted(it)))
        .join(" ");
    let cc = format!("cc -std=gnu2x -Wall -Wextra -Werror -D__HIP_PLATFORM_AMD__ {includes}");
    folder.succeed(&format!(
        "{cc} -shared -fPIC {hsa} -o libhsa-runtime64.so.1"
    ));
    folder.succeed(&format!("{cc} {program} {} {}", library(7), host_library()));
    folder
});

fn run_on(folder: &Folder, mut settings: Value, line: &str) -> Ran {
    settings["has_pcie_atomics"] = false.into();
    run(folder, settings, line)
}

#[test]
fn each_launch_attaches_after_a_reset() {
    let expected = String::from_iter((1..=5).map(|it| format!("device {it}\nhost {it}\n")));
    for settings in [json!({}), json!({"can_register": false})] {
        assert_eq!(
            run_on(&HOOKED, settings, "./6 launches").expect(0, &[]),
            expected
        );
    }
}

#[test]
fn the_hooks_keep_the_programs_last_error() {
    for (release, last) in [(6, "hipSuccess"), (7, "hipErrorInvalidDevice")] {
        let stdout = run_on(&HOOKED, json!({}), &format!("./{release} errors")).expect(0, &[]);
        let errors = Vec::from_iter(stdout.lines().filter(|it| it.starts_with("hip")));
        assert_eq!(
            errors,
            ["hipErrorInvalidValue", "hipSuccess", last],
            "HIP {release}"
        );
    }
}

#[test]
fn nothing_is_stale_after_a_reset() {
    let expected =
        String::from_iter((0..5).map(|it| format!("kept {it}\n"))) + "hipErrorLaunchFailure\n";
    for (settings, case) in [
        (json!({"devices": 1}), "resets"),
        (json!({"devices": 2}), "resets"),
        (json!({"can_register": false}), "told"),
    ] {
        let ran = run_on(
            &MODULES,
            settings,
            &format!("GPUC_THREAD_STATE=1 ./a.out {case}"),
        );
        assert_eq!(ran.expect(0, &["__gpuc_no_server_is_attached"]), expected);
    }
}

/// OpenMP's header attaches an AMD device in this way.
#[test]
fn through_hsa_the_ring_is_fine_grained_and_the_clock_has_the_cards_rate() {
    let ran = run_on(
        &MODULES,
        json!({}),
        "LD_PRELOAD=./libhsa-runtime64.so.1 ./a.out hsa",
    );
    let expected = "pinned in the fine-grained pool\ndevice says 1\nunpinned\n25000000 Hz\n";
    assert_eq!(ran.expect(0, &[]), expected);
    run_on(&MODULES, json!({}), "./a.out hsa").expect(99, &["has not loaded libhsa-runtime64"]);
}
