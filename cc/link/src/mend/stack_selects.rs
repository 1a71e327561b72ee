//! A choice between a local variable's address and something else, on AMD.
//!
//! Where all lanes choose alike, the back end compares, and selects by the scalar condition code. It
//! then computes the address in between, with an addition that overwrites that code. So each such
//! address first passes through a vector register.

use gpuc_llvm::{Builder, Module, Opcode, Value};

pub fn hide_addresses(module: &Module) {
    for select in module.instructions_where(|it| it.has_opcode(Opcode::Select)) {
        for index in [1, 2] {
            let value = select.operand(index);
            if is_in_a_variable(value) {
                select.set_operand(index, Builder::before(select).hidden(value, "v"));
            }
        }
    }
}

/// An offset does not help, because the back end can move that behind the choice.
fn is_in_a_variable(value: Value) -> bool {
    let steps = [
        Opcode::AddrSpaceCast,
        Opcode::Freeze,
        Opcode::GetElementPtr,
        Opcode::PtrToInt,
    ];
    let is_derived = !value.is_vector() && steps.into_iter().any(|it| value.has_opcode(it));
    value.is_alloca() || is_derived && is_in_a_variable(value.operand(0))
}
