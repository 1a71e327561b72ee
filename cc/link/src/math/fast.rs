//! Which calls get the fast functions, and which form of each a chip gets.

use gpuc_llvm::{Module, Returns, Scalar, Target, Value};
use gpuc_math_table::{FAST, FAST_FROM_SM_75};
use gpuc_proto::symbols::PREFIX;

/// Whether a call of the float function `stem`, or of its intrinsic, was compiled with `-ffast-math`.
pub(super) fn is_asked(call: Value, stem: &str) -> bool {
    let is_float = |argument: &Value| argument.scalar() == Scalar::Float;
    (FAST.contains(&stem) || stem == "sincos")
        && call.may_approximate()
        && call.arguments().first().is_some_and(is_float)
}

/// The library's function for this chip.
pub(super) fn name(stem: &str, target: &Target) -> String {
    if FAST_FROM_SM_75.contains(&stem) && target.capability() >= Some(75) {
        format!("{PREFIX}sm75_fast_{stem}f")
    } else {
        portable_name(stem)
    }
}

fn portable_name(stem: &str) -> String {
    format!("gpuc_fast_{stem}f")
}

/// For the calls that clang did not make into intrinsics.
pub(super) fn replace_calls(module: &Module) {
    for stem in FAST {
        let function = module.function(&format!("{stem}f"));
        let calls = function.filter(|it| it.is_declaration()).map(Value::calls);
        for call in calls.into_iter().flatten().filter(|&it| is_asked(it, stem)) {
            let callee = portable_name(stem);
            module.replace_with_calls(call, &call.arguments(), &callee, Returns::Same);
        }
    }
}

/// Before the library is linked.
pub(super) fn choose_forms(module: &Module, target: &Target) {
    for stem in FAST_FROM_SM_75 {
        let function = module.function(&portable_name(stem));
        if let Some(declaration) = function.filter(|it| it.is_declaration()) {
            declaration.rename(&name(stem, target));
        }
    }
}
