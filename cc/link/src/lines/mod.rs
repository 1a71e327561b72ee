//! What the simulator's reports and its coverage need to know about the sources.
//!
//! PTX 7.0 has only `.file` and `.loc`, and AMD's code has DWARF. The rest goes into hints, which
//! `docs/reports.md` lists and a GPU ignores. Until then they travel as notes in each unit's bitcode.

mod counters;
mod files;
mod notes;
mod tables;

use gpuc_llvm::{Module, Opcode, Value};

pub use counters::add_counters;
pub use files::SourceFiles;
pub(crate) use notes::Notes;
pub(crate) use tables::add_tables;

use crate::attributes::IN_LIBRARY;
use crate::hints::quoted;

/// The list of hints that belong to no function.
const HINTS: &str = "gpuc.hints";
/// On a unit that has lines only in case it goes into a test image.
const OPTIONAL: &str = "gpuc.lines.optional";
const REQUESTED: &str = "gpuc.lines.requested";
/// The simulator knows the library's code by this file name.
const LIBRARY_FILE: &str = "<gpuc>";

/// Records, before anything is inlined, each function's symbol and each file's checksum.
pub fn describe<'c>(unit: &Module<'c>, files: &mut SourceFiles<'c>, is_requested: bool) {
    for function in unit.defined_functions() {
        if let Some(scope) = function.scope() {
            scope.set_symbol(&function.name());
            let locations = function.instructions().into_iter();
            (locations.filter_map(Value::location)).for_each(|it| _ = files.of(it.scope()));
        }
    }
    for (path, checksum) in files.checksums() {
        unit.add_note(HINTS, &format!("sim.source {}, {checksum}", quoted(&path)));
    }
    if !is_requested {
        unit.add_mark(OPTIONAL);
    }
}

/// To be called on each unit before it is linked. Another compiler's has lines only by request.
pub(crate) fn note_request(unit: &Module) {
    if unit.has_lines() && !unit.has_mark(OPTIONAL) {
        unit.add_mark(REQUESTED);
    }
}

pub(crate) fn strip_unless_requested(program: &Module) {
    if !program.has_mark(REQUESTED) {
        program.strip_lines();
    }
}

/// Gives the library's functions a line, if the program has lines. An inlined `strlen` then keeps
/// its name, and a user's function keeps its lines when it is inlined into the library.
pub(crate) fn name_library(program: &Module) {
    let functions = program.defined_functions();
    let Some(model) = functions.iter().find_map(|it| it.scope()) else {
        return;
    };
    for function in functions.into_iter().filter(|it| it.scope().is_none()) {
        let is_own = function.name().starts_with(gpuc_proto::symbols::PREFIX);
        if is_own || function.text_attribute(IN_LIBRARY).is_some() {
            program.give_line(function, LIBRARY_FILE, model);
        }
    }
    // Until now, a call of the library needed none.
    let calls = program.instructions_where(|it| it.has_opcode(Opcode::Call));
    calls.into_iter().for_each(Value::ensure_location);
}
