//! Moving aggregates with their padding, which LLVM's loads, stores and calls do not copy.
//!
//! clang gives a union the type of one member, so what is padding to LLVM can be another
//! member's data.

use gpuc_llvm::{Builder, Layout, Module, Opcode, Temporary, Type, Value, alignment_at};

/// Whether some bit of a value of this type belongs to none of its scalars.
pub fn is_in(ty: Type, layout: Layout) -> bool {
    data_bytes(ty, layout) < layout.size(ty)
}

/// The same, for the bytes of the unions in it alone.
pub fn is_in_a_union(ty: Type, layout: Layout) -> bool {
    if ty.name().is_some_and(|name| name.starts_with("union.")) {
        return is_in(ty, layout);
    }
    let kinds = if ty.is_struct() {
        ty.member_count()
    } else {
        ty.member_count().min(1)
    };
    (0..kinds).any(|index| is_in_a_union(ty.member(index), layout))
}

fn data_bytes(ty: Type, layout: Layout) -> u64 {
    let of_member = |index| data_bytes(ty.member(index), layout);
    match () {
        _ if ty.is_struct() => (0..ty.member_count()).map(of_member).sum(),
        _ if ty.is_aggregate() => ty.member_count() * of_member(0),
        _ => ty
            .bits()
            .map_or(layout.stored_size(ty), |bits| (bits / 8).into()),
    }
}

/// Puts `value` into `room` for the instruction `user`, with its padding if it was loaded from
/// memory.
pub fn spill<'c>(module: &Module<'c>, value: Value<'c>, room: Temporary<'c>, user: Value<'c>) {
    let (layout, ty) = (module.layout(), value.ty());
    let alignment = layout.alignment(ty);
    // clang reads an `i1` as a byte, and truncates that.
    let load = if value.has_opcode(Opcode::Trunc) {
        value.operand(0)
    } else {
        value
    };
    if load.is_plain_load() {
        let source = (load.operand(0), load.alignment());
        Builder::before(load).copy((room.address, alignment), source, layout.size(ty));
    } else {
        Builder::before(user).store(value, room.address, alignment);
    }
}

/// Erases a load that [`spill`] has left unused.
pub fn discard(value: Value) {
    if value.is_plain_load() && !value.is_used() {
        value.erase_instruction();
    }
}

/// Turns each store of what `load` gives, or of a part of it, into a copy with the padding. The
/// memory must not change in between. Returns the instructions that now read it.
pub fn copy_to_stores<'c>(load: Value<'c>, layout: Layout) -> Vec<Value<'c>> {
    let mut readers = Vec::new();
    copy_part(load, load, 0, layout, &mut readers);
    if load.is_used() {
        readers.push(load);
    }
    discard(load);
    readers
}

fn copy_part<'c>(
    load: Value<'c>,
    part: Value<'c>,
    offset: u64,
    layout: Layout,
    copies: &mut Vec<Value<'c>>,
) {
    for user in part.users() {
        if user.has_opcode(Opcode::ExtractValue) {
            let step = |(ty, offset): (Type<'c>, u64), index: u32| {
                let index = index.into();
                (ty.member(index), offset + layout.offset(ty, index))
            };
            let (_, inner) = user.indices().into_iter().fold((part.ty(), offset), step);
            copy_part(load, user, inner, layout, copies);
            if !user.is_used() {
                user.erase_instruction();
            }
        } else if user.has_opcode(Opcode::Store) && user.operand(1) != part {
            let builder = Builder::before(user);
            let alignment = alignment_at(load.alignment(), offset);
            let source = (builder.offset(load.operand(0), offset), alignment);
            let bytes = field_span(part, user.operand(1), layout).unwrap_or(layout.size(part.ty()));
            copies.push(builder.copy((user.operand(1), user.alignment()), source, bytes));
            user.erase_instruction();
        }
    }
}

/// clang stores a struct field by field. If `value` is a field that goes to its place in a struct
/// of the same type, this is its size with the padding that follows it.
fn field_span(value: Value, address: Value, layout: Layout) -> Option<u64> {
    if !value.has_opcode(Opcode::ExtractValue) || !address.has_opcode(Opcode::GetElementPtr) {
        return None;
    }
    let ty = value.operand(0).ty();
    let (&[index], &[_, _, field]) = (&value.indices()[..], &address.operands()[..]) else {
        return None;
    };
    let index = u64::from(index);
    (ty.is_struct() && address.indexed_type() == ty && field.integer() == Some(index)).then(|| {
        let is_last = index + 1 == ty.member_count();
        let end = if is_last {
            layout.size(ty)
        } else {
            layout.offset(ty, index + 1)
        };
        end - layout.offset(ty, index)
    })
}
