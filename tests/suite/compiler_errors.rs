//! What `gpuc-cc` says when LLVM cannot go on.

use crate::tools::Folder;

#[test]
fn what_a_back_end_cannot_compile_is_named_with_its_function_and_line() {
    let folder = Folder::with(&[
        (
            "main.cpp",
            "namespace deep { long *context(int); }\nint main(int n, char **) { return *deep::context(n); }",
        ),
        (
            "deep.cpp",
            "namespace deep {\n\nlong *context(int n) {\n  return (long *)__builtin_dwarf_cfa() + n;\n}\n}",
        ),
        (
            "grow.ll",
            "target triple = \"nvptx64-nvidia-cuda\"
            define i32 @main(i32 %n) {
              %array = alloca i8, i32 %n
              store volatile i8 0, ptr %array
              ret i32 0
            }",
        ),
    ]);
    let line = "gpuc-c++ main.cpp deep.cpp --offload-arch=gfx942";
    folder.fail(
        &format!("{line} -g0"),
        1,
        &["LLVM cannot compile `deep::context(int)` (deep.cpp) for gfx942"],
    );
    for flag in ["", "-g"] {
        let words = ["`deep::context(int)` (", "deep.cpp:3"];
        folder.fail(&format!("{line} {flag}"), 1, &words);
    }
    folder.fail("gpuc-cc grow.ll", 1, &["`main`", "alloca"]);
    assert!(!folder.path("a.elf").exists());
}

#[test]
fn a_crash_in_llvm_names_the_function() {
    // What clang's own `va_arg` becomes, on which a pass of the back end faults.
    let module = "target triple = \"nvptx64-nvidia-cuda\"
        define double @sum(i32 %n) noinline {
        entry:
          %list = alloca [3 x double]
          store volatile double 1.0, ptr %list
          br label %loop
        loop:
          %left = phi i32 [%n, %entry], [%less, %loop]
          %at = phi ptr [%list, %entry], [%next, %loop]
          %past = getelementptr inbounds i8, ptr %at, i64 7
          %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %past, i64 -8)
          %next = getelementptr inbounds i8, ptr %aligned, i64 8
          %value = load volatile double, ptr %aligned
          %less = add i32 %left, -1
          %done = icmp eq i32 %less, 0
          br i1 %done, label %end, label %loop
        end:
          ret double %value
        }";
    let folder = Folder::with(&[
        ("sum.ll", module),
        (
            "main.c",
            "double sum(int); int main(int n, char **v) { return sum(n); }",
        ),
    ]);
    folder.fail(
        "gpuc-cc main.c sum.ll",
        1,
        &["`sum` (sum.ll)", "crashed in its pass", "SIGSEGV"],
    );
}
