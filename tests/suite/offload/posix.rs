//! POSIX's calls for files, with each compiler.

use super::thread_state::clang;
use super::toolchains::*;
use crate::attach::script::run_in;
use crate::tools::Folder;

/// Checks what the 40 threads of `posix_calls.h` have left.
#[track_caller]
pub fn assert_each_thread_has_its_file(folder: &Folder) {
    for thread in 0..40 {
        let name = String::from_utf8(vec![b'a' + thread / 8, b'a' + thread % 8]).unwrap();
        assert_eq!(folder.read(&format!("{name}/file")), name);
    }
}

#[test]
fn nvccs_kernels_have_them_in_an_archive_of_their_own() {
    let (folder, source) = (Folder::with(&[]), source("programs/posix.cu"));
    let arguments = format!("-rdc=true {source} -lgpuc_nvcc -lgpuc_nvcc_posix");
    folder.succeed(&nvcc("libc.h", &arguments));
    assert_eq!(run(&folder, "./a.out").expect(0, &[]), "");
    assert_each_thread_has_its_file(&folder);
}

#[test]
fn clangs_kernels_have_them_under_their_own_names() {
    let (folder, source) = (Folder::with(&[]), source("programs/posix.cu"));
    let arguments = format!("--offload-arch=sm_90 -gline-tables-only {source} -lcudart");
    folder.succeed(&clang(&clang_for_nvidia(), &arguments));
    assert_eq!(run(&folder, "./program").expect(0, &[]), "");
    assert_each_thread_has_its_file(&folder);
}

#[test]
fn a_module_has_them_and_a_streams_buffer_stays_with_its_number() {
    let (folder, source) = (Folder::with(&[]), source("programs/posix_module.c"));
    folder.succeed(&format!("gpuc-cc --emit=ptx {source} -o module.ptx"));
    let module = folder.path("module.ptx");
    let steps = "attach run,1,40 leave_open detach";
    let ran = run_in(&folder, "", module.to_str().unwrap(), steps);
    assert_eq!(ran.expect(0, &[]), "through a copy\n");
    assert_each_thread_has_its_file(&folder);
    assert_eq!(
        ["first", "second"].map(|it| folder.read(it)),
        ["", "moved\n"]
    );
}
