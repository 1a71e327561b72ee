//! The owner of types, constants and modules.

use anyhow::{Result, ensure};

use crate::api::*;
use crate::diagnostics::{Errors, on_diagnostic};

/// It stays on one thread.
pub struct Context {
    pub(super) raw: ContextRef,
    /// Boxed, because LLVM keeps its address.
    errors: Box<Errors>,
}

impl Default for Context {
    fn default() -> Self {
        let (raw, errors) = (unsafe { LLVMContextCreate() }, Box::<Errors>::default());
        // SAFETY: the list outlives the context.
        unsafe { LLVMContextSetDiagnosticHandler(raw, on_diagnostic, &raw const *errors as _) };
        Self { raw, errors }
    }
}

impl Context {
    /// Fails with the errors that LLVM has reported since the last check.
    pub(crate) fn check(&self, failed: bool) -> Result<()> {
        let errors = self.errors.take();
        ensure!(!failed && errors.is_empty(), errors.join("\n"));
        Ok(())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: every module borrows the context, so none is left.
        unsafe { LLVMContextDispose(self.raw) }
    }
}
