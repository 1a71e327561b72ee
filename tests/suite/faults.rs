//! What goes wrong around a kernel. Each case ends with a message and a failing status, and what
//! was published is delivered.

use std::fs;
use std::io::Read;
use std::process::{Child, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::tools::{Folder, stderr};

const HEADERS: &str = "#include <errno.h>\n#include <fcntl.h>\n#include <stdio.h>\n\
                       #include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n";

/// More than a pipe holds. Then it makes a file, and spins.
const PRINTS_MUCH_AND_SPINS: &str = r#"
volatile long turns;
int main(void) {
    for (int line = 0; line < 300; ++line)
        printf("%999d\n", line);
    open("published", O_WRONLY | O_CREAT, 0600);
    for (;;)
        ++turns;
}"#;

fn built(source: &str) -> Folder {
    Folder::built(&format!("{HEADERS}{source}"))
}

fn spawn(folder: &Folder, line: &str) -> Child {
    let mut command = folder.command(line);
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    piped.spawn().unwrap()
}

fn kill(folder: &Folder, signal: &str, process: impl std::fmt::Display) {
    folder.succeed(&format!("sh -c 'kill -{signal} {process}'"));
}

fn worker_of(loader: &Child) -> String {
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", loader.id()));
    children.unwrap().trim().to_owned()
}

#[track_caller]
fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn assert_ends(output: &Output, status: i32, words: &str) {
    let message = stderr(output);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(message.contains(words), "no {words:?} in: {message}");
}

/// Returns once the program has published all that it prints, with none of that read.
fn with_all_published(folder: &Folder, options: &str) -> Child {
    let _ = fs::remove_file(folder.path("published"));
    let loader = spawn(folder, &format!("gpu-loader {options} a.elf"));
    eventually(|| folder.path("published").exists());
    loader
}

#[test]
fn a_signal_or_a_killed_worker_loses_nothing_that_a_slow_reader_has_yet_to_read() {
    let folder = built(PRINTS_MUCH_AND_SPINS);
    let expected: String = (0..300).map(|line| format!("{line:999}\n")).collect();
    for (signal, status, words) in [
        ("INT", 130, "stopped by signal 2"),
        ("TERM", 143, "stopped by signal 15"),
        ("KILL", 125, "worker process"),
    ] {
        let loader = with_all_published(&folder, "");
        match signal {
            "KILL" => kill(&folder, signal, worker_of(&loader)),
            _ => kill(&folder, signal, loader.id()),
        }
        let output = loader.wait_with_output().unwrap();
        assert_ends(&output, status, words);
        assert!(output.stdout == expected.as_bytes());
    }
}

#[test]
fn a_reader_that_has_stopped_cannot_hold_off_a_timeout_or_a_signal() {
    let folder = built(PRINTS_MUCH_AND_SPINS);
    let timed = spawn(&folder, "gpu-loader --timeout 2 a.elf");
    let joined = spawn(&folder, "sh -c 'exec gpu-loader --timeout 2 a.elf 2>&1'");
    let other = built(PRINTS_MUCH_AND_SPINS);
    let [once, twice] = [(); 2].map(|()| with_all_published(&other, ""));
    for (signal, loader) in [("TERM", &once), ("INT", &twice), ("TERM", &twice)] {
        kill(&folder, signal, loader.id());
    }
    for (mut loader, status, words) in [
        (twice, 143, "before all its output was written"),
        (once, 143, "nothing has read its output for 10 s"),
        (timed, 124, "nothing has read its output for 10 s"),
        (joined, 124, ""),
    ] {
        eventually(|| loader.try_wait().unwrap().is_some());
        assert_ends(&loader.wait_with_output().unwrap(), status, words);
    }
}

#[test]
fn a_closed_stdout_is_an_error_only_for_a_program_that_writes_to_it() {
    let folder = built("int main(int n, char **v) { fputs(\"text\", n > 1 ? stdout : stderr); }");
    let words = ["cannot write to stdout", "Bad file descriptor"];
    folder.fail("sh -c 'gpu-loader a.elf write >&-'", 125, &words);
    folder.fail("sh -c 'gpu-loader a.elf write <&- >&-'", 125, &words);
    folder.fail("sh -c 'gpu-loader a.elf <&- >&-'", 0, &["text"]);
}

#[test]
fn a_killed_loader_leaves_no_command_running() {
    let folder = built("int main(void) { system(\"echo started; exec sleep 100\"); }");
    let mut loader = spawn(&folder, "gpu-loader a.elf");
    let mut pipe = loader.stdout.take().unwrap();
    pipe.read_exact(&mut [0; 8]).unwrap();
    loader.kill().unwrap();
    loader.wait().unwrap();
    // The command has the pipe too, so that ends only when the command does.
    let reader = std::thread::spawn(move || pipe.read_to_end(&mut Vec::new()));
    eventually(|| reader.is_finished());
}

#[test]
fn a_stack_overflow_is_named_and_loses_no_text() {
    let source = "int down(int n) { volatile int frame[50]; frame[n % 50] = n; \
                  return n ? down(n + 1) + frame[0] : 0; }\n\
                  int main(int n, char **v) { puts(\"before\"); return down(n); }";
    let output = built(source).command("gpu-loader a.elf").output().unwrap();
    assert_ends(&output, 134, "stack overflow");
    assert_eq!(output.stdout, b"before\n");
}

#[test]
fn running_out_of_file_descriptors_is_reported_by_the_loader_or_to_the_program() {
    let source = "int main(void) { while (open(\"a.c\", O_RDONLY) >= 0) {}\n\
                  printf(\"%d\", errno == EMFILE); return 3; }";
    let folder = built(source);
    let mut statuses = Vec::new();
    for limit in 4..50 {
        let line = format!("sh -c 'ulimit -n {limit}; exec gpu-loader a.elf'");
        let output = folder.command(&line).output().unwrap();
        match output.status.code() {
            Some(3) => assert_eq!(output.stdout, b"1"),
            _ => assert_ends(&output, 125, "ulimit -n"),
        }
        statuses.extend(output.status.code());
    }
    statuses.dedup();
    assert_eq!(statuses, [125, 3]);
}

#[test]
fn a_kernel_that_scribbles_over_the_mailboxes_is_stopped() {
    let source = r#"
    extern struct { volatile long *slots, *stamps, *read_position; } __gpuc_mailbox;
    int main(int argc, char **argv) {
        volatile long *stamps = __gpuc_mailbox.stamps, *start = __gpuc_mailbox.read_position;
        puts("before");
        fflush(stdout);
        long next = start[0], value = atol(argv[2]);
        switch (argv[1][0]) {
        case 'a': for (volatile long *at = start; at < __gpuc_mailbox.slots + 512; ++at) *at = value; break;
        case 's': stamps[next] = value; break;
        case 'p': start[0] = value; break;
        case 'r': __gpuc_mailbox.slots[16 * next] = value, __threadfence_system(), stamps[next] = next << 3 | 3;
        }
        for (volatile int turns = 0; argc > 3;)
            ++turns;
    }"#;
    let fence = "#define __threadfence_system() __atomic_thread_fence(__ATOMIC_SEQ_CST)";
    let folder = built(&format!("{fence}{source}"));
    for damage in ["all 0", "all -1", "stamp 7777", "position 0", "record -1"] {
        for then in ["", "spin"] {
            let line = format!("gpu-loader --timeout 30 --mailbox 4K a.elf {damage} {then}");
            let output = folder.command(&line).output().unwrap();
            assert_ends(&output, 125, "overwritten the mailbox");
            assert_eq!(output.stdout, b"before\n", "{line}");
        }
    }
}

#[test]
fn sizes_beyond_the_limits_are_refused_at_once() {
    let source = r#"
    char long_name[200000];
    int main(int argc, char **argv) {
        if (argc > 2)
            return printf(argv[1], atoi(argv[2]), 7), 0;
        memset(long_name, ':', sizeof long_name - 1);
        printf("%d", remove(long_name) == -1 && errno == ENAMETOOLONG);
        printf("%d", system(long_name) == -1 && errno == E2BIG);
    }"#;
    let folder = built(source);
    assert_eq!(folder.succeed("gpu-loader a.elf"), "11");
    let widest = folder.succeed("gpu-loader a.elf %*d 16777216");
    assert_eq!(widest.len(), 16 << 20);
    for flags in ["", "--printf-prefix"] {
        for format in ["%*d", "%-*d", "%.*d", "%.*f"] {
            let line = format!("gpu-loader --threads 64 {flags} a.elf {format} 2000000000");
            folder.fail(&line, 125, &["thread (", "16 MiB"]);
        }
    }
}
