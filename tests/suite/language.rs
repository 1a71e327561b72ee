//! Where thread-local variables, jumps and variable-length arrays meet the rest of the tools.

use crate::tools::Folder;

const BOTH_VENDORS: &str = "--offload-arch=sm_70,gfx942";

#[test]
fn a_module_has_all_but_thread_local_variables() {
    let text = r#"
        #include <assert.h>
        #include <setjmp.h>
        #include <stdlib.h>
        __device__ void leave(jmp_buf to, int *from) { longjmp(to, *from); }
        __device__ int count(int n) { if (!n) return 0; [[clang::musttail]] return count(n - 1); }
        __global__ void kernel(int *out, int n) {
            int array[n];
            jmp_buf place;
            array[*out] = count(n);
            assert(n != 9);
            if (!setjmp(place)) leave(place, array);
            if (n == 8) abort();
        #ifdef LOCAL
            static thread_local int calls;
            *out = calls++;
        #endif
        }"#;
    let folder = Folder::with(&[("a.cu", text)]);
    folder.succeed(&format!("gpuc-cc -w {BOTH_VENDORS} a.cu"));
    folder.fail(
        "gpuc-cc -w -DLOCAL a.cu",
        1,
        &["calls`", "is thread-local", "the kernel `kernel("],
    );
}

#[test]
fn units_share_thread_local_variables_and_chains_of_tail_calls() {
    let half = |own: &str, other: &str, rest: &str| {
        format!(
            "extern _Thread_local int calls; int {other}(int);
            int {own}(int n) {{ calls++; if (!n) return calls; __attribute__((musttail)) return {other}(n - 1); }}
            {rest}"
        )
    };
    let main = half(
        "even",
        "odd",
        "int main(void) { return even(3000) != 3006; }",
    );
    let other = half("odd", "even", "_Thread_local int calls = 5;");
    let folder = Folder::with(&[("main.c", &main), ("other.c", &other)]);
    folder.succeed(&format!("gpuc-cc -g {BOTH_VENDORS} main.c other.c"));
    for chip in ["sm_70", "gfx942"] {
        folder.succeed(&format!("gpu-loader --chip {chip} --threads 3 a.elf"));
    }
}

#[test]
fn a_thread_local_variables_address_is_refused_as_an_initial_value() {
    let folder = Folder::with(&[
        (
            "a.c",
            "extern int own; int *volatile pointer = &own; int main(void) { return *pointer; }",
        ),
        ("b.c", "_Thread_local int own;"),
    ]);
    folder.fail(
        "gpuc-cc a.c b.c",
        1,
        &["`own` is thread-local", "`pointer`"],
    );
}

#[test]
fn the_heap_check_sees_arrays_and_finds_none_left_by_a_jump() {
    let folder = Folder::built(
        r#"
        #include <alloca.h>
        #include <setjmp.h>
        static jmp_buf place;
        static void deep(int n, int depth) {
            volatile char array[n];
            array[n == 3 ? 3 : 0] = 1;
            if (depth) deep(n, depth - 1);
            longjmp(place, 1);
        }
        int main(int count, char **words) {
            volatile int turns = 0;
            setjmp(place);
            *(volatile char *)alloca(count << 20) = 0;
            if (turns++ < 40) deep(count == 1 ? 1 << 20 : 3, 2);
        }"#,
    );
    folder.succeed("gpu-loader --heap 16M a.elf");
    folder.fail(
        "gpu-loader --heap-check a.elf overrun",
        134,
        &["out of bounds"],
    );
}
