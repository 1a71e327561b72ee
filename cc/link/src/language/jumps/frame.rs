//! What one function does with the jumps that arrive in it.

use std::collections::HashSet;

use anyhow::{Context, Result};
use gpuc_llvm::{Block, Builder, Machine, Module, Opcode, Temporary, Type, Value, reachable};
use gpuc_proto::symbols::UNWIND;

use super::signatures::{Arrival, Jump};
use crate::attributes::IN_LIBRARY;
use crate::language::dynamic_stack::Arena;

/// The library's bodies of these give the first return. A `jmp_buf` starts with the target.
const SAVING: [&str; 3] = ["setjmp", "_setjmp", "sigsetjmp"];
const ALIGNMENT: u64 = 4;

pub struct Frame<'m, 'c> {
    module: &'m Module<'c>,
    function: Value<'c>,
    arenas: Vec<Arena<'m, 'c>>,
    /// Variables that hold the jump which has arrived.
    arrived: Jump<'c>,
}

/// One call of `setjmp`.
struct Site<'c> {
    /// The load of its result, where a jump resumes.
    result: Value<'c>,
    /// The variable that this loads.
    variable: Value<'c>,
    /// Variables with each arena's mark at the time of the call.
    marks: Vec<Value<'c>>,
}

impl<'m, 'c> Frame<'m, 'c> {
    pub fn new(module: &'m Module<'c>, function: Value<'c>) -> Self {
        Builder::gather_variables(function);
        let variable =
            |bits| Temporary::new(module, function, module.context().integer(bits), 1).address;
        Self {
            module,
            function,
            arenas: Arena::all_in(module, function),
            arrived: Jump {
                value: variable(32),
                target: variable(64),
            },
        }
    }

    pub fn check(&self, machine: &Machine, arrivals: &[Arrival<'c>]) -> Result<()> {
        let leaving = self.define_leaving()?;
        let branches = Vec::from_iter(arrivals.iter().map(|&it| self.branch(it, leaving)));
        let mut calls = self.function.instructions_with(Opcode::Call);
        calls.retain(|call| is_setjmp(call.callee()));
        if calls.is_empty() {
            return Ok(());
        }

        // A byte for each call, whose address is its target.
        let targets = self.variable(self.module.context().integer(8).array(calls.len() as u64));
        let save = |(index, call)| self.save(call, targets, index);
        let sites = Vec::from_iter((0..).zip(calls).map(save));
        // A jump goes back into scopes that have ended, and past the definitions of values.
        let markers = self.function.instructions().into_iter();
        (markers.filter(|it| it.is_intrinsic("llvm.lifetime"))).for_each(Value::erase_instruction);
        machine.demote_to_memory(self.function)?;

        let starts = sites.iter().map(|it| Block::holding(it.result));
        let after_a_site: HashSet<_> = starts
            .flat_map(|it| reachable(it, Block::successors))
            .collect();
        let landing = self.define_landing(&sites, targets, leaving);
        for block in branches.into_iter().map(Block::holding) {
            if after_a_site.contains(&block) {
                block.set_successor(1, landing);
            }
        }
        Ok(())
    }

    fn variable(&self, ty: Type<'c>) -> Value<'c> {
        Temporary::new(self.module, self.function, ty, ALIGNMENT).address
    }

    fn load_jump(&self, builder: &Builder<'c>) -> Jump<'c> {
        let load =
            |bits, address| builder.load(self.module.context().integer(bits), address, ALIGNMENT);
        Jump {
            value: load(32, self.arrived.value),
            target: load(64, self.arrived.target),
        }
    }

    /// The block for a jump that is not for this frame.
    fn define_leaving(&self) -> Result<Block<'c>> {
        let block = Block::append_to(self.function);
        let builder = Builder::at_end(block);
        self.arenas.iter().for_each(|it| it.release(&builder, None));
        let jump = self.load_jump(&builder);
        if self.function.is_kernel() {
            let unwind = self
                .module
                .function(UNWIND)
                .context("nothing starts a jump")?;
            builder.call(unwind, &[jump.value, jump.target]);
            builder.finish(None);
        } else {
            jump.pass_on(builder, self.function);
        }
        Ok(block)
    }

    /// Returns the branch, whose second successor is for a jump.
    fn branch(&self, Arrival { jump, next }: Arrival<'c>, leaving: Block<'c>) -> Value<'c> {
        let block = Block::split_off_before(next);
        let builder = Builder::at_end(block);
        builder.locate_at(next);
        builder.store(jump.value, self.arrived.value, ALIGNMENT);
        builder.store(jump.target, self.arrived.target, ALIGNMENT);
        builder.branch(builder.is_zero(jump.value), [Block::holding(next), leaving]);
        block.terminator()
    }

    fn save(&self, call: Value<'c>, targets: Value<'c>, index: u64) -> Site<'c> {
        call.remove_attribute("returns_twice");
        let builder = Builder::after(call);
        builder.locate_at(call);
        let target = builder.offset(targets, index);
        let target = builder.cast(Opcode::PtrToInt, target, self.module.context().integer(64));
        builder.store(target, call.operand(0), 8);
        let keep = |value: Value<'c>| {
            let variable = self.variable(value.ty());
            builder.store(value, variable, ALIGNMENT);
            variable
        };
        let marks = Vec::from_iter(self.arenas.iter().map(|it| keep(it.mark(&builder))));
        let variable = keep(call.ty().zero());
        let result = builder.load(call.ty(), variable, ALIGNMENT);
        call.replace_uses(result);
        Builder::at_end(Block::split_off_before(result)).jump(Block::holding(result));
        Site {
            result,
            variable,
            marks,
        }
    }

    /// The block for a jump that may be for this frame.
    fn define_landing(
        &self,
        sites: &[Site<'c>],
        targets: Value<'c>,
        leaving: Block<'c>,
    ) -> Block<'c> {
        let resume = |site: &Site<'c>| {
            let block = Block::append_to(self.function);
            let builder = Builder::at_end(block);
            builder.store(self.load_jump(&builder).value, site.variable, ALIGNMENT);
            for (arena, &mark) in self.arenas.iter().zip(&site.marks) {
                arena.release(
                    &builder,
                    Some(builder.load(arena.mark_type(), mark, ALIGNMENT)),
                );
            }
            builder.jump(Block::holding(site.result));
            block
        };
        let landing = Block::append_to(self.function);
        let builder = Builder::at_end(landing);
        let target = self.load_jump(&builder).target;
        let index = builder.subtract(target, builder.cast(Opcode::PtrToInt, targets, target.ty()));
        builder.switch(index, &Vec::from_iter(sites.iter().map(resume)), leaving);
        landing
    }
}

fn is_setjmp(callee: Value) -> bool {
    callee.is_function()
        && SAVING.contains(&callee.name().as_str())
        && callee.text_attribute(IN_LIBRARY).is_some()
}
