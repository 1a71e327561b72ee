//! The simulator's front end for PTX. It turns the text into a [`Module`], which `gpuc-sim` runs.
//!
//! The modules, from the bottom up: `graph`, `fp8` and `types` are plain algorithms and types;
//! `join` links modules as text; `syntax` turns text into a tree;
//! `stack` and `resources` measure kernels from that tree alone;
//! `positions` finds the source of each `.loc`; `link` gives the
//! module's names their addresses; `builder` holds one function's names and ops; `isa` says what each
//! instruction needs and does; `rules` refuses what `ptxas` refuses; and `lower` makes the module.

mod builder;
mod fp8;
mod graph;
mod isa;
mod join;
mod link;
mod lower;
mod positions;
mod resources;
mod rules;
mod stack;
mod syntax;
mod types;

use std::collections::HashMap;

use gpuc_sim::{Machine, Module, StackNeed};

pub use join::{Joined, join};
pub use link::Driver;
pub use resources::Resources;
pub use syntax::ParseError;

/// Decodes PTX. An instruction that the simulator lacks stops only a launch that reaches it.
pub fn parse(ptx: &str) -> Result<Module, ParseError> {
    decode(&syntax::parse(ptx)?, &Driver::default())
}

/// Decodes a further module for a machine, and adds its variables to that machine's memory.
pub fn load(machine: &mut Machine, ptx: &str) -> Result<Module, ParseError> {
    let driver = Driver {
        variables_end: machine.variables_end(),
        ..Driver::default()
    };
    let module = decode(&syntax::parse(ptx)?, &driver)?;
    (machine.add_variables(&module)).map_err(|error| ParseError::new(1, error.to_string()))?;
    Ok(module)
}

/// Decodes a module for a driver, which then adds its variables to a memory.
pub fn parse_for(driver: &Driver, ptx: &str) -> Result<(Module, Resources), ParseError> {
    let unit = syntax::parse(ptx)?;
    Ok((decode(&unit, driver)?, resources::of(&unit)))
}

fn decode(unit: &syntax::Unit, driver: &Driver) -> Result<Module, ParseError> {
    rules::check(unit)?;
    lower::module(unit, driver)
}

/// The name and the size of each variable that the host shares.
pub fn managed_variables(ptx: &str) -> Result<Vec<(String, u64)>, ParseError> {
    let names = join::managed_names(ptx);
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let variables = syntax::parse(ptx)?.variables.into_iter();
    let managed = variables.filter(|it| !it.is_extern && names.contains(&it.name));
    Ok(managed.map(|it| (it.name.into(), it.bytes)).collect())
}

/// The stack that each kernel needs. It reads only declarations and calls, so it also serves for
/// code that a GPU runs and the simulator would refuse.
pub fn stack_needs(ptx: &str) -> Result<HashMap<String, StackNeed>, ParseError> {
    Ok(stack::needs(&syntax::parse(ptx)?))
}
