//! What the library tells the simulator's checks. On a GPU a hint does nothing, and an address comes
//! back as it was.
//!
//! Each is a comment in inline assembly, which for AMD is in `amdgcn.ll`. In PTX an empty block comes
//! before it, because the copy that `ptxas` keeps in a cubin lacks the lines that hold only a comment.

#![allow(unsafe_code)]
#![cfg_attr(not(gpu), allow(unused_mut))]

#[cfg(target_arch = "amdgpu")]
unsafe extern "C" {
    safe fn __gpuc_amdgcn_start_block(address: u64, bytes: u64) -> u64;
    safe fn __gpuc_amdgcn_find_block(address: u64) -> u64;
    safe fn __gpuc_amdgcn_end_block(address: u64) -> u64;
    safe fn __gpuc_amdgcn_define(address: u64, bytes: u64);
    safe fn __gpuc_amdgcn_output(address: *const u8, bytes: usize);
    safe fn __gpuc_amdgcn_output_word(value: u64);
}

/// Takes the hint for NVIDIA and then for AMD. Accesses do not move across it.
macro_rules! hint {
    ($text:literal, $($direction:tt($class:ident) $operand:expr),+; $on_amd:expr) => {
        #[cfg(target_arch = "nvptx64")]
        // SAFETY: it is only a comment.
        unsafe {
            core::arch::asm!(concat!("{{}} ", $text), $($direction($class) $operand),+, options(nostack))
        };
        #[cfg(target_arch = "amdgpu")]
        {
            $on_amd;
        }
        #[cfg(not(gpu))]
        let _ = ($($operand,)+);
    };
}

/// Says that a block is new, and returns the address at which the program is to see it.
#[inline]
pub fn start_block(mut address: u64, bytes: u64) -> u64 {
    hint!("// sim.allocate {}, {};", inout(reg64) address, in(reg64) bytes;
        address = __gpuc_amdgcn_start_block(address, bytes));
    address
}

/// The heap's own address for one that [`start_block`] has returned.
#[inline]
pub fn find_block(mut address: u64) -> u64 {
    hint!("// sim.resolve {};", inout(reg64) address; address = __gpuc_amdgcn_find_block(address));
    address
}

/// The same, and the program may no longer use the block.
#[inline]
pub fn end_block(mut address: u64) -> u64 {
    hint!("// sim.free {};", inout(reg64) address; address = __gpuc_amdgcn_end_block(address));
    address
}

/// Lets bytes decide a branch although nothing may have written them.
#[inline]
pub fn define(address: u64, bytes: u64) {
    hint!("// sim.define {}, {};", in(reg64) address, in(reg64) bytes;
        __gpuc_amdgcn_define(address, bytes));
}

/// The program is writing these bytes out.
#[inline]
pub fn output(bytes: &[u8]) {
    hint!("// sim.output {}, {};", in(reg64) bytes.as_ptr(), in(reg64) bytes.len();
        __gpuc_amdgcn_output(bytes.as_ptr(), bytes.len()));
}

/// The program is writing this value out. Returns it.
#[inline(always)]
pub fn output_word(value: u64) -> u64 {
    hint!("// sim.output.b64 {};", in(reg64) value; __gpuc_amdgcn_output_word(value));
    value
}
