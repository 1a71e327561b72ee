//! Writes each signature and constant as a `static_assert`, for clang to check against `llvm-c`.

use std::process::Command;

use gpuc_toolchain::{Llvm, output_of};

use super::{ENUMS, signatures};

const HEADERS: &str = "Analysis BitReader BitWriter Comdat Core DebugInfo Error ErrorHandling \
    IRReader Linker Support Target TargetMachine Transforms/PassBuilder";

/// Rust's primitive types. `Same` ignores `const`, which LLVM leaves off the arrays that it reads.
const PRELUDE: &str = "
using c_void = void; using i8 = char; using u8 = char; using i32 = int32_t;
using u32 = uint32_t; using u64 = uint64_t; using usize = size_t;
template <class T> struct Plain { using Type = T; };
template <class T> using Same = typename Plain<__remove_const(T)>::Type;
template <> struct Plain<unsigned long long> { using Type = uint64_t; };
template <class T> struct Plain<T *> { using Type = Same<T> *; };
template <class R, class... A> struct Plain<R(A...)> { using Type = Same<R>(Same<A>...); };
template <class T> constexpr u32 value(T it) { static_assert(sizeof it == 4); return it; }
";

/// C++'s spelling of a Rust type.
fn spelling(ty: &str) -> String {
    if let Some(pointee) = ty.strip_prefix("*const ").or(ty.strip_prefix("*mut ")) {
        format!("{} *", spelling(pointee))
    } else if let Some(parameters) = ty.strip_prefix("extern \"C\" fn(") {
        let parameters = parameters.trim_end_matches(')').split(", ").map(spelling);
        format!("void (*)({})", Vec::from_iter(parameters).join(", "))
    } else {
        ty.rsplit("::").next().unwrap().replace("()", "void")
    }
}

fn assertions() -> String {
    let includes = HEADERS.split(' ');
    let includes = includes.map(|name| format!("#include <llvm-c/{name}.h>\n"));
    let mut text = includes.collect::<String>() + PRELUDE;
    for ([name, c_type], constants) in ENUMS {
        text += &format!("using {name} = {c_type};\n");
        for (constant, value) in *constants {
            text += &format!("static_assert(value<{name}>({constant}) == {value});\n");
        }
    }
    for (name, types) in signatures() {
        let types: Vec<_> = types.into_iter().map(spelling).collect();
        let ours = format!("{}({})", types[0], types[1..].join(", "));
        text += &format!("static_assert(__is_same(Same<decltype({name})>, {ours}));\n");
    }
    text
}

fn compile(source: &str) -> anyhow::Result<Vec<u8>> {
    let (llvm, file) = (Llvm::find_or_fetch()?, tempfile::NamedTempFile::new()?);
    std::fs::write(&file, source)?;
    let mut clang = Command::new(llvm.clang());
    clang.args(["--no-default-config", "-fsyntax-only", "-w", "-xc++"]);
    output_of(clang.arg(file.path()).arg("-I").arg(llvm.headers()?))
}

#[test]
fn every_signature_and_constant_agrees_with_llvms_headers() {
    compile(&assertions()).unwrap_or_else(|error| panic!("{error:#}"));
}

#[test]
fn a_wrong_handle_width_enum_or_constant_is_noticed() {
    for (before, right, wrong) in [
        ("(LLVMTypeOf)>, ", "LLVMOpaqueType", "LLVMOpaqueValue"),
        ("(LLVMGetBufferSize)>, ", "usize", "u32"),
        ("(LLVMGetLinkage)>, ", "Linkage", "Visibility"),
        ("(LLVMRet) == ", "1", "2"),
    ] {
        let changed = assertions().replace(&[before, right].concat(), &[before, wrong].concat());
        assert!(compile(&changed).unwrap_err().to_string().contains(before));
    }
}

#[test]
fn the_library_exports_every_function() {
    let path = Llvm::find_or_fetch().unwrap().library();
    // SAFETY: LLVM's initialisers only register its options.
    let library = unsafe { libloading::Library::new(path) }.unwrap();
    for (name, _) in signatures() {
        // SAFETY: the address is not used.
        unsafe { library.get::<*const ()>(name) }.expect(name);
    }
}
