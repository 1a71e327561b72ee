//! What AMD's code says about its sources: DWARF's line tables, and the hints that DWARF lacks.

use std::collections::{BTreeSet, HashSet};
use std::iter::successors;

use gpuc_llvm::{Module, Value};

use super::{HINTS, LIBRARY_FILE, name_library};
use crate::hints;

/// For a program that no more is inlined into.
pub fn add_tables(program: &Module) {
    if !program.has_lines() {
        return;
    }
    // Math and long copies have come in since the first time.
    name_library(program);
    let functions = program.defined_functions().into_iter();
    let (mut scopes, mut seen) = (
        HashSet::<_>::from_iter(functions.filter_map(Value::scope)),
        HashSet::new(),
    );
    for location in program.instructions().map(Value::location) {
        let calls = successors(location, |it| it.inlined_at());
        scopes.extend(
            calls
                .take_while(|&it| seen.insert(it))
                .map(|it| it.scope().function()),
        );
    }
    program.add_line_tables(LIBRARY_FILE, scopes);
    for note in BTreeSet::from_iter(program.notes(HINTS)) {
        hints::add_note(program, &note);
    }
}
