//! Each fault that a file of `cc/link/src/mend` works around, shown with LLVM's own tools. When a test
//! here fails, LLVM has been fixed, and the workaround of that name can go.

use std::process::Output;

use crate::tools::{Folder, in_toolkit, stderr};

const NVIDIA: &str = "--target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx70";
const AMD: &str = "--target=amdgcn-amd-amdhsa -mcpu=gfx1100";

/// `clang -S`, on C unless `flags` name another language.
fn clang(target: &str, flags: &str, source: &str) -> Output {
    let line = format!(
        "clang-22 {target} -nogpulib -w -O2 -fno-crash-diagnostics -S -o - -x c {flags} source"
    );
    Folder::with(&[("source", source)])
        .command(&line)
        .output()
        .unwrap()
}

#[track_caller]
fn code(target: &str, flags: &str, source: &str) -> String {
    let output = clang(target, flags, source);
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_makes(target: &str, flags: &str, source: &str, wanted: &str) {
    let code = code(target, flags, source);
    assert!(code.contains(wanted), "no {wanted:?} in {code}");
}

#[track_caller]
fn assert_stops(target: &str, flags: &str, source: &str, message: &str) {
    let output = clang(target, flags, source);
    assert!(
        !output.status.success() && stderr(&output).contains(message),
        "{}",
        stderr(&output)
    );
}

#[track_caller]
fn assert_ptxas_refuses(source: &str, message: &str) {
    let folder = Folder::with(&[("a.ptx", &code(NVIDIA, "", source))]);
    folder.fail(&in_toolkit("ptxas -c -arch sm_75 a.ptx"), 255, &[message]);
}

#[test]
fn atomic_loops() {
    assert_makes(
        NVIDIA,
        "",
        "char b; int f() { return __atomic_exchange_n(&b, 1, 0); }",
        "ld.global.b32",
    );
}

#[test]
fn atomic_ordering() {
    let ptx = code(
        NVIDIA,
        "",
        "int f(int *p) { return __atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST); }",
    );
    assert!(
        ptx.contains("atom.add.u32") && !ptx.contains("fence"),
        "{ptx}"
    );
}

#[test]
fn saved_registers() {
    let source = "define internal void @inner() noinline norecurse {
          call void asm sideeffect \"\", \"~{s34}\"()
          ret void
        }
        define void @outer() {
          %cell = alloca i32, align 64, addrspace(5)
          notail call void @inner()
          store volatile i32 1, ptr addrspace(5) %cell
          ret void
        }";
    // Only `outer` saves the register, for its own caller, unless `inner` does too.
    let saves = |flags| {
        let code = code(AMD, &format!("-x ir {flags}"), source);
        let inner = &code[code.find("\ninner:").unwrap()..];
        inner[..inner.find("s_setpc_b64").unwrap()].contains(", s34")
    };
    assert!(!saves("") && saves("-mllvm -enable-ipra=false"));
}

#[test]
fn long_branches() {
    let source = crate::amd::long_branches::source("LEAF", "PAUSES");
    assert_makes(AMD, "", &source, "s_getpc_b64 s[30:31]");
}

#[test]
fn branch_conditions() {
    let source = "define amdgpu_kernel void @f(i64 %a, i64 %b, ptr addrspace(1) %to) {
          %above = icmp sgt i64 %a, %b
          %least = select i1 %above, i64 %b, i64 %a
          br i1 %above, label %end, label %store
          store: store i64 %least, ptr addrspace(1) %to
          br label %end
          end: ret void
        }";
    let sets_scc = |flags: &str| {
        let flags = format!("-mcpu=gfx942 -x ir -Xclang -disable-llvm-passes {flags}");
        let code = code(AMD, &flags, source);
        code[..code.find("s_cselect").unwrap()].contains("s_and_b64")
    };
    assert!(!sets_scc("") && sets_scc("-mllvm -disable-machine-cse"));
}

#[test]
fn by_value() {
    let source = "struct Owner { ~Owner(); int *data; }; void take(Owner) {}";
    assert_makes(NVIDIA, "-x c++ -emit-llvm", source, "byval(%struct.Owner)");
}

#[test]
fn byte_swaps() {
    let source = "long f(long *p) { return __builtin_bswap64(*p); }";
    assert_makes(AMD, "-Xclang -O0", source, "v_mov_b16");
}

#[test]
fn constructor_keys() {
    let source = "int f(); inline int x = f(); int g() { return x; }";
    assert_makes(
        AMD,
        "-x c++ -emit-llvm -Xclang -disable-llvm-passes",
        source,
        ", ptr addrspace(1) @x }]",
    );
}

#[test]
fn coroutines() {
    let source = "namespace std {
        template <class R> struct coroutine_traits { using promise_type = R; };
        template <class = void> struct coroutine_handle { static coroutine_handle from_address(void *) noexcept; };
      }
      struct Wait { bool await_ready() noexcept; template <class H> void await_suspend(H) noexcept; void await_resume() noexcept; };
      struct Task { Task get_return_object(); Wait initial_suspend(), final_suspend() noexcept; void return_void(); };
      Task f() { co_await Wait(); }";
    let flags = "-x c++ -std=c++20 -fno-exceptions -emit-llvm";
    assert_makes(NVIDIA, flags, source, "@_Z1fv");
    assert_stops(AMD, flags, source, "Stack dump");
}

#[test]
fn cycles() {
    assert_stops(NVIDIA, "", "void *ring = &ring;", "Circular dependency");
}

#[test]
fn dynamic_stacks() {
    let kernel = "__attribute__((amdgpu_kernel)) void k() { f(); }";
    let traps = format!(
        "int n; __attribute__((noinline)) void f() {{ if (n) __builtin_trap(); }} {kernel}"
    );
    assert_makes(AMD, "-mcpu=gfx942", &traps, ".uses_dynamic_stack: true");
    let large =
        format!("void g() {{ volatile char a[9000]; a[8000] = 1; }} void (*f)() = g; {kernel}");
    assert_makes(AMD, "", &large, ".private_segment_fixed_size: 0");
}

#[test]
fn frame_address() {
    assert_stops(
        AMD,
        "",
        "void *f() { return __builtin_frame_address(0); }",
        "Stack dump",
    );
}

#[test]
fn half_products() {
    let source = "_Float16 f(_Float16 a, float b) { return a * b; }";
    assert_makes(AMD, "", source, "v_fma_mixlo_f16 v0, v1, v0, 0 ");
}

#[test]
fn scalar_bit_tests() {
    let source = "typedef long Pair __attribute__((vector_size(16)));
        __attribute__((amdgpu_kernel)) void f(int i, long x, Pair *to) { Pair p = {9, 22}; p[i & 1] = x; *to = p; }";
    let tests = |flags| code(AMD, flags, source).matches("cmp").count();
    assert_eq!([tests(""), tests("-mllvm -disable-peephole")], [1, 2]);
}

/// It shows in memory, which does not depend on the machine's load.
#[test]
fn hostcalls() {
    let source = "void (*f)(); __attribute__((amdgpu_kernel)) void k() { f(); }";
    assert_makes(AMD, "", source, "hidden_hostcall_buffer");
}

#[test]
fn hoisted_values() {
    let source = "define void @f(ptr %q, ptr %e) {
        entry:
          %pair = call { ptr, i32 } @h()
          %p = extractvalue { ptr, i32 } %pair, 0
          %c = load i8, ptr %p
          switch i8 %c, label %other [ i8 58, label %step
                                       i8 125, label %end ]
        step:
          %next = getelementptr inbounds i8, ptr %p, i64 1
          br label %end
        other:
          call void @g(i32 2)
          unreachable
        end:
          %r = phi ptr [ %next, %step ], [ %p, %entry ]
          store ptr %r, ptr %q
          ret void
        }
        declare void @g(i32)
        declare { ptr, i32 } @h()";
    let folder = Folder::with(&[("a.ll", source)]);
    let code = folder.succeed("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 a.ll -o -");
    // The addition has gone to the arm that never returns.
    let (_, from_other) = code.split_once("; %other").unwrap();
    let (before_call, _) = from_other.split_once("s_swappc").unwrap();
    assert!(before_call.contains("v_lshl_add_u64"), "{code}");
}

#[test]
fn huge_functions() {
    let steps: String = (0..1200)
        .map(|at| format!("c = c >> 8 ^ table[(c ^ p[{at}]) & 255];"))
        .collect();
    let folder = Folder::with(&[(
        "a.c",
        &format!(
            "unsigned table[256]; unsigned f(unsigned c, unsigned *p) {{ {steps} return c; }}"
        ),
    )]);
    let peak = |flags: &str| {
        #[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
        let child = folder
            .command(&format!("clang-22 {NVIDIA} -nogpulib -O2 -S {flags} a.c"))
            .spawn()
            .unwrap();
        #[allow(unsafe_code)]
        // SAFETY: `rusage` is plain numbers, and the child is this process's own.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            libc::wait4(child.id() as _, &mut status, 0, &mut usage);
            (status, usage)
        };
        assert_eq!(status, 0);
        usage.ru_maxrss
    };
    assert!(peak("") > peak("-mllvm -opt-disable=slsr") + (40 << 10));
}

#[test]
fn initial_halves() {
    assert_makes(NVIDIA, "", "_Float16 h = 1.5;", "h = 0d");
}

#[test]
fn irreducible_loops() {
    let source = "define i32 @f(i1 %a, i1 %b, i1 %c, i1 %d, i1 %e) {
        entry:
          br i1 %a, label %spin, label %first
        first:
          %x = phi i32 [2, %entry], [4, %second]
          br i1 %b, label %end, label %second
        second:
          br i1 %c, label %first, label %spin
        spin:
          %y = phi i32 [2, %entry], [4, %second], [%y, %spin]
          br i1 %d, label %spin, label %last
        last:
          br i1 %e, label %second, label %end
        end:
          %result = phi i32 [%x, %first], [%y, %last]
          ret i32 %result
        }";
    let folder = Folder::with(&[("a.ll", source)]);
    let line = "opt-22 -passes=fix-irreducible -disable-output a.ll";
    let output = folder.command(line).output().unwrap();
    assert!(
        stderr(&output).contains("one entry for each predecessor"),
        "{}",
        stderr(&output)
    );
}

#[test]
fn large_programs() {
    let steps = "x = *p * x + 1;".repeat(60);
    let source = format!(
        "int big(volatile int *p, int x) {{ {steps} return x; }} int f(int *p) {{ return big(p, *p); }}"
    );
    let is_inlined = |target| !code(target, "-emit-llvm", &source).contains("call i32 @big");
    assert!(is_inlined(NVIDIA) && !is_inlined("--target=x86_64-linux-gnu"));
}

/// For `preload/nvidia_target.c`.
#[test]
fn nvidia_target() {
    assert_stops(NVIDIA, "", "__thread int a;", "not supported");
    assert_stops(NVIDIA, "", "void f(int n) { int a[n]; }", "not supported");
}

#[test]
fn odd_integers() {
    assert_stops(
        NVIDIA,
        "",
        "double f(_BitInt(100) *a) { return *a; }",
        "unsupported library call",
    );
    assert_ptxas_refuses("int f(_BitInt(100) a) { return a >> 70; }", ".b128");
}

#[test]
fn private_pointers() {
    let source = "struct Big { long a[20]; }; Big make(); Big global = make();";
    assert_makes(
        AMD,
        "-x c++ -emit-llvm -O0",
        source,
        "@global to ptr addrspace(5)",
    );
}

#[test]
fn prototypes() {
    let source = "__attribute__((noinline)) int f(int a) { return a; } long g() { return ((long (*)(long))f)(1); }";
    assert_makes(NVIDIA, "-emit-llvm", source, "call i64 @f(");
}

#[test]
fn ptx_names() {
    assert_ptxas_refuses("int WARP_SZ;", "WARP_SZ");
    assert_ptxas_refuses(
        "int param0; void g(int *); void f() { g(&param0); }",
        "param0",
    );
}

#[test]
fn shared_addresses() {
    let source = "[[clang::address_space(3), clang::loader_uninitialized]] int tile; int *table = (int *)&tile;";
    assert_ptxas_refuses(source, "nitial value");
}

#[test]
fn small_variables() {
    let ptx = code(
        NVIDIA,
        "",
        "char b; int f() { return __atomic_exchange_n(&b, 1, 0); }",
    );
    assert!(ptx.contains(".u8 b;") && ptx.contains("cas.b32"), "{ptx}");
}

#[test]
fn stack_atomics() {
    let ptx = code(
        NVIDIA,
        "",
        "int f(int *p) { return __atomic_fetch_add(p, 1, 0); }",
    );
    assert!(ptx.contains("atom.") && !ptx.contains("isspacep"), "{ptx}");
}

#[test]
fn stack_selects() {
    let source = "
        declare void @use(ptr addrspace(5))
        define void @f(i32 inreg %number) {
          %a = alloca [4 x i32], addrspace(5)
          %b = alloca [4 x i32], addrspace(5)
          %which = icmp eq i32 %number, 0
          %chosen = select i1 %which, ptr addrspace(5) %a, ptr addrspace(5) %b
          call void @use(ptr addrspace(5) %chosen)
          ret void
        }";
    let folder = Folder::with(&[("a.ll", source)]);
    let code = folder.succeed("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 a.ll -o -");
    let (_, after_comparing) = code.split_once("s_cmp_").unwrap();
    let (before_selecting, _) = after_comparing.split_once("s_cselect_b32").unwrap();
    assert!(before_selecting.contains("s_add_i32 s1, s33"), "{code}");
}

#[test]
fn tail_resumptions() {
    let source = "void f(void (**next)(void *)) { [[clang::musttail]] return ((void (*)(void (**)(void *)))*next)(next); }";
    assert_stops(AMD, "", source, "tail call");
}

#[test]
fn traps() {
    let source = "declare void @llvm.trap()
        declare void @g()
        define void @f(i1 inreg %stops) {
          br i1 %stops, label %stop, label %go
        stop:
          call void @llvm.trap()
          unreachable
        go:
          call void @g()
          ret void
        }";
    let folder = Folder::with(&[("a.ll", source)]);
    let output = folder
        .command("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj a.ll")
        .output()
        .unwrap();
    assert!(
        stderr(&output).contains("Unsupported instruction"),
        "{}",
        stderr(&output)
    );
}

#[test]
fn unions() {
    let source = "union U { struct { char tag; double value; } tagged; long number; }; union U f(union U *u) { return *u; }";
    for target in [NVIDIA, AMD] {
        assert_makes(target, "-emit-llvm", source, "%union.U @f(");
    }
    let flag = "struct F { char : 3; _Bool on : 1; }; struct F f(struct F *p) { return *p; }";
    assert_makes(AMD, "-emit-llvm", flag, "i1 @f(");
    assert_ptxas_refuses(
        "struct E {}; struct E f() { return (struct E){}; }",
        "incomplete array",
    );
}

#[test]
fn variadic() {
    let source = "struct __attribute__((packed)) T { int i; double d; }; void f(int, ...); void g(struct T *t) { f(0, *t); }";
    assert_makes(NVIDIA, "-emit-llvm", source, ", double %");
}

#[test]
fn whole_wave_copies() {
    let clobbers = Vec::from_iter((0..64).map(|it| format!("~{{v{it}}}"))).join(",");
    let source = format!(
        r#"define internal fastcc void @callee() norecurse {{
          call void asm "", "{clobbers}"()
          ret void
        }}
        define void @f(ptr addrspace(1) inreg %p, ptr addrspace(1) %q) {{
          %s = call <32 x i32> asm sideeffect "", "=s"()
          %t = call <32 x i32> asm sideeffect "", "=s"()
          call void asm sideeffect "", "s"(<32 x i32> %t)
          %u = call <32 x i32> asm sideeffect "", "=s"()
          %v = call <32 x i32> asm sideeffect "", "=s"()
          call void asm sideeffect "", "s,s"(<32 x i32> %u, <32 x i32> %v)
          call void asm sideeffect "", "s,s"(<32 x i32> %u, <32 x i32> %t)
          call void asm sideeffect "", "a"(i32 1)
          call fastcc void @callee()
          call void asm sideeffect "", "s,s"(<32 x i32> %s, <32 x i32> %t)
          call void asm sideeffect "", "s,s"(<32 x i32> %u, <32 x i32> %v)
          call void asm sideeffect "", "s"(<32 x i32> %s)
          ret void
        }}"#
    );
    let folder = Folder::with(&[("a.ll", &source)]);
    let code = folder.succeed("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 a.ll -o -");
    let (mut in_all_lanes, mut written) = (false, [Vec::new(), Vec::new()]);
    for line in code.lines().map(str::trim) {
        if line.contains("exec") {
            in_all_lanes = line.ends_with(", -1");
        } else if let Some(operands) = line.strip_prefix("v_accvgpr_write_b32 ") {
            written[usize::from(in_all_lanes)].extend(operands.split(',').next());
        }
    }
    assert!(
        written[1].iter().any(|it| written[0].contains(it)),
        "{code}"
    );
}

#[test]
fn wide_atomics() {
    for target in [NVIDIA, AMD] {
        assert_stops(
            target,
            "",
            "int f(__int128 *p) { return __atomic_load_n(p, 0); }",
            "unsupported atomic load",
        );
    }
}

#[test]
fn zero_differences() {
    let source = "float f(float x, float y) { return (0 - x) * y; }";
    assert_makes(AMD, "", source, "v_mul_f32_e64 v0, -v0, v1");
}
