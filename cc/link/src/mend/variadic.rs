//! Arguments that are passed through `...`.
//!
//! On NVIDIA, clang's callers and its `va_arg` disagree on where a packed or over-aligned struct
//! is, and the back end can crash on the way that `va_arg` aligns. Both vendors pack arguments, so
//! one of the wrong width misplaces all that follow. So here each argument starts a slot of 8 bytes
//! and takes a whole number of them, whatever its alignment. Integers are extended with zeros, as
//! they are in the registers of x86-64.
//!
//! The library reads the same slots: see its `varargs.rs`.

use std::collections::HashSet;

use gpuc_llvm::{Builder, Module, Opcode, Temporary, Value};

use super::padding;

const SLOT_BYTES: u64 = 8;
/// What clang calls the place of the argument after the one that `va_arg` reads.
const NEXT_ARGUMENT: &str = "argp.next";

/// Makes each `va_arg` step by slots.
pub fn mend_reads(module: &Module) {
    let is_step =
        |it: Value| it.has_opcode(Opcode::GetElementPtr) && it.name().starts_with(NEXT_ARGUMENT);
    let number = |it: Value| it.integer().expect("clang gives a constant");
    for step in module.instructions_where(is_step) {
        let (start, size) = (step.operand(0), step.operand(1));
        let bytes = number(size);
        step.set_operand(1, size.ty().constant(bytes.next_multiple_of(SLOT_BYTES)));
        if !start.is_intrinsic("llvm.ptrmask") {
            continue;
        }
        let slot = start.operand(0).operand(0);
        let alignment = number(start.operand(1)).wrapping_neg();
        step.set_operand(0, slot);
        start.replace_instruction(if alignment <= SLOT_BYTES {
            slot
        } else {
            let ty = module.context().integer(8).array(bytes);
            let aligned = Temporary::new(module, step.function(), ty, alignment).address;
            Builder::before(step).copy((aligned, alignment), (slot, SLOT_BYTES), bytes);
            aligned
        });
    }
}

/// On NVIDIA clang passes each field of a struct as an argument. This joins them again.
pub fn regroup_structs(module: &Module) {
    for (call, fixed) in variadic_calls(module) {
        let old = call.arguments();
        let (mut new, mut end) = (Vec::new(), old.len());
        while end != 0 {
            let fields =
                fields_ending_at(call, &old[..end]).filter(|&fields| end - fields >= fixed);
            end -= fields.unwrap_or(1);
            new.push(match fields {
                None => (old[end], Some(end)),
                Some(fields) => {
                    let (first, last) = (old[end], old[end + fields - 1].operand(0));
                    let (builder, ty) = (Builder::before(first), last.indexed_type());
                    (builder.load(ty, last.operand(0), first.alignment()), None)
                }
            });
        }
        new.reverse();
        if new.len() != old.len() {
            replace_arguments(call, &new);
        }
    }
}

/// How many of the last `arguments` are all the fields of one struct, if there are several.
fn fields_ending_at(call: Value, arguments: &[Value]) -> Option<usize> {
    let last = arguments
        .last()
        .filter(|it| it.has_opcode(Opcode::Load))?
        .operand(0);
    let ty = last
        .has_opcode(Opcode::GetElementPtr)
        .then(|| last.indexed_type())?;
    let (base, count) = (last.operand(0), ty.member_count() as usize);
    let first = arguments
        .len()
        .checked_sub(count)
        .filter(|_| ty.is_struct() && count > 1)?;
    let is_field = |index: usize| {
        let value = arguments[first + index];
        if !value.has_opcode(Opcode::Load) || value.ty() != ty.member(index as u64) {
            return false;
        }
        // A program that passes the fields one by one has scalars, which are `noundef`. So are the
        // parts of a complex number, but the addresses of those have names if the program takes them.
        let address = value.operand(0);
        let is_complex =
            ty.name().is_none() && address.name().is_empty() && !address.is_constant_value();
        let is_at_index = address.has_opcode(Opcode::GetElementPtr)
            && address.indexed_type() == ty
            && matches!(address.operands()[..], [from, _, field] if from == base && field.integer() == Some(index as u64));
        (is_complex || !call.parameter_has(first + index, "noundef"))
            && (is_at_index || index == 0 && address == base)
    };
    (0..count).all(is_field).then_some(count)
}

/// Gives each argument a type that fills whole slots, which LLVM then lays out one after the other.
pub fn fill_slots(module: &Module) {
    let (layout, context) = (module.layout(), module.context());
    let slot = context.integer(8 * SLOT_BYTES as u32);
    for (call, fixed) in variadic_calls(module) {
        let (builder, mut new) = (Builder::before(call), Vec::new());
        for (index, value) in call.arguments().into_iter().enumerate() {
            let (ty, bytes) = (value.ty(), layout.size(value.ty()));
            let slots = slot.array(bytes.div_ceil(SLOT_BYTES));
            let is_word =
                ty == slot || ty == context.double() || ty.space().is_some() && bytes == SLOT_BYTES;
            let is_whole = call.parameter_has(index, "noundef") || !padding::is_in(ty, layout);
            new.push(match () {
                _ if index < fixed || is_word => (value, Some(index)),
                _ if bytes == 0 => continue,
                _ if ty == slots => (value, Some(index)),
                _ if ty.space().is_some() => (builder.cast(Opcode::PtrToInt, value, slot), None),
                _ if (ty.is_float() || ty.bits().is_some()) && bytes <= SLOT_BYTES && is_whole => {
                    let bits = context.integer(ty.bits().unwrap_or(8 * bytes as u32));
                    let bits = builder.cast(Opcode::BitCast, value, bits);
                    (builder.resize(bits, slot, false), None)
                }
                _ => {
                    let caller = call.function();
                    let room = Temporary::new(module, caller, slots, layout.alignment(ty));
                    padding::spill(module, value, room, call);
                    (builder.load(slots, room.address, SLOT_BYTES), None)
                }
            });
        }
        if !new.iter().map(|&(value, _)| value).eq(call.arguments()) {
            replace_arguments(call, &new);
        }
    }
}

/// Each with the number of its fixed arguments.
fn variadic_calls<'c>(module: &Module<'c>) -> Vec<(Value<'c>, usize)> {
    let calls = module
        .instructions()
        .filter(|it| it.uses_calling_convention() && it.signature().is_variadic());
    calls
        .map(|call| (call, call.signature().parameters().len()))
        .collect()
}

fn replace_arguments<'c>(call: Value<'c>, arguments: &[(Value<'c>, Option<usize>)]) {
    let old: HashSet<_> = call.arguments().into_iter().collect();
    call.replace_instruction(Builder::before(call).call_like(call, call.signature(), arguments));
    old.into_iter().for_each(padding::discard);
}
