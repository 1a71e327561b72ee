//! Results and arguments that are passed by address, on AMD.
//!
//! clang gives those addresses the stack's own address space. A result that is built in a global,
//! on the heap or in a member of `*this` then goes to a wrong place on the stack. So every such
//! parameter becomes a generic pointer.

use gpuc_llvm::{Builder, Module, Opcode, PRIVATE_SPACE, Value};

/// The back end takes a pointer with one of these to be a stack's.
const STACK_ATTRIBUTES: [&str; 2] = ["sret", "byref"];
const MEMORY_INTRINSICS: [&str; 5] = [
    "llvm.memcpy.inline",
    "llvm.memcpy",
    "llvm.memmove",
    "llvm.memset.inline",
    "llvm.memset",
];

pub fn make_generic(module: &Module) {
    let (generic, (functions, calls)) = (module.context().pointer(), module.functions_and_calls());
    for holder in functions.into_iter().chain(calls) {
        let (old, mut types) = (holder.signature(), holder.signature().parameters());
        let private: Vec<_> = (0..types.len())
            .filter(|&index| types[index].space() == Some(PRIVATE_SPACE))
            .collect();
        if private.is_empty() {
            continue;
        }
        for &index in &private {
            types[index] = generic;
            for name in STACK_ATTRIBUTES {
                holder.remove_from_parameter(index, name);
            }
        }
        let signature = old.result().function(&types, old.is_variadic());
        if holder.is_function() {
            let origins: Vec<_> = (0..types.len()).map(Some).collect();
            module.change_signature(holder, signature, &origins, |new, old| {
                for &index in &private {
                    replace_pointer(module, old[index], new.parameters()[index]);
                }
            });
        } else {
            let (builder, old) = (Builder::before(holder), holder.arguments());
            let mut arguments: Vec<_> = old.iter().copied().zip((0..).map(Some)).collect();
            for &index in &private {
                arguments[index].0 =
                    builder.cast(Opcode::AddrSpaceCast, old[index].without_casts(), generic);
            }
            holder.replace_instruction(builder.call_like(holder, signature, &arguments));
            private
                .iter()
                .for_each(|&index| erase_unused_cast(old[index]));
        }
    }
}

/// Gives the uses of a private pointer to a generic one, which may point anywhere. What must have a
/// private pointer gets a cast, which a call in the same function then looks through.
pub fn replace_pointer<'c>(module: &Module<'c>, old: Value<'c>, new: Value<'c>) {
    while let Some(&user) = old.users().first() {
        let (builder, operands) = (Builder::before(user), user.operands());
        let at = operands.iter().position(|&it| it == old);
        let at = at.expect("it is used here");
        let is_address = user.has_opcode(Opcode::Load) || user.has_opcode(Opcode::Store) && at == 1;
        if is_address {
            user.set_operand(at, new);
        } else if user.has_opcode(Opcode::AddrSpaceCast) {
            user.replace_instruction(builder.cast(Opcode::AddrSpaceCast, new, user.ty()));
        } else if user.has_opcode(Opcode::GetElementPtr) {
            let address = builder.index(user.indexed_type(), new, &operands[1..]);
            replace_pointer(module, user, address);
            user.erase_instruction();
        } else if let Some(name) = MEMORY_INTRINSICS.iter().find(|it| user.is_intrinsic(it)) {
            module.change_pointer(user, name, at, new);
        } else if user.has_opcode(Opcode::Store) && is_only_for_debuggers(operands[1]) {
            user.erase_instruction();
        } else {
            user.set_operand(at, builder.cast(Opcode::AddrSpaceCast, new, old.ty()));
        }
    }
}

/// clang keeps the addresses of a result and of an argument in variables that nothing reads.
fn is_only_for_debuggers(variable: Value) -> bool {
    let name = variable.without_casts().name();
    name == "result.ptr" || name.contains(".indirect_addr")
}

fn erase_unused_cast(value: Value) {
    if value.has_opcode(Opcode::AddrSpaceCast)
        && value.parent_function().is_some()
        && !value.is_used()
    {
        value.erase_instruction();
    }
}
