//! An AMD chip does not notice a stack overflow, so the code that `gpuc-cc` makes must.

use regex_lite::Regex;

use super::kernel::{CHIPS, Code};
use crate::tools::{Folder, stderr};

/// The deepest call needs 2,000 bytes more, in a function that has no check. The size of `later` is not
/// known yet when its caller is assembled.
const DESCENT: &str = r#"
#include <stdio.h>
#include <stdlib.h>
static int bottom(int at) __asm__("a \"$bottom\\");
__attribute__((noinline)) static int bottom(int at) { volatile char frame[2000]; return frame[1999 - at] = 1; }
int (*volatile pointer)(int);
#define DESCEND(name, last) __attribute__((noinline)) static int name(int depth, int at) { \
    volatile char frame[100]; \
    frame[at] = 1; \
    return depth ? name(depth - 1, at) + frame[at] : last(at) + frame[at]; }
DESCEND(directly, bottom)
DESCEND(indirectly, pointer)
int (*volatile ways[])(int, int) = {directly, indirectly};
int later(int);
int main(int argc, char **argv) {
  pointer = later;
  puts("before");
  int depth = atoi(argv[2]);
  return ways[*argv[1] == 'p'](depth, argc) != depth + 2;
}
int later(int at) { volatile char frame[2000]; return frame[1999 - at] = 1; }"#;

const MODULE: &str = r#"
__device__ __attribute__((noinline)) int bottom(int at) { volatile char frame[2000]; return frame[at] = 1; }
__device__ __attribute__((noinline)) int descend(int depth) {
  volatile char frame[200];
  frame[depth] = 1;
  return (depth ? descend(depth - 1) : bottom(threadIdx.x)) + frame[depth];
}
extern "C" __global__ void test(long *in, long *out) { *out = descend(*in); }"#;

fn module_for(folder: &Folder, chips: &str) -> Vec<Code> {
    folder.succeed(&format!("gpuc-c++ a.cu --offload-arch={chips}"));
    let image = std::fs::read(folder.path("a.elf")).unwrap();
    let entries = gpuc_image::read(&image).unwrap();
    Vec::from_iter(entries.iter().map(|it| Code(it.code.to_vec())))
}

/// The simulator would report an access beyond the stack in other words.
#[test]
fn a_program_names_an_overflow_before_it_happens() {
    let folder = Folder::with(&[("a.c", DESCENT)]);
    folder.succeed("gpuc-cc a.c --offload-arch=gfx90a,gfx942,gfx1100");
    for (target, way) in CHIPS
        .iter()
        .flat_map(|it| [(it, "direct"), (it, "pointer")])
    {
        let fits = |depth| {
            let chip = target.chip;
            let line = format!("gpu-loader --chip {chip} --stack 4K a.elf {way} {depth}");
            let output = folder.command(&line).output().unwrap();
            let message = stderr(&output);
            assert_eq!(output.stdout, b"before\n", "{line}: {message}");
            let is_named = message.contains("thread (0,0,0): stack overflow; look for endless");
            let status = if is_named { 134 } else { 0 };
            assert_eq!(output.status.code(), Some(status), "{line}: {message}");
            !is_named
        };
        // The search ends by trying the last depth that fits, and the first that does not.
        let deepest = Vec::from_iter(0..64).partition_point(|&depth| fits(depth));
        assert!((8..20).contains(&deepest), "{target:?} {way}: {deepest}");
    }
}

#[test]
fn a_module_that_needs_no_server_traps() {
    let folder = Folder::with(&[("a.cu", MODULE)]);
    for code in module_for(&folder, "gfx90a,gfx942,gfx1100") {
        assert_eq!(code.run(1, &[0]), [2]);
        code.assert_stops(1, &[10], &["trap", "__gpuc_stack_overflow"]);
        assert!(!String::from_utf8_lossy(&code.0).contains("__gpuc_mailbox"));
    }
}

#[test]
fn the_check_counts_in_the_units_of_llvms_stack_pointer_on_each_family() {
    let chips =
        "gfx9-generic,gfx906,gfx90c,gfx9-4-generic,gfx950,gfx10-1-generic,gfx1030,gfx1151,gfx1200";
    let folder = Folder::with(&[("a.cu", MODULE)]);
    for (code, chip) in module_for(&folder, chips).iter().zip(chips.split(',')) {
        std::fs::write(folder.path("code"), &code.0).unwrap();
        let text = folder.succeed("llvm-objdump --disassemble-symbols=_Z7descendi code");
        let number = |pattern| {
            let found = Regex::new(pattern).unwrap().captures(&text)?;
            u32::from_str_radix(&found[1], if found[0].contains("0x") { 16 } else { 10 }).ok()
        };
        let step = number(r"s_add\w+ s32, (?:s32, )?0x(\w+)").expect(&text);
        let shift = number(r"s_lshr_b32 s\d+, s32, (\d+)").unwrap_or(0);
        assert!((200..300).contains(&(step >> shift)), "{chip}: {text}");
    }
}
