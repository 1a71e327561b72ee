//! Integers of 65 to 127 bits, as `_BitInt` and the optimiser make.
//!
//! NVIDIA's back end fails on their conversions to and from floats, and passes them as a type that
//! needs a later PTX. So for both they are widened to 128 bits.

use gpuc_llvm::{Builder, Module, Opcode, Type, Value};

fn is_odd(ty: Type) -> bool {
    matches!(ty.bits(), Some(65..128))
}

/// The math library has functions for the wide conversions.
pub fn widen_conversions(module: &Module) {
    let wide = module.context().integer(128);
    for old in module.instructions().collect::<Vec<_>>() {
        let kinds = [
            Opcode::SiToFp,
            Opcode::UiToFp,
            Opcode::FpToSi,
            Opcode::FpToUi,
        ];
        let Some(opcode) = kinds.into_iter().find(|&opcode| old.has_opcode(opcode)) else {
            continue;
        };
        let (builder, value) = (Builder::before(old), old.operand(0));
        if is_odd(value.ty()) {
            old.set_operand(0, builder.resize(value, wide, opcode == Opcode::SiToFp));
        } else if is_odd(old.ty()) {
            let result = builder.cast(opcode, value, wide);
            old.replace_instruction(builder.resize(result, old.ty(), false));
        }
    }
}

pub fn widen_signatures<'c>(module: &Module<'c>) {
    let (wide, (functions, calls)) = (module.context().integer(128), module.functions_and_calls());
    let widen = |ty| if is_odd(ty) { wide } else { ty };
    for holder in calls.into_iter().chain(functions) {
        let (old, types) = (holder.signature(), holder.signature().parameters());
        let wide_types: Vec<_> = types.iter().copied().map(widen).collect();
        let signature = widen(old.result()).function(&wide_types, old.is_variadic());
        if signature == old {
            continue;
        }
        let origins: Vec<_> = (0..)
            .zip(&types)
            .map(|(index, &ty)| (!is_odd(ty)).then_some(index))
            .collect();
        if !holder.is_function() {
            let builder = Builder::before(holder);
            let resize = |it: Value<'c>| builder.resize(it, widen(it.ty()), false);
            let arguments = holder.arguments().into_iter().map(resize).zip(origins);
            let new = builder.call_like(holder, signature, &Vec::from_iter(arguments));
            holder.replace_instruction(builder.resize(new, holder.ty(), false));
            continue;
        }
        module.change_signature(holder, signature, &origins, |new, old_parameters| {
            for (old, parameter) in old_parameters.iter().zip(new.parameters()) {
                if is_odd(old.ty()) {
                    old.replace_uses(Builder::at_entry(new).resize(parameter, old.ty(), false));
                }
            }
            let returns = new.instructions_with(Opcode::Return).into_iter();
            for end in returns.filter(|_| is_odd(old.result())) {
                end.set_operand(0, Builder::before(end).resize(end.operand(0), wide, false));
            }
        });
    }
}
