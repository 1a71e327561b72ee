//! Applies the floating-point flags. Each source file has its own, so they arrive as attributes
//! of its functions and must be applied before any is inlined into another file's.

use gpuc_math_table::FAST;

use super::replacements::intrinsic_stem;
use crate::float_flags::{APPROXIMATE_DIVISION, APPROXIMATE_ROOT};
use crate::llvm::{Module, Opcode, Returns, Scalar, Value};

const DENORMALS: &str = "denormal-fp-math";
const FLOAT_DENORMALS: &str = "denormal-fp-math-f32";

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

/// Lets the library's functions run in whichever denormal mode their caller has, without which
/// they could not be inlined into one that flushes. Its kernels take the mode of `main`, since on
/// AMD the kernel sets it for the whole wave.
pub fn adapt_library(library: &Module, program: &Module) {
    let functions = program.functions();
    for attribute in [DENORMALS, FLOAT_DENORMALS] {
        let mode = |function: &Value| function.text_attribute(attribute);
        if !functions.iter().any(|function| mode(function).is_some()) {
            continue;
        }
        let of_main = program.function("main").as_ref().and_then(mode);
        for function in library.symbols().into_iter().filter(|it| it.is_function()) {
            if !function.is_kernel() {
                function.set_text_attribute(attribute, "dynamic,dynamic");
            } else if let Some(mode) = &of_main {
                function.set_text_attribute(attribute, mode);
            }
        }
    }
}
