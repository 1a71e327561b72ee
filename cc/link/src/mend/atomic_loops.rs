//! Atomic updates that NVIDIA has no instruction for, such as those of one byte.
//!
//! LLVM makes a loop that compares and swaps, and starts it with a plain load. That races with
//! the other threads' updates.

use std::collections::HashSet;

use anyhow::Result;
use gpuc_llvm::{Machine, Module, Value};

pub fn start_atomically(module: &Module, machine: &Machine) -> Result<()> {
    for function in module.functions() {
        if !(function.instructions().into_iter()).any(Value::is_atomic_update) {
            continue;
        }
        let loads = || (function.instructions().into_iter()).filter(|it| it.is_plain_load());
        let own: HashSet<_> = loads().collect();
        // The pass would skip it.
        function.remove_attribute("optnone");
        machine.run_on(function, "atomic-expand")?;
        loads()
            .filter(|load| !own.contains(load))
            .for_each(Value::make_relaxed);
    }
    Ok(())
}
