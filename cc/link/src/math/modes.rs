//! Applies the floating-point flags. Each source file has its own, so they arrive as attributes
//! of its functions and must be applied before any is inlined into another file's.

use gpuc_llvm::{Module, Opcode, Scalar, Target, Value};

use super::replacements::intrinsic_stem;
use super::{fast, rounding};
use crate::attributes::{APPROXIMATE_DIVISION, APPROXIMATE_ROOT};

/// `rounds_correctly` says whether the link itself was given that flag.
pub fn apply(module: &Module, target: &Target, rounds_correctly: bool) {
    for function in module.functions() {
        if function.text_attribute(APPROXIMATE_DIVISION).is_some() {
            let is_division =
                |it: &Value| it.has_opcode(Opcode::FDiv) && it.scalar() == Scalar::Float;
            function
                .instructions()
                .into_iter()
                .filter(is_division)
                .for_each(Value::allow_approximation);
        } else if intrinsic_stem(&function.name()) == Some("sqrt") {
            let is_asked = |call: &Value| {
                call.scalar() == Scalar::Float
                    && call
                        .parent_function()
                        .is_some_and(|it| it.text_attribute(APPROXIMATE_ROOT).is_some())
            };
            function
                .calls()
                .into_iter()
                .filter(is_asked)
                .for_each(Value::allow_approximation);
        }
    }
    if rounds_correctly || rounding::is_asked(module) {
        rounding::apply(module);
    } else {
        fast::replace_calls(module);
    }
    fast::choose_forms(module, target);
}
