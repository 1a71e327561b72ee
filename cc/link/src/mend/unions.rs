//! Results and arguments that cannot be passed in registers, and so go through memory.
//!
//! - A union is returned, and on AMD also passed, as one of its members, whose [padding] is lost.
//! - On AMD a struct with one field is passed as that field's type, so a `bool` bit-field keeps only
//!   the first bit of its byte.
//! - An empty struct is returned as an array with no size, which `ptxas` rejects.
//! - On NVIDIA a struct of any size is returned in registers, in time that grows with its square.
//!
//! The choice depends on the signature alone, so callers and callees agree.

use std::collections::HashSet;

use gpuc_chip::Vendor;
use gpuc_llvm::{Block, Builder, Layout, Module, Opcode, Temporary, Type, Value};

use super::padding;

const LARGEST_RESULT_IN_REGISTERS: u64 = 128;

/// What changes in a signature. A result in memory gets a new first parameter.
struct Plan<'c> {
    result: Option<Type<'c>>,
    parameters: Vec<usize>,
    signature: Type<'c>,
}

pub fn pass_in_memory(module: &Module, vendor: Vendor) {
    let (functions, calls) = module.functions_and_calls();
    for call in calls {
        if let Some(plan) = Plan::of(module, call, vendor) {
            plan.change_call(module, call);
        }
    }
    for function in functions {
        if let Some(plan) = Plan::of(module, function, vendor) {
            plan.change_function(module, function);
        }
    }
}

fn is_returned_in_memory(ty: Type, layout: Layout) -> bool {
    ty.is_aggregate()
        && (!(1..=LARGEST_RESULT_IN_REGISTERS).contains(&layout.size(ty))
            || padding::is_in_a_union(ty, layout))
}

impl<'c> Plan<'c> {
    /// `holder` is a function or a call.
    fn of(module: &Module<'c>, holder: Value<'c>, vendor: Vendor) -> Option<Self> {
        let (layout, context, old) = (module.layout(), module.context(), holder.signature());
        let mut types = old.parameters();
        // On AMD each field is an argument, so nothing shows that it came from a union. A value
        // that is no field, such as a vector of three floats, is `noundef`.
        let has_padding = |&index: &usize| {
            vendor == Vendor::Hip
                && !holder.parameter_has(index, "noundef")
                && padding::is_in(types[index], layout)
        };
        let parameters: Vec<_> = (0..types.len()).filter(has_padding).collect();
        let is_truncated_field = |ty: Type| {
            let is_extended = holder.result_has("zeroext") || holder.result_has("signext");
            // clang declares the functions of its runtime without that attribute.
            let is_declaration = holder.is_function() && holder.is_declaration();
            vendor == Vendor::Hip && ty.bits() == Some(1) && !is_extended && !is_declaration
        };
        let result = Some(old.result())
            .filter(|&ty| is_returned_in_memory(ty, layout) || is_truncated_field(ty));
        if parameters.is_empty() && result.is_none() {
            return None;
        }
        parameters
            .iter()
            .for_each(|&index| types[index] = context.pointer());
        types.splice(..0, result.map(|_| context.pointer()));
        let returned = result.map_or(old.result(), |_| context.void());
        let signature = returned.function(&types, old.is_variadic());
        Some(Self {
            result,
            parameters,
            signature,
        })
    }

    fn change_call(&self, module: &Module<'c>, old: Value<'c>) {
        let (layout, caller) = (module.layout(), old.function());
        let room_for = |ty| Temporary::new(module, caller, ty, 1);
        let result = self.result.map(|ty| (ty, room_for(ty)));
        let mut arguments = Vec::from_iter(result.map(|(_, room)| (room.address, None)));
        let mut spilled = HashSet::new();
        for (index, argument) in old.arguments().into_iter().enumerate() {
            arguments.push(if self.parameters.contains(&index) {
                let room = room_for(argument.ty());
                padding::spill(module, argument, room, old);
                spilled.insert(argument);
                (room.address, None)
            } else {
                (argument, Some(index))
            });
        }
        let builder = Builder::before(old);
        let new = builder.call_like(old, self.signature, &arguments);
        new.allow_any_access();
        if let Some((ty, room)) = result {
            let value = builder.load(ty, room.address, layout.alignment(ty));
            old.replace_instruction(value);
            if let Some(last) = last_after(new, padding::copy_to_stores(value, layout)) {
                room.live_between(module, new, last);
            }
        } else {
            old.replace_instruction(new);
        }
        spilled.into_iter().for_each(padding::discard);
    }

    fn change_function(&self, module: &Module<'c>, old: Value<'c>) {
        let (layout, added) = (module.layout(), usize::from(self.result.is_some()));
        let kept = |index| (!self.parameters.contains(&index)).then_some(index);
        let mut origins = vec![None; added];
        origins.extend((0..old.parameters().len()).map(kept));
        let new = module.change_signature(old, self.signature, &origins, |new, old_parameters| {
            let parameters = new.parameters();
            for &index in &self.parameters {
                let (ty, address) = (old_parameters[index].ty(), parameters[added + index]);
                let value = Builder::at_entry(new).load(ty, address, layout.alignment(ty));
                old_parameters[index].replace_uses(value);
                padding::copy_to_stores(value, layout);
            }
            if self.result.is_some() {
                for end in new.instructions_with(Opcode::Return) {
                    return_through(module, end, parameters[0]);
                }
            }
        });
        new.allow_any_access();
    }
}

fn return_through<'c>(module: &Module<'c>, end: Value<'c>, address: Value<'c>) {
    let (layout, value, block) = (module.layout(), end.operand(0), Block::holding(end));
    let (bytes, alignment) = (layout.size(value.ty()), layout.alignment(value.ty()));
    let room = Temporary::new(module, end.function(), value.ty(), 1);
    padding::spill(module, value, room, end);
    Builder::before(end).copy((address, alignment), (room.address, alignment), bytes);
    end.erase_instruction();
    Builder::at_end(block).finish(None);
    padding::discard(value);
}

/// The last of `wanted`, if all of them follow `first` in its block.
fn last_after<'c>(first: Value<'c>, mut wanted: Vec<Value<'c>>) -> Option<Value<'c>> {
    let mut last = first;
    while !wanted.is_empty() {
        last = last.next_instruction()?;
        wanted.retain(|&it| it != last);
    }
    Some(last)
}
