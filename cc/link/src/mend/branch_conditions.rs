//! A condition that is the same in all lanes, and that both a branch and a selection use, on AMD.
//!
//! LLVM 22 merges the two instructions that test it, and a later pass removes the one that is left as if
//! only the branch needed it. The selection then reads an unrelated `SCC`. Without the merging, a whole
//! program is under a percent longer, and long scalar expressions up to a tenth.

use gpuc_llvm::set_option;

/// It holds for the whole process, and each target is linked in one of its own.
pub fn skip_merging_pass() {
    set_option(c"-disable-machine-cse");
}
