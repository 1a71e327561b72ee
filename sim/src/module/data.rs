//! The addresses and first contents of a module's variables.

use std::collections::{BTreeSet, HashMap};

use crate::ParseError;
use crate::memory::{
    self, ALLOCATIONS, DYNAMIC_SHARED, FUNCTION_STRIDE, FUNCTIONS, SharedVariable, VARIABLES,
};
use crate::syntax::{Initial, Variable};
use crate::types::Space;

/// The least unmapped distance between variables, and their least alignment.
const GAP: u64 = 4096;
/// The most shared memory that any chip gives a block.
pub const MAX_SHARED: u64 = 227 << 10;

/// What a name outside any function stands for.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// An address in a space.
    Variable(Space, u64),
    Function(u32),
    /// Declared here, and defined in no module that the simulator has.
    Undefined,
}

pub struct Global {
    pub name: String,
    pub space: Space,
    pub address: u64,
    pub size: u64,
    /// The first bytes. The rest are zero.
    pub initial: Vec<u8>,
}

#[derive(Default)]
pub struct Data {
    /// The room for variables that other modules of the machine have taken.
    pub taken_bytes: u64,
    /// `.global` and `.const` variables, sorted by address.
    pub globals: Vec<Global>,
    pub shared: Vec<SharedVariable>,
    /// The functions that an indirect call may reach.
    pub address_taken: BTreeSet<u32>,
}

impl Data {
    /// Gives a variable its address.
    pub fn declare(&mut self, variable: &Variable, space: Space) -> Result<Symbol, ParseError> {
        let (name, size) = (variable.name.to_owned(), variable.bytes);
        let after = |end: u64| (end + GAP).next_multiple_of(variable.align.max(GAP));
        let too_large = || ParseError {
            line: variable.line,
            message: format!("no GPU has room for `{}`", variable.name),
        };
        let address = match space {
            Space::Shared if variable.is_extern => DYNAMIC_SHARED,
            _ if variable.is_extern => return Ok(Symbol::Undefined),
            Space::Shared => {
                let address = after(
                    self.shared
                        .last()
                        .map_or(0, |last| last.address + last.size),
                );
                if size > MAX_SHARED || address + size >= DYNAMIC_SHARED {
                    return Err(too_large());
                }
                self.shared.push(SharedVariable {
                    name,
                    address,
                    size,
                });
                address
            }
            _ => {
                let address = after(
                    self.globals
                        .last()
                        .map_or(VARIABLES + self.taken_bytes, |last| {
                            last.address + last.size
                        }),
                );
                if address + size >= ALLOCATIONS {
                    return Err(too_large());
                }
                self.globals.push(Global {
                    name,
                    space,
                    address,
                    size,
                    initial: Vec::new(),
                });
                address
            }
        };
        Ok(Symbol::Variable(space, address))
    }

    /// A symbol's address in its own space, and that space.
    pub fn address_of(&mut self, symbol: Symbol) -> Option<(Space, u64)> {
        match symbol {
            Symbol::Variable(space, address) => Some((space, address)),
            Symbol::Function(index) => {
                self.address_taken.insert(index);
                Some((
                    Space::Generic,
                    FUNCTIONS + u64::from(index) * FUNCTION_STRIDE,
                ))
            }
            Symbol::Undefined => None,
        }
    }

    /// Works out the first contents of the variable that was declared as `symbol`.
    pub fn initialise(
        &mut self,
        variable: &Variable,
        symbol: Symbol,
        symbols: &HashMap<&str, Symbol>,
    ) -> Result<(), ParseError> {
        let Symbol::Variable(Space::Global | Space::Const, address) = symbol else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        for element in &variable.initial {
            let value = match *element {
                Initial::Literal(literal) => literal.bits(variable.element),
                Initial::Address {
                    symbol,
                    generic,
                    offset,
                    mask,
                } => {
                    let Some((space, target)) = symbols
                        .get(symbol)
                        .and_then(|&symbol| self.address_of(symbol))
                    else {
                        let message = format!(
                            "`{}` points to `{symbol}`, which is not defined",
                            variable.name
                        );
                        return Err(ParseError {
                            line: variable.line,
                            message,
                        });
                    };
                    let window = if generic { memory::window(space) } else { 0 };
                    ((window + target).wrapping_add(offset) & mask) >> mask.trailing_zeros()
                }
            };
            bytes.extend_from_slice(&value.to_le_bytes()[..variable.element.bytes() as usize]);
        }
        let index = self
            .globals
            .partition_point(|global| global.address < address);
        self.globals[index].initial = bytes;
        Ok(())
    }
}
