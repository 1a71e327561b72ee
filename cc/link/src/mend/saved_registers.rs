//! Registers that a callee need not save, on AMD, where LLVM 22 allocates them across functions.
//!
//! A function with a variable that is aligned to over 16 bytes keeps the old stack pointer in `s34`, and
//! does not know that a call loses it. And the vector registers that hold spilled scalars must themselves
//! be spilled around calls, which leads to [`super::join_blocks`]. Without that allocation, a small program
//! is about 4% longer, and a large one a quarter shorter.

use gpuc_llvm::set_option;

/// It holds for the whole process, and each target is linked in one of its own.
pub fn keep_across_calls() {
    set_option(c"-enable-ipra=false");
}
