//! `lgamma` sets `signgam` only in a program that uses that variable. In any other it is pure.

use gpuc_llvm::Module;
use gpuc_proto::symbols::{LGAMMA_WITH_SIGN, SIGNGAM};

use super::make_pure;

/// Before the library is linked. A program's own `signgam` or `lgamma` is left alone.
pub fn apply(module: &Module) {
    let variable = module.variable(SIGNGAM);
    let is_used = variable.is_some_and(|it| it.is_declaration() && it.is_used());
    for suffix in ["f", "", "l"] {
        let function = module.function(&format!("lgamma{suffix}"));
        match function.filter(|it| it.is_declaration()) {
            Some(function) if is_used => function.rename(&format!("{LGAMMA_WITH_SIGN}{suffix}")),
            Some(function) => (function.calls().into_iter().chain([function])).for_each(make_pure),
            None => {}
        }
    }
}
