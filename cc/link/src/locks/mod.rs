//! Makes the program's locks safe for lanes in lockstep.
//!
//! A critical section lies in the caller, after `pthread_mutex_lock` has returned. So a lane that
//! waited inside that call could be waiting for a lane of its own wave, which cannot leave the call
//! without it. Instead the lanes take turns: each runs alone from before the lock until it has
//! unlocked, and they then go on together.
//!
//! `effects` finds the calls that may return with a lock held, through wrappers and pointers.
//! `stops` says where the lanes must stop in a function that makes such calls and is not one itself.
//! `dispatch` turns that function into a loop in which the library chooses who goes on. It all
//! happens after optimisation, which has removed most wrappers and could undo the loop.

mod dispatch;
mod effects;
mod graph;
mod stops;

use std::collections::HashSet;

use anyhow::Result;
use gpuc_llvm::{Builder, Opcode, Value};
use gpuc_proto::symbols::{
    CHECK_MEETING, GUARD_TRY, GUARD_WAIT, LOCK, MARK_LOCKS, ONCE_BEGIN, ONCE_END, STATIC_BEGINS,
    STATIC_ENDS, TAKE_TURN, UNLOCK,
};

use crate::attributes::IN_LIBRARY;
use crate::program::Program;
use effects::{Effects, Role};

/// The library's functions that nothing calls until this module has run.
const HELPERS: [&str; 4] = [TAKE_TURN, CHECK_MEETING, STATIC_BEGINS, STATIC_ENDS];

/// Parts of the names of convergent intrinsics in which a lane needs no other.
const SOLITARY: [&str; 7] = [
    ".cp.async",
    ".endpgm",
    ".exit",
    ".mbarrier",
    ".mbcnt",
    ".sched",
    "sleep",
];
/// What marks a barrier or a warp operation in inline assembly.
const COLLECTIVE_WORDS: [&str; 4] = [".sync", "activemask", "bar.", "_barrier"];

/// Adds the library's part, and keeps it from being pruned.
pub fn link(program: &mut Program) -> Result<()> {
    if program.module.function(MARK_LOCKS).is_some() {
        program.link_library(&HELPERS)?;
        program.module.keep(&helpers(program));
    }
    Ok(())
}

fn helpers<'c>(program: &Program<'_, 'c>) -> Vec<Value<'c>> {
    Vec::from_iter(HELPERS.iter().filter_map(|it| program.module.function(it)))
}

/// Returns whether there are any.
fn release_helpers(program: &Program) -> bool {
    let helpers = HashSet::from_iter(helpers(program));
    if !helpers.is_empty() {
        program.module.stop_keeping(&helpers);
    }
    !helpers.is_empty()
}

/// Marks what must still be found after optimisation, when the program's own warp operations can no
/// longer be told from the library's. The library's questions must have been answered.
pub fn mark(program: &Program) -> Result<()> {
    let module = &program.module;
    if [LOCK, ONCE_BEGIN]
        .iter()
        .all(|it| module.calls_of(it).is_empty())
    {
        release_helpers(program);
        return Ok(());
    }
    for (name, role) in [
        (LOCK, Role::Lock),
        (ONCE_BEGIN, Role::Lock),
        (UNLOCK, Role::Unlock),
        (ONCE_END, Role::Unlock),
        (CHECK_MEETING, Role::Meet),
        (STATIC_BEGINS, Role::BeginStatic),
        (STATIC_ENDS, Role::EndStatic),
    ] {
        module.function(name).inspect(|&it| role.give_to(it));
    }
    for (guard, bracket) in [(GUARD_TRY, STATIC_BEGINS), (GUARD_WAIT, STATIC_ENDS)] {
        let bracket = program.library_function(bracket)?;
        for call in module.calls_of(guard) {
            if call.function().text_attribute(IN_LIBRARY).is_none() {
                Builder::before(call).call(bracket, &[]);
            }
        }
    }
    let check = program.library_function(CHECK_MEETING)?;
    for function in module.defined_functions() {
        if function.text_attribute(IN_LIBRARY).is_none() {
            let calls = function.instructions_with(Opcode::Call).into_iter();
            for call in calls.filter(|&call| needs_other_lanes(call)) {
                Builder::before(call).call(check, &[]);
            }
        }
    }
    Ok(())
}

fn needs_other_lanes(call: Value) -> bool {
    if let Some(text) = call.assembly_text() {
        return COLLECTIVE_WORDS.iter().any(|word| text.contains(word));
    }
    let callee = call.callee();
    let name = callee.name();
    let is_collective =
        || callee.has_attribute("convergent") && !SOLITARY.iter().any(|part| name.contains(part));
    callee.is_function()
        && (name.starts_with("gpuc_warp_") || name.starts_with("llvm.") && is_collective())
}

/// No optimisation may follow.
pub fn rewrite(program: &mut Program) -> Result<()> {
    if !release_helpers(program) {
        return Ok(());
    }
    let take_turn = program.library_function(TAKE_TURN)?;
    let effects = Effects::of(&program.module);
    let (mut needs_checks, mut rewritten) = (false, HashSet::new());
    for function in program.module.defined_functions() {
        if let Some(plan) = stops::plan(function, &effects) {
            needs_checks |= plan.may_miss_a_meeting;
            dispatch::rewrite(program, function, plan.stops, take_turn)?;
            rewritten.insert(function);
        }
    }
    for function in program.module.defined_functions() {
        let is_needless = |call: &Value| match Role::of(function) {
            Some(Role::Meet) => !needs_checks,
            Some(Role::BeginStatic | Role::EndStatic) => !rewritten.contains(&call.function()),
            _ => false,
        };
        (function.calls().into_iter().filter(is_needless)).for_each(Value::erase_instruction);
    }
    program.run("globaldce")
}
