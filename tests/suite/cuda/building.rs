//! What the driver makes of CUDA and HIP files.

use super::example;
use crate::gtest::{assert_has, references};
use crate::tools::{Folder, prefix, stderr};

const KERNELS: [&str; 5] = ["histogram", "reduce", "scan", "softmax", "transpose"];

#[test]
fn the_examples_kernels_and_launchers_compile_with_nvcc() {
    let headers = KERNELS.map(|name| example(&format!("{name}.cuh")).replace("#pragma once", ""));
    let folder = Folder::with(&[("all.cu", &headers.concat())]);
    folder.cuda("nvcc -arch=sm_75 -Werror all-warnings -c --keep all.cu");
    let kernels = folder.read("all.ptx").matches(".entry").count();
    assert_eq!(kernels, KERNELS.len());
}

#[test]
fn a_header_from_windows_builds_for_both_vendors_and_is_a_dependency() {
    let header = "\u{feff}#pragma once\n#define DYNAMIC(T, name) extern \\\n __shared__ T name[]\n\
        __global__ void twice(int *x) {\n DYNAMIC(int, all); all[threadIdx.x] = *x;\n\
        __syncthreads(); *x = 2 * all[1]; }\nvoid go(int *x) { twice << <1,\n 2 >> > (x); }\n";
    let source = "\u{feff}#include \"my kernel.cuh\"\n#include \"my kernel.cuh\"\n\
        int main() { int x = threadIdx.x + FIRST; twice(&x); printf(\"%s:%d %d\\n\", __FILE__, __LINE__, x); }\n";
    let folder = Folder::with(&[
        ("my kernel.cuh", &header.replace('\n', "\r\n")),
        ("a.cu", &source.replace('\n', "\r\n")),
        ("first.h", "constexpr int FIRST = 20;"),
    ]);
    folder.succeed(
        "gpuc-c++ --offload-arch=sm_70,gfx942 -Wall -Werror -include first.h -MMD -c a.cu",
    );
    assert_has(
        &folder.read("a.d"),
        &["a.o:", "a.cu", "my\\ kernel.cuh", "first.h"],
    );
    folder.succeed("gpuc-c++ a.o");
    let output = folder.succeed("gpu-loader --threads 2 --shared 8 a.elf");
    assert_eq!(output, "a.cu:3 42\n".repeat(2));
    let too_little = [
        "at offset 4 of the launch's dynamic shared memory",
        "my kernel.cuh:5",
    ];
    folder.fail("gpu-loader --threads 2 --shared 4 a.elf", 134, &too_little);
    folder.fail("gpu-loader --shared 1M a.elf", 125, &["the most is 227K"]);
}

#[test]
fn files_of_each_kind_share_a_program_and_its_shared_variables() {
    let slot = "template <class T> __device__ T &slot() { __shared__ T value; return value; }\n";
    let folder = Folder::with(&[
        (
            "a.cu",
            &format!("{slot}void put(float2 v) {{ slot<int>() = v.y; }}"),
        ),
        (
            "b.txt",
            &format!("{slot}int get() {{ return __shfl(slot<int>(), 0); }}"),
        ),
        (
            "c.cpp",
            "#include <cuda_runtime.h>\n__device__ void put(float2); int get();\n\
             int main() { put(make_float2(1, 7)); return get(); }",
        ),
    ]);
    folder.succeed("gpuc-c++ -O0 -std=c++14 a.cu c.cpp -x hip b.txt");
    folder.fail("gpu-loader a.elf", 7, &[]);
}

#[test]
fn a_later_chip_gets_its_own_intrinsics_and_atomics_keep_their_scopes() {
    let source = "float4 v; int n;\nint main() {\n static_assert(__CUDA_ARCH__ == 900);\n\
        atomicAdd_system(&v, make_float4(1, 2, 3, threadIdx.x)); atomicOr_block(&n, 1);\n\
        atomicExch(&n, 1); __syncthreads(); return v.w + __reduce_max_sync(~0u, threadIdx.x); }";
    let folder = Folder::with(&[("a.cu", source)]);
    folder.succeed("gpuc-c++ --offload-arch=sm_90a --emit=ptx a.cu");
    let instructions = [
        "sys.add.f32",
        "cta.or.b32",
        "gpu.exch.b32",
        "redux.sync.max.u32",
    ];
    assert_has(&folder.read("a.ptx"), &instructions);
    folder.fail("gpu-loader --threads 4 a.ptx", 9, &[]);
}

#[test]
fn host_code_is_named_where_a_program_uses_it() {
    let source = "__global__ void k(int *) {}\nvoid launch(int *p) {\n k<<<1, 1>>>(p);\n}\n\
        void unused() { cudaFree(0); }\n\
        int main() { int *p; if (cudaMalloc(&p, 4)) throw p; launch(p); cudaSetDevice(0); }";
    let folder = Folder::with(&[("a.cu", source)]);
    let message = stderr(&folder.command("gpuc-c++ a.cu").output().unwrap());
    let expected = [
        "gpuc builds only the device side",
        "a launch with `<<<...>>>` at a.cu:3, reached from `main`: call the kernel as a function",
        "`cudaMalloc` at a.cu:6, reached from `main`: use a global array",
        "`cudaSetDevice`",
    ];
    assert_has(&message, &expected);
    assert!(!message.contains("cudaFree") && !folder.path("a.elf").exists());
}

#[test]
fn mistakes_are_reported_in_the_sources_own_terms() {
    let folder = Folder::with(&[
        ("k.cuh", "void f() {\n k<<<1,\n 1>>>();\n}\n"),
        (
            "a.cu",
            "void k();\n#include \"k.cuh\"\nint x = __ldg(unknown);",
        ),
        (
            "value.cu",
            "int main() { __shared__ int count = 1; return count; }",
        ),
        ("tensor.cu", "#include <mma.h>"),
    ]);
    let words = ["a.cu:3:15: error", "int x = __ldg(unknown);"];
    folder.fail("gpuc-c++ -fsyntax-only a.cu", 1, &words);
    folder.fail(
        "gpuc-c++ value.cu",
        1,
        &["value.cu", "count` is __shared__"],
    );
    folder.fail("gpuc-c++ tensor.cu", 1, &["no <mma.h>", "#ifndef __GPUC__"]);
    folder.fail("gpuc-c++ -S value.cu", 1, &["use --emit=ptx"]);
    folder.fail("gpuc-c++ missing.hip", 1, &["missing.hip"]);
}

#[test]
fn cmake_builds_the_cuda_and_hip_languages() {
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(both CUDA HIP)\nenable_testing()\n\
        add_library(lanes STATIC lanes.hip)\nadd_executable(both main.cu)\n\
        target_compile_features(both PRIVATE cuda_std_20)\ntarget_compile_definitions(both PRIVATE SIZE=32)\n\
        set_target_properties(both PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80)\n\
        target_link_libraries(both PRIVATE lanes)\nadd_test(NAME runs COMMAND both)\n";
    let folder = Folder::with(&[
        ("CMakeLists.txt", project),
        (
            "lanes.hip",
            "int lanes() { return __ballot(1) * warpSize; }",
        ),
        (
            "main.cu",
            "int lanes(); consteval int size() { return SIZE; } int main() { return lanes() != size(); }",
        ),
    ]);
    let tools = references().join("bin").display().to_string();
    folder.succeed(&format!(
        "'{tools}/cmake' -B build --toolchain '{}' '-DCMAKE_MAKE_PROGRAM={tools}/make'",
        prefix().cmake().join("toolchain.cmake").display()
    ));
    folder.succeed(&format!("'{tools}/cmake' --build build"));
    let output = folder.succeed(&format!("'{tools}/ctest' --test-dir build"));
    assert_has(&output, &["100% tests passed", "out of 1"]);
}
