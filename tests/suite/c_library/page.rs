//! Generates `docs/functions.md` from the headers and from the library's own call graph.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::process::Command;

use gpuc_toolchain::Llvm;

use super::{driver, prefix, source, stdout};

/// A header comes after those that it includes, so that each function is listed under its own.
const HEADERS: &str = "assert.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h inttypes.h locale.h stdbit.h stdio.h \
    stdlib.h malloc.h strings.h string.h time.h sys/time.h \
    sys/ioctl.h sys/mman.h sys/stat.h sys/statvfs.h sys/uio.h sys/utsname.h uchar.h unistd.h utime.h \
    setjmp.h signal.h wchar.h wctype.h math.h \
    fnmatch.h getopt.h langinfo.h libgen.h sched.h pthread.h search.h threads.h complex.h gpuc.h";
const STANDARD_HEADERS: &str = "complex.h ctype.h fenv.h inttypes.h locale.h math.h setjmp.h signal.h \
    stdio.h stdlib.h string.h threads.h time.h uchar.h wchar.h wctype.h";

/// What the headers declare only so that a program gets the linker's explanation.
const REFUSED: &str = "cnd_timedwait cnd_wait execl execle execlp execv execve execvp fork pclose popen \
    pthread_cond_timedwait pthread_cond_wait pthread_create pthread_exit thrd_create thrd_exit vfork";

const INTRODUCTION: &str = "\
# Functions

This page is generated from the headers and the library's call graph, and a test fails when they
disagree: `GPUC_UPDATE_DOCS=1 cargo test --release --test suite page` writes it again.
[libc.md](libc.md) says how the functions behave.

| Kind | Meaning |
|---|---|
| Device | Runs wholly on the device. The heap, locks and per-thread state post only their reports of misuse and exhaustion |
| Posts | Sends the host a record and goes on, or ends the program |
| May wait | Can wait for the host's answer. On a stream, only when its buffer is empty or full; on `stdout` and `stderr`, only to flush. `gpuc_host_post` waits only behind a backlog |
";

/// The functions that including `headers` declares, other than inline ones.
fn declared(mut clang: Command, headers: &str) -> BTreeSet<String> {
    let folder = tempfile::tempdir().unwrap();
    let includes: String = headers
        .split_whitespace()
        .map(|header| format!("#include <{header}>\n"))
        .collect();
    fs::write(folder.path().join("all.c"), includes).unwrap();
    let dump = stdout(
        clang
            .args(["-fsyntax-only", "-Xclang", "-ast-dump"])
            .arg(folder.path().join("all.c")),
    );
    let declarations = dump
        .lines()
        .filter(|line| line[1..].starts_with("-FunctionDecl"));
    let own =
        declarations.filter(|line| !line.contains(" implicit ") && !line.contains("' static"));
    own.filter_map(|line| line.split(" '").next()?.rsplit(' ').next())
        .map(str::to_owned)
        .collect()
}

/// One vendor's library.
struct Library {
    exports: BTreeSet<String>,
    /// What each function's body names.
    mentions: BTreeMap<String, BTreeSet<String>>,
}

impl Library {
    fn read_all(llvm: &Llvm) -> Vec<Self> {
        let folder = tempfile::tempdir().unwrap();
        stdout(
            Command::new(llvm.tool("llvm-ar"))
                .current_dir(&folder)
                .arg("x")
                .arg(prefix().library()),
        );
        let member = fs::read(folder.path().join("gpuc.o")).unwrap();
        let read = |entry: &gpuc_image::Entry| {
            fs::write(folder.path().join("library.bc"), entry.code).unwrap();
            Self::parse(&stdout(
                Command::new(llvm.tool("llvm-dis"))
                    .current_dir(&folder)
                    .args(["library.bc", "-o", "-"]),
            ))
        };
        gpuc_image::read(&member)
            .unwrap()
            .iter()
            .map(read)
            .collect()
    }

    fn parse(assembly: &str) -> Self {
        let (mut exports, mut mentions) = (BTreeSet::new(), BTreeMap::new());
        for definition in assembly.split("\ndefine ").skip(1) {
            let body = definition.split("\n}\n").next().unwrap();
            let is_end = |letter: char| !letter.is_alphanumeric() && !"_.$".contains(letter);
            let mut names = body
                .split('@')
                .skip(1)
                .filter_map(|rest| rest.split(is_end).next())
                .map(str::to_owned);
            let name = names.next().unwrap();
            if !body.starts_with("internal") && !body.starts_with("private") {
                exports.insert(name.clone());
            }
            mentions.insert(name, names.collect());
        }
        Self { exports, mentions }
    }

    /// What a function can reach, but through a name that contains one of `left_out`.
    fn reached<'a>(&'a self, function: &'a str, left_out: &[&str]) -> BTreeSet<&'a str> {
        let (mut reached, mut next) = (BTreeSet::new(), vec![function]);
        while let Some(name) = next.pop() {
            if !left_out.iter().any(|it| name.contains(it)) && reached.insert(name) {
                let mentions = self.mentions.get(name).into_iter().flatten();
                next.extend(mentions.map(String::as_str));
            }
        }
        reached
    }

    fn kind(&self, function: &str) -> &'static str {
        // The first five post only to report a fault. The last has nothing to post unless the call
        // has written, and such a call may wait anyway.
        let mut left_out = vec![
            "4heap",
            "__gpuc_lock_mutex",
            "__gpuc_once_begin",
            "__gpuc_thread_record",
            "warn_of_lost_seed",
            "19move_to_host_buffer",
        ];
        // A function that locks no stream may share the streams' formatter and scanner, but gives
        // them no stream.
        let locks = |name: &&str| name.ends_with("9next_turn");
        if !self.reached(function, &left_out).iter().any(locks) {
            left_out.extend(["9formatter3runKb1_", "5input6Narrow"]);
        }
        let reached = self.reached(function, &left_out);
        // These make every call that waits, and are never inlined.
        let waits = [
            "6system3ask",
            "5stdio6stream5flush",
            "9host_call4call",
            "9host_call4post",
        ];
        if reached
            .iter()
            .any(|name| waits.iter().any(|end| name.ends_with(end)))
        {
            "May wait"
        } else if reached.contains(gpuc_proto::symbols::MAILBOX) {
            "Posts"
        } else {
            "Device"
        }
    }
}

fn list<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_headers_the_exports_and_the_page_agree() {
    let llvm = Llvm::find_or_fetch().unwrap();
    let libraries = Library::read_all(&llvm);
    let (mut page, mut all) = (INTRODUCTION.to_owned(), BTreeSet::new());
    let refused = BTreeSet::from_iter(REFUSED.split_whitespace().map(str::to_owned));
    page += "\n## What there is\n\n| Header | Kind | Functions |\n|---|---|---|\n";
    for header in HEADERS.split_whitespace() {
        let own = &(&declared(driver(), header) - &all) - &refused;
        for kind in ["Device", "Posts", "May wait"] {
            let names = list(own.iter().filter(|name| libraries[0].kind(name) == kind));
            if !names.is_empty() {
                writeln!(page, "| `<{header}>` | {kind} | {names} |").unwrap();
            }
        }
        all.extend(own);
    }

    assert_eq!(libraries.len(), 2);
    for library in &libraries {
        assert_eq!(
            list(all.difference(&library.exports)),
            "",
            "declared, but not exported"
        );
        // A name with an underscore in front is for the compiler or the loader.
        let undeclared = library
            .exports
            .difference(&all)
            .filter(|name| !name.starts_with('_'));
        assert_eq!(list(undeclared), "", "exported, but not declared");
    }

    let mut host = Command::new(llvm.clang());
    host.arg("-std=c17");
    let standard = declared(host, STANDARD_HEADERS);
    let missing = standard.difference(&all);
    let missing = missing.filter(|name| !name.starts_with('_') && !refused.contains(*name));
    assert_eq!(list(missing), "", "in C17, but not declared");
    page += "\n## What is missing\n\nEvery other function of C17 is there. These would start, end or wake a thread or a process,\n";
    writeln!(
        page,
        "and are [link errors](locks.md#what-is-refused).\n\n{}",
        list(refused.iter())
    )
    .unwrap();

    let path = source("docs/functions.md");
    if std::env::var_os("GPUC_UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/functions.md is out of date; run this test with GPUC_UPDATE_DOCS=1"
    );
}
