//! OpenMP's target regions with `-lgpuc`, under LLVM's own `libomptarget` and device runtime.

use std::sync::LazyLock;

use gpuc_tests::workspace;
use gpuc_toolchain::OpenMp;
use serde_json::json;

use super::clang::{assert_our_math, assert_ours};
use super::toolchains::*;
use crate::attach::simulated::Ran;
use crate::tools::{Folder, prefix};

static OPENMP: LazyLock<OpenMp> = LazyLock::new(|| OpenMp::fetch(&CLANG).unwrap());

/// A cubin holds its PTX only if it has line information.
const FOR_THE_SIMULATOR: &str = "-gline-tables-only";
/// Without this, a runtime that finds no device runs the regions on the host, and the tests pass.
const NO_FALLBACK: &str = "OMP_TARGET_OFFLOAD=mandatory";

/// Makes the device runtime into the archive that clang 22 asks for, and returns the flags that link
/// it and the host's runtimes.
fn runtimes(folder: &Folder, triple: &str, target: &str) -> String {
    let (clang, bridge) = (quoted(CLANG.clang()), source("programs/openmp_bridge.c"));
    folder.succeed("touch empty.c");
    folder.succeed(&format!(
        "{clang} -std=gnu23 --target={triple} -nogpulib -nostdlibinc -fvisibility=hidden -O1 \
         -Xclang -mcode-object-version=none -c -emit-llvm {bridge} empty.c"
    ));
    let [link, ar] = ["llvm-link", "llvm-ar"].map(llvm);
    let device = quoted(OPENMP.device_runtime(target));
    folder.succeed(&format!("{link} openmp_bridge.bc {device} -o runtime.bc"));
    folder.succeed(&format!("{ar} rcs libompdevice.a runtime.bc"));

    let found = |folder| format!("-L {0} -Wl,-rpath={0}", quoted(folder));
    let [offload, llvm] = [OPENMP.libraries(), CLANG.root().join("lib")].map(found);
    // `libomptarget` would not look for LLVM there.
    format!(
        "{CLANG_FLAGS} -Xoffload-linker -L. --libomptarget-nvptx-bc-path=empty.bc {offload} {llvm} \
         -Wl,--no-as-needed -lLLVM-22"
    )
}

fn nvidias_runtimes(folder: &Folder) -> String {
    let runtimes = runtimes(folder, "nvptx64-nvidia-cuda", "nvptx-sm_90");
    format!("{runtimes} {FOR_THE_SIMULATOR}")
}

/// Builds `a.out` as the manual says.
fn build_in(folder: &Folder, arguments: &str) {
    let (clang, header) = (clang_for_nvidia(), including("libc.h"));
    let (libraries, runtimes) = (
        quoted(prefix().root().join("lib")),
        nvidias_runtimes(folder),
    );
    let mut clang = folder.command(&format!(
        "{clang} -O2 -fopenmp -foffload-lto --offload-arch=sm_90 {header} {arguments} \
         -L {libraries} -Wl,-rpath={libraries} -lgpuc -lgpuc_host -lm {runtimes}"
    ));
    Ran::of(clang.env("PATH", search_path())).expect(0, &[]);
}

fn built(program: &str, flags: &str) -> Folder {
    let language = match program.ends_with(".c") {
        true => "-std=gnu23",
        false => "--driver-mode=g++",
    };
    let (folder, program) = (Folder::with(&[]), source(&format!("programs/{program}")));
    build_in(&folder, &format!("{language} {flags} {program}"));
    folder
}

fn built_from(text: &str) -> Folder {
    let folder = Folder::with(&[("a.c", text)]);
    build_in(&folder, "-std=gnu23 a.c");
    folder
}

/// Runs `line` under `gpu-loader --host` with these options.
fn offload(folder: &Folder, options: &str, line: &str) -> Ran {
    run_hosted(folder, &format!("{options} env {NO_FALLBACK} {line}"))
}

fn output(folder: &Folder, line: &str) -> String {
    offload(folder, "", line).expect(0, &[])
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn the_example_for_nvidia_holds_our_functions_and_runs_with_glibcs_checked_names() {
    let folder = Folder::with(&[]);
    let flags = format!("{} -D_FORTIFY_SOURCE=2", nvidias_runtimes(&folder));
    make(&folder, "region-nvidia", &clang_for_nvidia(), &flags);
    let names = assert_ours(&folder, "region-nvidia.nvptx64.sm_90.img");
    assert_names(&names, &["post_parsed", "assertion_failed"], &[]);
    let expected = "before\n-0.852200849767189 has 16 digits\nthat is out of range\nafter\n";
    assert_eq!(output(&folder, "./region-nvidia"), expected);
    let unable = assignment(json!({"can_register": false}));
    let relayed = run(&folder, &format!("{unable} {NO_FALLBACK} ./region-nvidia"));
    assert_eq!(relayed.expect(0, &[]), expected);
}

#[test]
fn the_example_for_amd_holds_our_functions_and_not_the_runtimes() {
    let folder = Folder::with(&[]);
    let flags = runtimes(&folder, "amdgcn-amd-amdhsa", "amdgpu-gfx942");
    make(&folder, "region-amd", &clang_for_amd(), &flags);
    let names = assert_ours(&folder, "region-amd.amdgcn.gfx942.img");
    let ours = ["post_parsed", "assertion_failed", "__gpuc_set_up.kd"];
    assert_names(&names, &ours, &["__assert_fail_internal", "ompx9allocator"]);
    assert_names(
        &symbols(&folder, "-u region-amd"),
        &["gpuc_attach_with_hsa"],
        &[],
    );
}

/// The host's own run of the regions is the witness.
#[test]
fn teams_and_workers_print_and_allocate_with_no_false_alarm_under_any_schedule() {
    let folder = built("openmp_teams.c", "");
    let on_host = folder.succeed("env OMP_TARGET_OFFLOAD=disabled ./a.out");
    assert_eq!(on_host.lines().count(), 9);
    for schedule in [
        "",
        "--schedule random --seed 1",
        "--schedule random --seed 2",
    ] {
        let printed = offload(&folder, schedule, "./a.out").expect(0, &[]);
        assert_eq!(sorted(&printed), sorted(&on_host), "{schedule}");
    }
    // This needs the library's hints, in the PTX that the cubin holds.
    let overrun = offload(&folder, "", "GPUC_HEAP_CHECK=1 ./a.out overrun");
    overrun.expect(134, &["out of bounds", "heap block (4 bytes)"]);
}

#[test]
fn a_region_prints_under_unified_shared_memory() {
    let folder = built("openmp_unified.c", "");
    assert_eq!(output(&folder, "./a.out"), "usm\nafter\n");
}

#[test]
fn output_keeps_its_order_with_nowait_and_before_a_failed_assert_and_a_constructor_allocates() {
    let flags = "-DCTOR -w -Wl,--wrap=__tgt_target_kernel";
    let folder = built("openmp_order.cpp", flags);
    let printed = output(&folder, "./a.out 0");
    let inside = printed.strip_suffix("after\n").unwrap();
    assert_eq!(sorted(inside), ["i=0", "i=1", "i=2", "i=3"]);
    assert_eq!(output(&folder, "./a.out 1"), "in region\nafter taskwait\n");
    let failed = offload(&folder, "", "./a.out 2").expect(134, &["Assertion `m==77' failed"]);
    assert_eq!(failed, "last words\n");
    assert_eq!(output(&folder, "./a.out 3"), "7\n");
}

#[test]
fn constructors_run_once_before_a_copy_or_a_region_and_destructors_print() {
    let folder = built("openmp_lifetime.cpp", "");
    for (first, regions) in [("region", "1 2\n"), ("update", "1 5\n"), ("allocation", "")] {
        let printed = output(&folder, &format!("./a.out {first}"));
        let rest = printed.strip_prefix(&format!("made 1\nmade 2\n{}", regions.repeat(3)));
        let rest = rest.unwrap_or_else(|| panic!("{first}: {printed}"));
        assert_eq!(sorted(rest), ["freed 1", "freed 2"], "{first}");
    }
}

#[test]
fn the_hosts_standard_streams_work_in_a_region_and_its_other_files_are_refused() {
    let ran = offload(&built("openmp_host_stream.c", ""), "", "./a.out");
    assert_eq!((ran.status, &*ran.stderr), (0, "named\nheld\n"));

    let folder = built("openmp_streams.c", "");
    let ran = offload(&folder, "", "sh -c 'echo input | ./a.out'");
    assert_eq!(ran.stderr, "error\n");
    assert_eq!(ran.expect(0, &[]), "0 1 2\nread input\n");
    let ran = offload(&folder, "", "sh -c 'echo input | ./a.out file'");
    ran.expect(134, &["a FILE that the host has opened"]);
}

#[test]
fn a_region_starts_with_fresh_state_and_may_leave_its_file_open() {
    let folder = built_from(
        r#"
        #include <errno.h>
        int main(void) {
            for (int round = 0; round < 2; round++) {
        #pragma omp target
                {
                    FILE *file = fopen(round == 0 ? "first" : "second", "w");
                    fprintf(file, "%d %d\n", errno, rand());
                    errno = EDOM;
                }
            }
        }"#,
    );
    output(&folder, "./a.out");
    for name in ["first", "second"] {
        assert_eq!(folder.read(name), "0 1804289383\n");
    }
}

/// What `cuobjdump` says of regions with these bodies, and the most registers that a kernel has.
fn usage_of(bodies: &[&str]) -> (String, u32) {
    let region = |body| format!("#pragma omp target map(result)\n{{ {body} }}\n");
    let regions: String = bodies.iter().map(region).collect();
    let folder = built_from(&format!(
        "int main(int argc, char **) {{ long result = 0;\n{regions} return result; }}"
    ));
    let usage = folder.cuda("cuobjdump -res-usage a.out.nvptx64.sm_90.img");
    let counts = usage.split(" REG:").skip(1);
    let counts = counts.map(|rest| rest.split(' ').next().unwrap().parse::<u32>().unwrap());
    let most = counts.max().unwrap();
    (usage, most)
}

#[test]
fn a_region_that_prints_allocates_or_reads_a_file_uses_at_most_64_registers() {
    let (usage, registers) = usage_of(&[
        r#"printf("%d %f %s\n", argc, 1.0 / argc, "text"); result = printf("%d\n", argc);"#,
        "void *volatile block = malloc(argc); free(block);",
        r#"FILE *file = fopen("a", "w+"); fprintf(file, "%d", argc); fscanf(file, "%ld", &result);"#,
    ]);
    assert!(registers <= 64, "{usage}");
}

#[test]
fn a_region_that_formats_and_scans_only_strings_links_no_stream() {
    let body = r#"char text[9]; snprintf(text, 9, "%d", argc); sscanf(text, "%ld", &result);"#;
    let (usage, _) = usage_of(&[body]);
    assert!(
        usage.contains("4scan") && !usage.contains("4file"),
        "{usage}"
    );
}

#[test]
fn no_math_is_left_to_the_vendor_or_the_back_end_in_c_or_cxx() {
    for language in ["c", "c++"] {
        let arguments = format!("-fopenmp -x {language} {}", source("programs/math.c"));
        assert_our_math(&arguments, &["tgammaf", "exp2f", "log10f", "fmod"]);
    }
}

#[test]
fn the_names_that_glibcs_headers_use_behave_as_in_glibc() {
    let folder = Folder::with(&[]);
    let clang = format!("{} -std=gnu23 -fno-builtin", quoted(CLANG.clang()));
    let ours = quoted(workspace().join("offload/src/glibc.c"));
    // Symbolic, so that its functions call each other and not glibc's.
    folder.succeed(&format!(
        "{clang} -shared -fPIC -Wl,-Bsymbolic {ours} -o ours.so"
    ));
    folder.succeed(&format!("{clang} {}", source("programs/glibc_names.c")));
    folder.succeed("./a.out");
}

#[test]
fn a_region_has_posixs_calls_under_glibcs_large_and_checked_names() {
    let flags = "-D_FILE_OFFSET_BITS=64 -D_FORTIFY_SOURCE=2";
    let folder = built("openmp_posix.c", flags);
    assert_eq!(output(&folder, "./a.out"), "");
    super::posix::assert_each_thread_has_its_file(&folder);
}
