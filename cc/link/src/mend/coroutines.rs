//! Coroutines on AMD, where a stack has an address space of its own, which neither clang nor
//! LLVM's passes for coroutines expect. `preload/coroutines.c` gets clang through them.

use anyhow::Result;
use gpuc_llvm::{
    Builder, GENERIC_SPACE, GLOBAL_SPACE, Machine, Module, Opcode, PRIVATE_SPACE, Value,
};

use super::private_pointers::replace_pointer;

const LIFETIME_MARKERS: [&str; 2] = ["llvm.lifetime.start", "llvm.lifetime.end"];

/// Splits each coroutine into its parts while its variables have generic addresses, since those
/// that outlive a suspension move to the heap.
pub fn split(module: &mut Module, machine: &Machine) -> Result<()> {
    let mut coroutines = module.functions();
    coroutines.retain(|function| function.has_attribute("presplitcoroutine"));
    if coroutines.is_empty() {
        return Ok(());
    }
    let layout = module.layout_text();
    let spaces = format!("-A{PRIVATE_SPACE}-G{GLOBAL_SPACE}");
    module.set_layout_text(&layout.replace(&spaces, ""));
    for coroutine in coroutines {
        for variable in coroutine.instructions_with(Opcode::Alloca) {
            replace_pointer(module, variable, reallocate(module, variable));
            variable.erase_instruction();
        }
        coroutine.remove_attribute("optnone");
        machine.run_on(coroutine, "mem2reg")?;
    }
    machine.run(module, "coro-early,cgscc(coro-split),coro-cleanup")?;
    module.set_layout_text(&layout);
    for variable in module.symbols_where(Value::is_variable) {
        if variable.address_space() == GENERIC_SPACE && !variable.is_declaration() {
            module.move_to_global_memory(variable);
        }
    }
    let is_misplaced = |it: Value| it.is_alloca() && it.address_space() == GENERIC_SPACE;
    for variable in module.instructions_where(is_misplaced) {
        let private = reallocate(module, variable);
        let generic = Builder::before(variable).cast(Opcode::AddrSpaceCast, private, variable.ty());
        variable.replace_instruction(generic);
    }
    Ok(())
}

/// The same variable, with its lifetime, in the address space that the module's layout now names.
fn reallocate<'c>(module: &Module<'c>, old: Value<'c>) -> Value<'c> {
    let new = Builder::before(old).allocate(old.allocated_type());
    new.set_operand(0, old.operand(0));
    new.align_to(old.alignment());
    for user in old.users() {
        if let Some(marker) = LIFETIME_MARKERS.iter().find(|name| user.is_intrinsic(name)) {
            Builder::before(user).call(module.intrinsic(marker, &[new.ty()]), &[new]);
            user.erase_instruction();
        }
    }
    new
}
