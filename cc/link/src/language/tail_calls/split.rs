//! Splits each function that makes tail calls into a step and a loop.

use gpuc_llvm::{Block, Builder, Module, Opcode, Temporary, Type, Value, alignment_at};

use super::{HAS_STEP, STEP_OF};
use crate::mend::padding;
use crate::mend::private_pointers::replace_pointer;

const RECORD_ALIGNMENT: u64 = 16;
/// A pointer with one of these is to the caller's copy of an argument.
const COPIES: [&str; 2] = ["byval", "byref"];

/// A part of the record. C requires the same signature of caller and callee, so units agree on them.
#[derive(Clone, Copy)]
struct Slot<'c> {
    offset: u64,
    ty: Type<'c>,
    /// For an argument that is passed as the address of a copy, that copy's alignment.
    copy: Option<u64>,
}

struct Record<'m, 'c> {
    module: &'m Module<'c>,
    /// The step that runs next, or null.
    next: Slot<'c>,
    result: Option<Slot<'c>>,
    arguments: Vec<Slot<'c>>,
    bytes: u64,
}

pub fn split(module: &Module) {
    for function in module.defined_functions() {
        let mut calls = function.instructions_with(Opcode::Call);
        calls.retain(|it| it.must_be_tail_call());
        // A variadic one is a thunk of clang's, whose arguments no record can hold.
        if calls.is_empty() || function.signature().is_variadic() {
            continue;
        }
        calls.iter().for_each(|it| it.make_ordinary_call());
        let record = Record::of(module, function);
        let only_recurses = calls.iter().all(|it| it.callee() == function);
        let step = record.define_step(function, &calls);
        record.define_loop(function, step, only_recurses);
    }
}

impl<'m, 'c> Record<'m, 'c> {
    fn of(module: &'m Module<'c>, function: Value<'c>) -> Self {
        let (layout, generic, mut bytes) = (module.layout(), module.context().pointer(), 0u64);
        let mut add = |ty: Type<'c>, copy| {
            let offset = bytes.next_multiple_of(layout.alignment(ty));
            bytes = offset + layout.size(ty);
            Slot { offset, ty, copy }
        };
        let next = add(generic, None);
        let result = Some(function.signature().result()).filter(|it| !it.is_void());
        let result = result.map(|ty| add(ty, None));
        let argument = |(index, ty): (usize, Type<'c>)| match COPIES
            .iter()
            .find_map(|it| function.parameter_type(index, it))
        {
            Some(ty) => add(
                ty,
                Some(function.parameter_number(index, "align").unwrap_or(1)),
            ),
            None => add(ty.space().map_or(ty, |_| generic), None),
        };
        let parameters = function.signature().parameters().into_iter().enumerate();
        let arguments = parameters.map(argument).collect();
        Self {
            module,
            next,
            result,
            arguments,
            bytes,
        }
    }

    fn define_step(&self, function: Value<'c>, tail_calls: &[Value<'c>]) -> Value<'c> {
        let (module, generic) = (self.module, self.next.ty);
        let signature = module.context().void().function(&[generic], false);
        let step = module.declare_variant(function, signature, &[None]);
        step.rename(&format!("{}.step", function.name()));
        step.take_body(function);
        step.internalise();
        step.allow_any_access();
        let record = step.parameters()[0];

        let builder = Builder::after_variables(step);
        self.store(&builder, record, self.next, generic.zero());
        for (parameter, &slot) in function.parameters().into_iter().zip(&self.arguments) {
            // A tail call overwrites the record while it may still read the step's own arguments.
            let value = slot.copy.map_or_else(
                || self.load(&builder, record, slot),
                |alignment| {
                    let own = Temporary::new(module, step, slot.ty, alignment).address;
                    let bytes = module.layout().size(slot.ty);
                    builder.copy((own, alignment), Self::place(&builder, record, slot), bytes);
                    own
                },
            );
            if value.ty() != parameter.ty() {
                replace_pointer(module, parameter, value);
            } else if slot.copy.is_none() && slot.ty.is_aggregate() {
                parameter.replace_uses(value);
                padding::copy_to_stores(value, module.layout());
            } else {
                parameter.replace_uses(value);
            }
        }

        for end in step.instructions_with(Opcode::Return) {
            if let Some(slot) = self.result {
                self.put(end, record, slot, end.operand(0));
            }
            Builder::before(end).finish(None);
            end.erase_instruction();
        }
        tail_calls
            .iter()
            .for_each(|&call| self.bounce(call, record));
        step
    }

    /// Leaves the call for a callee that has no step.
    fn bounce(&self, call: Value<'c>, record: Value<'c>) {
        let generic = self.next.ty;
        let step_of = self
            .module
            .find_or_declare(STEP_OF, generic.function(&[generic], false));
        // With no number, `memory` is `memory(none)`.
        for name in ["memory", "nounwind", "willreturn"] {
            step_of.add_attribute(name);
        }
        let bouncing = Block::append_to(call.function());
        Builder::at_end(bouncing).finish(None);
        let builder = Builder::at_end(Block::split_off_before(call));
        builder.locate_at(call);
        let next = builder.call(step_of, &[call.callee()]);
        builder.branch(builder.is_zero(next), [Block::holding(call), bouncing]);

        let end = bouncing.terminator();
        self.store(&Builder::before(end), record, self.next, next);
        for (argument, &slot) in call.arguments().into_iter().zip(&self.arguments) {
            self.put(end, record, slot, argument);
        }
    }

    fn define_loop(&self, function: Value<'c>, step: Value<'c>, only_recurses: bool) {
        let (module, context) = (self.module, self.module.context());
        let [entry, again, done] = [function; 3].map(Block::append_to);
        Builder::at_end(entry).jump(again);
        let ty = context.integer(8).array(self.bytes);
        let record = Temporary::new(module, function, ty, RECORD_ALIGNMENT).address;

        let builder = Builder::before(entry.terminator());
        let signature = context.void().function(&[self.next.ty; 2], false);
        let has_step = builder.call(
            module.find_or_declare(HAS_STEP, signature),
            &[function, step],
        );
        has_step.add_attribute("nomerge");
        self.store(&builder, record, self.next, step);
        for (parameter, &slot) in function.parameters().into_iter().zip(&self.arguments) {
            self.put(entry.terminator(), record, slot, parameter);
        }

        let builder = Builder::at_end(again);
        let next = if only_recurses {
            step
        } else {
            self.load(&builder, record, self.next)
        };
        let call = builder.call_as(step.signature(), next, &[record]);
        call.add_attribute("convergent");
        let is_last = builder.is_zero(self.load(&builder, record, self.next));
        builder.branch(is_last, [done, again]);

        let builder = Builder::at_end(done);
        let result = self.result.map(|slot| self.load(&builder, record, slot));
        builder.finish(result);
    }

    /// Stores an argument or a result, with any bytes of a union that its type takes for padding.
    fn put(&self, before: Value<'c>, record: Value<'c>, slot: Slot<'c>, mut value: Value<'c>) {
        let builder = Builder::before(before);
        if value.ty().space().is_some() {
            value = builder.cast(Opcode::AddrSpaceCast, value.without_casts(), self.next.ty);
        }
        let source = match slot.copy {
            Some(alignment) => (value, alignment),
            None if slot.ty.is_aggregate() => {
                let room = Temporary::new(self.module, before.function(), slot.ty, 1);
                padding::spill(self.module, value, room, before);
                (room.address, 1)
            }
            None => return self.store(&builder, record, slot, value),
        };
        let bytes = self.module.layout().size(slot.ty);
        builder.copy(Self::place(&builder, record, slot), source, bytes);
    }

    fn store(&self, builder: &Builder<'c>, record: Value<'c>, slot: Slot<'c>, value: Value<'c>) {
        let (address, alignment) = Self::place(builder, record, slot);
        builder.store(value, address, alignment);
    }

    fn load(&self, builder: &Builder<'c>, record: Value<'c>, slot: Slot<'c>) -> Value<'c> {
        let (address, alignment) = Self::place(builder, record, slot);
        builder.load(slot.ty, address, alignment)
    }

    /// A slot's address, and its alignment.
    fn place(builder: &Builder<'c>, record: Value<'c>, slot: Slot) -> (Value<'c>, u64) {
        (
            builder.offset(record, slot.offset),
            alignment_at(RECORD_ALIGNMENT, slot.offset),
        )
    }
}
