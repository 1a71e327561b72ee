//! Variables that are one `_Float16` or `__bf16`.

use super::api::*;
use super::{Module, Scalar, Value};

impl Value<'_> {
    /// A vector of them is not.
    pub fn is_narrow_float(self) -> bool {
        matches!(self.scalar(), Scalar::Half | Scalar::Bf16) && !self.is_vector()
    }
}

impl<'c> Module<'c> {
    /// Replaces such a variable, which must be internal, by an integer with the same bits.
    pub fn retype_as_bits(&self, old: Value<'c>, initial: Value<'c>) {
        let bits = self.context.integer(16);
        let new = self.declare_variable("", bits, old.address_space());
        // SAFETY: the initial value is alive, and has 16 bits.
        new.start_as(Value::of(unsafe {
            LLVMConstBitCast(initial.raw, bits.raw)
        }));
        new.take_place_of(old);
    }
}
