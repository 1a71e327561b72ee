//! A product of floats that is narrowed to a half, on AMD.
//!
//! LLVM 22 makes it a `v_fma_mixlo_f16` that adds a positive zero, so a product of -0 becomes +0. So the
//! float first passes through a vector register. `llvm.arithmetic.fence` would not do, since the back end
//! cannot compile one of a value that is the same in all lanes.

use gpuc_llvm::{Builder, Module, Opcode, Scalar, Value};

/// The back end sees through a sign and a selection, so only a sum is left as it is.
pub fn keep_apart(module: &Module) {
    let is_to_half = |it: Value| it.has_opcode(Opcode::FpTrunc) && it.scalar() == Scalar::Half;
    for narrowing in module.instructions_where(is_to_half) {
        let wide = narrowing.operand(0);
        if !(wide.is_intrinsic("llvm.fma") || wide.is_intrinsic("llvm.fmuladd")) {
            narrowing.set_operand(0, Builder::before(narrowing).hidden_lanes(wide, "v"));
        }
    }
}
