//! Inline assembly.

use super::{Builder, Module, Type, Value};
use crate::api::*;
use crate::strings::copy_text;

impl<'c> Builder<'c> {
    /// A statement with effects that LLVM cannot know.
    pub fn assembly(&self, text: &str, constraints: &str, arguments: &[Value<'c>]) -> Value<'c> {
        let types = Vec::from_iter(arguments.iter().map(|it| it.ty()));
        let void = Type::of(unsafe { LLVMVoidTypeInContext(self.function.ty().raw_context()) });
        let signature = void.function(&types, false);
        self.call_as(
            signature,
            code(signature, text, constraints, true),
            arguments,
        )
    }

    /// A statement that only gives a value, and so is removed if nothing uses that.
    pub fn pure_assembly(&self, result: Type<'c>, text: &str, constraints: &str) -> Value<'c> {
        let signature = result.function(&[], false);
        let call = self.call_as(signature, code(signature, text, constraints, false), &[]);
        // With no number, `memory` is `memory(none)`.
        for name in ["memory", "nounwind", "willreturn"] {
            call.add_attribute(name);
        }
        call
    }

    /// The same value in a register of this class, where LLVM no longer knows what it is.
    pub fn hidden(&self, value: Value<'c>, class: &str) -> Value<'c> {
        let signature = value.ty().function(&[value.ty()], false);
        let nothing = code(signature, "", &format!("={class},0"), false);
        self.call_as(signature, nothing, &[value])
    }

    /// The same for each lane of a vector, or for a scalar.
    pub fn hidden_lanes(&self, value: Value<'c>, class: &str) -> Value<'c> {
        let Some(lanes) = value.ty().lanes() else {
            return self.hidden(value, class);
        };
        (0..lanes).fold(value, |vector, lane| {
            self.insert(vector, lane, self.hidden(self.extract(value, lane), class))
        })
    }
}

fn code<'c>(signature: Type<'c>, text: &str, constraints: &str, has_effects: bool) -> Value<'c> {
    let [(text, length), (list, list_length)] =
        [text, constraints].map(|it| (it.as_ptr(), it.len()));
    let (ty, effects, dialect) = (signature.raw, has_effects.into(), AsmDialect::Att);
    Value::of(unsafe {
        LLVMGetInlineAsm(ty, text, length, list, list_length, effects, 0, dialect, 0)
    })
}

impl Value<'_> {
    /// Its text, if this is a call of inline assembly.
    pub fn assembly_text(self) -> Option<String> {
        let (code, mut length) = (self.callee_or_self(), 0);
        let text =
            || unsafe { copy_text(LLVMGetInlineAsmAsmString(code.raw, &mut length), length) };
        code.is(LLVMIsAInlineAsm).then(text)
    }

    /// Gives a call of inline assembly another text, for the same operands.
    pub fn set_assembly_text(self, text: &str) {
        let (old, mut length) = (self.callee().raw, 0);
        let constraints =
            unsafe { copy_text(LLVMGetInlineAsmConstraintString(old, &mut length), length) };
        let has_effects = unsafe { LLVMGetInlineAsmHasSideEffects(old) } != 0;
        let new = code(self.signature(), text, &constraints, has_effects);
        self.set_operand(self.operand_count() - 1, new);
    }
}

impl Module<'_> {
    /// Adds assembly that lies outside all functions.
    pub fn add_assembly(&self, text: &str) {
        unsafe { LLVMAppendModuleInlineAsm(self.raw, text.as_ptr(), text.len()) }
    }
}
