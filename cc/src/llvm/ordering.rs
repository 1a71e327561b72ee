//! The memory ordering of an atomic instruction.

use super::Value;
use super::api::*;

// From `LLVMAtomicOrdering`.
const RELAXED: i32 = 2;
const ACQUIRE: i32 = 4;
const RELEASE: i32 = 5;
const ACQUIRE_RELEASE: i32 = 6;
const SEQUENTIAL: i32 = 7;

impl Value<'_> {
    /// Makes a read-modify-write relaxed, between fences of its scope that order as much as it did.
    pub fn move_ordering_to_fences(self) {
        // SAFETY: the instruction is atomic and in a block, so at least a terminator follows it.
        unsafe {
            let (before, after) = match LLVMGetOrdering(self.raw) {
                ACQUIRE => (None, Some(ACQUIRE)),
                RELEASE => (Some(RELEASE), None),
                ACQUIRE_RELEASE => (Some(RELEASE), Some(ACQUIRE)),
                SEQUENTIAL => (Some(SEQUENTIAL), Some(ACQUIRE)),
                _ => return,
            };
            LLVMSetOrdering(self.raw, RELAXED);
            let scope = LLVMGetAtomicSyncScopeID(self.raw);
            let builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(self.raw)));
            let next = LLVMGetNextInstruction(self.raw);
            for (ordering, place) in [(before, self.raw), (after, next)] {
                if let Some(ordering) = ordering {
                    LLVMPositionBuilderBefore(builder, place);
                    LLVMBuildFenceSyncScope(builder, ordering, scope, c"".as_ptr());
                }
            }
            LLVMDisposeBuilder(builder);
        }
    }
}
