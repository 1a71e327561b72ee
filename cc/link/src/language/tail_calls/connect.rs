//! Finds the step of each tail call's callee.

use std::collections::HashMap;

use gpuc_llvm::{Builder, GLOBAL_SPACE, Module, Opcode, Value};

use super::{HAS_STEP, STEP_OF};

struct Steps<'m, 'c> {
    module: &'m Module<'c>,
    /// By function.
    steps: HashMap<Value<'c>, Value<'c>>,
    /// For a constant that holds functions, one with their steps in the same places.
    tables: HashMap<Value<'c>, Value<'c>>,
}

pub fn connect(module: &Module) {
    let Some(step_of) = module.function(STEP_OF) else {
        return (module.calls_of(HAS_STEP).into_iter()).for_each(Value::erase_instruction);
    };
    let mut known = Steps {
        module,
        steps: HashMap::new(),
        tables: HashMap::new(),
    };
    for call in module.calls_of(HAS_STEP) {
        known.steps.insert(call.operand(0), call.operand(1));
        call.erase_instruction();
    }
    for call in step_of.calls() {
        if let Some(step) = known.look_up(call) {
            call.replace_instruction(step);
        }
    }
    known.define_search(step_of);
}

impl<'c> Steps<'_, 'c> {
    /// For a callee that is a constant, or that is read from one.
    fn look_up(&mut self, call: Value<'c>) -> Option<Value<'c>> {
        let (callee, context) = (call.operand(0), self.module.context());
        if callee.is_function() {
            return Some(self.in_place_of(callee));
        }
        let address = callee.is_plain_load().then(|| callee.operand(0))?;
        let functions =
            Some(address.base_object()).filter(|it| it.is_variable() && it.is_constant())?;
        let steps = self.table_for(functions)?;
        let builder = Builder::before(call);
        let [entry, start] = [address, functions].map(|pointer| {
            let generic = builder.cast(Opcode::AddrSpaceCast, pointer, context.pointer());
            builder.cast(Opcode::PtrToInt, generic, context.integer(64))
        });
        let entry = builder.index(context.integer(8), steps, &[builder.subtract(entry, start)]);
        Some(builder.load(callee.ty(), entry, callee.alignment()))
    }

    fn table_for(&mut self, functions: Value<'c>) -> Option<Value<'c>> {
        if !self.tables.contains_key(&functions) {
            let steps = self.in_place_of(functions.initialiser()?);
            let steps = self.module.define_variable("steps", steps, GLOBAL_SPACE);
            steps.internalise();
            steps.set_constant(true);
            steps.align_to(functions.alignment());
            self.tables.insert(functions, steps);
        }
        Some(self.tables[&functions])
    }

    /// A constant with each function's step in place of that function, and otherwise zeros.
    fn in_place_of(&self, constant: Value<'c>) -> Value<'c> {
        let ty = constant.ty();
        if ty.is_aggregate() && !constant.symbols_in().is_empty() {
            let members = constant.members().into_iter();
            return ty.aggregate(&Vec::from_iter(members.map(|it| self.in_place_of(it))));
        }
        self.steps
            .get(&constant)
            .map_or_else(|| ty.zero(), |&it| it)
    }

    /// Any other callee is compared with each function that a pointer can hold.
    fn define_search(&self, step_of: Value<'c>) {
        let (builder, callee) = (Builder::define(step_of), step_of.parameters()[0]);
        let mut found = callee.ty().zero();
        for function in self.module.functions() {
            if let Some(&step) = self
                .steps
                .get(&function)
                .filter(|_| function.is_address_taken())
            {
                found = builder.select(builder.is_equal(callee, function), [step, found]);
            }
        }
        builder.finish(Some(found));
        step_of.internalise();
    }
}
