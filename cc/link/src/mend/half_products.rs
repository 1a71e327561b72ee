//! A product of floats that is narrowed to a half, on AMD.
//!
//! LLVM 22 makes it a `v_fma_mixlo_f16` that adds a positive zero, so a product of -0 becomes +0.

use gpuc_llvm::{Builder, Module, Opcode, Type};

fn has_halves(ty: Type) -> bool {
    (if ty.is_float() { ty } else { ty.member(0) }).is_16_bit_float()
}

/// The back end sees through a sign and a selection, so only a sum is left as it is.
pub fn keep_apart(module: &Module) {
    for narrowing in
        module.instructions_where(|it| it.has_opcode(Opcode::FpTrunc) && has_halves(it.ty()))
    {
        let wide = narrowing.operand(0);
        if !(wide.is_intrinsic("llvm.fma") || wide.is_intrinsic("llvm.fmuladd")) {
            let fence = module.intrinsic("llvm.arithmetic.fence", &[wide.ty()]);
            narrowing.set_operand(0, Builder::before(narrowing).call(fence, &[wide]));
        }
    }
}
