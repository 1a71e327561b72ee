//! Works around LLVM 22 on gfx11, where it passes each word of a 64-bit byte swap through a register of
//! 16 bits. Only its optimiser removes those copies, so code that is not optimised gets whole registers.

use gpuc_llvm::{Module, Target};

const FEATURES: &str = "target-features";

pub fn avoid_half_registers(module: &Module, target: &Target) {
    for swap in module.intrinsic_calls("llvm.bswap") {
        let function = swap.function();
        if function.has_attribute("optnone") {
            let old = function.text_attribute(FEATURES);
            let old = old.as_ref().unwrap_or(&target.features);
            function.set_text_attribute(FEATURES, &format!("{old},-real-true16"));
        }
    }
}
