//! One bit of a value that is the same in all lanes, tested for being set and for being clear, on AMD.
//!
//! LLVM 22's peephole pass makes one `s_bitcmp0` of both tests. The back end writes such tests itself, as
//! for a vector or a small array with an index of `i & 1`, so no change to the IR avoids them all. Without
//! the pass, code is about half a percent longer.

use gpuc_llvm::set_option;

/// It holds for the whole process, and each target is linked in one of its own.
pub fn skip_peephole_pass() {
    set_option(c"-disable-peephole");
}
