//! Functions on which the back ends' strength reduction takes minutes and gigabytes.
//!
//! Its time grows with the square of a function's length. LLVM can only turn it off for a whole
//! process, and each target is linked in a process of its own.

use gpuc_llvm::{Module, set_option};

/// Up to this length it takes under a second.
const MOST_INSTRUCTIONS: usize = 6000;

pub fn skip_slow_pass(module: &Module) {
    let mut functions = module.functions().into_iter();
    if functions.any(|it| it.instructions().len() > MOST_INSTRUCTIONS) {
        set_option(c"-opt-disable=slsr");
    }
}
