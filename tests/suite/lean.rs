//! What the library adds to a program's code, and to its kernel's registers.

use crate::tools::Folder;

const SMALL_FILES: &str = include_str!("../../bench/programs/small_files.c");

/// It holds `a.ptx`.
fn linked(name: &str, source: &str) -> Folder {
    let folder = Folder::with(&[(name, source)]);
    folder.succeed(&format!(
        "gpuc-c++ -x {} {name} --emit=ptx -o a.ptx",
        if name == "a.c" { "c" } else { "c++" }
    ));
    folder
}

fn registers(folder: &Folder, kernel: &str) -> u32 {
    folder.usage("-arch=sm_90 a.ptx", kernel)[0]
}

/// How many functions have `name` in theirs.
fn copies(ptx: &str, name: &str) -> usize {
    // A declaration has its parenthesis on the next line.
    let definitions = ptx
        .lines()
        .filter(|it| it.starts_with(".func") && it.ends_with('('));
    definitions.filter(|it| it.contains(name)).count()
}

#[test]
fn a_program_that_writes_and_reads_a_file_has_10000_lines_and_64_registers() {
    let folder = linked("a.c", SMALL_FILES);
    let lines = folder.read("a.ptx").lines().count();
    assert!(lines <= 10_000, "{lines}");
    let registers = registers(&folder, "__gpuc_start");
    assert!(registers <= 64, "{registers}");
}

#[test]
fn a_kernel_that_allocates_and_frees_has_48_registers() {
    let folder = linked("a.c", include_str!("../../bench/programs/heap_once.c"));
    let registers = registers(&folder, "__gpuc_start");
    assert!(registers <= 48, "{registers}");
}

#[test]
fn a_kernel_that_only_prints_has_40_registers_and_128_bytes_of_stack() {
    let folder = linked("a.c", include_str!("../../bench/programs/printf_once.c"));
    for chip in ["sm_75", "sm_90"] {
        let [registers, stack] = folder.usage(&format!("-arch={chip} a.ptx"), "__gpuc_start");
        assert!(registers <= 40 && stack <= 128, "{registers}, {stack}");
    }
}

#[test]
fn every_use_of_the_formatter_and_of_the_scanner_shares_one_copy() {
    let source = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            FILE *file = fopen(argv[1], "w+");
            return printf(argv[2], argc) + snprintf(argv[3], 9, argv[4], argc) + fprintf(file, argv[5], argc)
                + sscanf(argv[6], argv[7], &argc) + fscanf(file, argv[8], &argc);
        }"#;
    let ptx = linked("a.c", source).read("a.ptx");
    for name in [
        "7lay_out",
        "9hex_float",
        "11hexadecimal",
        "9next_turn",
        "__gpuc_copy",
    ] {
        assert_eq!(copies(&ptx, name), 1, "{name}");
    }
}

#[test]
fn only_the_conversions_that_some_format_has_are_linked() {
    let with = |print: &str, scan: &str| {
        let source = format!(
            r#"#include <stdio.h>
            int main(int n, char **v) {{ return sprintf(v[0], "{print}", n) + sscanf(v[1], "{scan}", v[2]); }}"#
        );
        let folder = Folder::with(&[("a.c", &source)]);
        folder.succeed("gpuc-cc -w a.c --emit=ptx -o -")
    };
    let (few, more) = (with("%d", "%d"), with("%g %a %x", "%lf %ms"));
    for name in [
        "7lay_out",
        "9hex_float",
        "6binary",
        "11hexadecimal",
        "__gpuc_heap",
    ] {
        assert!(!few.contains(name) && more.contains(name), "{name}");
    }
}

#[test]
fn each_scanning_conversion_works_when_it_is_the_only_one() {
    for (format, input, expected) in [
        ("%li", "0x1f", "31"),
        ("%Ilu", "7", "7"),
        ("%1$ld", "-3", "-3ul"),
        ("%p", "(nil)", "0"),
        ("%lG", "2", "1ul << 62"),
        ("%[]a]", "a]b", "'a' | ']' << 8"),
        ("%%%C", "%b", "'b'"),
    ] {
        let source = format!(
            r#"#include <stdio.h>
            int main(void) {{
                unsigned long got = 1;
                return sscanf("{input}", "{format}", &got) != 1 || got != ({expected});
            }}"#
        );
        let folder = Folder::with(&[("a.c", &source)]);
        folder.succeed("gpuc-cc -w a.c -o a.elf");
        folder.succeed("gpu-loader a.elf");
    }
}

#[test]
fn a_test_image_has_one_kernel() {
    let source = "#include <gtest/gtest.h>\nTEST(Suite, Name) { EXPECT_EQ(1, 1); }";
    assert_eq!(
        linked("a.cpp", source)
            .read("a.ptx")
            .matches(".entry ")
            .count(),
        1
    );
}

#[test]
fn a_kernel_pays_nothing_for_the_library_calls_of_another() {
    let source = r#"#include <gpuintrin.h>
        #include <stdio.h>
        static int twice(int value) { return 2 * value; }
        int (*volatile chosen)(int) = twice;
        __gpu_kernel void heavy(char *text, double *value) { sscanf(text, "%lf", value); }
        __gpu_kernel void light(int *value) { *value = CALL(*value); }"#;
    for call in ["twice", "chosen"] {
        let folder = linked("a.c", &source.replace("CALL", call));
        let registers = registers(&folder, "light");
        assert!(registers <= 32, "{call}: {registers}");
    }
}
