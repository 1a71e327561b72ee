//! Loads and stores.

use gpuc_sim::front_end::{Access, AccessKind, Load, MemoryOp, Order, Row, Space};

use super::decoder::{Decoded, Decoder};
use super::opcode::{Opcode, SHARED_CTA, opcode};
use super::{address, ordering};
use crate::builder::Name;
use crate::syntax::Operand;
use crate::types::Type;

pub const OPCODES: &[Opcode] = &[
    opcode("ld ldu", load).later(&[SHARED_CTA]),
    opcode("st", store).later(&[SHARED_CTA]),
];

/// None of these changes what a correct program reads.
const CACHE_HINTS: [&str; 10] = [
    "weak", "mmio", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt",
];

fn load(d: &mut Decoder) -> Decoded {
    let overreads = std::mem::take(&mut d.builder.overread);
    let (form, [outputs, source]) = (Form::decode(d, AccessKind::Load)?, d.exactly()?);
    let (outputs, element) = (form.elements(d, outputs)?, form.element);
    if let Some(fields) = form.param_fields(d, source)? {
        for (output, Field { row, shift, .. }) in outputs.into_iter().zip(fields) {
            d.assign(output, [row], move |[row]| element.extend(row >> shift));
        }
        return Ok(());
    }
    let (access, base) = form.access(d, source)?;
    // A pass over the whole function narrows `used` and `wanted`.
    let load = Load {
        access,
        is_signed: element.is_signed(),
        overreads,
        used: [u8::MAX; _],
        wanted: [u8::MAX; _],
    };
    d.push(MemoryOp::Load(load), &outputs, &[base]);
    Ok(())
}

fn store(d: &mut Decoder) -> Decoded {
    let (form, [target, values]) = (Form::decode(d, AccessKind::Store)?, d.exactly()?);
    let (mut inputs, mask) = (form.elements(d, values)?, form.element.mask());
    if let Some(fields) = form.param_fields(d, target)? {
        for (input, field @ Field { row, shift, .. }) in inputs.into_iter().zip(fields) {
            if field.fills_row {
                d.assign(row, [input], |[value]| value);
            } else {
                let insert =
                    move |[row, value]: [u64; 2]| row & !(mask << shift) | (value & mask) << shift;
                d.assign(row, [row, input], insert);
            }
        }
        return Ok(());
    }
    let (access, base) = form.access(d, target)?;
    inputs.insert(0, base);
    d.push(MemoryOp::Store(access), &[], &inputs);
    d.moves_bytes(access.element_bytes as u32, |byte| [byte]);
    Ok(())
}

/// What the modifiers say.
struct Form {
    kind: AccessKind,
    space: Space,
    element: Type,
    count: u64,
    order: Order,
    is_wide: bool,
}

/// An element of a call's parameter, which lives in registers.
#[derive(Clone, Copy)]
struct Field {
    row: Row,
    /// Its first bit there.
    shift: u64,
    fills_row: bool,
}

impl Form {
    fn decode(d: &mut Decoder, kind: AccessKind) -> Decoded<Self> {
        let mut order = ordering::of_transfer(d);
        let is_hint =
            |it: &str| CACHE_HINTS.contains(&it) || matches!(it.get(..4), Some("L1::" | "L2::"));
        while d.take(|word| is_hint(word).then_some(())).is_some() {}
        let is_wide = d.flag("b128");
        order.is_indivisible = is_wide && order.scope.is_some();
        let (ty, count) = if is_wide {
            (Type::U64, Some(2))
        } else {
            (d.ty()?, d.choice(&[("v2", 2), ("v4", 4), ("v8", 8)]))
        };
        let whole_pair = ty.paired.then(|| Type::unsigned(2 * ty.bits));
        Ok(Self {
            kind,
            space: d.space(),
            element: whole_pair.unwrap_or(ty),
            count: count.unwrap_or(1),
            order,
            is_wide,
        })
    }

    /// The row of each element that is loaded or stored.
    fn elements(&self, d: &mut Decoder, operand: &Operand) -> Decoded<Vec<Row>> {
        let operands = match operand {
            _ if self.is_wide => return Ok(d.wide_register(operand)?.into()),
            Operand::List(elements) => elements,
            single => std::slice::from_ref(single),
        };
        if operands.len() as u64 != self.count {
            return Err(format!("it needs {} elements", self.count));
        }
        let row = |operand| match self.kind {
            AccessKind::Load => d.output(operand),
            _ => d.input(operand, self.element),
        };
        operands.iter().map(row).collect()
    }

    /// The access at an address operand, and the row of its base.
    fn access(&self, d: &mut Decoder, operand: &Operand) -> Decoded<(Access, Row)> {
        let (space, base, offset) = address::decode(d, operand, self.space)?;
        let access = Access {
            kind: self.kind,
            space,
            offset,
            bytes: self.element.bytes() * self.count,
            element_bytes: self.element.bytes(),
            order: self.order,
        };
        Ok((access, base))
    }

    /// Where each element is, if the address names a call's parameter.
    fn param_fields(&self, d: &Decoder, address: &Operand) -> Decoded<Option<Vec<Field>>> {
        let (Space::Param, &Operand::Address(Some(name), offset)) = (self.space, address) else {
            return Ok(None);
        };
        let Some(Name::Param(rows)) = d.builder.lookup(name) else {
            return Ok(None);
        };
        let size = self.element.bytes();
        let needed = match self.kind {
            // LLVM widens a load of an odd size into the padding behind it.
            AccessKind::Load => 1,
            _ => size * self.count,
        };
        if !offset.is_multiple_of(size) || offset.saturating_add(needed) > rows.bytes {
            return Err(format!("it is misaligned or out of bounds in `{name}`"));
        }
        let field = |index| {
            let at = offset + index * size;
            let at = if at < rows.bytes { at } else { offset };
            Field {
                row: rows.at(at),
                shift: at % 8 * 8,
                fills_row: size == (rows.bytes - at / 8 * 8).min(8),
            }
        };
        Ok(Some((0..self.count).map(field).collect()))
    }
}
