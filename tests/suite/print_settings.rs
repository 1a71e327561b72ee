//! The loader's settings for debugging with `printf`.

use crate::tools::Folder;

const SOURCE: &str = r#"
#include <gpuintrin.h>
#include <stdio.h>
int main(int argc, char **argv) {
    int block = __gpu_block_id_x(), thread = __gpu_thread_id_x();
    if (argc > 1) {
        printf("working");
        fflush(stdout);
        printf("...");
        if (argv[1][0] == 'e')
            fputs("error\n", stderr);
        return 0;
    }
    printf("one %d", block);
    putchar('.');
    printf("%*d\ntwo\n\nthree", 300, thread);
    puts(" too");
}"#;

fn text_of(block: u32, thread: u32) -> String {
    format!("one {block}.{thread:300}\ntwo\n\nthree too\n")
}

#[test]
fn each_line_gets_its_own_thread_however_it_was_built() {
    let folder = Folder::built(SOURCE);
    for schedule in ["converged", "random"] {
        let flags = format!("--printf-prefix --threads 33 --blocks 2 --schedule {schedule}");
        let output = folder.succeed(&format!("gpu-loader {flags} a.elf"));
        assert_eq!(output.lines().count(), 4 * 66);
        for (block, thread) in (0..66).map(|index| (index / 33, index % 33)) {
            let prefix = format!("[block ({block},0,0) thread ({thread},0,0)] ");
            let lines = output.split_inclusive('\n');
            let own: String = lines.filter_map(|it| it.strip_prefix(&prefix)).collect();
            assert_eq!(own, text_of(block, thread));
        }
    }
}

#[test]
fn a_line_with_no_end_still_appears_with_its_thread() {
    let folder = Folder::built(SOURCE);
    let [first, second] = [0, 1].map(|x| format!("[block (0,0,0) thread ({x},0,0)] "));
    let run = |rest: &str| folder.succeed(&format!("sh -c 'gpu-loader --printf-prefix {rest}'"));
    assert_eq!(run("a.elf dots"), format!("{first}working...\n"));
    assert_eq!(
        run("--threads 2 a.elf dots"),
        format!("{first}working\n{second}working\n{first}...\n{second}...\n")
    );
    assert_eq!(
        run("a.elf error 2>&1"),
        format!("{first}working\n{first}error\n{first}...\n")
    );
}

#[test]
fn only_the_chosen_threads_are_kept_and_a_flag_overrides_its_variable() {
    let folder = Folder::built(SOURCE);
    let loader = "gpu-loader --threads 40 --threads-y 2 --blocks 3";
    for line in [
        format!("{loader} --printf-threads 35 --printf-blocks 2-9 a.elf"),
        format!("env GPUC_PRINTF_THREADS='(35,1)' GPUC_PRINTF_BLOCKS=2 {loader} a.elf"),
        format!("env GPUC_PRINTF_THREADS=35 GPUC_PRINTF_BLOCKS=0 {loader} --printf-blocks 2 a.elf"),
    ] {
        assert_eq!(folder.succeed(&line), text_of(2, 35), "{line}");
    }
}

#[test]
fn both_streams_go_to_the_file_in_order() {
    let folder = Folder::built(SOURCE);
    for setting in [
        "gpu-loader --printf-file 'the log'",
        "env 'GPUC_PRINTF_FILE=the log' gpu-loader",
    ] {
        assert_eq!(folder.succeed(&format!("{setting} a.elf error")), "");
        assert_eq!(folder.read("the log"), "working...error\n");
    }
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    let folder = Folder::built(SOURCE);
    for (start, words) in [
        ("gpu-loader --printf-threads 3-1", "--printf-threads"),
        ("env GPUC_PRINTF_BLOCKS=x gpu-loader", "GPUC_PRINTF_BLOCKS"),
        ("env GPUC_PRINTF_PREFIX=2 gpu-loader", "GPUC_PRINTF_PREFIX"),
        ("gpu-loader --printf-file no/log", "no/log"),
        ("gpu-loader --printf-file /dev/full", "No space left"),
        ("gpu-loader --printf-file ./a.elf", "overwrite the image"),
        (
            "env GPUC_PRINTF_FILE=a.elf gpu-loader",
            "overwrite the image",
        ),
    ] {
        folder.fail(&format!("{start} a.elf"), 125, &[words]);
    }
}
