//! Works around LLVM 22 on gfx11, where a trap expands into several blocks and the back end then
//! fails to lower a call that follows it. In a function of its own, nothing follows it.

use gpuc_llvm::{Builder, Module};

const OUTLINED: &str = "__gpuc_trap";

/// It must come after the last inlining.
pub fn outline(module: &Module) {
    let Some(trap) = module.function("llvm.trap") else {
        return;
    };
    let outlined = module.declare_like(OUTLINED, trap);
    trap.replace_uses(outlined);
    let builder = Builder::define(outlined);
    builder.call(trap, &[]);
    builder.finish(None);
    outlined.internalise();
    outlined.add_attribute("noinline");
}
