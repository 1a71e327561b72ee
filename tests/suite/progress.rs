//! What a long simulated run says about itself.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Stdio;
use std::ptr::{null, null_mut};

use crate::tools::{Folder, stderr};

/// The side that a terminal emulator reads, and the side that a program writes.
fn terminal() -> (File, OwnedFd) {
    let (mut screen, mut program) = (0, 0);
    // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
    unsafe {
        assert_eq!(
            libc::openpty(&mut screen, &mut program, null_mut(), null(), null()),
            0
        );
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(program))
    }
}

#[test]
fn a_long_run_shows_its_progress_only_on_a_terminal() {
    let folder = Folder::built(
        "#include <gpuintrin.h>
        volatile unsigned rounds;
        int main(void) { while (__gpu_block_id_x() == 1) rounds = rounds + 1; }",
    );
    let command = || folder.command("gpu-loader --blocks 3 --timeout 3.5 a.elf");
    let piped = command().stderr(Stdio::piped()).spawn().unwrap();
    let (mut screen, program) = terminal();
    assert_eq!(
        command().stderr(program).status().unwrap().code(),
        Some(124)
    );
    let mut shown = [0; 4096];
    let length = screen.read(&mut shown).unwrap();
    let shown = String::from_utf8_lossy(&shown[..length]);
    assert!(shown.starts_with("gpu-loader: simulating for "), "{shown}");
    assert!(shown.contains(" s: 2 of 3 blocks done, "), "{shown}");
    assert!(!stderr(&piped.wait_with_output().unwrap()).contains("simulating for"));
}
