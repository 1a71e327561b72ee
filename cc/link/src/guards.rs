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

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Opcode, Value, reachable};
use gpuc_proto::symbols::{GUARD_GROUP, GUARD_TRY, GUARD_WAIT};

use crate::program::Program;

const ACQUIRE: &str = "__cxa_guard_acquire";
const RELEASE: &str = "__cxa_guard_release";

pub fn rewrite(program: &mut Program) -> Result<()> {
    if program.module.function(ACQUIRE).is_none() {
        return Ok(());
    }
    program.link_library(&[GUARD_GROUP, GUARD_TRY, GUARD_WAIT])?;
    let group = program.library_function(GUARD_GROUP)?;
    let attempt = program.library_function(GUARD_TRY)?;
    let wait = program.library_function(GUARD_WAIT)?;

    let releases = program.module.calls_of(RELEASE);
    for acquire in program.module.calls_of(ACQUIRE) {
        let function = acquire.function();
        program.machine.demote_to_memory(function)?;
        // Any other shape keeps the plain calls, which are right where lanes can wait for each other.
        let branch = Block::holding(acquire).terminator();
        let (Some(_), Some(release)) = (
            branch.branch_on_zero(acquire),
            release_of(acquire, &releases),
        ) else {
            continue;
        };
        let head = Builder::split_at(acquire);
        let rest = Builder::split_after(release);
        program.machine.demote_to_memory(function)?;
        let (condition, lost) = branch.branch_on_zero(acquire).expect("as before");

        let builder = Builder::before(acquire);
        // For AMD, clang gives it in the address space of global memory.
        let generic = program.module.context().pointer();
        let guard = builder.cast(Opcode::AddrSpaceCast, acquire.operand(0), generic);
        let lanes = builder.call(group, &[]);
        acquire.replace_uses(builder.call(attempt, &[guard]));
        acquire.erase_instruction();

        let meeting = Block::append_to(function);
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
    let guard = acquire.operand(0);
    let start = Block::holding(acquire);
    let (_, lost) = start.terminator().branch_on_zero(acquire)?;
    let release_in = |block| {
        let mut releases = releases.iter().copied();
        releases.find(|&call| Block::holding(call) == block && call.operand(0) == guard)
    };
    let onward = |block: Block<'c>| release_in(block).map_or(block.successors(), |_| Vec::new());
    let blocks = reachable(start.successors()[1 - lost], onward).into_iter();
    let found: Vec<_> = blocks.filter_map(release_in).collect();
    (found.len() == 1).then(|| found[0])
}
