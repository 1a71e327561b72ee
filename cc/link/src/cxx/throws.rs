//! Makes each `throw` end the program, or the test, with a message.
//!
//! clang has left out the handlers, since nothing unwinds. The exception is built on the stack, and
//! `device/cxx/exceptions.cpp` asks it for its text.

use gpuc_llvm::names::{demangle, readable};
use gpuc_llvm::{Builder, Module, Opcode, Temporary, Value};

const ALLOCATE: &str = "__cxa_allocate_exception";
const THROW: &str = "__cxa_throw";
/// It takes a message with a `%s` for the text, the exception and its `std::type_info`.
const REPORT: &str = "__gpuc_cxx_throw";
const FATAL: &str = "__gpuc_fatal";
/// The calls that throw no object of the program's, each with what has happened.
const WITHOUT_OBJECT: [(&str, &str); 3] = [
    ("__cxa_rethrow", "`throw;` has no exception to throw again"),
    (
        "__cxa_bad_cast",
        "std::bad_cast was thrown, since a `dynamic_cast` to a reference has failed",
    ),
    (
        "__cxa_bad_typeid",
        "std::bad_typeid was thrown, since `typeid` was given a null pointer",
    ),
];
/// What the ABI promises of an exception's memory.
const ALIGNMENT: u64 = 16;

pub fn lower(module: &Module) {
    let context = module.context();
    for call in module.calls_of(ALLOCATE) {
        if let Some(bytes) = call.operand(0).integer() {
            let ty = context.integer(8).array(bytes);
            call.replace_instruction(
                Temporary::new(module, call.function(), ty, ALIGNMENT).address,
            );
        }
    }
    for call in module.calls_of(THROW) {
        let (object, type_info) = (call.operand(0), call.operand(1));
        let name = demangle(&type_info.without_casts().name()).replace("::__1", "");
        let name = name.trim_start_matches("typeinfo for ");
        let message = format!("{name} was thrown, and a GPU cannot catch it: %s");
        replace(module, call, REPORT, &message, &[object, type_info]);
    }
    for (name, message) in WITHOUT_OBJECT {
        for call in module.calls_of(name) {
            replace(module, call, FATAL, message, &[context.pointer().zero()]);
        }
    }
}

/// Calls `callee` instead, with the message and then these pointers.
fn replace<'c>(
    module: &Module<'c>,
    call: Value<'c>,
    callee: &str,
    message: &str,
    pointers: &[Value<'c>],
) {
    let place = (call.source_line()).unwrap_or_else(|| format!("`{}`", readable(call.function())));
    let (builder, pointer) = (Builder::before(call), module.context().pointer());
    let mut arguments = vec![module.add_string(format!("{place}: {message}").as_bytes())];
    let generic = |&it| builder.cast(Opcode::AddrSpaceCast, it, pointer);
    arguments.extend(pointers.iter().map(generic));
    let signature = (module.context().void()).function(&vec![pointer; arguments.len()], false);
    let callee = module.find_or_declare(callee, signature);
    for attribute in ["cold", "noreturn", "nounwind"] {
        callee.add_attribute(attribute);
    }
    builder.call_as(signature, callee, &arguments);
    call.erase_instruction();
}
