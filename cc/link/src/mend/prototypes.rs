//! Calls that do not have their function's signature.
//!
//! Old C declares functions without their parameters, `configure` declares each as `char f()`, and
//! rustc gives a struct another type than clang does. A host passes registers and never notices, but
//! `ptxas` can reject such a call, and LLVM does not inline it. So each is made to fit.

use gpuc_llvm::names::{place, readable};
use gpuc_llvm::{Builder, Module, Opcode, Temporary, Type, Value};

pub fn match_calls(module: &Module) {
    for function in module.defined_functions() {
        for old in function.calls() {
            if old.signature() != function.signature() && !function.is_kernel() {
                let builder = Builder::before(old);
                let call = Call {
                    module,
                    builder,
                    old,
                };
                call.make_fit(function);
            }
        }
    }
}

struct Call<'m, 'c> {
    module: &'m Module<'c>,
    builder: Builder<'c>,
    old: Value<'c>,
}

impl<'c> Call<'_, 'c> {
    /// An argument that is missing is zero. One that cannot be converted makes the call a trap.
    fn make_fit(self, function: Value<'c>) {
        let (signature, mut given, mut fits) =
            (function.signature(), self.old.arguments().into_iter(), true);
        let mut or_zero = |value: Option<Value<'c>>, ty: Type<'c>| {
            fits &= value.is_some();
            value.unwrap_or_else(|| ty.zero())
        };
        let mut arguments = Vec::new();
        for (index, ty) in signature.parameters().into_iter().enumerate() {
            arguments.push(match given.next() {
                None => (ty.zero(), None),
                Some(value) if value.ty() == ty => (value, Some(index)),
                Some(value) => (or_zero(self.argument(value, function, index), ty), None),
            });
        }
        if signature.is_variadic() {
            arguments.extend(given.map(|value| (value, None)));
        }
        let new = self.builder.call_like(self.old, signature, &arguments);
        new.allow_any_access();
        if self.old.is_used() {
            // A function that returns nothing leaves its caller no value, as a missing argument does.
            let is_missing = signature.result().is_void();
            let result = self
                .convert(new, self.old.ty())
                .or(is_missing.then(|| self.old.ty().zero()));
            self.old.replace_uses(or_zero(result, self.old.ty()));
        }
        if !fits {
            let (callee, place) = (readable(function), place(self.old));
            eprintln!(
                "gpuc-cc: warning: the call of `{callee}` in {place} does not match its definition, and will trap"
            );
            Builder::before(new).call(self.module.intrinsic("llvm.trap", &[]), &[]);
        }
        self.old.erase_instruction();
    }

    /// One side may have a struct as its address, and the other as a value.
    fn argument(&self, value: Value<'c>, function: Value<'c>, index: usize) -> Option<Value<'c>> {
        let (layout, to) = (self.module.layout(), function.parameters()[index].ty());
        let object = |holder: Value| {
            holder
                .parameter_number(index, "dereferenceable")
                .filter(|_| holder.parameter_number(index, "align").is_some())
        };
        if to.is_aggregate() && object(self.old).is_some_and(|bytes| bytes >= layout.size(to)) {
            Some(self.builder.load(to, value, 1))
        } else if value.ty().is_aggregate()
            && object(function).is_some_and(|bytes| bytes <= layout.size(value.ty()))
        {
            Some(self.spill(value, function.parameter_number(index, "align")?))
        } else {
            self.convert(value, to)
        }
    }

    /// Integers and pointers share a host's registers, and a struct is its bytes.
    fn convert(&self, value: Value<'c>, to: Type<'c>) -> Option<Value<'c>> {
        let (builder, layout, from) = (&self.builder, self.module.layout(), value.ty());
        let is_struct = !from.is_void() && (from.is_aggregate() || to.is_aggregate());
        Some(
            match ([from.bits(), to.bits()], [from.space(), to.space()]) {
                _ if from == to => value,
                ([Some(_), Some(_)], _) => builder.resize(value, to, false),
                ([Some(_), _], [_, Some(_)]) => builder.cast(Opcode::IntToPtr, value, to),
                ([_, Some(_)], [Some(_), _]) => builder.cast(Opcode::PtrToInt, value, to),
                (_, [Some(_), Some(_)]) => builder.cast(Opcode::AddrSpaceCast, value, to),
                _ if is_struct && layout.size(to) == layout.size(from) => {
                    let alignment = layout.alignment(to);
                    builder.load(to, self.spill(value, alignment), alignment)
                }
                _ => return None,
            },
        )
    }

    /// The address of a copy.
    fn spill(&self, value: Value<'c>, alignment: u64) -> Value<'c> {
        let caller = self.old.function();
        let room = Temporary::new(self.module, caller, value.ty(), alignment).address;
        self.builder.store(value, room, alignment);
        room
    }
}
