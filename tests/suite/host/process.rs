//! Exit statuses, children, options, and what the simulator lacks.

use std::sync::LazyLock;

use super::host;
use crate::attach::simulated::Ran;
use crate::tools::Folder;

pub const SOURCE: &str = include_str!("program.cu");
/// What `launch` prints for PTX of sm_90.
pub const LAUNCHED: &str = "cudaSuccess\ncudaSuccess\n901\n";
const OVERRUN: &str = "invalid 4-byte store";

/// It holds the program as `a.o` and `a.out`.
pub static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[("a.cu", SOURCE)]);
    folder.cuda("nvcc -arch=sm_90 -lineinfo -c a.cu");
    folder.cuda("nvcc -arch=sm_90 -cudart shared --no-device-link a.o");
    folder
});

fn run(arguments: &str) -> Ran {
    host(&BUILT, arguments)
}

#[test]
fn the_status_is_the_programs_own() {
    let ran = run("./a.out launch 7");
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.expect(7, &[]), LAUNCHED);
    run("a.out abort").expect(134, &["stopped by signal 6"]);
    run("./absent").expect(125, &["cannot run ./absent"]);
    run("--threads 2 ./a.out").expect(125, &["--threads", "--host"]);
}

#[test]
fn a_fault_is_reported_once_lasts_until_a_reset_and_fails_the_run() {
    let ran = run("./a.out overrun launch reset launch");
    assert_eq!(ran.stderr.matches(OVERRUN).count(), 1, "{}", ran.stderr);
    let failed = "cudaErrorIllegalAddress\n";
    let expected = format!("cudaSuccess\n{failed}0\n{failed}{failed}0\ncudaSuccess\n");
    let stdout = ran.expect(134, &["a.cu:11", "status 0, but the fault in ./a.out"]);
    // The thread's last error is still that of the copy before the reset.
    assert_eq!(
        stdout,
        expected + &LAUNCHED.replacen("cudaSuccess\n", failed, 1)
    );
}

#[test]
fn a_childs_fault_fails_the_run_and_is_shown_though_its_stderr_is_hidden() {
    let ran = run("sh -c './a.out overrun >/dev/null 2>&1; ./a.out launch'");
    assert_eq!(ran.stderr.matches(OVERRUN).count(), 1, "{}", ran.stderr);
    assert_eq!(ran.expect(134, &["in ./a.out: invalid"]), LAUNCHED);
}

#[test]
fn a_fork_cannot_use_its_parents_device() {
    let stdout = run("./a.out launch fork launch").expect(0, &["after a fork"]);
    assert_eq!(
        stdout,
        format!("{LAUNCHED}cudaErrorInitializationError\n{LAUNCHED}")
    );
}

/// The output's pipe stays open, and the test waits, for as long as any of them lives.
#[test]
fn a_timeout_ends_the_program_and_its_orphans() {
    let line = "--timeout 0.2 sh -c '(sleep 1000 &); sleep 1000'";
    run(line).expect(124, &["timed out after 0.2 s"]);
}

#[test]
fn the_options_choose_the_chip_and_the_number_of_devices() {
    assert_eq!(run("./a.out describe").expect(0, &[]), "1 of sm_90, 227\n");
    let stdout = run("--chip sm_120 --devices 2 ./a.out describe second launch").expect(0, &[]);
    assert_eq!(stdout, format!("2 of sm_120, 99\ncudaSuccess\n{LAUNCHED}"));
    let stdout = run("--chip sm_80 ./a.out launch").expect(125, &["[sm_90]", "--chip"]);
    assert!(stdout.starts_with("cudaErrorNoKernelImageForDevice\n"));
    run("--chip h100 ./a.out").expect(125, &["--chip h100", "sm_90"]);
}

#[test]
fn a_seed_repeats_a_random_run() {
    let turns =
        |seed| run(&format!("--schedule random --seed {seed} ./a.out turns")).expect(0, &[]);
    assert_eq!(turns(1), turns(1));
    assert_ne!(turns(1), turns(2));
}

#[test]
fn a_function_that_we_lack_fails_the_run_by_name() {
    let stdout =
        run("./a.out lacking").expect(125, &["cudaIpcGetMemHandle fails", "status 0, but"]);
    assert_eq!(stdout, "cudaErrorNotSupported\n".repeat(2));
}

#[test]
fn coverage_adds_up_the_lines_of_all_processes() {
    let line = "--coverage lines.info sh -c './a.out launch; ./a.out launch launch'";
    run(line).expect(0, &[]);
    let lines = BUILT.read("lines.info");
    let own = lines
        .split("end_of_record")
        .find(|it| it.contains("a.cu\n"));
    for count in ["DA:11,0\n", "DA:13,3\n", "DA:16,0\n"] {
        assert!(own.unwrap().contains(count), "no {count}: {lines}");
    }
    run("--coverage ./a.out launch").expect(125, &["would overwrite the program"]);
}
