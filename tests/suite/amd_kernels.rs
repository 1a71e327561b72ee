//! What AMD's code asks of HIP's runtime, as `llvm-readelf` reads it from the metadata.

use gpuc_tests::workspace;

use crate::tools::Folder;

/// A frame of 10,000 bytes that only a pointer reaches.
const INDIRECT: &str = "
#include <stdio.h>
static int large(int at) { volatile char frame[10000]; frame[at] = 5; return frame[at]; }
static int (*volatile pointer)(int) = large;
int main(int argc, char **argv) { return printf(\"%d\\n\", pointer(argc)) != 2; }";

const UNPROVEN: &str = "
#include <assert.h>
#include <stdlib.h>
__attribute__((noinline)) static int traps(int n) { if (n > 5) __builtin_trap(); return n; }
__attribute__((noinline)) static int hints(int n) { __asm__ volatile(\"s_nop 0\"); return traps(n); }
int main(int argc, char **argv) { void *volatile it = malloc(argc); assert(it); return hints(argc); }";

const LANES: &str = r#"
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
int main() {
  int *cell = (int *)malloc(sizeof *cell);
  *cell = threadIdx.x;
  int last = __shfl(*cell, warpSize - 1), count = __popcll(__ballot(1));
  printf("%d %d %d\n", warpSize, count, last);
  free(cell);
}"#;

/// The metadata of each of an image's code objects.
fn metadata(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.succeed(&format!("gpuc-cc {arguments}"));
    let image = std::fs::read(folder.path("a.elf")).unwrap();
    let read = |entry: gpuc_image::Entry| {
        std::fs::write(folder.path("code"), entry.code).unwrap();
        folder.succeed("llvm-readelf --notes code")
    };
    gpuc_image::read(&image)
        .unwrap()
        .into_iter()
        .map(read)
        .collect()
}

fn values<'a>(notes: &'a str, key: &str) -> Vec<&'a str> {
    let found = notes
        .lines()
        .filter_map(|it| Some(it.split_once(key)?.1.trim()));
    found.collect()
}

#[test]
fn code_without_recursion_asks_for_no_dynamic_stack_and_no_hostcall_buffer() {
    let folder = Folder::with(&[("a.c", UNPROVEN)]);
    let hello = format!("'{}'", workspace().join("examples/hello.c").display());
    for source in [&hello, "a.c"] {
        for notes in metadata(&folder, &format!("--offload-arch=gfx942,gfx1100 {source}")) {
            let flags = values(&notes, ".uses_dynamic_stack:");
            assert!(
                !flags.is_empty() && flags.iter().all(|it| *it == "false"),
                "{notes}"
            );
            assert!(!notes.contains("hidden_hostcall_buffer"), "{notes}");
        }
    }
}

#[test]
fn a_call_through_a_pointer_counts_its_targets_frame_and_asks_for_no_hostcall_buffer() {
    let notes = &metadata(
        &Folder::with(&[("a.c", INDIRECT)]),
        "--offload-arch=gfx942 a.c",
    )[0];
    let sizes = values(notes, ".private_segment_fixed_size:");
    assert!(
        sizes.iter().any(|it| it.parse::<u32>().unwrap() > 10_000),
        "{notes}"
    );
    assert!(values(notes, ".uses_dynamic_stack:").contains(&"true"));
    assert!(
        !notes.contains("hidden_hostcall_buffer") && !notes.contains("hidden_heap"),
        "{notes}"
    );
}

#[test]
fn waves_of_64_lanes_work_on_a_chip_that_has_32_by_default() {
    let folder = Folder::with(&[("a.hip", LANES), ("b.c", "int narrow(void) { return 1; }")]);
    let notes = &metadata(&folder, "--offload-arch=gfx1100 -mwavefrontsize64 a.hip")[0];
    let sizes = values(notes, ".wavefront_size:");
    assert!(
        !sizes.is_empty() && sizes.iter().all(|it| *it == "64"),
        "{notes}"
    );
    assert_eq!(
        folder.succeed("gpu-loader --threads 64 a.elf"),
        "64 64 63\n".repeat(64)
    );

    let older = "gpuc-cc --offload-arch=gfx1030 -mwavefrontsize64 b.c";
    folder.fail(older, 1, &["gfx1030", "without -mwavefrontsize64"]);
    folder.succeed("gpuc-cc --offload-arch=gfx1100 -c b.c");
    let mixed = "gpuc-cc --offload-arch=gfx1100 -mwavefrontsize64 a.hip b.o";
    folder.fail(mixed, 1, &["`narrow` for 32", "-mwavefrontsize64"]);
}
