//! Functions with a branch over more than 128K of code.

use super::kernel::CHIPS;
use crate::tools::Folder;

/// `main` holds values in the registers that `far` must keep.
const TEMPLATE: &str = r#"
#define TEN(x) x x x x x x x x x x
#define DOZEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9) f(n##10) f(n##11)
#define FEW(f) DOZEN(f, 1) DOZEN(f, 2) f(3) f(4) f(5) f(6)
#define SOME(f) DOZEN(f, 1) DOZEN(f, 2) DOZEN(f, 3)
#define ALL(f) SOME(f) DOZEN(f, 4) DOZEN(f, 5) DOZEN(f, 6) DOZEN(f, 7) DOZEN(f, 8)
#define HOLD(i) int held##i; __asm__ volatile("s_mov_b32 %0, " #i : "=s"(held##i));
#define CHECK(i) { int seen; __asm__ volatile("v_mov_b32 %0, %1" : "=v"(seen) : "s"(held##i)); n += seen != i; }

// What the function does with its scalar registers.
#define LEAF(f) FEW(f)
#define CALLER(f) call();
#define CROWDED(f) ALL(f)
// What makes it long: many instructions, or a few that the back end expands.
#define PAUSES TEN(TEN(TEN(TEN(__builtin_amdgcn_s_sleep(0); __builtin_amdgcn_s_sleep(0); __builtin_amdgcn_s_sleep(0); __builtin_amdgcn_s_sleep(0);))))
#define QUOTIENTS { Wide x = wide; TEN(TEN(x = 3 / x; x = 5 / x;)) wide = x; }

typedef double Wide __attribute__((vector_size(64)));
volatile Wide wide = {1, 2, 3, 4, 5, 6, 7, 8};
__attribute__((noinline)) void call(void) { __asm__ volatile(""); }
__attribute__((noinline)) int far(int n) {
  REGISTERS(HOLD)
  if (n) { LENGTH n *= 7; }
  if (n > 100) __builtin_amdgcn_s_sleep(1);
  REGISTERS(CHECK)
  return n + 1;
}
int main(int n, char **argv) {
  SOME(HOLD)
  n = far(n - 1) != 1 || far(n) != 8;
  SOME(CHECK)
  return n;
}"#;

pub fn source(registers: &str, length: &str) -> String {
    format!("#define REGISTERS {registers}\n#define LENGTH {length}\n{TEMPLATE}")
}

#[test]
fn a_long_branch_spoils_no_register() {
    for (registers, length) in [
        ("LEAF", "PAUSES"),
        ("CALLER", "PAUSES"),
        ("CROWDED", "PAUSES"),
        ("CALLER", "QUOTIENTS"),
    ] {
        let folder = Folder::with(&[("a.c", &source(registers, length))]);
        folder.succeed("gpuc-cc a.c --offload-arch=gfx90a,gfx942,gfx1100");
        for chip in CHIPS.map(|it| it.chip) {
            let line = format!("gpu-loader --chip {chip} --threads 70 --timeout 60 a.elf");
            let output = folder.command(&line).output().unwrap();
            assert!(output.status.success(), "{registers} {length}: {output:?}");
        }
    }
}
