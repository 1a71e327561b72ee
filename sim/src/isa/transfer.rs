//! What loads and stores have in common.

use super::address::Address;
use super::{Decoded, Decoder, ordering};
use crate::lanes::{Lanes, lanes_of};
use crate::lower::Name;
use crate::memory::{Access, Order, Use, resolve};
use crate::op::Slot;
use crate::syntax::Operand;
use crate::types::{Space, Type};

pub const MAX_ELEMENTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Transfer {
    pub access: Access,
    pub offset: u64,
    pub element: Type,
    pub order: Order,
    /// The line of the PTX.
    pub line: u32,
}

/// The modifiers that loads and stores share.
pub struct Form {
    pub space: Space,
    pub element: Type,
    order: Order,
    line: u32,
    is_wide: bool,
    pub count: usize,
}

impl Form {
    pub fn decode(d: &mut Decoder) -> Decoded<Self> {
        let mut order = ordering::of_transfer(d);
        // None of these changes what a correct program reads.
        while d
            .one_of(&[
                "weak", "mmio", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt",
            ])
            .is_some()
        {}
        while d
            .take(|word| (word.starts_with("L1::") || word.starts_with("L2::")).then_some(()))
            .is_some()
        {}
        let is_wide = d.flag("b128");
        order.is_indivisible = is_wide && order.scope.is_some();
        let (ty, count) = if is_wide {
            (Type::U64, 2)
        } else {
            (
                d.ty()?,
                d.choice(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1),
            )
        };
        let element = if ty.paired {
            Type::unsigned(2 * ty.bits)
        } else {
            ty
        };
        Ok(Self {
            space: d.space(),
            element,
            order,
            line: d.builder.origin.ptx_line,
            is_wide,
            count,
        })
    }

    /// The slot of each element that is loaded or stored.
    pub fn elements(&self, d: &mut Decoder, operand: &Operand, purpose: Use) -> Decoded<Vec<Slot>> {
        let operands = match operand {
            _ if self.is_wide => return Ok(d.wide_register(operand)?.into()),
            Operand::List(elements) => elements,
            single => std::slice::from_ref(single),
        };
        if operands.len() != self.count {
            return Err(format!("it needs {} elements", self.count));
        }
        operands
            .iter()
            .map(|operand| {
                if purpose == Use::Load {
                    d.output(operand)
                } else {
                    d.input(operand, self.element)
                }
            })
            .collect()
    }

    pub fn transfer(&self, address: Address, purpose: Use) -> Transfer {
        let access = Access {
            space: address.space,
            bytes: self.element.bytes() * self.count as u64,
            purpose,
        };
        Transfer {
            access,
            offset: address.offset,
            element: self.element,
            order: self.order,
            line: self.line,
        }
    }

    /// If the address names a call's parameter, which lives in registers: the row and first bit
    /// of each element, and whether the element is all that the row holds.
    pub fn param_fields(
        &self,
        d: &Decoder,
        address: &Operand,
        purpose: Use,
    ) -> Decoded<Option<Vec<(Slot, u64, bool)>>> {
        let (Space::Param, &Operand::Address(Some(name), offset)) = (self.space, address) else {
            return Ok(None);
        };
        let Some(Name::Rows {
            first,
            bytes,
            is_param: true,
        }) = d.builder.lookup(name)
        else {
            return Ok(None);
        };
        let size = self.element.bytes();
        // LLVM widens a load of an odd size into the padding behind it.
        let needed = if purpose == Use::Load {
            1
        } else {
            size * self.count as u64
        };
        if !offset.is_multiple_of(size) || offset.saturating_add(needed) > bytes {
            return Err(format!("it is misaligned or out of bounds in `{name}`"));
        }
        let field = |at: u64| {
            let at = if at < bytes { at } else { offset };
            (
                Slot::register(first + (at / 8) as u32),
                at % 8 * 8,
                size == (bytes - at / 8 * 8).min(8),
            )
        };
        Ok(Some(
            (0..self.count as u64)
                .map(|index| field(offset + index * size))
                .collect(),
        ))
    }
}

impl Lanes<'_> {
    /// Whether the space that each active lane reaches passes `test`.
    #[inline]
    pub fn reach_only(
        &self,
        transfer: &Transfer,
        base: Slot,
        test: impl Fn(Space) -> bool,
    ) -> bool {
        if transfer.access.space != Space::Generic {
            return test(transfer.access.space);
        }
        lanes_of(self.mask)
            .all(|lane| test(resolve(self.get(base, lane).wrapping_add(transfer.offset)).0))
    }

    /// Whether no other thread can write what the active lanes reach.
    #[inline]
    pub fn are_all_private(&self, transfer: &Transfer, base: Slot) -> bool {
        self.reach_only(transfer, base, |space| {
            matches!(space, Space::Local | Space::Param | Space::Const)
        })
    }
}
