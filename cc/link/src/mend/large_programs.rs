//! Inlining in programs as large as a database.
//!
//! For GPUs LLVM inlines functions 11 times as large as for a host, which suits a kernel. It makes
//! SQLite a million lines of PTX. So beyond some size, a call costs what it does on a host.

use gpuc_llvm::{Module, Value};

const MOST_INSTRUCTIONS: usize = 200_000;

pub fn limit_inlining(module: &Module) {
    if module.instructions().nth(MOST_INSTRUCTIONS).is_some() {
        (module.defined_functions().into_iter()).for_each(inline_as_on_a_host);
    }
}

pub fn inline_as_on_a_host(function: Value) {
    function.set_text_attribute("function-inline-cost-multiplier", "11");
}
