//! Loads, stores and atomics.
//!
//! Memory is sequentially consistent, so what writes back or invalidates a cache does nothing. Machine
//! code does not show its fences, so for the race check each volatile or atomic access acquires and releases.

use gpuc_sim::front_end::{
    Access, AccessKind, Field, Load, MAX_ELEMENTS, MemoryOp, Order, Row, Scope, Space,
};
use smallvec::SmallVec;

use crate::builder::{Builder, Lowered, Marks, Scalar, pair};
use crate::chip::Chip;
use crate::instruction::{Instruction, Unused};
use crate::isa::{Atomic, Memory};
use crate::opcodes::Family;
use crate::operand::{Operand, Place, Type};

/// Where the lanes of an instruction go.
#[derive(Clone, Copy)]
struct Address {
    space: Space,
    base: Row,
    offset: u64,
    marks: Marks,
}

impl Address {
    fn plus(self, bytes: u64) -> Self {
        Self {
            offset: self.offset.wrapping_add(bytes),
            ..self
        }
    }

    fn access(self, kind: AccessKind, bytes: u64, element_bytes: u64) -> Access {
        let is_strong = self.marks.is_strong || kind == AccessKind::Atomic;
        let scope = if self.space == Space::Shared {
            Scope::Block
        } else {
            Scope::Device
        };
        Access {
            kind,
            space: self.space,
            offset: self.offset,
            bytes,
            element_bytes,
            order: Order {
                scope: is_strong.then_some(scope),
                acquires: is_strong && kind != AccessKind::Store,
                releases: is_strong && kind != AccessKind::Load,
                ..Order::default()
            },
            may_be_misaligned: kind != AccessKind::Atomic,
        }
    }
}

pub fn lower(b: &mut Builder, it: &Instruction, what: Memory) -> Lowered {
    let (inputs, offset) = (&it.inputs, it.modifiers.offset as u64);
    match it.family {
        _ if matches!(what, Memory::Cache) => Ok(()),
        Family::Smem => scalar_load(b, it),
        Family::Ds => in_lds(b, it, what),
        Family::Scratch => {
            let scalar = b.scalar(&inputs[2])?;
            let address = on_stack(b, &inputs[0], scalar, offset)?;
            transfer(b, it, what, address, &inputs[1..2])
        }
        Family::Mubuf => in_buffer(b, it, what),
        _ => {
            let mut base = b.input(&inputs[0])?;
            if inputs[2].is_present() {
                let scalar = b.input(&inputs[2])?;
                base = b.map([scalar, base], |[base, offset]| {
                    base.wrapping_add((offset as u32).into())
                });
            }
            b.flat_address = Some(base);
            let address = Address {
                space: Space::Generic,
                base,
                offset,
                marks: marks(b, it),
            };
            transfer(b, it, what, address, &inputs[1..2])
        }
    }
}

/// The bit that streams past the caches has some of the others with it.
fn marks(b: &Builder, it: &Instruction) -> Marks {
    let ([first, streams, last], mut marks) = (it.modifiers.cache, b.marks);
    marks.is_strong |= (first || last) && !streams;
    marks
}

fn on_stack(b: &mut Builder, vector: &Operand, scalar: Scalar, offset: u64) -> Lowered<Address> {
    let mut address = Address {
        space: Space::Local,
        base: b.broadcast(scalar),
        offset,
        marks: Marks::default(),
    };
    if vector.is_present() {
        let vector = b.input(vector)?;
        address.base = b.map([address.base, vector], move |[a, b]| {
            (a.wrapping_add(b).wrapping_add(offset) as u32).into()
        });
        address.offset = 0;
    }
    Ok(address)
}

fn in_lds(b: &mut Builder, it: &Instruction, what: Memory) -> Lowered {
    let (register, marks, offset) = (b.input(&it.inputs[0])?, b.marks, it.modifiers.offset as u32);
    let mut at = |offset: u32| {
        let base = b.map([register], move |[base]| {
            (base as u32).wrapping_add(offset).into()
        });
        Address {
            space: Space::Shared,
            base,
            offset: 0,
            marks,
        }
    };
    let (Memory::LoadTwo { bytes, stride } | Memory::StoreTwo { bytes, stride }) = what else {
        let address = at(offset);
        return transfer(b, it, what, address, &it.inputs[1..]);
    };
    let addresses = [offset & 0xff, offset >> 8].map(|steps| at(steps * u32::from(stride)));
    for (index, address) in (0..).zip(addresses) {
        match it.outputs.first() {
            Some(both) => load(
                b,
                address,
                &both.word(index * u16::from(bytes / 4), Type::Words(bytes / 4)),
                bytes,
                false,
            )?,
            None => store(b, address, &it.inputs[1 + usize::from(index)], bytes)?,
        }
    }
    Ok(())
}

/// A swizzled buffer is the stack. Any other is plain memory, outside of which a load gives zero and a
/// store does nothing.
fn in_buffer(b: &mut Builder, it: &Instruction, what: Memory) -> Lowered {
    let (modifiers, [data, vector, resource, scalar]) =
        (it.modifiers, [0, 1, 2, 3].map(|index| it.inputs[index]));
    let (offset, lanes, scalar) = (
        modifiers.offset as u64,
        u64::from(b.setting.lanes),
        b.scalar(&scalar)?,
    );
    // The calling convention reserves these registers for the stack's.
    if resource.place == Place::Scalar(0)
        && b.setting.stack_scale != 1
        && !b.is_in_kernel
        && !modifiers.idxen
    {
        let scalar = if it.inputs[3].constant() == Some(0) {
            scalar
        } else {
            Scalar::whole(b.map_scalar([scalar], move |[all]| all / lanes))
        };
        let address = on_stack(b, &vector, scalar, offset)?;
        return transfer(b, it, what, address, &[data]);
    }
    let [first, records] = [
        b.scalar(&resource.word(0, Type::U64))?,
        b.scalar(&resource.word(2, Type::U32))?,
    ];
    let is_swizzled = |first: u64| first >> 63 != 0;
    let start = b.map_scalar([first, scalar], move |[first, more]| {
        match (first << 16 >> 16) + more {
            start if is_swizzled(first) => Space::Local.window() + start / lanes,
            start => start,
        }
    });
    let limit = b.map_scalar(
        [first, records, scalar],
        move |[first, records, more]| match modifiers.idxen {
            _ if is_swizzled(first) => u64::MAX,
            true => records,
            false => records.saturating_sub(more),
        },
    );
    let mut part = |is_present: bool, index: bool| match is_present {
        true => b.input(&vector.word(index.into(), Type::U32)),
        false => Ok(b.constant(0)),
    };
    let (index, within) = (
        part(modifiers.idxen, false)?,
        part(modifiers.offen, modifiers.idxen)?,
    );
    let [start, limit, first] =
        [Scalar::whole(start), Scalar::whole(limit), first].map(|it| b.broadcast(it));
    let index = b.map([index], |[it]| (it as u32).into());
    let within = b.map([within], move |[it]| {
        (it.wrapping_add(offset) as u32).into()
    });
    let base = b.map(
        [start, first, index, within],
        |[start, first, index, within]| {
            start
                .wrapping_add(index.wrapping_mul(first >> 48 & 0x3fff))
                .wrapping_add(within)
        },
    );
    let (address, all) = (
        Address {
            space: Space::Generic,
            base,
            offset: 0,
            marks: marks(b, it),
        },
        b.mask,
    );
    // Each word is checked by itself.
    let (words, bytes) = match what {
        Memory::Load { bytes, .. } | Memory::Store { bytes, .. } => {
            (bytes.div_ceil(4), bytes.min(4))
        }
        _ => (1, 4),
    };
    for word in 0..u16::from(words) {
        let (end, address) = (
            4 * u64::from(word) + u64::from(bytes),
            address.plus(4 * u64::from(word)),
        );
        let is_inside = match modifiers.idxen {
            true => b.map([index, limit], |[index, limit]| (index < limit).into()),
            false => b.map([within, limit], move |[within, limit]| {
                (within.wrapping_add(end) <= limit).into()
            }),
        };
        let one = |operand: &Operand| {
            if words == 1 {
                *operand
            } else {
                operand.word(word, Type::U32)
            }
        };
        b.keep_lanes(is_inside);
        match what {
            Memory::Load { is_signed, .. } => {
                load(b, address, &one(&it.outputs[0]), bytes, is_signed)?
            }
            Memory::Store { .. } => store(b, address, &one(&data), bytes)?,
            _ => transfer(b, it, what, address, &[data])?,
        }
        b.mask = all;
        if let Some(output) = it.outputs.first() {
            let (is_outside, zero) = (b.map([is_inside], |[it]| it ^ 1), b.constant(0));
            b.keep_lanes(is_outside);
            b.write(&one(output), zero, Unused::Keep)?;
            b.mask = all;
        }
    }
    Ok(())
}

fn transfer(
    b: &mut Builder,
    it: &Instruction,
    what: Memory,
    address: Address,
    data: &[Operand],
) -> Lowered {
    match what {
        Memory::Load {
            bytes, is_signed, ..
        } => load(b, address, &it.outputs[0], bytes, is_signed),
        Memory::Store { bytes, .. } => store(b, address, &data[0], bytes),
        Memory::Atomic(atomic) => update(b, address, atomic, data, it.outputs.first()),
        _ => unreachable!("only LDS has the others"),
    }
}

fn push_load(
    b: &mut Builder,
    address: Address,
    outputs: &[Row],
    element_bytes: u64,
    is_signed: bool,
) {
    let load = Load {
        access: address.access(
            AccessKind::Load,
            element_bytes * outputs.len() as u64,
            element_bytes,
        ),
        is_signed,
        overreads: address.marks.overreads,
        used: [u8::MAX; _],
        wanted: [u8::MAX; _],
    };
    b.push(MemoryOp::Load(load), outputs, &[address.base]);
}

/// The rows of some words, in runs whose sizes are powers of two, each with its offset.
fn runs(
    b: &Builder,
    operand: &Operand,
    bytes: u8,
) -> Lowered<impl Iterator<Item = (u64, SmallVec<[Row; 4]>)> + use<>> {
    let rows: Lowered<SmallVec<[Row; 4]>> = (0..u16::from(bytes / 4))
        .map(|index| b.register(operand, index))
        .collect();
    let mut rows = rows?;
    let last = (bytes == 12).then(|| (8, rows.drain(2..).collect()));
    Ok([(0, rows)].into_iter().chain(last))
}

fn load(
    b: &mut Builder,
    address: Address,
    output: &Operand,
    bytes: u8,
    is_signed: bool,
) -> Lowered {
    // Others may write 8 bytes at once, and a word that overreads is judged as a whole.
    if bytes <= 4 || bytes == 8 && (address.marks.is_strong || address.marks.overreads) {
        let row = b.row_for(output)?;
        push_load(b, address, &[row], bytes.into(), is_signed);
        return b.write(output, row, Unused::Keep);
    }
    runs(b, output, bytes)?
        .for_each(|(offset, rows)| push_load(b, address.plus(offset), &rows, 4, false));
    Ok(())
}

fn store(b: &mut Builder, address: Address, data: &Operand, bytes: u8) -> Lowered {
    // Only gfx942's cache bits show that a store is atomic.
    let may_be_atomic = address.marks.is_strong
        || b.setting.chip != Chip::Gfx942 && address.space == Space::Generic;
    if bytes <= 4 || bytes == 8 && may_be_atomic {
        let (value, bytes) = (
            b.input(&Operand {
                part: data.part.filter(|it| it.shift != 0),
                ..*data
            })?,
            bytes.into(),
        );
        b.push(
            MemoryOp::Store(address.access(AccessKind::Store, bytes, bytes)),
            &[],
            &[address.base, value],
        );
        return Ok(());
    }
    for (offset, mut rows) in runs(b, data, bytes)? {
        let access = (address.plus(offset)).access(AccessKind::Store, 4 * rows.len() as u64, 4);
        rows.insert(0, address.base);
        b.push(MemoryOp::Store(access), &[], &rows);
    }
    Ok(())
}

/// Its operands are several, or lie one after the other in the only one.
fn update(
    b: &mut Builder,
    address: Address,
    atomic: Atomic,
    data: &[Operand],
    output: Option<&Operand>,
) -> Lowered {
    let (
        zero,
        Atomic {
            ty,
            operands,
            update,
        },
    ) = (b.constant(0), atomic);
    let first = b.input(&data[0].word(0, ty))?;
    let second = match (operands, data.get(1)) {
        (1, _) => zero,
        (_, Some(second)) => b.input(second)?,
        (_, None) => b.input(&data[0].word(ty.registers(), ty))?,
    };
    let (bytes, old) = (u64::from(ty.bits() / 8), [b.temporary(), b.temporary()]);
    let update = Box::new(move |old: u128, [a, b]: [u128; 2], _| {
        update(ty, [old as u64, a as u64, b as u64]).into()
    });
    let op = MemoryOp::Atomic(address.access(AccessKind::Atomic, bytes, bytes), update);
    b.push(op, &old, &[address.base, first, zero, second, zero]);
    output.map_or(Ok(()), |output| b.write(output, old[0], Unused::Keep))
}

/// LLVM widens such a load to a word, or to the next power of two, where that is aligned.
fn scalar_load(b: &mut Builder, it: &Instruction) -> Lowered {
    let (output, offset) = (it.outputs[0], it.modifiers.offset as u64);
    let inputs = [b.scalar(&it.inputs[0])?, b.scalar(&it.inputs[1])?];
    let base = b.map_scalar(inputs, move |[base, more]| {
        base.wrapping_add(more).wrapping_add(offset) & !3
    });
    let address = Address {
        space: Space::Generic,
        base,
        offset: 0,
        marks: Marks::default(),
    };
    let (to, bytes) = (b.scalar_output(&output)?, u64::from(output.ty.bits() / 8));
    let rows = match output.place {
        _ if bytes == 4 => vec![b.temporary()],
        Place::Scalar(first) if to.field == Field::WHOLE && u64::from(first) + bytes / 4 <= 128 => {
            Vec::from_iter((first..).step_by(2).take(bytes as usize / 8).map(pair))
        }
        _ => return Err("these registers".into()),
    };
    let surely_used = if bytes > 8 { bytes / 2 + 4 } else { bytes };
    for (start, rows) in (0..).step_by(32).zip(rows.chunks(4)) {
        let (element_bytes, mut used) = (bytes.min(8), [0; MAX_ELEMENTS]);
        for (at, used) in (start..).step_by(8).zip(&mut used) {
            *used = ((1u32 << surely_used.saturating_sub(at).min(8)) - 1) as u8;
        }
        let load = Load {
            access: (address.plus(start)).access(
                AccessKind::Load,
                element_bytes * rows.len() as u64,
                element_bytes,
            ),
            is_signed: false,
            overreads: bytes == 4 || start != 0,
            used,
            wanted: used,
        };
        b.push_scalar(MemoryOp::Load(load), rows, &[base]);
    }
    if bytes == 4 {
        b.move_scalar(to, Scalar::whole(rows[0]));
    }
    Ok(())
}
