//! Each header alone, and what a program pays for.

use std::fs;

use gpuc_toolchain::files;

use super::{driver, stdout};
use crate::tools::{Folder, prefix};

/// How the names of CUDA's headers start. They are C++.
const CUDA_HEADERS: [&str; 6] = ["cooperative_", "cuda", "device_", "math_", "mma", "vector_"];

#[test]
fn each_header_compiles_alone_and_twice_in_each_language() {
    let (folder, include) = (tempfile::tempdir().unwrap(), prefix().include());
    let mut sources = Vec::new();
    for header in files::below(&include).unwrap() {
        let name = header.strip_prefix(&include).unwrap().to_str().unwrap();
        let is_c = name.ends_with(".h") && (!name.contains('/') || name.starts_with("sys/"));
        let is_cuda = CUDA_HEADERS.iter().any(|start| name.starts_with(start));
        if is_c && !is_cuda {
            sources.push(folder.path().join(name.replace('/', "_") + ".c"));
            let text = format!("#include <{name}>\n").repeat(2) + "extern int not_empty;\n";
            fs::write(sources.last().unwrap(), text).unwrap();
        }
    }
    assert!(sources.len() > 20);
    // libc++'s own headers draw these. gpuc's may not.
    let excused = [
        "nullability-completeness",
        "c++20-extensions",
        "c++23-extensions",
    ];
    let sections = excused.map(|group| format!("[{group}]\nsrc:*/gpuc-libc++/*\n"));
    let mappings = folder.path().join("mappings");
    fs::write(&mappings, sections.concat()).unwrap();
    let suppress = format!("--warning-suppression-mappings={}", mappings.display());
    for language in [
        ["-xc", "-std=c99"],
        ["-xc", "-std=c23"],
        ["-xc++", "-std=c++17"],
    ] {
        for chip in ["--offload-arch=sm_70", "--offload-arch=gfx942"] {
            let strict = [
                "-fsyntax-only",
                "-Wall",
                "-Wextra",
                "-Wsystem-headers",
                "-Werror",
                &suppress,
                chip,
            ];
            stdout(driver().args(strict).args(language).args(&sources));
        }
    }
}

#[test]
fn the_cxx_headers_compile_together() {
    let library = prefix().libcxx();
    let mut names: Vec<_> = fs::read_dir(&library)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| library.join(name).is_file() && !name.contains(['.']))
        .filter(|name| !name.starts_with('_'))
        .map(|name| format!("#include <{name}>\n"))
        .collect();
    assert!(names.len() > 100);
    // <cwchar> so comes before <cstdio>, which it shares a name with.
    names.sort_by(|a, b| b.cmp(a));
    let folder = Folder::with(&[("all.cpp", &names.concat())]);
    folder.succeed("gpuc-cc -fsyntax-only -std=c++23 -w all.cpp");
}

#[test]
fn a_program_pays_for_errno_files_and_the_heap_only_if_it_uses_them() {
    let variables = |result: &str| {
        let text = format!(
            "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
             int main(int count, char **words) {{\n\
                 fprintf(count > 1 ? stdout : stderr, \"%ld\", strtol(*words, 0, 0));\n\
                 return fflush(0) + {result};\n\
             }}"
        );
        let ptx = Folder::with(&[("a.c", &text)]).succeed("gpuc-cc --emit=ptx a.c -o -");
        ["__gpuc_errno_table", "__gpuc_staging", "__gpuc_heap"].map(|name| ptx.contains(name))
    };
    assert_eq!(variables("0"), [false; 3]);
    assert_eq!(variables("errno + getchar()"), [true; 3]);
}

#[test]
fn an_aligned_memcpy_takes_at_most_a_sixth_of_a_byte_loop() {
    let folder = Folder::built(include_str!("../../../bench/programs/string_cost.c"));
    let [nothing, memcpy, byte_loop] = ["-", "c", "C"].map(|function| {
        folder.succeed(&format!("gpu-loader --stats stats.json a.elf {function} 0"));
        let stats: serde_json::Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
        stats["warp_instructions"].as_u64().unwrap()
    });
    assert!(
        6 * (memcpy - nothing) <= byte_loop - nothing,
        "{memcpy} and {byte_loop}, less {nothing}"
    );
}

#[test]
fn iso_c_keeps_its_own_timezone_variable_and_the_posix_strerror_r() {
    let text = r#"
        #include <stdio.h>
        #include <string.h>
        #include <time.h>
        long timezone = 7;
        int main(void) {
            char text[64];
            int hour = localtime(&(time_t){0})->tm_hour, status = strerror_r(2, text, sizeof text);
            printf("%d %ld %d %s", hour, timezone, status, text);
        }"#;
    let folder = Folder::with(&[("a.c", text)]);
    folder.succeed("gpuc-cc -std=c17 a.c");
    let output = folder.succeed("env TZ=ABC-3 gpu-loader a.elf");
    assert_eq!(output, "3 7 0 No such file or directory");
}

#[test]
fn stdout_can_seek_when_it_is_a_file_and_has_no_prefix() {
    let text = r#"
        #include <stdio.h>
        int main(void) {
            printf("size %s, body\n", "??");
            long size = ftell(stdout);
            return fseek(stdout, 5, SEEK_SET) != 0 || printf("%ld", size) < 0;
        }"#;
    let folder = Folder::built(text);
    folder.succeed("sh -c 'gpu-loader a.elf > output'");
    assert_eq!(folder.read("output"), "size 14, body\n");
    folder.fail("sh -c 'gpu-loader --printf-prefix a.elf > output'", 1, &[]);
}
