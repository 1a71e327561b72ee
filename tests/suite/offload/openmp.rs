//! OpenMP's target regions with `-lgpuc`, against stand-ins for LLVM's two runtimes.

use gpuc_tests::workspace;

use super::clang::{assert_our_math, assert_ours};
use super::toolchains::*;
use crate::attach::stand_in;
use crate::tools::Folder;

/// Builds the example, and checks the linked device code in the file `linked`.
fn build(target: &str, clang: &str, triple: &str, linked: &str, flags: &str) -> Folder {
    let folder = Folder::with(&[("empty.c", "")]);
    build_in(&folder, target, clang, triple, flags);
    let (ours, theirs) = (["post_parsed", "assertion_failed"], ["the_runtime_has_won"]);
    assert_names(&assert_ours(&folder, linked), &ours, &theirs);
    folder
}

/// The folder holds `empty.c`. If it has a `region.c`, that takes the example's place.
fn build_in(folder: &Folder, target: &str, clang: &str, triple: &str, flags: &str) {
    let plain = format!("{} -std=gnu23", quoted(CLANG.clang()));
    let for_device = format!(
        "{plain} --target={triple} -nogpulib -fno-builtin -fvisibility=hidden -O1 -c -emit-llvm \
         -Xclang -mcode-object-version=none"
    );
    folder.succeed(&format!(
        "{for_device} {} empty.c",
        source("stand_in/ompdevice.c")
    ));
    folder.succeed(&format!(
        "{} rcs libompdevice.a ompdevice.bc",
        llvm("llvm-ar")
    ));
    let (runtime, driver) = (source("stand_in/omptarget.c"), stand_in::flags());
    folder.succeed(&format!(
        "{plain} -shared -fPIC {runtime} {driver} -o libomptarget.so"
    ));

    let (driver, libomp) = (quoted(stand_in::folder()), quoted(CLANG.root().join("lib")));
    let rpath = format!("-Wl,-rpath-link={driver} -Wl,-rpath={libomp}");
    let stand_ins = "-L. -Xoffload-linker -L. --libomptarget-nvptx-bc-path=empty.bc";
    make(
        folder,
        target,
        clang,
        &format!("{CLANG_FLAGS} {stand_ins} {rpath} {flags}"),
    );
}

#[test]
fn a_region_starts_with_fresh_state_and_may_leave_its_file_open() {
    let source = r#"
        #include <errno.h>
        int main(void) {
            for (int round = 0; round < 2; round++) {
        #pragma omp target
                {
                    FILE *file = fopen(round == 0 ? "first" : "second", "w");
                    fprintf(file, "%d %d\n", errno, rand());
                    errno = EDOM;
                }
            }
        }"#;
    let folder = Folder::with(&[("empty.c", ""), ("region.c", source)]);
    let (clang, triple) = (clang_for_nvidia(), "nvptx64-nvidia-cuda");
    build_in(&folder, "region-nvidia", &clang, triple, "");
    let line = "GPUC_TEST_PTX=region-nvidia.nvptx64.sm_90.s ./region-nvidia";
    run(&folder, line).expect(0, &[]);
    for name in ["first", "second"] {
        assert_eq!(folder.read(name), "0 1804289383\n");
    }
}

/// What `cuobjdump` says of a region with this body, and the most registers that a kernel has.
fn usage_of(body: &str) -> (String, u32) {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>
        int main(int argc, char **argv) {{
            long result = 0;
        #pragma omp target map(result)
            {{ {body} }}
            return result + !argv;
        }}"
    );
    let folder = Folder::with(&[("empty.c", ""), ("region.c", &source)]);
    let (clang, triple) = (clang_for_nvidia(), "nvptx64-nvidia-cuda");
    build_in(&folder, "region-nvidia", &clang, triple, "");
    let usage = folder.cuda("cuobjdump -res-usage region-nvidia.nvptx64.sm_90.img");
    let counts = usage.split(" REG:").skip(1);
    let counts = counts.map(|rest| rest.split(' ').next().unwrap().parse::<u32>().unwrap());
    let most = counts.max().unwrap();
    (usage, most)
}

#[test]
fn a_region_that_prints_allocates_or_reads_a_file_uses_at_most_64_registers() {
    for body in [
        r#"printf("%d %f %s\n", argc, 1.0 / argc, "text"); result = printf("%d\n", argc);"#,
        "void *volatile block = malloc(argc); free(block);",
        r#"FILE *file = fopen("a", "w+"); fprintf(file, "%d", argc); fscanf(file, "%ld", &result);"#,
    ] {
        let (usage, registers) = usage_of(body);
        assert!(registers <= 64, "{body}: {usage}");
    }
}

#[test]
fn a_region_that_formats_and_scans_only_strings_links_no_stream() {
    let (usage, _) =
        usage_of(r#"char text[9]; snprintf(text, 9, "%d", argc); sscanf(text, "%ld", &result);"#);
    assert!(
        usage.contains("4scan") && !usage.contains("4file"),
        "{usage}"
    );
}

#[test]
fn the_example_for_nvidia_holds_our_functions_and_runs_with_glibcs_checked_names() {
    let linked = "region-nvidia.nvptx64.sm_90";
    let (clang, image) = (clang_for_nvidia(), format!("{linked}.img"));
    let folder = build(
        "region-nvidia",
        &clang,
        "nvptx64-nvidia-cuda",
        &image,
        "-D_FORTIFY_SOURCE=2",
    );
    assert_eq!(
        run(
            &folder,
            &format!("GPUC_TEST_PTX={linked}.s ./region-nvidia")
        )
        .expect(0, &[]),
        "before\n-0.852200849767189 has 16 digits\nthat is out of range\nafter\n"
    );
}

#[test]
fn the_example_for_amd_holds_our_functions_and_not_the_runtimes() {
    let image = "region-amd.amdgcn.gfx942.img";
    build(
        "region-amd",
        &clang_for_amd(),
        "amdgcn-amd-amdhsa",
        image,
        "",
    );
}

#[test]
fn no_math_is_left_to_the_vendor_or_the_back_end_in_c_or_cxx() {
    for language in ["c", "c++"] {
        let arguments = format!("-fopenmp -x {language} {}", source("programs/math.c"));
        assert_our_math(&arguments, &["tgammaf", "exp2f", "log10f", "fmod"]);
    }
}

#[test]
fn the_names_that_glibcs_headers_use_behave_as_in_glibc() {
    let folder = Folder::with(&[]);
    let clang = format!("{} -std=gnu23 -fno-builtin", quoted(CLANG.clang()));
    let ours = quoted(workspace().join("offload/src/glibc.c"));
    // Symbolic, so that its functions call each other and not glibc's.
    folder.succeed(&format!(
        "{clang} -shared -fPIC -Wl,-Bsymbolic {ours} -o ours.so"
    ));
    folder.succeed(&format!("{clang} {}", source("programs/glibc_names.c")));
    folder.succeed("./a.out");
}
