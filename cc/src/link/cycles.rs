//! Variables whose initial values point at each other, such as the head of an empty list.
//!
//! PTX wants a variable defined before its address is used, so it cannot state a cycle. One
//! variable of each cycle starts as zeros, and gets its value before the constructors run.

use std::collections::HashMap;

use gpuc_proto::symbols::INIT_KERNEL;

use crate::llvm::{Builder, Module, Value};

pub(super) fn break_all(module: &Module) {
    let Some(init) = module.function(INIT_KERNEL) else {
        return;
    };
    let builder = Builder::before(init.instructions()[0]);
    // A variable is here once it has been reached, with `true` while it is still being searched.
    let mut open = HashMap::new();
    for variable in module.variables() {
        search(variable, &mut open, &builder);
    }
}

fn search<'c>(variable: Value<'c>, open: &mut HashMap<Value<'c>, bool>, builder: &Builder<'c>) {
    let Some(value) = variable
        .initialiser()
        .filter(|_| !open.contains_key(&variable))
    else {
        return;
    };
    open.insert(variable, true);
    let targets = variables_in(value);
    if targets.iter().any(|target| open.get(target) == Some(&true)) {
        builder.initialise_at_run_time(variable);
    } else {
        targets
            .into_iter()
            .for_each(|target| search(target, open, builder));
    }
    open.insert(variable, false);
}

fn variables_in(constant: Value) -> Vec<Value> {
    match constant {
        _ if constant.is_variable() => vec![constant],
        _ if constant.is_symbol() => Vec::new(),
        _ => constant
            .operands()
            .into_iter()
            .flat_map(variables_in)
            .collect(),
    }
}
