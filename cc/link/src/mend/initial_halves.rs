//! Variables that are one `_Float16` or `__bf16`, on NVIDIA.
//!
//! LLVM 22 writes the initial value of one into PTX as a double, of which `ptxas` keeps the low
//! 16 bits.

use gpuc_llvm::Module;

/// It must come after the optimiser, which splits arrays into more of them.
pub fn store_as_bits(module: &Module) {
    for variable in module.variables() {
        if let Some(initial) = (variable.initialiser()).filter(|it| it.ty().is_16_bit_float()) {
            let bits = initial.bit_cast(module.context().integer(16));
            let integer = module.define_variable("", bits, variable.address_space());
            integer.take_place_of(variable);
        }
    }
}
