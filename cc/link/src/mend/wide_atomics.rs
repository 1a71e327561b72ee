//! Atomic accesses of over 8 bytes, or that are not aligned, on which both back ends fail.
//!
//! They become calls of the library's `__atomic_` functions, which take a lock. clang calls those
//! itself for an object whose size is no power of two.

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Machine, Module, Opcode, Temporary, Type, Value};

use super::stack_atomics::{address_index, define_plain};

const WIDEST_BYTES: u64 = 8;
/// The library's functions are always sequentially consistent, whatever they are given.
const SEQUENTIAL: u64 = 5;

pub fn lower(module: &Module, machine: &Machine) -> Result<()> {
    for old in module.instructions().collect::<Vec<_>>() {
        let Some((_, ty)) = old.atomic_access() else {
            continue;
        };
        let bytes = module.layout().size(ty);
        if bytes > WIDEST_BYTES || old.alignment() < bytes {
            let function = define_locked(module, machine, old, ty)?;
            old.replace_instruction(Builder::before(old).call(function, &old.operands()));
        }
    }
    Ok(())
}

/// A function of the operands of `access` that does what it does.
fn define_locked<'c>(
    module: &Module<'c>,
    machine: &Machine,
    access: Value<'c>,
    ty: Type<'c>,
) -> Result<Value<'c>> {
    let (context, bytes) = (module.context(), module.layout().size(ty));
    let plain = define_plain(module, machine, access)?;
    let types: Vec<_> = access.operands().into_iter().map(Value::ty).collect();
    let function = module.declare_function("atomic_with_lock", access.ty().function(&types, false));
    function.internalise();
    function.add_attribute("convergent");
    let (start, entry) = (Builder::define(function), Block::entry_of(function));
    let (again, done) = (Block::append_to(function), Block::append_to(function));
    start.jump(again);

    let mut operands = function.parameters();
    let at = address_index(access);
    let [seen, wanted] = [(); 2].map(|()| Temporary::new(module, function, ty, bytes).address);
    let start = Builder::before(entry.terminator());
    let object = start.cast(Opcode::AddrSpaceCast, operands[at], context.pointer());
    let size = context.integer(64).constant(bytes);
    let order = context.integer(32).constant(SEQUENTIAL);
    let call = |builder: &Builder<'c>, name, result: Type<'c>, arguments: &[Value<'c>]| {
        let types: Vec<_> = arguments.iter().map(|it| it.ty()).collect();
        let callee = module.find_or_declare(name, result.function(&types, false));
        builder.call(callee, arguments)
    };
    let arguments = [size, object, seen, order];
    call(&start, "__atomic_load", context.void(), &arguments);

    // The access is made to a copy, which takes the object's place if that has not changed.
    let builder = Builder::at_end(again);
    builder.copy((wanted, bytes), (seen, bytes), bytes);
    operands[at] = wanted;
    let result = builder.call(plain, &operands);
    if access.has_opcode(Opcode::Load) {
        builder.jump(done);
    } else {
        let arguments = [size, object, seen, wanted, order, order];
        let flag = context.integer(1);
        let has_swapped = call(&builder, "__atomic_compare_exchange", flag, &arguments);
        builder.branch(has_swapped, [done, again]);
    }
    Builder::at_end(done).finish(Some(result));
    Ok(function)
}
