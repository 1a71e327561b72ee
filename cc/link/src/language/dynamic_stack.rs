//! Variable-length arrays and `alloca`, which become calls of the library's `arena`.
//!
//! The hardware's stack does not serve. A GPU need not notice that it overflows, and PTX 7.0 cannot
//! grow a frame. On AMD a wave has one stack pointer, so the first lanes to leave a scope would free
//! the arrays of the others.

use std::collections::HashSet;

use gpuc_llvm::{Block, Builder, GENERIC_SPACE, Module, Opcode, Temporary, Type, Value};
use gpuc_proto::symbols::{ARENA_ALLOCATE, ARENA_LAYOUT, ARENA_MARK, ARENA_OPEN, ARENA_RELEASE};

use crate::mend::private_pointers::replace_pointer;

/// What clang calls the `alloca` of a variable-length array.
const ARRAY: &str = "vla";

/// One function's, by its generic address.
#[derive(Clone, Copy)]
pub struct Arena<'m, 'c> {
    module: &'m Module<'c>,
    address: Value<'c>,
}

impl<'m, 'c> Arena<'m, 'c> {
    /// Its own and those of the functions that have been inlined into it. Each is made valid from the
    /// function's start to its end.
    pub fn all_in(module: &'m Module<'c>, function: Value<'c>) -> Vec<Self> {
        let (mut arenas, mut seen) = (Vec::new(), HashSet::new());
        for call in module.calls_of(ARENA_OPEN) {
            let variable = call.operand(0).without_casts();
            if call.function() == function && variable.is_alloca() && seen.insert(variable) {
                let markers = variable.users().into_iter();
                (markers.filter(|it| it.is_intrinsic("llvm.lifetime")))
                    .for_each(Value::erase_instruction);
                let (builder, generic) = (Builder::after(variable), module.context().pointer());
                let address = builder.cast(Opcode::AddrSpaceCast, variable, generic);
                arenas.push(Self::open(module, &builder, address));
            }
        }
        arenas
    }

    fn open(module: &'m Module<'c>, builder: &Builder<'c>, address: Value<'c>) -> Self {
        let arena = Self { module, address };
        let call = arena.call(builder, ARENA_OPEN, module.context().void(), &[]);
        // So each call still names one variable after the unit has been optimised.
        call.add_attribute("nomerge");
        arena
    }

    pub fn mark(self, builder: &Builder<'c>) -> Value<'c> {
        self.call(builder, ARENA_MARK, self.mark_type(), &[])
    }

    /// Frees what has been allocated since a mark, or everything.
    pub fn release(self, builder: &Builder<'c>, mark: Option<Value<'c>>) {
        let mark = mark.unwrap_or_else(|| self.mark_type().zero());
        self.call(
            builder,
            ARENA_RELEASE,
            self.module.context().void(),
            &[mark],
        );
    }

    pub fn mark_type(self) -> Type<'c> {
        self.module.context().integer(32)
    }

    fn replace(self, variable: Value<'c>) {
        let (builder, context) = (Builder::before(variable), self.module.context());
        let (word, size) = (
            context.integer(64),
            self.module.layout().size(variable.allocated_type()),
        );
        let count = builder.resize(variable.operand(0), word, false);
        let arguments = [
            count,
            word.constant(size),
            word.constant(variable.alignment()),
        ];
        let address = self.call(&builder, ARENA_ALLOCATE, context.pointer(), &arguments);
        if variable.address_space() != GENERIC_SPACE {
            replace_pointer(self.module, variable, address);
        }
        variable.replace_instruction(address);
    }

    fn call(
        self,
        builder: &Builder<'c>,
        name: &str,
        result: Type<'c>,
        rest: &[Value<'c>],
    ) -> Value<'c> {
        let arguments = [&[self.address], rest].concat();
        let signature = result.function(&Vec::from_iter(arguments.iter().map(|it| it.ty())), false);
        builder.call(self.module.find_or_declare(name, signature), &arguments)
    }
}

pub fn lower(module: &Module) {
    for function in module.defined_functions() {
        lower_in(module, function);
    }
}

fn lower_in<'c>(module: &Module<'c>, function: Value<'c>) {
    let (entry, mut dynamic) = (Block::entry_of(function), Vec::new());
    for variable in function.instructions_with(Opcode::Alloca) {
        let (count, runs_once) = (
            variable.operand(0).integer(),
            Block::holding(variable) == entry,
        );
        match count {
            Some(1) if runs_once => {}
            // An array ends with its scope, so one of a constant length is an ordinary variable.
            Some(_) if runs_once || variable.name().starts_with(ARRAY) => {
                if entry.instructions().next() != Some(variable) {
                    Builder::at_entry(function).take(variable);
                }
            }
            _ => dynamic.push(variable),
        }
    }
    let calls_of = |name| {
        let mut calls = function.instructions_with(Opcode::Call);
        calls.retain(|it| it.is_intrinsic(name));
        calls
    };
    let [saves, restores] = ["llvm.stacksave", "llvm.stackrestore"].map(calls_of);
    if dynamic.is_empty() {
        restores.into_iter().for_each(Value::erase_instruction);
        return saves
            .into_iter()
            .for_each(|it| it.replace_instruction(it.ty().zero()));
    }

    let (start, (bytes, alignment)) = (Builder::after_variables(function), ARENA_LAYOUT);
    let ty = module.context().integer(8).array(bytes as u64);
    let room = Temporary::new(module, function, ty, alignment as u64);
    let arena = Arena::open(module, &start, room.address);
    // This does nothing, but has the library link both functions, which a `longjmp` will need.
    arena.release(&start, Some(arena.mark(&start)));
    dynamic.into_iter().for_each(|it| arena.replace(it));
    for save in saves {
        let builder = Builder::before(save);
        save.replace_instruction(builder.cast(Opcode::IntToPtr, arena.mark(&builder), save.ty()));
    }
    for restore in restores {
        let builder = Builder::before(restore);
        let mark = builder.cast(Opcode::PtrToInt, restore.operand(0), arena.mark_type());
        arena.release(&builder, Some(mark));
        restore.erase_instruction();
    }
    for end in function.instructions_with(Opcode::Return) {
        arena.release(&Builder::before(end), None);
    }
}
