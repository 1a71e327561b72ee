//! Each thread's own state and files that stay open, in the programs of nvcc and clang.

use super::toolchains::*;
use crate::attach::script::{rows, run_in};
use crate::tools::{Folder, prefix};

/// Runs what has been built from `state.cu`.
#[track_caller]
fn assert_right(folder: &Folder, program: &str) {
    let (beside, drew) = ("both kernels have kept their state\n", "drew 1804289383\n");
    let expected = [beside, "outlasted 30000 threads\n", beside, &drew.repeat(3)];
    assert_eq!(run(folder, program).expect(0, &[]), expected.concat());
    assert_eq!(folder.read("left open"), rows(2000));

    let refusal = ["thread (0,0,0) has called printf with %n"];
    let counted = run(folder, &format!("{program} count")).expect(0, &refusal);
    assert_eq!(counted, "so far\n");
}

/// A command that links `arguments` with clang's offload linker.
pub fn clang(compiler: &str, arguments: &str) -> String {
    let (header, libraries) = (including("libc.h"), quoted(prefix().root().join("lib")));
    let path = quoted(search_path());
    format!(
        "env PATH={path} {compiler} --driver-mode=g++ -O2 --offload-new-driver -fgpu-rdc -foffload-lto \
         {CLANG_FLAGS} {header} {arguments} -L {libraries} -lgpuc -lgpuc_host -o program"
    )
}

#[test]
fn nvccs_threads_have_their_own_state() {
    let (folder, source) = (Folder::with(&[]), source("programs/state.cu"));
    let arguments = format!("-rdc=true {source} -lgpuc_nvcc -lgpuc_nvcc_libc");
    folder.succeed(&nvcc("libc.h", &arguments));
    assert_right(&folder, "./a.out");
    for seed in 1..=2 {
        let ran = run(
            &folder,
            &format!("{} ./a.out outlast", assignment(random(seed, false))),
        );
        assert_eq!(ran.expect(0, &[]), "outlasted 30000 threads\n");
    }
}

#[test]
fn nvccs_programs_get_no_pool_without_the_archive_that_reads_it() {
    let module = prefix().root().join("lib/gpuc/gpuc_nvcc.ptx");
    let (folder, module) = (Folder::with(&[]), module.to_str().unwrap());
    let stdout = run_in(&folder, "GPUC_HEAP=1M", module, "attach memory").expect(0, &[]);
    let used: u32 = stdout.strip_suffix(" KiB\n").unwrap().parse().unwrap();
    // The heap, and the ring's counters.
    assert!((1024..1032).contains(&used), "{used}");
}

#[test]
fn clangs_threads_have_their_own_state_and_only_the_kinds_that_they_use() {
    let (folder, source) = (Folder::with(&[]), source("programs/state.cu"));
    let arguments = format!("--offload-arch=sm_90 {source} -lcudart");
    folder.succeed(&clang(&clang_for_nvidia(), &arguments));
    assert_names(
        &symbols(&folder, "program.nvptx64.sm_90.img"),
        &["rand_table_entries", "gmtime_table_entries"],
        &["asctime_table_entries", "tmpnam_table_entries"],
    );
    let code = assignment(serde_json::json!({"code": "program.nvptx64.sm_90.s"}));
    assert_right(&folder, &format!("{code} ./program"));
}

#[test]
fn on_amd_a_wave_reads_its_slot_from_the_registers_of_its_chip() {
    let source = r#"
        __global__ void draw() { gpuc_fprintf(gpuc_stdout, "%d\n", rand()); }
        int main() { draw<<<2, 70>>>(); return hipDeviceSynchronize(); }"#;
    let folder = Folder::with(&[("draw.cu", source)]);
    for (chip, lanes, expected) in [
        ("gfx90a", 64, &["HW_REG_HW_ID"][..]),
        ("gfx942", 64, &["HW_REG_HW_ID", "HW_REG_XCC_ID"]),
        ("gfx1100", 32, &["HW_REG_HW_ID1"]),
    ] {
        let compiler = clang_for_amd().replace("SIZE=64", &format!("SIZE={lanes}"));
        let arguments = format!("--offload-arch={chip} -x hip draw.cu");
        folder.succeed(&clang(&compiler, &arguments));
        let objdump = llvm("llvm-objdump");
        let code = folder.succeed(&format!("{objdump} -d program.amdgcn.{chip}.img"));
        let reads = code.split("hwreg(").skip(1);
        let mut registers: Vec<_> = reads.filter_map(|it| it.split(',').next()).collect();
        registers.sort_unstable();
        registers.dedup();
        assert_eq!(registers, expected, "{chip}");
        let machine = assignment(serde_json::json!({"has_pcie_atomics": false}));
        let drawn = run(&folder, &format!("{machine} ./program")).expect(0, &[]);
        assert_eq!(drawn, "1804289383\n".repeat(140), "{chip}");
    }
}

#[test]
fn a_wave_size_that_the_library_lacks_is_refused() {
    let folder = Folder::with(&[("empty.cu", "")]);
    let arguments = "--offload-arch=gfx1100 -mwavefrontsize64 -fsyntax-only -x hip empty.cu";
    let command = clang(&clang_for_amd(), arguments);
    folder.fail(&command, 1, &["build without -mwavefrontsize64"]);
}
