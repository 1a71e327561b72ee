//! Atomic accesses to a thread's stack, which fault on NVIDIA.
//!
//! No other thread can see that memory, so a plain access does as well. LLVM makes that change only
//! where it knows the address space, so every other access first tests its address.

use anyhow::Result;
use gpuc_llvm::{Block, Builder, GENERIC_SPACE, Machine, Module, Opcode, PRIVATE_SPACE, Value};

pub fn guard(module: &mut Module, machine: &Machine) -> Result<()> {
    let accesses = module.instructions_where(|it| {
        (it.atomic_access()).is_some_and(|(address, _)| may_be_on_stack(address))
    });
    if accesses.is_empty() {
        return Ok(());
    }
    for old in accesses {
        let function = define_guarded(module, machine, old)?;
        old.replace_instruction(Builder::before(old).call(function, &old.operands()));
    }
    machine.run(module, "always-inline")
}

fn may_be_on_stack(address: Value) -> bool {
    let base = address.base_object();
    let is_from_host = base.as_parameter().is_some_and(|(function, index)| {
        function.is_kernel() && !function.parameter_has(index, "byval")
    });
    address.address_space() == GENERIC_SPACE
        && matches!(base.address_space(), GENERIC_SPACE | PRIVATE_SPACE)
        && !base.is_symbol()
        && !is_from_host
}

/// The index of the address among the operands of an access.
pub fn address_index(access: Value) -> usize {
    access.has_opcode(Opcode::Store).into()
}

/// Declares a function of the operands of `access`, with a generic address.
fn declare_like<'c>(module: &Module<'c>, access: Value<'c>) -> Value<'c> {
    let mut types: Vec<_> = access.operands().into_iter().map(Value::ty).collect();
    types[address_index(access)] = module.context().pointer();
    let function = module.declare_function("atomic", access.ty().function(&types, false));
    function.internalise();
    function.add_attribute("alwaysinline");
    function
}

/// A function of the operands of an atomic access that does the same, but not atomically.
pub fn define_plain<'c>(
    module: &Module<'c>,
    machine: &Machine,
    access: Value<'c>,
) -> Result<Value<'c>> {
    let function = declare_like(module, access);
    let builder = Builder::define(function);
    let result = builder.repeat(access, &function.parameters());
    builder.finish(Some(result));
    machine.run_on(function, "lower-atomic")?;
    Ok(function)
}

fn define_guarded<'c>(
    module: &Module<'c>,
    machine: &Machine,
    access: Value<'c>,
) -> Result<Value<'c>> {
    let plain = define_plain(module, machine, access)?;
    let function = declare_like(module, access);
    let (builder, operands) = (Builder::define(function), function.parameters());
    let blocks = [function; 2].map(Block::append_to);
    let is_local = module.intrinsic("llvm.nvvm.isspacep.local", &[]);
    let address = operands[address_index(access)];
    builder.branch(builder.call(is_local, &[address]), blocks);
    let [on_stack, elsewhere] = blocks.map(Builder::at_end);
    let results = [
        on_stack.call(plain, &operands),
        elsewhere.repeat(access, &operands),
    ];
    on_stack.finish(Some(results[0]));
    elsewhere.finish(Some(results[1]));
    Ok(function)
}
