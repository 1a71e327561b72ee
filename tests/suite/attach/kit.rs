//! The GPU kit's way with a GPU, on small kits.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use gpuc_bench::{ALL, ON_GPU, ON_HOST, peers};
use gpuc_tests::check::Check;
use gpuc_tests::order::FIRST;
use gpuc_tests::program::Program;
use gpuc_tests::{Kit, prebuild, workspace};
use gpuc_toolchain::Cuda;
use serde_json::json;

use super::simulated::{self, Ran};
use crate::tools::{Folder, prefix};

/// A copy of a kit for sm_90, in another place than it was built in.
fn kit() -> Folder {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kit");
        let mut build = Command::new(env!("CARGO_BIN_EXE_gpuc-kit"));
        build.arg("build").args([prefix().root(), &folder]);
        build.args([
            "--arch",
            "sm_90",
            "ballots_from_activemask",
            "tests/empty.c",
            "tests/host/example_trace.cu",
        ]);
        Ran::of(&mut build).expect(0, &[]);
        folder
    });
    let folder = Folder::with(&[]);
    copy(&BUILT.join("."), &folder.path(""));
    folder
}

/// In another process, because a program cannot start while a fork of this one has it open for writing.
fn copy(from: &Path, to: &Path) {
    Ran::of(Command::new("cp").arg("-r").args([from, to])).expect(0, &[]);
}

/// Adds a test program, with a cubin if `arch` is given.
fn add(kit: &Folder, name: &str, source: &str, arch: Option<&str>) {
    fs::write(kit.path(&format!("tests/{name}")), source).unwrap();
    let image = format!("tests/{name}.0.elf");
    kit.succeed(&format!("gpuc-cc tests/{name} -o {image}"));
    if let Some(arch) = arch {
        let cuda = Cuda::find_or_fetch().unwrap();
        prebuild::add_cubins(&cuda, &kit.path(&image), arch, &[None]).unwrap();
    }
}

/// Checks the status, and that the report has these words in this order. Returns the report.
#[track_caller]
fn run(kit: &Folder, arguments: &str, status: i32, words: &[&str]) -> String {
    let mut command = simulated::command(kit, &format!("./gpuc-kit --backend cuda {arguments}"));
    let ran = Ran::of(command.envs([simulated::settings(json!({"images": kit.path("")}))]));
    assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
    let report = kit.read("report.md");
    let mut rest = report.as_str();
    for word in words {
        let found = rest.split_once(word);
        rest = found.unwrap_or_else(|| panic!("no {word:?}: {report}")).1;
    }
    report
}

#[test]
fn a_moved_kit_compiles_and_simulates_nothing_and_asks_its_question_first() {
    let kit = kit();
    let words = [
        "cubins and peers for sm_90",
        "Step 1, `tests/chip/ballots_from_activemask.c -O2 ::",
        "answered",
        "`tests/empty.c",
        "as simulated\n",
        "`bench/strings`: skipped",
    ];
    let report = run(&kit, "bench/strings tests/", 0, &words);
    assert!(!report.contains("compiled"), "{report}");

    fs::write(kit.path("tests/empty.c.0.0.sim"), "a line\n").unwrap();
    run(
        &kit,
        "empty.c",
        1,
        &["the simulated PTX prints something else"],
    );
}

#[test]
fn a_host_program_runs_by_itself_and_is_compared_with_its_simulated_run() {
    let kit = kit();
    run(
        &kit,
        "tests/host/",
        0,
        &["example_trace.cu", "as simulated\n"],
    );
    fs::write(kit.path("tests/host/example_trace.cu.0.0.sim"), "a line\n").unwrap();
    run(
        &kit,
        "tests/host/",
        1,
        &["the simulated PTX prints something else"],
    );
    let libraries = kit.succeed("env -u LD_LIBRARY_PATH ldd tests/host/example_trace.cu.0.out");
    assert!(
        libraries.contains("../../prefix/lib/libcudart.so.13"),
        "{libraries}"
    );
}

#[test]
fn the_report_names_what_the_driver_had_to_compile() {
    let kit = kit();
    add(&kit, "a.c", "// run:\nint main(void) {}", Some("sm_80"));
    let words = ["the driver compiled its PTX", "simulated on this machine"];
    run(&kit, "tests/a.c", 0, &words);
    fs::copy(kit.path("tests/a.c.0.elf"), kit.path("probe.elf")).unwrap();
    run(&kit, "tests/a.c", 0, &["cubins for sm_90 do not load here"]);
}

#[test]
fn a_hang_is_named_and_a_run_that_is_out_of_time_can_go_on() {
    let kit = kit();
    let program = "// run:\nvolatile int go;\nint main(void) {}\n\
        __attribute__((destructor)) static void end(void) { while (!go); }";
    add(&kit, "a.c", program, None);
    let tests = "// run:\n// varies: it has times\n#include <gpuc/test.h>\nvolatile int go;\n\
        TEST(A, Ends) {}\nTEST(A, Hangs) { while (!go); }";
    add(&kit, "b.c", tests, None);
    let filters = "--timeout 1 tests/a.c tests/b.c";
    let words = ["HUNG: timed out after 1 s in the destructors (kernel __gpuc_fini)"];
    let report = run(&kit, &format!("--budget 1 {filters}"), 1, &words);
    assert!(report.contains("`--from 2` goes on") && !report.contains("b.c"));
    let words = ["Step 2, `tests/b.c", "HUNG: A.Hangs timed out"];
    run(&kit, &format!("--from 2 {filters}"), 1, &words);
}

#[test]
fn a_gpus_lines_are_saved_under_its_name_and_each_that_differs_is_named() {
    let kit = kit();
    let program = "// run:\n// expected: a.expected\n#include <stdio.h>\n\
        int main(int argc, char **argv) { puts(argc > 1 ? argv[1] : \"add 1\\nmul wide 2\"); }";
    add(&kit, "a.c", program, None);
    let committed = "# Witness: the simulator\nadd 1\nmul wide 3\nsub 4\n";
    fs::write(kit.path("tests/a.expected"), committed).unwrap();
    let words = ["a.expected: mul wide, sub\n", "witness is the simulator"];
    run(&kit, "tests/a.c", 1, &words);
    assert_eq!(kit.read("a.details"), "mul wide\n");

    fs::rename(kit.path("a.expected"), kit.path("tests/a.expected")).unwrap();
    let words = ["passed", "witness is gpuc simulator (sm_90), CUDA 13.0"];
    run(&kit, "tests/a.c", 0, &words);
}

#[test]
fn a_benchmark_runs_the_programs_that_the_kit_carries() {
    let kit = kit();
    // The peers have CUDA's runtime linked in, which does not run on the simulator.
    for (route, text) in peers::ROUTES.iter().zip(["", "last words", "last words"]) {
        let program = route.program(&kit.path("bench"), "last_words.cu");
        fs::write(kit.path("script"), format!("#!/bin/sh\necho {text}\n")).unwrap();
        copy(&kit.path("script"), &program);
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let words = ["| CUDA | lost | lost |", "| libgpuc_nvcc.a | appears |"];
    let report = run(&kit, "bench/offload-last-words", 0, &words);
    assert!(!report.contains("compiled"), "{report}");
}

#[test]
fn a_carried_program_has_machine_code_and_finds_the_kits_library() {
    let (kit, cuda) = (kit(), Cuda::find_or_fetch().unwrap());
    let (source, route) = peers::all().last().unwrap();
    prebuild::peer(&cuda, &Kit(kit.path("")), source, route, "sm_90").unwrap();
    let moved = Folder::with(&[]);
    for part in ["bench", "prefix"] {
        fs::rename(kit.path(part), moved.path(part)).unwrap();
    }
    let program = route.program(&moved.path("bench"), source);
    let mut ldd = Command::new("ldd");
    let libraries = Ran::of(ldd.arg(&program).env_remove("LD_LIBRARY_PATH")).expect(0, &[]);
    let ours = moved.path("bench/../prefix/lib/libgpuc_host.so");
    assert!(libraries.contains(ours.to_str().unwrap()), "{libraries}");
    assert!(!libraries.contains("not found") && !libraries.contains("cudart"));
    let mut list = Command::new(cuda.tool("cuobjdump"));
    let cubins = Ran::of(list.arg("--list-elf").arg(program)).expect(0, &[]);
    assert!(cubins.contains("sm_90"), "{cubins}");
}

#[test]
fn each_name_in_the_order_is_that_of_a_test_or_a_benchmark() {
    let programs = Program::find_all(&workspace().join("tests/programs")).unwrap();
    let checks = (programs.iter()).flat_map(|it| Check::of(it, &Kit("kit".into()), "cuda"));
    let mut names = Vec::from_iter(checks.map(|check| format!("tests/{}", check.name)));
    names.extend(ALL.iter().map(|(name, _)| format!("bench/{name}")));
    for start in FIRST.iter().flat_map(|(_, starts)| *starts) {
        assert!(names.iter().any(|it| it.starts_with(start)), "{start}");
    }
    for name in ON_GPU.iter().map(|(name, _)| name).chain(ON_HOST) {
        assert!(names.contains(&format!("bench/{name}")), "{name}");
    }
}
