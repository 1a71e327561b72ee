//! A function with a local variable that is aligned to over 16 bytes, on AMD.
//!
//! It keeps the old stack pointer in `s34`. When LLVM 22 allocates registers across functions, a callee
//! need not save that register, and the caller does not know that it is lost. So it returns with a wrong
//! stack pointer. Only a program that has such a variable goes without that allocation.

use gpuc_llvm::{Module, set_option};

const STACK_ALIGNMENT: u64 = 16;

/// It holds for the whole process, and each target is linked in one of its own.
pub fn keep_across_calls(module: &Module) {
    if (module.instructions()).any(|it| it.is_alloca() && it.alignment() > STACK_ALIGNMENT) {
        set_option(c"-enable-ipra=false");
    }
}
