//! Works around LLVM 22 on AMD, where a kernel's stack is sized by what the optimiser could prove.
//!
//! A function that holds a trap or inline assembly is taken to be recursive, so its kernel asks for a
//! dynamic stack, which HIP sizes by a limit and may cut. And a call through a pointer is taken to need
//! no stack at all.

use std::collections::{HashMap, HashSet};

use gpuc_llvm::{Block, Builder, Module, Opcode, Value, reachable};

const TARGETS: &str = "__gpuc_indirect_frames";

/// It must come after the last new function or call.
pub fn bound(module: &Module) {
    let bounded = module.bounded_functions();
    for function in bounded.iter().filter(|it| !it.is_kernel()) {
        function.add_attribute("norecurse");
    }
    count_indirect_frames(module);
}

/// Gives each function that calls through a pointer a direct call of the possible targets, which never
/// runs. LLVM would drop any edge of a new cycle, so a function that a target reaches gets only the
/// targets that make no such call themselves.
fn count_indirect_frames(module: &Module) {
    let functions = module.defined_functions();
    let chosen =
        |is_wanted: fn(Value) -> bool| functions.iter().copied().filter(move |&it| is_wanted(it));
    let callers = Vec::from_iter(chosen(|it| it.calls_indirectly()));
    let targets = Vec::from_iter(chosen(|it| it.is_address_taken() && !it.is_kernel()));
    if callers.is_empty() {
        return;
    }
    let callees = HashMap::<_, _>::from_iter(functions.iter().map(|&it| (it, it.callees())));
    let (mut below_targets, mut leaves) = (HashSet::new(), Vec::new());
    for &target in &targets {
        let reached = reachable(target, |it| callees[&it].clone());
        leaves.extend((!callers.iter().any(|it| reached.contains(it))).then_some(target));
        below_targets.extend(reached);
    }
    let (inner, outer) =
        (callers.into_iter()).partition::<Vec<_>, _>(|it| below_targets.contains(it));
    for (callers, targets) in [(inner, leaves), (outer, targets)] {
        if !callers.is_empty() && !targets.is_empty() {
            let all = caller_of(module, &targets);
            callers
                .into_iter()
                .for_each(|it| add_dead_call(module, it, all));
        }
    }
}

fn caller_of<'c>(module: &Module<'c>, targets: &[Value<'c>]) -> Value<'c> {
    let signature = module.context().void().function(&[], false);
    let function = module.declare_function(TARGETS, signature);
    let builder = Builder::define(function);
    for &target in targets {
        builder.call_as(signature, target, &[]);
    }
    builder.finish(None);
    function.internalise();
    function.add_attribute("noinline");
    function.add_attribute("convergent");
    function
}

/// It goes ahead of one of the function's ends, which no phi names.
fn add_dead_call<'c>(module: &Module<'c>, function: Value<'c>, callee: Value<'c>) {
    let Some(block) = function.blocks().find(|it| it.successors().is_empty()) else {
        return;
    };
    let is_end = |it: &Value| it.has_opcode(Opcode::Call) && it.must_be_tail_call();
    let end = Builder::split_at(
        block
            .instructions()
            .find(is_end)
            .unwrap_or(block.terminator()),
    );
    block.terminator().erase_instruction();
    let (context, dead) = (module.context(), Block::append_to(function));
    let [choosing, calling] = [block, dead].map(Builder::at_end);
    let zero = choosing.pure_assembly(context.integer(32), "s_mov_b32 $0, 0", "=s");
    choosing.branch(
        choosing.resize(zero, context.integer(1), false),
        [dead, end],
    );
    calling.call(callee, &[]);
    calling.jump(end);
}
