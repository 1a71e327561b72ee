//! Applies the floating-point flags. Each source file has its own, so they arrive as attributes
//! of its functions and must be applied before any is inlined into another file's.

use gpuc_llvm::{Module, Opcode, Returns, Scalar, Value};
use gpuc_math_table::FAST;

use super::replacements::intrinsic_stem;
use crate::attributes::{APPROXIMATE_DIVISION, APPROXIMATE_ROOT};

pub fn apply(module: &Module) {
    for function in module.functions() {
        let name = function.name();
        if function.text_attribute(APPROXIMATE_DIVISION).is_some() {
            let is_division =
                |it: &Value| it.has_opcode(Opcode::FDiv) && it.scalar() == Scalar::Float;
            function
                .instructions()
                .into_iter()
                .filter(is_division)
                .for_each(Value::allow_approximation);
        } else if intrinsic_stem(&name) == Some("sqrt") {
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
        } else if function.is_declaration()
            && name
                .strip_suffix('f')
                .is_some_and(|stem| FAST.contains(&stem))
        {
            // Calls that clang did not make into intrinsics.
            for call in function
                .calls()
                .into_iter()
                .filter(|call| call.may_approximate())
            {
                let operands = call.operands();
                module.replace_with_calls(
                    call,
                    &operands[..operands.len() - 1],
                    &format!("gpuc_fast_{name}"),
                    Returns::Same,
                );
            }
        }
    }
}
