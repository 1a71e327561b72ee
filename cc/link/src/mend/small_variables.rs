//! Variables that are too small for NVIDIA.
//!
//! LLVM makes an atomic update of a byte or two into one of the aligned word around them, which can
//! reach past the variable's end. And it declares a variable with no size in a way that `ptxas` rejects.

use gpuc_llvm::{Module, Value};

const WORD_BYTES: u64 = 4;

pub fn pad(module: &Module) {
    let layout = module.layout();
    let is_narrow = |it: Value| {
        it.atomic_access()
            .is_some_and(|(_, ty)| layout.size(ty) < WORD_BYTES)
    };
    let needs_words = module
        .instructions()
        .any(|it| it.is_atomic_update() && is_narrow(it));
    for mut variable in module.symbols_where(|it| it.is_variable() && !it.is_declaration()) {
        let (ty, bytes) = (variable.content_type(), module.size_of(variable));
        let unit = if needs_words && !variable.is_constant() {
            WORD_BYTES
        } else {
            1
        };
        let padded = bytes.max(1).next_multiple_of(unit);
        if padded != bytes {
            variable = module.pad(variable, padded - bytes);
        }
        if variable.alignment().max(layout.alignment(ty)) < unit {
            variable.align_to(unit);
        }
    }
}
