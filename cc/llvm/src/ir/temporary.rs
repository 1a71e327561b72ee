//! New variables on a function's stack.

use super::{Builder, Module, Type, Value};
use crate::api::Opcode;

#[derive(Clone, Copy)]
pub struct Temporary<'c> {
    alloca: Value<'c>,
    /// A generic pointer to it.
    pub address: Value<'c>,
}

impl<'c> Temporary<'c> {
    pub fn new(module: &Module<'c>, function: Value<'c>, ty: Type<'c>, alignment: u64) -> Self {
        let builder = Builder::at_entry(function);
        let alloca = builder.allocate(ty);
        alloca.align_to(alignment.max(alloca.alignment()));
        let address = builder.cast(Opcode::AddrSpaceCast, alloca, module.context.pointer());
        Self { alloca, address }
    }

    /// Marks it as live only from `first` to `last`, so that other variables can reuse its memory.
    pub fn live_between(self, module: &Module<'c>, first: Value<'c>, last: Value<'c>) {
        let marker = |name| module.intrinsic(name, &[self.alloca.ty()]);
        Builder::before(first).call(marker("llvm.lifetime.start"), &[self.alloca]);
        Builder::after(last).call(marker("llvm.lifetime.end"), &[self.alloca]);
    }
}
