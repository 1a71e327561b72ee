//! Address operands, and conversions between spaces.

use super::{Decoded, Decoder};
use crate::lower::Name;
use crate::memory::{ALLOCATIONS, resolve, window};
use crate::op::Slot;
use crate::syntax::Operand;
use crate::types::{Space, Type};

/// `[base + offset]` in a space.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: Space,
    pub base: Slot,
    pub offset: u64,
}

impl Decoder<'_, '_, '_> {
    /// The space of a variable or function, and a slot with its address there plus `offset`.
    pub fn address_of(&mut self, name: &str, offset: u64) -> Decoded<(Space, Slot)> {
        match self.builder.lookup(name) {
            Some(Name::Local(object)) => {
                let output = self.builder.temporary();
                self.assign_in_context(output, Slot::STACK, move |lanes, lane, stack| {
                    lanes.locals[lane]
                        .address_of((stack >> 32) as usize + object)
                        .wrapping_add(offset)
                });
                Ok((Space::Local, output))
            }
            Some(Name::Symbol(symbol))
                if let Some((space, address)) = self.builder.address_of(symbol) =>
            {
                Ok((space, self.builder.constant(address.wrapping_add(offset))))
            }
            Some(Name::Symbol(_)) | None => Err(format!(
                "`{name}` is not defined in this module; link it in"
            )),
            Some(_) => Err(format!("`{name}` has no address")),
        }
    }

    pub fn address(&mut self, operand: &Operand, space: Space) -> Decoded<Address> {
        let space = self.effective(space);
        let (name, offset) = match *operand {
            Operand::Address(Some(name), offset) => (name, offset),
            Operand::Address(None, offset) => {
                return Ok(Address {
                    space,
                    base: self.builder.constant(0),
                    offset,
                });
            }
            _ => return Err("it needs an address in brackets".into()),
        };
        if let Some(Name::Rows { .. }) = self.builder.lookup(name) {
            return Ok(match self.register(name)? {
                (base, 8) => Address {
                    space,
                    base,
                    offset,
                },
                (narrow, _) => {
                    let base = self.derive([narrow], move |[base]| {
                        base.wrapping_add(offset) & Type::U32.mask()
                    });
                    Address {
                        space,
                        base,
                        offset: 0,
                    }
                }
            });
        }
        match self.address_of(name, 0)? {
            (own, base) if space == own || space == Space::Generic => Ok(Address {
                space: own,
                base,
                offset,
            }),
            _ => Err(format!("`{name}` is in another state space")),
        }
    }

    /// A device function's parameters are on the stack once they have an address.
    fn effective(&self, space: Space) -> Space {
        if space == Space::Param && self.builder.function.kernel.is_none() {
            Space::Local
        } else {
            space
        }
    }
}

pub fn convert(d: &mut Decoder) -> Decoded {
    let (from_generic, space, ty) = (d.flag("to"), d.space(), d.ty()?);
    let window = window(d.effective(space));
    let offset = if from_generic {
        window.wrapping_neg()
    } else {
        window
    };
    d.map([ty], move |[address]| {
        (address & ty.mask()).wrapping_add(offset)
    })
}

pub fn is_space(d: &mut Decoder) -> Decoded {
    let space = if d.flag("shared::cluster") {
        Space::Shared
    } else {
        d.space()
    };
    let [output, address] = d.exactly()?;
    let (output, address) = (d.output(output)?, d.input(address, Type::U64)?);
    d.assign_in_context(output, address, move |lanes, _, address| {
        let actual = match resolve(address).0 {
            Space::Generic if address < ALLOCATIONS && lanes.chip.memory.is_const(address) => {
                Space::Const
            }
            Space::Generic => Space::Global,
            // The parameter window lies within the global one.
            Space::Param if space == Space::Global => Space::Global,
            windowed => windowed,
        };
        (actual == space).into()
    });
    Ok(())
}
