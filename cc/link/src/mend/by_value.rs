//! Structs and classes that are passed by value, on NVIDIA.
//!
//! clang marks each such argument `byval`, so that the call itself copies its bytes. For a C++
//! class with its own copy, move or destructor that is wrong: the callee moves from the copy, and
//! the caller destroys the original. The IR does not say which classes those are, so every one is
//! passed as the address of an object that the caller owns.

use gpuc_llvm::{Builder, Module, Temporary, Value};

const BY_VALUE: &str = "byval";

/// For C++, in which the argument is always a temporary that was made for the call.
pub fn pass_temporaries(module: &Module) {
    let (functions, calls) = module.functions_and_calls();
    for holder in functions.into_iter().chain(calls) {
        pass_addresses(module, holder);
    }
}

/// For all other code. In C the argument can be the variable itself, so the caller copies it.
pub fn pass_copies(module: &Module) {
    let (layout, (functions, calls)) = (module.layout(), module.functions_and_calls());
    for call in calls {
        for (index, original) in call.arguments().into_iter().enumerate() {
            let Some(ty) = call.parameter_type(index, BY_VALUE) else {
                continue;
            };
            let alignment = call.parameter_number(index, "align").unwrap_or(1);
            let copy = Temporary::new(module, call.function(), ty, alignment);
            let (to, from) = ((copy.address, alignment), (original, alignment));
            let fill = Builder::before(call).copy(to, from, layout.size(ty));
            copy.live_between(module, fill, call);
            call.set_operand(index, copy.address);
        }
        pass_addresses(module, call);
    }
    for function in functions {
        pass_addresses(module, function);
    }
}

/// `holder` is a function or a call.
fn pass_addresses(module: &Module, holder: Value) {
    for index in 0..holder.signature().parameters().len() {
        if let Some(ty) = holder.parameter_type(index, BY_VALUE) {
            holder.remove_from_parameter(index, BY_VALUE);
            holder.mark_dereferenceable(index, module.layout().size(ty));
            holder.allow_any_access();
        }
    }
}
