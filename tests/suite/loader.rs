//! `gpu-loader` as a process.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::tools::{Folder, stderr};

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }";
const PRINTS_AND_SPINS: &str =
    "#include <stdio.h>\nvolatile long n;\nint main(void) { puts(\"started\"); for (;;) ++n; }";
const PRINTS_FOR_EVER: &str = "#include <stdio.h>\nint main(void) { for (;;) puts(\"again\"); }";

/// Starts a kernel that never ends, and returns once its first line has come through a pipe.
fn running(folder: &Folder) -> Child {
    let mut command = folder.command("gpu-loader --timeout 60 a.elf");
    let mut loader = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(loader.stdout.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert!(
        line.ends_with('\n') && loader.try_wait().unwrap().is_none(),
        "the line came only at the end"
    );
    loader
}

#[test]
fn lines_come_while_the_kernel_runs_and_a_killed_loader_leaves_no_worker() {
    let mut loader = running(&Folder::built(PRINTS_AND_SPINS));
    loader.kill().unwrap();
    loader.wait().unwrap();
    // The worker has the pipe too, so it ends only when the worker does.
    let (sender, ended) = std::sync::mpsc::channel();
    let mut pipe = loader.stdout.take().unwrap();
    std::thread::spawn(move || sender.send(pipe.read_to_end(&mut Vec::new())));
    assert!(ended.recv_timeout(Duration::from_secs(30)).is_ok());
}

#[test]
fn output_that_cannot_be_written_ends_the_kernel() {
    let folder = Folder::built(PRINTS_FOR_EVER);
    let mut loader = running(&folder);
    drop(loader.stdout.take());
    let output = loader.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(125));
    assert!(stderr(&output).contains("cannot write to stdout"));
    Folder::built(HELLO).fail(
        "sh -c 'gpu-loader a.elf > /dev/full'",
        125,
        &["No space left"],
    );
}

#[test]
fn stdout_and_stderr_keep_their_order_in_one_file() {
    let source = "#include <stdio.h>\nint main(void) { for (int n = 0; n < 999; ++n) fprintf(n % 3 ? stdout : stderr, \"%d\\n\", n); }";
    let expected: String = (0..999).map(|n| format!("{n}\n")).collect();
    assert_eq!(
        Folder::built(source).succeed("sh -c 'gpu-loader a.elf 2>&1'"),
        expected
    );
}

#[test]
fn a_fault_is_placed_by_file_and_line_through_inlined_code() {
    let source = "static int table[4];\n\
                  static void put(int *to, int index) { to[index] = 1; }\n\
                  int main(int n, char **v) { put(table, n + 8); return table[n]; }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.succeed("gpuc-cc -g a.c");
    folder.fail(
        "gpu-loader a.elf",
        134,
        &["`table`", "a.c:2:", "a.c:3:", "thread (0,0,0)"],
    );
}

#[test]
fn auto_says_in_one_line_that_it_simulates() {
    if ["/dev/nvidiactl", "/dev/kfd", "/dev/dxg"]
        .iter()
        .any(|path| Path::new(path).exists())
    {
        return eprintln!("skipped: this machine has a GPU");
    }
    let folder = Folder::built(HELLO);
    let output = folder
        .command("gpu-loader --backend auto a.elf")
        .output()
        .unwrap();
    assert_eq!(
        stderr(&output),
        "gpu-loader: no GPU found, so simulating on the CPU\n"
    );
    assert_eq!(output.stdout, b"hello\n");
    assert_eq!(
        stderr(&folder.command("gpu-loader a.elf").output().unwrap()),
        ""
    );
    folder.fail("gpu-loader --backend cuda a.elf", 125, &["NVIDIA"]);
    folder.fail("gpu-loader --backend hip a.elf", 125, &["--backend sim"]);
}

#[test]
fn bare_ptx_runs_and_another_protocol_is_refused_by_name() {
    let folder = Folder::with(&[("a.c", HELLO)]);
    let ptx = folder.succeed("gpuc-cc a.c --emit=ptx -o -");
    fs::write(
        folder.path("windows.ptx"),
        format!("\u{feff}{}", ptx.replace('\n', "\r\n")),
    )
    .unwrap();
    assert_eq!(folder.succeed("gpu-loader windows.ptx"), "hello\n");

    let write_with = |version| {
        let changed = format!("__gpuc_protocol[4] = {{{version}}}");
        let other = ptx.replace("__gpuc_protocol[4] = {4}", &changed);
        assert_ne!(other, ptx);
        fs::write(folder.path("other.ptx"), other).unwrap();
    };
    write_with(3);
    assert_eq!(folder.succeed("gpu-loader other.ptx"), "hello\n");
    for version in [2, 9] {
        write_with(version);
        let theirs = format!("protocol version {version}");
        let words = [&theirs, "speaks version 4", "rebuild it"];
        folder.fail("gpu-loader other.ptx", 125, &words);
    }
}

#[test]
fn what_cannot_run_gets_status_125_and_a_reason() {
    let folder = Folder::built(HELLO);
    folder.succeed("gpuc-cc -c a.c");
    folder.succeed("gpuc-cc a.c --offload-arch=gfx1030 -o amd.elf");
    let image = fs::read(folder.path("a.elf")).unwrap();
    fs::write(folder.path("cut.elf"), &image[..image.len() / 2]).unwrap();
    fs::write(folder.path("empty"), "").unwrap();
    let huge = fs::File::create(folder.path("huge")).unwrap();
    huge.set_len(1 << 40).unwrap();
    let (key, mut later) = (b"gpuc-format\0", image.clone());
    let value = image.windows(key.len()).position(|it| it == key).unwrap() + key.len();
    assert_eq!(std::mem::replace(&mut later[value], b'7'), b'2');
    fs::write(folder.path("later.elf"), later).unwrap();
    fs::write(folder.path("bad.ptx"), ".version 7.0\nnonsense").unwrap();
    for (arguments, word) in [
        ("", "IMAGE"),
        ("missing.elf", "; name a file that gpuc-cc has built"),
        ("empty", "it is empty; build it"),
        ("cut.elf", "; build it again"),
        ("a.c", "source file, build it"),
        ("a.o", "object file; link it"),
        (".", "folder; name the file"),
        ("/dev/zero", "device; name the file"),
        ("huge", "over 1 GiB; name the file"),
        ("/bin/sh", "no device code; build it"),
        ("amd.elf", "; build it with --offload-arch=sm_"),
        (
            "later.elf",
            "format 7, and this gpuc reads up to format 2; use a newer",
        ),
        ("bad.ptx", "line 2"),
        ("--blocks 2147483648 a.elf", "--blocks"),
        ("--heap 9T a.elf", "a heap is from"),
        ("--stack 1G a.elf", "at most"),
        ("--mailbox 2G a.elf", "1G"),
        ("--backend tpu a.elf", "possible values"),
        ("--threads 0 a.elf", "--threads"),
        ("--threads 64 --threads-y 64 a.elf", "at most 1024"),
        ("--mailbox 1K a.elf", "4K"),
        ("--timeout soon a.elf", "seconds"),
        ("--device 3 a.elf", "--device 3"),
        ("--stats no/folder.json a.elf", "no/folder.json"),
        ("--stats a.elf a.elf", "overwrite"),
        ("--no-such-flag a.elf", "--no-such-flag"),
    ] {
        folder.fail(&format!("gpu-loader {arguments}"), 125, &[word]);
    }
}
