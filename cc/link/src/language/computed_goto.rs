//! Computed `goto`. A label's address becomes its number within its function, and a jump becomes a
//! `switch`. Differences of labels then work too.

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Machine, Module, Opcode, Value};

pub fn lower(module: &Module, machine: &Machine) -> Result<()> {
    let is_involved = |block: Block| {
        block.address().is_some() || block.terminator().has_opcode(Opcode::IndirectBranch)
    };
    for function in module.defined_functions() {
        if function.blocks().any(is_involved) {
            machine.demote_to_memory(function)?;
            number_labels(module, function);
        }
    }
    Ok(())
}

fn number_labels<'c>(module: &Module<'c>, function: Value<'c>) {
    let blocks = Vec::from_iter(function.blocks());
    let nowhere = Block::append_to(function);
    let builder = Builder::at_end(nowhere);
    builder.call(module.intrinsic("llvm.trap", &[]), &[]);
    builder.finish(None);

    // No label is null.
    let mut labels = vec![nowhere];
    for block in blocks {
        if let Some(address) = block.address() {
            address.replace_uses(address.ty().constant(labels.len() as u64));
            labels.push(block.renew());
        }
    }
    for jump in function.instructions_with(Opcode::IndirectBranch) {
        let (builder, ty) = (Builder::before(jump), module.context().integer(32));
        let number = builder.cast(Opcode::PtrToInt, jump.operand(0), ty);
        builder.switch(number, &labels, nowhere);
        jump.erase_instruction();
    }
}
