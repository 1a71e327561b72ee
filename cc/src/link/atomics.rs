//! Keeps the ordering of read-modify-writes on NVIDIA.
//!
//! LLVM 22's back end makes each one a relaxed `atom`, whatever the source asks for. A `shared_ptr`
//! could then free an object before another owner's writes to it had landed. It gets fences right.

use crate::llvm::{Module, Opcode};

pub(super) fn order_with_fences(module: &Module) {
    for function in module.functions() {
        for instruction in function.instructions() {
            if instruction.has_opcode(Opcode::AtomicRmw) {
                instruction.move_ordering_to_fences();
            }
        }
    }
}
