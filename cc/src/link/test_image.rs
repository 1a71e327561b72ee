//! What a program with tests needs from the linker.

use anyhow::{Result, bail};
use gpuc_proto::symbols::PROTOCOL;
use gpuc_proto::testing::KERNEL;

use super::{Program, startup};
use crate::llvm::{Block, Builder, Module, Value};
use crate::target::Vendor;

/// What `RUN_ALL_TESTS` calls. It is also the `main` of a test image that has none.
pub(super) const PAUSE: &str = "__gpuc_test_pause";
/// What every declaration of a test calls.
const OPEN: &str = "__gpuc_test_open";

/// How many calls may lie between `main` and `RUN_ALL_TESTS`.
const DEEPEST_CALL: usize = 8;

pub(super) const ROOTS: &[&str] = &[PROTOCOL, KERNEL, PAUSE];

pub(super) fn are_in(module: &Module) -> bool {
    module.function(OPEN).or(module.function(PAUSE)).is_some()
}

/// The module and the line, for a function with which the `gpuc-test` crate declares a test.
pub(super) fn rust_declaration(symbol: Value) -> Option<(String, u32)> {
    let name = symbol.name();
    let mut words = name.strip_prefix("__gpuc_declare ")?.split(' ');
    Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
}

/// Rust has no constructors, so these stand in for them.
pub(super) fn rust_declarations<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let mut functions = module.functions();
    functions.retain(|&function| rust_declaration(function).is_some());
    functions.sort_by_cached_key(|&function| rust_declaration(function));
    functions
}

/// A test can state any grid, so no test may take so many registers that a full block cannot start.
pub(super) fn allow_any_block(program: &Program) {
    if let (Vendor::Cuda, Some(kernel)) = (program.target.vendor, program.module.function(KERNEL)) {
        kernel.set_text_attribute("nvvm.maxnreg", "64");
    }
}

/// Each test is a launch, so `main`'s own launch must end at `RUN_ALL_TESTS`. This makes `main` put
/// its local variables aside and return there, and go on from there when it is called again.
pub(super) fn make_main_resumable(program: &mut Program) -> Result<()> {
    if startup::main(&program.module).is_none() {
        return Ok(());
    }
    let pauses = inline_pauses_into_main(program)?;
    let (module, machine) = (&program.module, &program.machine);
    let Some(main) = startup::main(module).filter(|_| pauses) else {
        return Ok(());
    };
    machine.demote_to_memory(main)?;
    let entry = Block::entry_of(main);
    let first = entry.instructions().into_iter().find(|it| !it.is_alloca());
    Block::split_at(first.expect("a block ends with a terminator"));
    let mut calls = calls_of_pause(module);
    calls.retain(|call| call.parent_function() == Some(main));
    let pauses: Vec<_> = calls
        .into_iter()
        .map(|call| (call, Block::split_after(call)))
        .collect();
    machine.demote_to_memory(main)?;

    // A variable's life would otherwise not have started where `main` goes on.
    for marker in module.functions() {
        if marker.name().starts_with("llvm.lifetime.") {
            let calls = marker.calls().into_iter();
            let in_main = calls.filter(|call| call.parent_function() == Some(main));
            in_main.for_each(Value::erase_instruction);
        }
    }
    let locals = entry.instructions().into_iter().filter(|it| it.is_alloca());
    let locals: Vec<_> = locals
        .map(|it| (it, module.add_variable_like(it)))
        .collect();
    for (call, rest) in pauses {
        let (has_paused, block) = (module.add_flag(), Block::holding(call));
        block.terminator().erase_instruction();
        let (pause, resume, choice) = (Builder::at_end(block), entry.sibling(), entry.sibling());
        let resuming = Builder::at_end(resume);
        for &(local, kept) in &locals {
            pause.copy(kept, local, kept);
            resuming.copy(local, kept, kept);
        }
        pause.set_flag(has_paused);
        pause.finish(None);
        resuming.jump(rest);

        let choosing = Builder::at_end(choice);
        choosing.branch(choosing.load(has_paused), [resume, entry.successors()[0]]);
        entry.set_successor(0, choice);
    }
    Ok(())
}

/// Returns whether there are any.
fn inline_pauses_into_main(program: &mut Program) -> Result<bool> {
    for _ in 0..DEEPEST_CALL {
        let (main, calls) = (
            startup::main(&program.module),
            calls_of_pause(&program.module),
        );
        let mut others: Vec<_> = calls
            .iter()
            .filter_map(|call| call.parent_function())
            .collect();
        others.retain(|&function| Some(function) != main && !function.users().is_empty());
        if others.is_empty() {
            return Ok(!calls.is_empty());
        }
        for function in others {
            function.remove_attribute("optnone");
            function.remove_attribute("noinline");
            function.add_attribute("alwaysinline");
        }
        program.run("always-inline")?;
    }
    bail!("RUN_ALL_TESTS() is reached through a pointer or by recursion; call it from main")
}

fn calls_of_pause<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module.function(PAUSE).map(Value::calls).unwrap_or_default()
}
