//! The two rules that keep groups of one warp from hanging each other on NVIDIA, checked in the
//! code that a GPU gets. `docs/protocol.md` gives the reasons.

mod listing;
mod loops;
mod masks;

use std::fs;

use crate::offload::toolchains::including;
use crate::tools::{Folder, prefix};
use listing::Listing;

/// What breaks each rule in `a.ptx`. As in the driver, `ptxas` has the whole program and no options.
fn breaches(folder: &Folder) -> [Vec<String>; 2] {
    folder.cuda("ptxas -arch=sm_90 a.ptx -o a.cubin");
    let sass = folder.cuda("nvdisasm -c a.cubin");
    let (masks, unchecked) = masks::unchecked_uses(&Listing::of_sass(&sass));
    let (loops, mixed) =
        loops::collectives_in_sleeping_loops(&Listing::of_ptx(&folder.read("a.ptx")));
    assert!(masks > 0 && loops > 0, "{masks} masks, {loops} loops");
    [unchecked, mixed]
}

fn with_nvcc(source: &str, flags: &str) -> Folder {
    let folder = Folder::with(&[("a.cu", source)]);
    folder.cuda(&format!("nvcc -arch=sm_90 -ptx {flags} a.cu"));
    folder
}

const NONE: [Vec<String>; 2] = [Vec::new(), Vec::new()];

#[test]
fn the_library_keeps_both_rules() {
    let folder = Folder::with(&[("a.cu", include_str!("every_wait.cu"))]);
    folder.succeed("gpuc-c++ a.cu --emit=ptx -o a.ptx");
    assert_eq!(breaches(&folder), NONE);
}

#[test]
fn the_library_for_nvcc_keeps_both_rules() {
    let folder = Folder::with(&[]);
    let library = fs::read_to_string(prefix().root().join("lib/gpuc/gpuc_nvcc.ptx")).unwrap();
    // ptxas leaves out what no kernel reaches.
    let kernel = ".visible .entry kernel(.param .b64 word) {
        .reg .b64 a; .param .b64 x; .param .b64 y; .param .b64 z; .param .b32 n;
        ld.param.b64 a, [word]; st.param.b64 [x], a; st.param.b64 [y], a;
        call (n), vprintf, (x, y); call (z), malloc, (x); call free, (x); ret; }";
    fs::write(folder.path("a.ptx"), library + kernel).unwrap();
    assert_eq!(breaches(&folder), NONE);
}

#[test]
fn the_printf_header_keeps_both_rules() {
    let source = r#"#include <cassert>
        __global__ void show(const char **texts) {
            if (texts[threadIdx.x]) printf("%s\n", texts[threadIdx.x]);
            assert(texts[0]);
        }"#;
    assert_eq!(breaches(&with_nvcc(source, &including("printf.h"))), NONE);
}

#[test]
fn a_vote_with_a_bare_mask_in_a_loop_that_sleeps_is_found() {
    // ptxas does not trust a mask that a function is given, so a call breaks only the second rule.
    for (inlining, is_called) in [("__forceinline__", false), ("__noinline__", true)] {
        let source = format!(
            "__device__ {inlining} void nap(int time) {{ __nanosleep(time); }}
            __device__ {inlining} int vote(unsigned mask, int word) {{ return __ballot_sync(mask, word); }}
            __global__ void wait(volatile int *words) {{
                if (words[threadIdx.x] == 0) return;
                const unsigned mask = __activemask();
                while (vote(mask, words[threadIdx.x])) nap(words[0]);
            }}"
        );
        let [unchecked, mixed] = breaches(&with_nvcc(&source, ""));
        assert!(
            unchecked.is_empty() == is_called && !mixed.is_empty(),
            "{inlining}: {unchecked:?}, {mixed:?}"
        );
    }
}
