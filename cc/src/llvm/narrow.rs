//! Variables that are one `_Float16` or `__bf16`.

use super::api::*;
use super::{Module, Scalar, Value};

impl Value<'_> {
    /// A vector of them is not.
    pub fn is_narrow_float(self) -> bool {
        matches!(self.scalar(), Scalar::Half | Scalar::Brain) && !self.is_vector()
    }
}

impl<'c> Module<'c> {
    /// Replaces such a variable, which must be internal, by an integer with the same bits.
    pub fn retype_as_bits(&self, old: Value<'c>, initial: Value<'c>) {
        // SAFETY: the variable and its initial value are alive, and have 16 bits.
        let new = Value::of(unsafe {
            let (bits, space) = (
                LLVMInt16TypeInContext(self.context.raw),
                old.address_space(),
            );
            let new = LLVMAddGlobalInAddressSpace(self.raw, bits, c"".as_ptr(), space);
            LLVMSetLinkage(new, LLVMGetLinkage(old.raw));
            LLVMSetAlignment(new, LLVMGetAlignment(old.raw));
            LLVMSetInitializer(new, LLVMConstBitCast(initial.raw, bits));
            new
        });
        old.replace_uses(new);
        let name = old.name();
        old.erase_variable();
        new.rename(&name);
    }
}
