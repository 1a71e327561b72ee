//! Makes functions return a jump beside their result, and makes their calls expect one.

use std::collections::{HashMap, HashSet};

use gpuc_llvm::{Builder, Module, Opcode, Type, Value};

use super::reach::{Reach, direct_operand, is_pointed_to};

// The fields of a result. The jump comes first, so a caller that ignores the rest still finds it.
const VALUE: u32 = 0;
const TARGET: u32 = 1;
const RESULT: u32 = 2;

/// What is no longer true of a function or a call that returns a struct, and may do so early.
const OUTDATED: [&str; 3] = ["noreturn", "allockind", "allocsize"];
const OUTDATED_FOR_PARAMETERS: [&str; 2] = ["sret", "returned"];

#[derive(Clone, Copy)]
pub struct Jump<'c> {
    pub value: Value<'c>,
    pub target: Value<'c>,
}

/// A place where a jump may arrive.
#[derive(Clone, Copy)]
pub struct Arrival<'c> {
    pub jump: Jump<'c>,
    /// The instruction that runs next if there is none.
    pub next: Value<'c>,
}

impl<'c> Jump<'c> {
    /// Ends a block by returning it.
    pub fn pass_on(self, builder: Builder<'c>, function: Value<'c>) {
        let result = builder.insert(function.signature().result().zero(), VALUE, self.value);
        let result = builder.insert(result, TARGET, self.target);
        builder.finish(Some(result));
    }
}

/// Gives each function that a jump can pass through, with the places where one may arrive.
pub fn change<'c>(module: &Module<'c>, reach: &Reach<'c>) -> Vec<(Value<'c>, Vec<Arrival<'c>>)> {
    let (functions, calls) = module.functions_and_calls();
    let is_pointer = |it: Value| reach.through_pointers && is_pointed_to(it);
    // No thunk can pass on a variadic function's arguments.
    let (changed, others): (Vec<_>, Vec<_>) = functions.into_iter().partition(|&it| {
        reach.functions.contains(&it) || is_pointer(it) && it.signature().is_variadic()
    });
    let is_changed: HashSet<_> = changed.iter().copied().collect();

    let mut checked = Vec::new();
    for call in calls {
        let (may_jump, callee) = (reach.may_jump(call), call.callee());
        let is_checked = may_jump && reach.functions.contains(&call.function());
        let call = if callee == reach.unwind {
            call
        } else if may_jump || is_changed.contains(&callee) {
            change_call(module, call)
        } else {
            continue;
        };
        checked.extend(is_checked.then_some(call));
    }
    for function in others.into_iter().filter(|&it| is_pointer(it)) {
        point_to_thunk(module, function);
    }
    changed
        .into_iter()
        .for_each(|it| change_function(module, it));

    let mut by_function: HashMap<_, Vec<_>> = HashMap::new();
    for call in checked {
        let arrival = Arrival::at(call);
        by_function
            .entry(arrival.next.function())
            .or_default()
            .push(arrival);
    }
    let functions = module.functions().into_iter();
    Vec::from_iter(functions.filter_map(|it| by_function.remove_entry(&it)))
}

impl<'c> Arrival<'c> {
    /// Before a call that starts a jump, which then never runs, or after one whose result has a jump.
    fn at(call: Value<'c>) -> Self {
        let (next, [value, target]) = if call.ty().is_void() {
            (call, [call.operand(0), call.operand(1)])
        } else {
            let next = call.next_instruction().expect("a terminator follows");
            (
                next,
                [VALUE, TARGET].map(|field| Builder::before(next).extract(call, field)),
            )
        };
        Self {
            jump: Jump { value, target },
            next,
        }
    }
}

fn with_jump<'c>(module: &Module<'c>, signature: Type<'c>) -> Type<'c> {
    let context = module.context();
    let mut fields = vec![context.integer(32), context.integer(64)];
    fields.extend(Some(signature.result()).filter(|it| !it.is_void()));
    let result = context.structure(&fields, false);
    result.function(&signature.parameters(), signature.is_variadic())
}

fn same_origins(count: usize) -> Vec<Option<usize>> {
    (0..count).map(Some).collect()
}

fn remove_outdated_attributes(holder: Value) {
    OUTDATED
        .into_iter()
        .for_each(|it| holder.remove_attribute(it));
    for index in 0..holder.signature().parameters().len() {
        (OUTDATED_FOR_PARAMETERS.into_iter())
            .for_each(|it| holder.remove_from_parameter(index, it));
    }
}

fn change_call<'c>(module: &Module<'c>, old: Value<'c>) -> Value<'c> {
    let (builder, arguments) = (Builder::before(old), old.arguments());
    let arguments = Vec::from_iter(arguments.into_iter().zip((0..).map(Some)));
    let new = builder.call_like(old, with_jump(module, old.signature()), &arguments);
    remove_outdated_attributes(new);
    if old.is_used() {
        old.replace_uses(builder.extract(new, RESULT));
    }
    old.erase_instruction();
    new
}

/// Ends a block by returning with no jump.
fn return_normally<'c>(builder: Builder<'c>, function: Value<'c>, result: Option<Value<'c>>) {
    let blank = function.signature().result().zero();
    let result = result.map(|it| builder.insert(blank, RESULT, it));
    builder.finish(result);
}

fn change_function<'c>(module: &Module<'c>, old: Value<'c>) {
    let (signature, origins) = (
        with_jump(module, old.signature()),
        same_origins(old.parameters().len()),
    );
    let new = module.change_signature(old, signature, &origins, |_, _| {});
    remove_outdated_attributes(new);
    for end in new.instructions_with(Opcode::Return) {
        return_normally(Builder::before(end), new, end.operands().pop());
        end.erase_instruction();
    }
}

/// For a function that cannot jump. It keeps its signature, by which LLVM knows such as `sin`.
fn point_to_thunk<'c>(module: &Module<'c>, function: Value<'c>) {
    let origins = same_origins(function.parameters().len());
    let thunk = module.declare_variant(function, with_jump(module, function.signature()), &origins);
    thunk.rename(&format!("{}.thunk", function.name()));
    remove_outdated_attributes(thunk);
    let users = function.users().into_iter();
    let direct = Vec::from_iter(users.filter_map(|it| Some((it, direct_operand(it, function)?))));
    function.replace_uses(thunk);
    for (user, operand) in direct {
        user.set_operand(operand, function);
    }
    let builder = Builder::define(thunk);
    let result = builder.forward(function, &thunk.parameters());
    return_normally(builder, thunk, Some(result).filter(|it| !it.ty().is_void()));
    thunk.internalise();
}
