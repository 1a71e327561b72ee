//! A thread's place, for Rust, which has no `<gpuintrin.h>`.

use crate::arch;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __gpuc_place(place: &mut [[u32; 3]; 4]) {
    *place = [
        arch::thread_id(),
        arch::block_id(),
        arch::block_size(),
        arch::block_count(),
    ];
}
