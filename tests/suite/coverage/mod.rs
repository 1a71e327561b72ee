//! `gpuc-cc --coverage` and `gpu-loader --coverage`.

pub mod tracefile;

use crate::gtest::run;
use crate::tools::Folder;
use tracefile::{Counts, assert_genhtml_accepts};

/// Runs `a.elf`, which must end with this status.
#[track_caller]
fn measure(folder: &Folder, words: &str, status: i32) -> Counts {
    let (actual, output) = run(folder, &format!("gpu-loader --coverage lcov.info {words}"));
    assert_eq!(actual, status, "{output}");
    Counts::of_tracefile(&folder.read("lcov.info"))
}

/// Checks each line of a source that ends with a comment such as `// 3`.
#[track_caller]
fn assert_as_commented(counts: &Counts, file: &str, source: &str) {
    for (number, line) in (1..).zip(source.lines()) {
        if let Some((_, count)) = line.split_once("// ") {
            assert_eq!(counts.line(file, number), count.parse().ok(), "{line}");
        }
    }
}

#[test]
fn optimised_code_has_the_counts_that_gcov_gives_without_optimisation() {
    let folder = Folder::with(&[("a.c", include_str!("branches.c"))]);
    folder.succeed("sh -c 'gcc --coverage -O0 a.c && ./a.out'");
    let gcov = Counts::of_gcov(&folder);
    let is_label = |line: u32| {
        let mut source = include_str!("branches.c").lines();
        source.nth(line as usize - 1).unwrap().ends_with([':', '}'])
    };
    for level in [
        "",
        "-O0",
        "-O3",
        "--offload-arch=gfx1100",
        "-O0 --offload-arch=gfx90a",
    ] {
        folder.succeed(&format!("gpuc-cc --coverage {level} a.c"));
        let ours = measure(&folder, "a.elf", 0);
        assert_eq!(ours.functions, gcov.functions, "{level}");
        let mut expected = gcov.lines.clone();
        expected.retain(|(_, line), _| !is_label(*line));
        for (line, count) in &expected {
            assert_eq!(ours.lines.get(line), Some(count), "{level} {line:?}");
        }
        assert_eq!(ours.disagreements(&gcov), Vec::<&(String, u32)>::new());
    }
    assert_genhtml_accepts(&folder, "lcov.info");
}

#[test]
fn a_test_image_counts_each_thread_of_every_test_and_reload() {
    let kernel = "
        template <class T> __device__ __forceinline__ T twice(T x) { return x + x; } // 41
        __device__ inline int unused(int x) { return x; }                            // 0
        struct Probe {
          int value;
          Probe() { value = 1; }                                                     // 1
          int unused() { return value; }                                             // 0
        };
        __global__ void scale(float *out, int count) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;                             // 64
          if (i >= count)                                                            // 64
            return;                                                                  // 24
          if (count < 0)
            out[i] = 0;                                                              // 0
          out[i] = twice(1.0f * i);                                                  // 40
        }";
    let tests = "#include <gtest/gtest.h>
        #include <algorithm>
        #include \"scale.cuh\"
        float out[40];
        int *volatile nowhere;
        TEST(A, Crashes) {
          out[0] = 1;                                                                // 1
          *nowhere = 2;                                                              // 1
          out[1] = 3;                                                                // 0
        }
        TEST(A, Scales) { scale(out, 40); }
        TEST_GRID(A, Scales, 2, 32);
        TEST(A, Fails) {
          static Probe probe;
          ASSERT_EQ(twice(std::max(probe.value, 0)), 3);                             // 1
          out[2] = 4;                                                                // 0
        }
        TEST(A, DISABLED_Waits) {
          out[3] = 5;                                                                // 0
        }";
    let folder = Folder::with(&[("scale.cuh", kernel), ("a.cu", tests)]);
    folder.succeed("gpuc-c++ --coverage --offload-arch=sm_75,gfx942 a.cu");
    let counts = measure(&folder, "a.elf", 1);
    assert_as_commented(&counts, "scale.cuh", kernel);
    assert_as_commented(&counts, "a.cu", tests);
    assert_eq!(counts.calls("5twice"), [40, 1]);
    assert_eq!(folder.read("lcov.info").matches("SF:").count(), 2);
    assert_genhtml_accepts(&folder, "lcov.info");

    let on_amd = measure(&folder, "--chip gfx942 a.elf", 1);
    assert_eq!(
        (&on_amd.lines, &on_amd.functions),
        (&counts.lines, &counts.functions)
    );

    let none = measure(&folder, "a.elf --gtest_filter=None", 0);
    assert!(none.lines.keys().eq(counts.lines.keys()));
    assert_eq!(none.calls("5scale"), [0]);
}

#[test]
fn objects_share_a_headers_lines_and_one_without_counters_is_left_out() {
    let header = "static inline int half(int x) { return x / 2; } // 2";
    let folder = Folder::with(&[
        ("half.h", header),
        (
            "b.c",
            "#include \"sub/../half.h\"\nint b(int x) { return half(x); }",
        ),
        ("c.c", "int c(int x) { return x; }"),
        (
            "a.c",
            "#include \"half.h\"\nint b(int), c(int);\nint main() { return half(1) + b(1) + c(0); }",
        ),
    ]);
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder.succeed("gpuc-cc -c -fprofile-arcs -ftest-coverage a.c b.c");
    folder.succeed("gpuc-cc a.o b.o c.c");
    let counts = measure(&folder, "a.elf", 0);
    assert_as_commented(&counts, "half.h", header);
    assert_eq!((counts.calls("half"), counts.calls("c")), (vec![2], vec![]));
}

#[test]
fn a_run_that_times_out_has_its_counts() {
    let source = "volatile int flag, rounds;
        int main() {
          while (!flag)
            rounds++;
          return 1; // 0
        }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.succeed("gpuc-cc --coverage a.c");
    let counts = measure(&folder, "--timeout 2 a.elf", 124);
    assert_as_commented(&counts, "a.c", source);
    assert!(counts.line("a.c", 4) > Some(1));
}

#[test]
fn what_would_be_wrong_is_refused_and_leaves_no_old_counts() {
    let folder = Folder::with(&[("a.c", "int main() {}"), ("lcov.info", "old")]);
    folder.succeed("gpuc-cc -g a.c");
    let advice = ["no line counters", "gpuc-cc --coverage"];
    folder.fail("gpu-loader --coverage lcov.info a.elf", 125, &advice);
    assert_eq!(folder.read("lcov.info"), "");
    folder.succeed("gpuc-cc --coverage a.c");
    for (options, message) in [
        ("--coverage lcov.info --backend cuda", "only the simulator"),
        ("--coverage a.elf", "would overwrite the image"),
        ("--coverage a.elf a.c", "would overwrite the image"),
        ("--coverage missing/lcov.info", "cannot write"),
        ("--coverage .", "not a regular file"),
    ] {
        folder.fail(&format!("gpu-loader {options} a.elf"), 125, &[message]);
    }
}
