//! `0 - x` in float or half, on AMD.
//!
//! LLVM 22 takes it for `-x` where it is another instruction's operand, so `0 - 0` becomes -0. It also
//! makes such a difference from a sum with zero. So the zero first passes through a register.

use gpuc_llvm::{Builder, Module, Opcode, Scalar};

pub fn hide_zeros(module: &Module) {
    for sum in module.instructions_where(|it| matches!(it.scalar(), Scalar::Float | Scalar::Half)) {
        let terms = match () {
            _ if sum.has_opcode(Opcode::FSub) => 0..1,
            _ if sum.has_opcode(Opcode::FAdd) => 0..2,
            _ if sum.is_intrinsic("llvm.fma") || sum.is_intrinsic("llvm.fmuladd") => 2..3,
            _ => continue,
        };
        for index in terms {
            let term = sum.operand(index);
            if term.has_zero_lane() {
                sum.set_operand(index, Builder::before(sum).hidden_lanes(term, "v"));
            }
        }
    }
}
