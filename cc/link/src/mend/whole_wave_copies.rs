//! Copies of the vector registers that hold spilled scalars, on AMD chips with accumulation registers.
//!
//! Around a call, the back end copies such a register in all lanes, active or not. It may copy it to
//! an accumulation register that it also gives to a variable, whose inactive lanes then lose their
//! values. Its basic allocator spills them and makes no copies. LLVM can only choose that for a whole
//! process, and each target is linked in a process of its own.

use gpuc_llvm::{Target, set_option};

pub fn avoid(target: &Target) {
    if target.cpu().starts_with("gfx9") {
        set_option(c"-wwm-regalloc=basic");
    }
}
