//! Replacing functions and calls by ones with other signatures.

use super::{Builder, Module, Type, Value};
use crate::api::*;

impl<'c> Builder<'c> {
    /// A call like `old`, with another signature. Each argument comes with the index of the one in
    /// `old` whose attributes it takes.
    pub fn call_like(
        &self,
        old: Value<'c>,
        signature: Type<'c>,
        arguments: &[(Value<'c>, Option<usize>)],
    ) -> Value<'c> {
        let (values, origins): (Vec<_>, Vec<_>) = arguments.iter().copied().unzip();
        let new = self.call_as(signature, old.callee(), &values);
        new.inherit_attributes(old, &origins);
        unsafe { LLVMSetInstructionCallConv(new.raw, old.convention()) };
        if let Some(flags) = old.fast_math().filter(|_| new.ty() == old.ty()) {
            unsafe { LLVMSetFastMathFlags(new.raw, flags) };
        }
        new
    }

    /// A call with `function`'s own calling convention and attributes.
    pub fn forward(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call(function, arguments);
        call.inherit_attributes(function, &Vec::from_iter((0..arguments.len()).map(Some)));
        unsafe { LLVMSetInstructionCallConv(call.raw, function.convention()) };
        call
    }
}

impl<'c> Value<'c> {
    /// Moves another function's blocks here, with its place in the source.
    pub fn take_body(self, from: Value<'c>) {
        for block in Vec::from_iter(from.blocks()) {
            unsafe { LLVMRemoveBasicBlockFromParent(block.raw) };
            unsafe { LLVMAppendExistingBasicBlock(self.raw, block.raw) };
        }
        unsafe {
            LLVMSetSubprogram(self.raw, LLVMGetSubprogram(from.raw));
            LLVMSetSubprogram(from.raw, std::ptr::null_mut());
        }
    }
}

impl<'c> Module<'c> {
    /// Every function and every call that [uses the calling convention](Value::uses_calling_convention).
    pub fn functions_and_calls(&self) -> (Vec<Value<'c>>, Vec<Value<'c>>) {
        let is_wanted = Value::uses_calling_convention;
        let functions = self.symbols_where(is_wanted);
        (functions, self.instructions_where(is_wanted))
    }

    /// Replaces a call of the intrinsic `name`, such as `llvm.memcpy`, by one with another pointer
    /// as its argument `index`. That may be in another address space.
    pub fn change_pointer(&self, old: Value<'c>, name: &str, index: usize, pointer: Value<'c>) {
        let mut arguments = old.arguments();
        arguments[index] = pointer;
        let pointers = arguments.iter().filter(|it| it.ty().space().is_some());
        let types: Vec<_> = pointers.chain([&arguments[2]]).map(|it| it.ty()).collect();
        let callee = self.intrinsic(name, &types);
        let arguments: Vec<_> = arguments.into_iter().zip((0..).map(Some)).collect();
        let new = Builder::before(old).call_like(old, callee.signature(), &arguments);
        new.set_operand(arguments.len(), callee);
        old.erase_instruction();
    }

    /// Declares a function with the calling convention and the attributes of `model`. `origins` has,
    /// for each parameter, the one of the model's whose attributes it takes.
    pub fn declare_variant(
        &self,
        model: Value<'c>,
        signature: Type<'c>,
        origins: &[Option<usize>],
    ) -> Value<'c> {
        let new = self.declare_function("", signature);
        new.inherit_attributes(model, origins);
        unsafe { LLVMSetFunctionCallConv(new.raw, model.convention()) };
        new
    }

    /// Replaces a function by one with its body and another signature, and leaves its calls as they
    /// are. `origins` has, for each new parameter, the old one whose attributes it takes, and also
    /// its uses if the types agree. `connect` must replace the uses of the other old parameters.
    pub fn change_signature(
        &self,
        old: Value<'c>,
        signature: Type<'c>,
        origins: &[Option<usize>],
        connect: impl FnOnce(Value<'c>, &[Value<'c>]),
    ) -> Value<'c> {
        let (new, old_parameters) = (
            self.declare_variant(old, signature, origins),
            old.parameters(),
        );
        new.take_body(old);
        for (parameter, origin) in new.parameters().into_iter().zip(origins) {
            let origin = origin.map(|index| old_parameters[index]);
            if let Some(origin) = origin.filter(|origin| origin.ty() == parameter.ty()) {
                origin.replace_uses(parameter);
            }
        }
        if !new.is_declaration() {
            connect(new, &old_parameters);
        }
        new.take_place_of(old);
        new
    }
}
