//! Mends what LLVM 22 gets wrong about atomics on NVIDIA.
//!
//! It makes each read-modify-write a relaxed `atom`, whatever the source asks for. A `shared_ptr`
//! could then free an object before another owner's writes to it had landed. It gets fences right,
//! but fails on that of `atomic_signal_fence`.

use gpuc_llvm::{Module, Opcode, Value};

pub fn order_with_fences(module: &Module) {
    for function in module.functions() {
        let all = |opcode| function.instructions_with(opcode).into_iter();
        all(Opcode::AtomicRmw).for_each(Value::move_ordering_to_fences);
        all(Opcode::Fence).for_each(Value::lower_signal_fence);
    }
}
