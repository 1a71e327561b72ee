//! `-include gpuc/printf.h`, with no device link.

use std::fs::{self, File};
use std::time::{Duration, Instant};

use gpuc_tests::workspace;
use serde_json::json;

use super::toolchains::*;
use crate::tools::{Folder, in_toolkit, prefix, stderr};

const TRAP: &str = "__gpuc_no_server_is_attached";
const TRACE: &str =
    "before\nthread 0: 0.375 is small\nthread 1: 0.750 is small\nthread 2: 1.125 is large\nafter\n";

#[test]
fn the_example_prints_in_order_with_the_host_and_reports_its_assertion() {
    let folder = Folder::with(&[]);
    let flags = format!("{NVCC_FLAGS} --keep");
    make(&folder, "trace-nvcc", &quoted(CUDA.tool("nvcc")), &flags);
    let names = symbols(&folder, "trace.sm_90.cubin");
    assert_names(&names, &[TRAP], &["vprintf", "__assertfail"]);
    assert_eq!(run_hosted(&folder, "./trace-nvcc").expect(0, &[]), TRACE);
    let words = [
        "trace.cu:7: void halve(float, int): block (0,0,0) thread (0,0,0): Assertion `steps > 0' failed",
        "unspecified launch failure",
    ];
    assert_eq!(
        run(&folder, "./trace-nvcc fail").expect(1, &words),
        "before\nafter\n"
    );
}

#[test]
fn the_example_for_hip_needs_none_of_its_host_calls() {
    let folder = Folder::with(&[]);
    let hipcc = format!("{} --driver-mode=g++ --hip-link", clang_for_amd());
    make(&folder, "trace-hip", &hipcc, "-Wall -Wextra -Werror");
    folder.succeed(&format!(
        "{} --dump-section .hip_fatbin=bundle trace-hip",
        llvm("llvm-objcopy")
    ));
    folder.succeed(&format!(
        "{} --unbundle --type=o --targets=hipv4-amdgcn-amd-amdhsa--gfx942 --input=bundle --output=code",
        llvm("clang-offload-bundler")
    ));
    assert_names(&symbols(&folder, "code"), &[TRAP], &[]);
    assert_no_hostcall(&folder, "code", "halve");
    assert_hooked(&folder, "trace-hip");
    assert_eq!(run_hosted(&folder, "./trace-hip").expect(0, &[]), TRACE);
    // HIP 6 aborts.
    run(&folder, "./trace-hip fail").expect(134, &["Assertion `steps > 0' failed"]);
}

#[test]
fn formats_come_out_as_from_glibc_through_any_ring() {
    let folder = Folder::with(&[]);
    let arguments = format!("-Xcompiler -Wno-format {}", source("programs/formats.cu"));
    let sorted = |line| {
        let output = run(&folder, line).expect(0, &[]);
        let mut lines: Vec<_> = output.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    // The first lacks `redux`, and the last has the writer in line.
    for chip in ["75", "90", "90a"] {
        let target = format!("-gencode arch=compute_{chip},code=compute_{chip} ");
        folder.succeed(&nvcc("printf.h", &arguments).replace("-arch=sm_90 ", &target));
        let expected = sorted("./a.out host");
        assert_eq!(expected.len(), 11 * 40 + 26);
        assert_eq!(sorted("./a.out"), expected, "sm_{chip}");
        assert_eq!(sorted("GPUC_MAILBOX=4K ./a.out"), expected, "sm_{chip}");
    }
}

/// The three share one build.
#[test]
fn a_program_of_several_parts_attaches_by_itself() {
    let folder = Folder::with(&[]);
    let [plugin, program] = ["plugin", "runtime"].map(|it| source(&format!("programs/{it}.cu")));
    folder.succeed(&nvcc(
        "printf.h",
        &format!("-std=c++11 -c -Xcompiler -fPIC {plugin}"),
    ));
    folder.succeed(&nvcc(
        "printf.h",
        &format!("--no-device-link {program} plugin.o"),
    ));
    folder.succeed(&nvcc(
        "printf.h",
        "--no-device-link -shared plugin.o -o first.so",
    ));
    fs::copy(folder.path("first.so"), folder.path("second.so")).unwrap();

    each_launch_attaches_after_a_reset_or_on_another_device_and_each_wait_flushes(&folder);
    another_file_and_two_loaded_libraries_each_print(&folder);
    a_launch_that_no_hook_sees_traps_in_a_function_that_says_why(&folder);
}

fn each_launch_attaches_after_a_reset_or_on_another_device_and_each_wait_flushes(folder: &Folder) {
    assert_hooked(folder, "a.out");
    let expected: String = (1..=7)
        .map(|it| format!("device {it}\nhost {it}\n"))
        .collect();
    for settings in [json!({}), json!({"can_register": false})] {
        let line = format!("{} ./a.out launches", assignment(settings));
        assert_eq!(run(folder, &line).expect(0, &[]), expected);
    }
}

fn another_file_and_two_loaded_libraries_each_print(folder: &Folder) {
    let expected: String = (0..=4).map(|it| format!("plugin {it}\n")).collect();
    assert_eq!(run(folder, "./a.out plugins").expect(0, &[]), expected);
}

fn a_launch_that_no_hook_sees_traps_in_a_function_that_says_why(folder: &Folder) {
    let output = run(folder, "./a.out unattached").expect(0, &[TRAP]);
    assert_eq!(output, "unspecified launch failure\n");
}

#[test]
fn a_line_appears_before_a_trap_and_during_a_hang() {
    let folder = Folder::with(&[]);
    let source = quoted(workspace().join("bench/programs/last_words.cu"));
    folder.succeed(&nvcc("printf.h", &source));
    assert_eq!(run(&folder, "./a.out trap").expect(1, &[]), "last words\n");

    let output = File::create(folder.path("output")).unwrap();
    let mut hanging = command(&folder, "./a.out hang")
        .stdout(output)
        .spawn()
        .unwrap();
    let start = Instant::now();
    while folder.read("output").is_empty() && start.elapsed() < Duration::from_secs(90) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let was_running = hanging.try_wait().unwrap().is_none();
    // `timeout` passes this signal on.
    folder.succeed(&format!("sh -c 'kill {}'", hanging.id()));
    hanging.wait().unwrap();
    assert!(was_running);
    assert_eq!(folder.read("output"), "last words\n");
}

/// Compiles for the device alone, and returns what `ptxas` says. It can loop for ever under `setmaxnreg`.
#[track_caller]
fn assemble(folder: &Folder, arguments: &str) -> String {
    let nvcc = in_toolkit("nvcc");
    let line = format!("timeout 120 {nvcc} -Xptxas -v -o code {arguments}");
    let output = folder.command(&line).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    stderr(&output)
}

fn sass(folder: &Folder) -> String {
    folder.cuda("nvdisasm -c code")
}

/// The number that directly follows each `prefix`, where one does.
fn numbers_after(prefix: &str, text: &str) -> impl Iterator<Item = u32> {
    let parts = text.split(prefix).skip(1);
    parts.filter_map(|rest| {
        rest.split(|it: char| !it.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

#[test]
fn it_keeps_setmaxnreg_and_leaves_wgmma_asynchronous_where_cudas_printf_does_not() {
    let folder = Folder::with(&[]);
    let hopper = format!("-arch=sm_90a -cubin {}", source("programs/hopper.cu"));
    assert!(assemble(&folder, &hopper).contains("are serialized"));

    let ours = format!("{hopper} {}", including("printf.h"));
    let said = assemble(&folder, &ours);
    assert!(!said.contains("Performance Loss"), "{said}");
    let code = sass(&folder);
    assert_eq!(code.matches("USETMAXREG").count(), 2);
    // ptxas does not hold a callee to the producer's 24 registers, of which it reserves two.
    let (_, callees) = code.split_once("\n$").unwrap();
    assert!(callees.contains("NANOSLEEP"));
    let highest = numbers_after("R", callees).max().unwrap();
    assert!(highest < 22, "assert uses R{highest}");

    let said = assemble(&folder, &format!("{ours} -DGPUC_NO_SETMAXNREG"));
    assert!(!said.contains("Performance Loss"), "{said}");
    assert!(said.contains("send_printf"), "{said}");
}

#[test]
fn many_calls_take_32_registers_and_three_times_the_size_of_cudas() {
    let folder = Folder::with(&[]);
    let unrolled = ["printf", "assert"]
        .map(|it| quoted(workspace().join(format!("bench/programs/unrolled_{it}.cu"))));
    for program in unrolled
        .into_iter()
        .chain([source("programs/signatures.cu")])
    {
        let build = |flags: &str| {
            let said = assemble(&folder, &format!("-arch=sm_90 -c -w {flags} {program}"));
            (said, fs::metadata(folder.path("code")).unwrap().len())
        };
        let ((_, theirs), (said, ours)) = (build(""), build(&including("printf.h")));
        assert!(ours <= 3 * theirs, "{program}: {ours} bytes, for {theirs}");
        let registers = numbers_after("Used ", &said).max().unwrap();
        assert!(registers <= 32, "{program}: {said}");
        let spills = numbers_after("stack frame, ", &said).max().unwrap();
        assert_eq!(spills, 0, "{program}: {said}");
    }
}

/// The witness is the same program with a mask that `ptxas` can know nothing about.
#[test]
fn ptxas_checks_the_active_mask_as_it_does_one_from_memory() {
    let program = r#"
        #ifdef FROM_MEMORY
        __device__ volatile unsigned masks[1024];
        #define __activemask() masks[threadIdx.x]
        #endif
        #include <gpuc/printf.h>
        __global__ void print(int *in) {
            if (in[threadIdx.x])
                printf("%d\n", threadIdx.x);
        }"#;
    let folder = Folder::with(&[("a.cu", program)]);
    let headers = quoted(prefix().host_include());
    let [ours, witness] = ["", "-DFROM_MEMORY"].map(|flags| {
        assemble(
            &folder,
            &format!("-arch=sm_90 -cubin -I {headers} {flags} a.cu"),
        );
        let code = sass(&folder);
        [
            "BRA.DIV",
            "BRA.CONV",
            "WARPSYNC ",
            "WARPSYNC.",
            "MATCH.ANY",
            "REDUX.OR",
        ]
        .map(|form| (form, code.matches(form).count()))
    });
    assert_eq!(ours, witness);
}

#[test]
fn a_device_link_accepts_it_under_the_tightest_launch_bounds() {
    let (header, program) = (including("printf.h"), source("programs/signatures.cu"));
    assemble(
        &Folder::with(&[]),
        &format!("-arch=sm_90 -w -rdc=true -dlink {header} {program}"),
    );
}

#[test]
fn long_messages_arrive_whole_and_in_each_threads_order() {
    let folder = Folder::with(&[]);
    folder.succeed(&nvcc("printf.h", &source("programs/lengths.cu")));
    let text: String = (b'a'..b'a' + 23)
        .cycle()
        .take(2000)
        .map(char::from)
        .collect();
    let check = |output: String| {
        assert_eq!(output.lines().count(), 3 * 80);
        for thread in 0..80 {
            let long = match thread % 2 {
                0 => &text[100 - thread..],
                _ => &text[..940 + thread],
            };
            let start = format!("{thread} ");
            let own = output.lines().filter_map(|it| it.strip_prefix(&start));
            assert_eq!(own.collect::<Vec<_>>(), ["first", long, "last"]);
        }
    };
    for ring in ["", "GPUC_MAILBOX=4K"] {
        for seed in 1..=2 {
            let line = format!("{ring} {} ./a.out", assignment(random(seed, true)));
            check(run(&folder, &line).expect(0, &[]));
        }
    }
    let expression = vec!["\"0123456789abcdef\""; 128].join(" ");
    let words = ["thread (5,0,0): Assertion", &expression];
    check(run(&folder, "GPUC_MAILBOX=4K ./a.out fail").expect(1, &words));
}
