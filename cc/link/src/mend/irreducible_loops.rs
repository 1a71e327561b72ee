//! Loops with several entries, on AMD. `goto` makes them, and so does the return to a `setjmp`.
//!
//! The back end gives each such loop one header, and can connect its phis wrongly as it does so. A
//! variable then has another path's value. So that pass runs here first, while all values are in memory.

use std::collections::HashSet;

use anyhow::Result;
use gpuc_llvm::{Block, Machine, Module, Value, reachable};

pub fn give_one_header(module: &Module, machine: &Machine) -> Result<()> {
    for function in module.defined_functions() {
        if is_irreducible(function) {
            machine.demote_to_memory(function)?;
            machine.run_on(function, "lower-switch,fix-irreducible,mem2reg")?;
        }
    }
    Ok(())
}

/// Whether some edge back to a header comes from a block that can be reached without that header.
fn is_irreducible<'c>(function: Value<'c>) -> bool {
    let entry = Block::entry_of(function);
    back_edges(entry).into_iter().any(|(from, header)| {
        let onward = |it: Block<'c>| {
            if it == header {
                Vec::new()
            } else {
                it.successors()
            }
        };
        from != header && reachable(entry, onward).contains(&from)
    })
}

/// The edges that a search in depth finds to lead to a block on its path.
fn back_edges(entry: Block<'_>) -> Vec<(Block<'_>, Block<'_>)> {
    let (mut seen, mut on_path) = (HashSet::from([entry]), HashSet::from([entry]));
    let (mut path, mut edges) = (vec![(entry, entry.successors())], Vec::new());
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if on_path.contains(&next) => edges.push((*block, next)),
            Some(next) if seen.insert(next) => {
                on_path.insert(next);
                path.push((next, next.successors()));
            }
            Some(_) => {}
            None => {
                on_path.remove(block);
                path.pop();
            }
        }
    }
    edges
}
