//! `-fgpu-correctly-rounded-math`, which gives the `cr_` functions to the standard names.
//!
//! It holds for a whole program, since files share their inline functions, such as `std::exp`.

use gpuc_llvm::{Module, Returns, Scalar, Value};
use gpuc_math_table::{CORRECTLY_ROUNDED, CORRECTLY_ROUNDED_IN_DOUBLE};
use gpuc_proto::symbols::PREFIX;

use super::replacements::intrinsic_stem;
use super::{fast, make_pure};
use crate::attributes::CORRECT_ROUNDING;

/// Whether any of the module's sources was compiled with the flag.
pub fn is_asked(module: &Module) -> bool {
    let is_marked = |function: &Value| function.text_attribute(CORRECT_ROUNDING).is_some();
    module.functions().iter().any(is_marked)
}

/// It runs before any optimiser, which would fold constants with the host's C library.
pub fn apply(module: &Module) {
    fast::replace_calls(module);
    let formats = [
        (Scalar::Float, &["f"][..], CORRECTLY_ROUNDED),
        (Scalar::Double, &["", "l"], CORRECTLY_ROUNDED_IN_DOUBLE),
    ];
    for (scalar, suffixes, stems) in formats {
        for stem in stems.iter().chain(&["sincos"]) {
            let ours = format!("cr_{stem}{}", suffixes[0]);
            for suffix in suffixes {
                redirect(module, &format!("{stem}{suffix}"), &ours);
            }
            replace_intrinsic(module, stem, scalar, &ours);
        }
    }
}

/// A function that the program defines is left alone.
fn redirect(module: &Module, standard: &str, ours: &str) {
    let declaration = module.function(standard).filter(|it| it.is_declaration());
    match (declaration, module.function(ours)) {
        (Some(declaration), Some(ours)) => declaration.replace_uses(ours),
        (Some(declaration), None) => declaration.rename(ours),
        (None, _) => {}
    }
}

fn replace_intrinsic(module: &Module, stem: &str, scalar: Scalar, ours: &str) {
    // That intrinsic returns both results, where the C function stores them.
    let prefix = if stem == "sincos" { PREFIX } else { "" };
    let callee = format!("{prefix}{ours}");
    let mut intrinsics = module.functions();
    intrinsics.retain(|it| intrinsic_stem(&it.name()) == Some(stem));
    for call in intrinsics.into_iter().flat_map(Value::calls) {
        let arguments = call.arguments();
        if arguments[0].scalar() == scalar && !fast::is_asked(call, stem) {
            module.replace_with_calls(call, &arguments, &callee, Returns::Same);
            module.function(&callee).into_iter().for_each(make_pure);
        }
    }
}
