//! Makes the initialisation of a function-local static safe for lanes in lockstep.
//!
//! The compiler initialises it in the caller, between `__cxa_guard_acquire` and
//! `__cxa_guard_release`. A lane that waited inside the first call could be waiting for a lane of
//! its own wave, which cannot leave that call without it. So each guard becomes:
//!
//! ```text
//! lanes = group();
//! if (try(guard)) { initialise; release(guard); }
//! wait(guard, lanes);
//! ```

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::Program;
use crate::llvm::{Block, Builder, Value};

const ACQUIRE: &str = "__cxa_guard_acquire";
const RELEASE: &str = "__cxa_guard_release";
const HELPERS: [&str; 3] = [
    "__gpuc_guard_group",
    "__gpuc_guard_try",
    "__gpuc_guard_wait",
];

pub(super) fn rewrite(program: &mut Program) -> Result<()> {
    if program.module.function(ACQUIRE).is_none() {
        return Ok(());
    }
    program.link_library(&HELPERS)?;
    let calls = |name| program.module.function(name).map(Value::calls);
    let [group, attempt, wait] = HELPERS.map(|name| program.module.function(name));
    let missing = "libgpuc.a lacks the guards; install gpuc again";
    let (group, attempt, wait) = (
        group.context(missing)?,
        attempt.context(missing)?,
        wait.context(missing)?,
    );

    let releases = calls(RELEASE).unwrap_or_default();
    for acquire in calls(ACQUIRE).unwrap_or_default() {
        let function = acquire.parent_function().expect("a call is in a function");
        program.machine.demote_to_memory(function)?;
        // Any other shape keeps the plain calls, which are right where lanes can wait for each other.
        let branch = Block::holding(acquire).terminator();
        let (Some(_), Some(release)) = (
            branch.branch_on_zero(acquire),
            release_of(acquire, &releases),
        ) else {
            continue;
        };
        let head = Block::split_at(acquire);
        let rest = Block::split_after(release);
        program.machine.demote_to_memory(function)?;
        let (condition, lost) = branch.branch_on_zero(acquire).expect("as before");

        let guard = acquire.operands()[0];
        let builder = Builder::before(acquire);
        let lanes = builder.call(group, &[]);
        acquire.replace_uses(builder.call(attempt, &[guard]));
        acquire.erase_instruction();

        let meeting = head.sibling();
        let mut onward = [rest; 2];
        onward[lost] = head.successors()[lost];
        head.set_successor(lost, meeting);
        Block::holding(release).set_successor(0, meeting);
        let builder = Builder::at_end(meeting);
        builder.call(wait, &[guard, lanes]);
        builder.branch(condition, onward);
    }
    Ok(())
}

/// The one call that ends the initialisation which `acquire` begins.
fn release_of<'c>(acquire: Value<'c>, releases: &[Value<'c>]) -> Option<Value<'c>> {
    let guard = acquire.operands()[0];
    let start = Block::holding(acquire);
    let (_, lost) = start.terminator().branch_on_zero(acquire)?;
    let (mut pending, mut seen) = (vec![start.successors()[1 - lost]], HashSet::new());
    let mut found = Vec::new();
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            let is_here =
                |call: &&Value| Block::holding(**call) == block && call.operands()[0] == guard;
            match releases.iter().find(is_here) {
                Some(&release) => found.push(release),
                None => pending.extend(block.successors()),
            }
        }
    }
    (found.len() == 1).then(|| found[0])
}
