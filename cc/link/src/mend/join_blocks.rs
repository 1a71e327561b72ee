//! A block where diverged lanes meet again, on AMD.
//!
//! It begins by restoring `EXEC`. If an earlier round of register allocation has put something ahead of
//! that, LLVM 22 puts its copies of vector registers there too, where they miss the lanes that wait.
//! [`super::saved_registers`] removes one cause. The other is a scalar that is computed again as its live
//! range is split, which is LLVM's issue 222368 and which no small program shows. The basic allocator
//! splits no ranges, and costs under 2% in length.

use gpuc_llvm::set_option;

/// It holds for the whole process, and each target is linked in one of its own.
pub fn split_no_scalars() {
    set_option(c"-sgpr-regalloc=basic");
}
