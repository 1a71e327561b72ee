//! Writing the body of a function.

use super::api::*;
use super::{Module, Value};

pub struct Builder<'c> {
    raw: Ref,
    context: Ref,
    function: Value<'c>,
}

impl<'c> Builder<'c> {
    /// Starts the body of a function that is only declared.
    pub fn define(module: &Module<'c>, function: Value<'c>) -> Self {
        let context = module.context.raw;
        // SAFETY: the function belongs to that context.
        unsafe {
            let raw = LLVMCreateBuilderInContext(context);
            let block = LLVMAppendBasicBlockInContext(context, function.raw, c"".as_ptr());
            LLVMPositionBuilderAtEnd(raw, block);
            Self {
                raw,
                context,
                function,
            }
        }
    }

    /// `arguments` must fit `callee`'s parameters.
    pub fn call(&self, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let arguments: Vec<Ref> = arguments.iter().map(|argument| argument.raw).collect();
        // SAFETY: the values are alive, and the builder is at the end of a block.
        Value::of(unsafe {
            let signature = LLVMGlobalGetValueType(callee.raw);
            let count = arguments.len() as u32;
            LLVMBuildCall2(
                self.raw,
                signature,
                callee.raw,
                arguments.as_ptr(),
                count,
                c"".as_ptr(),
            )
        })
    }

    /// Returns `value` if it is of the function's type, and otherwise zero or nothing.
    pub fn finish(self, value: Option<Value<'c>>) {
        // SAFETY: the values are alive, and the builder is at the end of a block.
        unsafe {
            let result = LLVMGetReturnType(LLVMGlobalGetValueType(self.function.raw));
            match value.filter(|value| LLVMTypeOf(value.raw) == result) {
                _ if result == LLVMVoidTypeInContext(self.context) => LLVMBuildRetVoid(self.raw),
                Some(value) => LLVMBuildRet(self.raw, value.raw),
                None => LLVMBuildRet(self.raw, LLVMConstNull(result)),
            };
        }
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: this owns the builder.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
