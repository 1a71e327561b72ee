//! The accesses that an instruction makes on its way, to addresses that it has worked out.

use gpuc_sim::front_end::{Access, AccessKind, Load, MemoryOp, Order, Row, Space, Update};

use super::decoder::Decoder;
use crate::types::Type;

#[derive(Clone, Copy)]
pub struct Place {
    pub space: Space,
    pub base: Row,
    pub offset: u64,
}

impl Place {
    pub fn at(space: Space, base: Row) -> Self {
        let offset = 0;
        Self {
            space,
            base,
            offset,
        }
    }

    pub fn access(self, kind: AccessKind, element: Type, count: usize, order: Order) -> Access {
        Access {
            may_be_misaligned: false,
            kind,
            space: self.space,
            offset: self.offset,
            bytes: element.bytes() * count as u64,
            element_bytes: element.bytes(),
            order,
        }
    }

    pub fn load(self, d: &mut Decoder, element: Type, outputs: &[Row]) {
        self.load_in_order(d, element, Order::default(), outputs);
    }

    pub fn load_in_order(self, d: &mut Decoder, element: Type, order: Order, outputs: &[Row]) {
        // A pass over the whole function narrows `used` and `wanted`.
        let load = Load {
            access: self.access(AccessKind::Load, element, outputs.len(), order),
            is_signed: element.is_signed(),
            overreads: std::mem::take(&mut d.builder.overread),
            used: [u8::MAX; _],
            wanted: [u8::MAX; _],
        };
        d.push(MemoryOp::Load(load), outputs, &[self.base]);
    }

    pub fn store(self, d: &mut Decoder, element: Type, values: &[Row]) {
        self.store_in_order(d, element, Order::default(), values);
    }

    pub fn store_in_order(self, d: &mut Decoder, element: Type, order: Order, values: &[Row]) {
        let access = self.access(AccessKind::Store, element, values.len(), order);
        d.push(
            MemoryOp::Store(access),
            &[],
            &[&[self.base], values].concat(),
        );
        d.moves_bytes(access.element_bytes as u32, |byte| [byte]);
    }

    /// An atomic update of at most 64 bits, by two operands.
    pub fn update(
        self,
        d: &mut Decoder,
        ty: Type,
        order: Order,
        update: Update,
        old: Row,
        [a, b]: [Row; 2],
    ) {
        let (access, zero) = (self.access(AccessKind::Atomic, ty, 1, order), d.constant(0));
        let outputs = [old, d.temporary()];
        d.push(
            MemoryOp::Atomic(access, update),
            &outputs,
            &[self.base, a, zero, b, zero],
        );
    }
}
