//! Sends long copies and fills to the library.
//!
//! clang turns `memcpy`, `memmove` and `memset` into intrinsics, so that the optimiser can remove or
//! shorten them. NVIDIA's back end expands those that are left into loops over single bytes.

use anyhow::Result;
use gpuc_llvm::{Returns, Value};
use gpuc_proto::symbols::{COPY, FILL, MOVE};

use crate::program::Program;

/// From this length on, the back end makes a loop. Below it, it uses the alignment that it knows.
const LOOP_BYTES: u64 = 128;

/// Where an address space is known, the intrinsic has another name and is left alone.
const REPLACEMENTS: [(&str, &str); 3] = [
    ("llvm.memcpy.p0.p0.i64", COPY),
    ("llvm.memmove.p0.p0.i64", MOVE),
    ("llvm.memset.p0.i64", FILL),
];

pub fn lower(program: &mut Program) -> Result<()> {
    let (module, mut changed) = (&program.module, false);
    for (intrinsic, function) in REPLACEMENTS {
        for call in module.calls_of(intrinsic) {
            let operands = call.operands();
            let (length, volatile) = (operands[2], operands[3]);
            if volatile.integer() == Some(0) && length.integer().is_none_or(|it| it >= LOOP_BYTES) {
                module.replace_with_calls(call, &operands[..3], function, Returns::Same);
                changed = true;
            }
        }
    }
    if changed {
        program.link_library(&[])?;
        program.internalise_and_prune()?;
    }
    let functions = [COPY, MOVE, FILL].map(|name| program.module.function(name));
    functions.into_iter().flatten().for_each(Value::internalise);
    Ok(())
}
