//! Each function, struct, constant and message of our libraries, against NVIDIA's own.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::ARCH;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use gpuc_api::abi::Call;
use gpuc_api::structs::Layout;
use gpuc_cuda::description::*;

use super::cuda_12;
use crate::tools::{CUDA, Folder, prefix, stderr};

/// With the macro, `cuda.h` also declares the earlier revisions of its functions.
const PRELUDE: &str = r#"
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#undef __CUDA_API_VERSION_INTERNAL
#include <cuda_runtime_api.h>
#include <fatbinary_section.h>
"#;

const CHECKING: &str = r#"
#include <cstddef>
#include <cstdio>
#include <type_traits>
#include <vector>
#define CHECK(...) ((__VA_ARGS__) ? 0 : puts(#__VA_ARGS__))
template <class T, class = void> constexpr size_t size_or_zero = 0;
template <class T> constexpr size_t size_or_zero<T, std::enable_if_t<std::is_object_v<T> && sizeof(T)>> = sizeof(T);
template <class T> constexpr size_t pointee = 0;
template <class T> constexpr size_t pointee<T *> = size_or_zero<T>;
struct Sizes { size_t own, pointee; };
bool agree(std::vector<Sizes> theirs, std::vector<Sizes> ours) {
  bool all = theirs.size() == ours.size();
  for (size_t at = 0; all && at < ours.size(); ++at)
    all = theirs[at].own == ours[at].own &&
          (!theirs[at].pointee || !ours[at].pointee || theirs[at].pointee == ours[at].pointee);
  return all;
}
template <class F> struct Takes;
template <class R, class... A> struct Takes<R(A...)> {
  static_assert(std::is_enum_v<R> && sizeof(R) == 4 && (... && !std::is_floating_point_v<A>));
  static bool these(std::vector<Sizes> ours) { return agree({{sizeof(A), pointee<A>}...}, ours); }
};
"#;

/// Only nvcc sees their declarations, or they are in a header of another package. The programs of
/// `tests/programs/host` call the first kind.
fn is_undeclared(name: &str) -> bool {
    name.starts_with("__cuda") || name.contains("Profiler")
}

fn toolkit(release: u32) -> PathBuf {
    match release {
        12 => cuda_12().join(format!("targets/{ARCH}-linux")),
        _ => CUDA.include().join(".."),
    }
}

/// What a name of ours is in a release, unless it is for the other one.
fn name_in(name: &str, release: u32) -> Option<&str> {
    match name
        .rsplit_once("__")
        .map(|(name, end)| (name, end.parse::<u32>()))
    {
        Some((name, Ok(only))) => (only == release).then_some(name),
        _ => Some(name),
    }
}

/// The conditions on a vendor's own tables and on the shared ones. `own` picks the names to check.
pub fn checks_of(
    calls: &[&[Call]],
    structs: &[Layout],
    constants: &[(&[&'static str], i64)],
    own: impl Fn(&'static str) -> Option<&'static str>,
) -> Vec<String> {
    let mut checks = Vec::new();
    for call in calls
        .iter()
        .chain(gpuc_api::exports::CALLS)
        .copied()
        .flatten()
    {
        let sizes = call
            .parameters
            .iter()
            .map(|[own, to]| format!("{{{own}, {to}}}"));
        let sizes = Vec::from_iter(sizes).join(", ");
        for name in call.names.iter().copied().filter_map(&own) {
            checks.push(format!("Takes<decltype({name})>::these({{{sizes}}})"));
        }
    }
    for layout in structs.iter().chain(gpuc_api::structs::STRUCTS) {
        for name in layout.names.iter().copied().filter_map(&own) {
            checks.push(format!("sizeof({name}) == {}", layout.bytes));
            for (field, at, bytes) in layout.fields.iter().filter(|it| !it.0.starts_with('_')) {
                checks.push(format!(
                    "offsetof({name}, {field}) == {at} && sizeof({name}::{field}) == {bytes}"
                ));
            }
        }
    }
    for (names, value) in constants.iter().chain(gpuc_api::constants::CONSTANTS) {
        checks.extend(
            names
                .iter()
                .copied()
                .filter_map(&own)
                .map(|name| format!("(long)({name}) == {value}")),
        );
    }
    checks
}

/// Checks each condition after `prelude`. `wrong` is one that does not hold, so that the check is seen to
/// be able to fail.
#[track_caller]
pub fn assert_hold(prelude: &str, include: &Path, checks: &[String], wrong: &str) {
    let mut source = format!("{CHECKING}{prelude}int main() {{\n");
    for check in checks.iter().map(String::as_str).chain([wrong]) {
        writeln!(source, "CHECK({check});").unwrap();
    }
    let folder = Folder::with(&[("checks.cpp", &(source + "}\n"))]);
    folder.succeed(&format!(
        "c++ -std=c++17 -w checks.cpp -isystem '{}'",
        include.display()
    ));
    assert_eq!(
        folder.succeed("./a.out").trim_end(),
        wrong,
        "{}",
        include.display()
    );
}

fn checks(release: u32) -> Vec<String> {
    let mut checks = checks_of(CALLS, STRUCTS, CONSTANTS, |name| {
        // A driver serves programs of earlier releases, so the latest header declares all that it has.
        let is_of_driver = name.starts_with("cu") && !name.starts_with("cuda");
        let is_checked = !is_undeclared(name) && (release == 13 || !is_of_driver);
        name_in(name, release).filter(|_| is_checked && !name.to_lowercase().contains("hip"))
    });
    for error in ERRORS {
        let names = [error.in_driver, error.in_runtime].map(|it| it.to_str().unwrap());
        checks.extend(
            names
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| format!("{it} == {}", error.code)),
        );
    }

    let column = (release - 12) as usize;
    checks.push(format!(
        "sizeof(cudaDeviceProp) == {}",
        PROPERTIES_BYTES[column]
    ));
    let fields = ATTRIBUTES
        .iter()
        .filter_map(|it| it.field)
        .map(|(name, at)| (name, at[column]));
    for (field, at) in fields.chain([("uuid", UUID_AT), ("totalGlobalMem", MEMORY_AT)]) {
        checks.extend((at != 0).then(|| format!("offsetof(cudaDeviceProp, {field}) == {at}")));
    }
    checks.extend(
        ATTRIBUTES
            .iter()
            .map(|it| format!("{} == {}", it.name, it.number)),
    );
    checks.extend(
        (release == 13).then(|| format!("CU_DEVICE_ATTRIBUTE_MAX == {LAST_ATTRIBUTE} + 1")),
    );
    checks
}

#[test]
fn signatures_structs_and_constants_agree_with_the_headers_of_both_releases() {
    let wrong = "Takes<decltype(cudaMalloc)>::these({{8, 4}, {8, 0}})";
    for release in [12, 13] {
        assert_hold(
            PRELUDE,
            &toolkit(release).join("include"),
            &checks(release),
            wrong,
        );
    }
}

pub fn exports(library: &Path) -> BTreeSet<String> {
    let mut nm = std::process::Command::new("nm");
    let output = nm
        .args(["-D", "--defined-only", "-j"])
        .arg(library)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let names = String::from_utf8(output.stdout).unwrap();
    let is_of_api = |it: &&str| it.contains("cu") || it.contains("hip");
    names.lines().filter(is_of_api).map(str::to_owned).collect()
}

#[test]
fn each_library_has_every_symbol_of_nvidias_in_its_version() {
    for release in [12, 13] {
        let runtime = format!("libcudart.so.{release}");
        for (theirs, ours) in [(&*runtime, &*runtime), ("stubs/libcuda.so", "libcuda.so.1")] {
            let theirs = exports(&toolkit(release).join("lib").join(theirs));
            let ours = exports(&prefix().simulated_driver().join(ours));
            assert!(theirs.len() > 300);
            assert_eq!(Vec::from_iter(theirs.difference(&ours)), [""; 0]);
        }
    }
}

#[test]
fn errors_have_the_words_of_nvidias_runtime() {
    let codes = ERRORS
        .iter()
        .map(|it| format!("{},", it.code))
        .collect::<String>();
    let source = format!(
        "#include <cuda_runtime_api.h>\n#include <stdio.h>\nint codes[] = {{{codes} 12345}};\n\
         int main(void) {{ for (size_t at = 0; at < sizeof codes / sizeof *codes; ++at)\n\
         printf(\"%s: %s\\n\", cudaGetErrorName(codes[at]), cudaGetErrorString(codes[at])); }}"
    );
    let (folder, root) = (Folder::with(&[("a.c", &source)]), toolkit(13));
    let root = root.display();
    folder.succeed(&format!(
        "cc a.c '-I{root}/include' '-L{root}/lib' -lcudart"
    ));
    let theirs = folder.succeed(&format!("env 'LD_LIBRARY_PATH={root}/lib' ./a.out"));
    assert_eq!(super::host(&folder, "./a.out").expect(0, &[]), theirs);
}

/// `cudaTypedefs.h` has a type for each revision of a function, named by the release that brought it.
#[test]
fn a_look_up_gives_the_revision_of_the_release_that_it_names() {
    let root = toolkit(13);
    let typedefs = std::fs::read_to_string(root.join("include/cudaTypedefs.h")).unwrap();
    let mut releases = BTreeMap::<_, BTreeSet<u32>>::new();
    for name in typedefs.split("*PFN_").skip(1) {
        let (name, release) = name.split(')').next().unwrap().rsplit_once("_v").unwrap();
        releases
            .entry(name)
            .or_default()
            .extend(release.parse::<u32>());
    }
    let mut lookups = Vec::new();
    for (name, releases) in releases {
        for release in [11_080, 12_000, 12_020, 12_030, 12_050, 12_080, 13_000] {
            let symbol = match releases.range(..=release).count() {
                0 => continue,
                1 => name.to_owned(),
                revision => format!("{name}_v{revision}"),
            };
            lookups.push(format!(r#"{{"{name}", {release}, "{symbol}"}},"#));
        }
    }
    assert!(lookups.len() > 2000);
    let source = format!(
        r#"#include <cuda.h>
        #include <dlfcn.h>
        #include <stdio.h>
        struct {{ char *name; int release; char *symbol; }} all[] = {{{} {{0}}}}, *it;
        int main(void) {{
            void *found, *library = dlopen("libcuda.so.1", RTLD_LAZY);
            for (it = all; it->name; ++it)
                if (cuGetProcAddress(it->name, &found, it->release, 0, NULL) || found != dlsym(library, it->symbol))
                    printf("%s at %d\n", it->name, it->release);
            cuGetProcAddress("cuMemcpyHtoD", &found, 13000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, NULL);
            return !found || found != dlsym(library, "cuMemcpyHtoD_v2_ptds");
        }}"#,
        lookups.concat()
    );
    let (folder, root) = (Folder::with(&[("a.c", &source)]), root.display());
    folder.succeed(&format!(
        "cc a.c '-I{root}/include' '-L{root}/lib/stubs' -lcuda"
    ));
    assert_eq!(super::host(&folder, "./a.out").expect(0, &[]), "");
}
