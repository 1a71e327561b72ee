//! The attributes that functions must have before they are linked together.

use gpuc_llvm::{Module, Opcode, Value};

/// On each function of a source that was compiled with `-fgpu-approx-div`.
pub const APPROXIMATE_DIVISION: &str = "gpuc-approx-div";
/// The same for `-fgpu-approx-sqrt`.
pub const APPROXIMATE_ROOT: &str = "gpuc-approx-sqrt";
/// The same for `-fgpu-correctly-rounded-math`.
pub const CORRECT_ROUNDING: &str = "gpuc-correct-rounding";
/// On each of the library's functions.
pub const IN_LIBRARY: &str = "gpuc-library";

/// Makes what rustc has compiled safe to optimise, and able to run on any chip.
pub fn adapt_rust_functions(module: &Module) {
    for function in module.symbols_where(Value::is_function) {
        // The optimiser takes it off again wherever it can prove that there is no warp operation.
        function.add_attribute("convergent");
        function.add_attribute("nounwind");
        // A call through a pointer has no callee to take that from. If it were copied for some of a
        // block's threads, they would reach its barriers apart from the others.
        for call in function.instructions_with(Opcode::Call) {
            if !call.callee().is_function() && call.assembly_text().is_none() {
                call.add_attribute("convergent");
            }
        }
        // Without a chip, nothing that differs between chips is folded, such as the wave size.
        function.remove_attribute("target-cpu");
        function.remove_attribute("target-features");
    }
}

/// Lets the library's functions run in whichever denormal mode their caller has, without which
/// they could not be inlined into one that flushes. Its kernels take the mode of `main`, since on
/// AMD the kernel sets it for the whole wave.
pub(crate) fn adapt_denormal_modes(library: &Module, program: &Module) {
    let functions = program.functions();
    for attribute in ["denormal-fp-math", "denormal-fp-math-f32"] {
        let mode = |function: &Value| function.text_attribute(attribute);
        if !functions.iter().any(|function| mode(function).is_some()) {
            continue;
        }
        let of_main = program.function("main").as_ref().and_then(mode);
        for function in library.symbols_where(Value::is_function) {
            if !function.is_kernel() {
                function.set_text_attribute(attribute, "dynamic,dynamic");
            } else if let Some(mode) = &of_main {
                function.set_text_attribute(attribute, mode);
            }
        }
    }
}
