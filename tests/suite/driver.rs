//! `gpuc-cc` and `gpuc-c++` as a build system sees them.

use std::fs;

use crate::tools::{Folder, prefix};

const CALLS_ANSWER: &str =
    "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\\n\", answer()); }\n";
const ANSWER: &str = "int answer(void) { return 42; }\n";

fn ptx(source: &str) -> String {
    let folder = Folder::with(&[("a.c", source)]);
    folder.succeed("gpuc-cc a.c --emit=ptx -o -")
}

#[test]
fn make_builds_objects_an_archive_and_a_program() {
    let makefile = "CFLAGS = -O1 -g -fPIC -MMD --offload-arch=sm_80,gfx942\n\
                    a.elf: main.o libparts.a\n\t$(CC) -o $@ -L. -lparts main.o -lm\n\
                    libparts.a: answer.o unused.o\n\tar rc $@ $^\n";
    let folder = Folder::with(&[
        ("Makefile", makefile),
        ("main.c", CALLS_ANSWER),
        ("answer.c", ANSWER),
        (
            "unused.c",
            "#include <stdio.h>\n__attribute__((constructor)) void hello(void) { puts(\"linked\"); }",
        ),
    ]);
    folder.succeed("make CC=gpuc-cc");
    assert_eq!(folder.succeed("gpu-loader a.elf"), "42\n");
    assert!(folder.read("answer.d").starts_with("answer.o: answer.c"));
    let listing = folder.succeed("llvm-objdump --offloading a.elf");
    assert!(
        listing.contains("sm_80") && listing.contains("gfx942"),
        "{listing}"
    );

    folder.succeed("gpuc-cc main.o -Wl,--whole-archive libparts.a");
    assert_eq!(folder.succeed("gpu-loader a.elf"), "linked\n42\n");
    folder.fail(
        "gpuc-cc main.o answer.o --offload-arch=gfx90a",
        1,
        &["main.o", "gfx942", "gfx90a"],
    );
}

#[test]
fn a_missing_function_is_named_with_its_user() {
    let cxx = "namespace geo { int area(int, float); }\nint main() { return geo::area(1, 2); }";
    let folder = Folder::with(&[
        ("main.c", CALLS_ANSWER),
        ("b.cpp", cxx),
        ("answer.c", ANSWER),
    ]);
    for arch in ["sm_70", "gfx942"] {
        let words = ["undefined function `answer`", "`main`", "main.c"];
        folder.fail(&format!("gpuc-cc main.c --offload-arch={arch}"), 1, &words);
    }
    folder.fail("gpuc-c++ b.cpp", 1, &["geo::area(int, float)"]);
    folder.fail("gpuc-cc answer.c", 1, &["`main`"]);
    assert!(!folder.path("a.elf").exists());
}

#[test]
fn bad_command_lines_say_what_is_wrong() {
    let folder = Folder::with(&[
        ("a.c", ANSWER),
        ("notes.txt", "hello"),
        ("bad.c", "int x = ;"),
    ]);
    folder.succeed("cc -c a.c -o host.o");
    for (line, word) in [
        ("gpuc-cc", "no input files"),
        ("gpuc-cc missing.c", "missing.c"),
        ("gpuc-cc bad.c", "bad.c:1:9"),
        ("gpuc-cc notes.txt", "notes.txt"),
        ("gpuc-cc host.o", "no device code"),
        ("gpuc-cc a.c -lnothing", "libnothing.a"),
        ("gpuc-cc a.c --offload-arch=sm_52", "sm_70"),
        ("gpuc-cc a.c --offload-arch=gfx942 --emit=ptx", "NVIDIA"),
        (
            "gpuc-cc a.c --offload-arch=sm_70 --emit=hsaco",
            "one AMD chip",
        ),
        ("gpuc-cc a.c -o ./a.c", "both an input and the output"),
    ] {
        folder.fail(line, 1, &[word]);
    }
    assert_eq!(folder.read("a.c"), ANSWER);
}

#[test]
fn aliases_weak_symbols_and_overrides_link_as_on_a_host() {
    let source = "#include <stdio.h>\n\
        int absent(void) __attribute__((weak));\n\
        int real(void) { return 5; }\n\
        int other(void) __attribute__((alias(\"real\")));\n\
        int puts(const char *text) { return printf(\"mine: %s\\n\", text); }\n\
        int main(void) { puts(absent ? \"present\" : \"absent\"); return other() - 5; }";
    assert_eq!(
        Folder::built(source).succeed("gpu-loader a.elf"),
        "mine: absent\n"
    );
}

#[test]
fn a_source_with_crlf_and_a_byte_order_mark_builds() {
    let source = format!("\u{feff}{CALLS_ANSWER}{ANSWER}").replace('\n', "\r\n");
    let folder = Folder::with(&[
        ("café 1.c", &source),
        ("flags", "'café 1.c'\r\n-o 'an image'\r\n"),
    ]);
    folder.succeed("gpuc-cc @flags");
    assert_eq!(folder.succeed("gpu-loader 'an image'"), "42\n");
}

#[test]
fn a_program_holds_only_what_it_calls() {
    let empty = ptx("int main(void) {}");
    assert!(
        !empty.contains("__gpuc_mailbox") && !empty.contains("__gpuc_heap"),
        "{empty}"
    );

    let print = |statement| {
        ptx(&format!(
            "#include <stdio.h>\nint main(int n, char **v) {{ {statement} }}"
        ))
    };
    let ignored = print("printf(\"%d %f %s\", n, 1.0 / n, *v);");
    let used = print("return printf(\"%d %f %s\", n, 1.0 / n, *v);");
    assert!(used.contains("__gpuc_printf_length"));
    assert!(!ignored.contains("__gpuc_printf_length") && !ignored.contains("__gpuc_errno_table"));
}

#[test]
fn the_library_is_convergent_and_for_no_chip_in_particular() {
    let folder = Folder::with(&[]);
    fs::copy(prefix().library(), folder.path("libgpuc.a")).unwrap();
    folder.succeed("ar x libgpuc.a");
    let member = fs::read(folder.path("gpuc.o")).unwrap();
    let entries = gpuc_image::read(&member).unwrap();
    assert_eq!(entries.len(), 2);
    for entry in entries {
        fs::write(folder.path("library.bc"), entry.code).unwrap();
        let text = folder.succeed("llvm-dis library.bc -o -");
        assert!(!text.contains("target-cpu") && entry.arch == "gpuc-cc");
        // Each definition follows a comment that lists its attributes.
        let lines: Vec<_> = text.lines().collect();
        let printf = lines
            .iter()
            .position(|line| line.starts_with("define") && line.contains("@printf("));
        assert!(lines[printf.unwrap() - 1].contains("convergent"));
        let post = lines
            .iter()
            .position(|line| line.starts_with("define") && line.contains("post_listed"));
        assert!(lines[post.unwrap() - 1].contains("noinline"));
        // The wave size must not have been folded.
        assert_eq!(
            text.contains("@llvm.amdgcn.wavefrontsize()"),
            entry.triple.starts_with("amdgcn")
        );
    }
}

#[test]
fn a_moved_prefix_still_works() {
    let folder = Folder::with(&[("main.c", CALLS_ANSWER), ("answer.c", ANSWER)]);
    assert!(
        folder
            .command("cp -a")
            .arg(prefix().root())
            .arg("moved here")
            .status()
            .unwrap()
            .success()
    );
    folder.succeed("env 'moved here/bin/gpuc-cc' main.c answer.c");
    assert_eq!(
        folder.succeed("env 'moved here/bin/gpu-loader' a.elf"),
        "42\n"
    );
}
