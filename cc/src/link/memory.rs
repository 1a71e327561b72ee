//! Sends long copies and fills to the library.
//!
//! clang turns `memcpy` and its kin into intrinsics, so that the optimiser can remove or shorten
//! them. NVIDIA's back end expands those that are left into loops over single bytes.

use anyhow::Result;

use super::Program;
use crate::llvm::{Returns, Value};

/// From this length on, the back end makes a loop. Below it, it uses the alignment that it knows.
const LOOP_BYTES: u64 = 128;

/// Where an address space is known, the intrinsic has another name and is left alone.
const REPLACEMENTS: [(&str, &str); 3] = [
    ("llvm.memcpy.p0.p0.i64", "__gpuc_copy"),
    ("llvm.memmove.p0.p0.i64", "__gpuc_move"),
    ("llvm.memset.p0.i64", "__gpuc_fill"),
];

/// The library calls these too. They keep their names until now, so that a program gets one copy.
pub(super) fn is_replacement(name: &str) -> bool {
    REPLACEMENTS.iter().any(|&(_, function)| function == name)
}

pub(super) fn lower(program: &mut Program) -> Result<()> {
    let (module, mut changed) = (&program.module, false);
    for (intrinsic, function) in REPLACEMENTS {
        for call in module.function(intrinsic).iter().flat_map(|it| it.calls()) {
            let operands = call.operands();
            let (length, volatile) = (operands[2], operands[3]);
            if volatile.integer() == 0 && (!length.is_integer() || length.integer() >= LOOP_BYTES) {
                module.replace_with_calls(call, &operands[..3], function, Returns::Same);
                changed = true;
            }
        }
    }
    if changed {
        program.link_library(&[])?;
        program.internalise_and_prune()?;
    }
    let functions = REPLACEMENTS
        .iter()
        .filter_map(|(_, name)| program.module.function(name));
    functions.for_each(Value::internalise);
    Ok(())
}
