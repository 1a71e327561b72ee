//! `__builtin_frame_address`, on which AMD's back end fails and NVIDIA's gives null.
//!
//! Programs use it to see how deep the stack is. So a function's own is an address in its frame,
//! and that of a caller is null, as GCC's manual allows.

use gpuc_llvm::{Builder, Module, Opcode, Temporary};

pub fn lower(module: &Module) {
    for call in module.intrinsic_calls("llvm.frameaddress") {
        call.replace_instruction(if call.operand(0).integer() == Some(0) {
            let room = Temporary::new(module, call.function(), module.context().pointer(), 1);
            Builder::before(call).cast(Opcode::AddrSpaceCast, room.address, call.ty())
        } else {
            call.ty().zero()
        });
    }
}
