//! clang's CUDA and HIP with `-lgpuc`.

use super::toolchains::*;
use crate::tools::Folder;

/// The vendors' functions, and what only `gpuc-cc`'s programs have.
const FOREIGN: &[&str] = &[
    "__nv_",
    "__ocml",
    "__ockl",
    "__gpuc_start",
    "__gpuc_init",
    "__gpuc_call_main",
    "__gpuc_test",
];
/// What `printf` needs only for its result and for `%n`.
const FORMATTER: &[&str] = &["printf_length", "store_counts", "gpuc_proto6format6engine"];

const TABLE: &str = "HALF     sin 0.479425538604203, log -0.6931
THREE    sin 0.141120008059867, log 1.0986
HUGE     sin -0.852200849767189, log 50.6569
";

/// Checks that linked device code has our heap and sine, and returns its names.
#[track_caller]
pub fn assert_ours(folder: &Folder, linked: &str) -> Vec<String> {
    let names = symbols(folder, linked);
    assert_names(&names, &["allocate_fast"], FOREIGN);
    let from_driver = symbols(folder, &format!("-u {linked}"));
    assert_names(&from_driver, &[], &["printf", "malloc", "free", "assert"]);
    // The sine has been inlined. But the link has seen the program ask for it, and the library define it.
    let resolution = folder.read(&format!("{linked}.resolution.txt"));
    assert_eq!(resolution.matches(",sin,").count(), 2);
    let optimised = folder.succeed(&format!("{} {linked}.0.4.opt.bc -o -", llvm("llvm-dis")));
    assert_our_math_in(&optimised, &[]);
    names
}

#[test]
fn the_example_for_cuda_holds_our_functions_and_runs() {
    let folder = Folder::with(&[]);
    // Only with lines does its cubin hold the PTX.
    let flags = format!("{CLANG_FLAGS} -gline-tables-only");
    make(&folder, "table-cuda", &clang_for_nvidia(), &flags);
    let names = assert_ours(&folder, "table-cuda.nvptx64.sm_90.img");
    assert_names(&names, &[], FORMATTER);
    assert_hooked(&folder, "table-cuda");
    assert_eq!(run_hosted(&folder, "./table-cuda").expect(0, &[]), TABLE);
}

#[test]
fn the_example_for_hip_holds_our_functions_and_needs_none_of_its_host_calls() {
    let folder = Folder::with(&[]);
    make(&folder, "table-hip", &clang_for_amd(), CLANG_FLAGS);
    let linked = "table-hip.amdgcn.gfx942.img";
    assert_names(
        &assert_ours(&folder, linked),
        &["no_server_is_attached"],
        FORMATTER,
    );
    assert_no_hostcall(&folder, linked, "tabulate");
    assert_hooked(&folder, "table-hip");
    assert_eq!(run_hosted(&folder, "./table-hip").expect(0, &[]), TABLE);
}

/// Checks that a source's device code calls our math alone, and each of `expected`.
#[track_caller]
pub fn assert_our_math(arguments: &str, expected: &[&str]) {
    let (folder, header) = (Folder::with(&[]), including("libc.h"));
    for (clang, chip) in [(clang_for_nvidia(), "sm_90"), (clang_for_amd(), "gfx942")] {
        let language = if chip == "gfx942" && arguments.contains("math.cu") {
            "-x hip"
        } else {
            ""
        };
        // With no library of the vendor's linked in, whatever would come from it shows by name.
        let flags = "-O1 -Wall -Wextra -Werror --offload-device-only -nogpulib --cuda-feature=+ptx78 -S -emit-llvm -o -";
        let code = folder.succeed(&format!(
            "{clang} --offload-arch={chip} {flags} {header} {language} {arguments}"
        ));
        assert_our_math_in(&code, expected);
    }
}

/// The same for a module of LLVM's.
#[track_caller]
fn assert_our_math_in(code: &str, expected: &[&str]) {
    let declared = code.lines().filter(|line| line.starts_with("declare"));
    let name = |line: &str| Some(line.split_once('@')?.1.split('(').next()?.to_owned());
    let foreign = [
        "__nv_",
        "__ocml",
        "__ockl_printf",
        "llvm.exp.",
        "llvm.exp2",
        "llvm.exp10",
        "llvm.log",
        "llvm.sin",
        "llvm.cos",
        "llvm.pow",
    ];
    assert_names(
        &declared.filter_map(name).collect::<Vec<_>>(),
        expected,
        &foreign,
    );
    assert!(!code.contains(" frem "));
}

#[test]
fn no_math_is_left_to_the_vendor_or_the_back_end() {
    let arguments = format!("-fgpu-rdc {}", source("programs/math.cu"));
    assert_our_math(
        &arguments,
        &["tgammaf", "exp2f", "sincospi", "fmod", "printf"],
    );
}
