//! From the syntax tree to a runnable module.

mod builder;
mod graph;
mod layout;
mod masks;
mod rows;
mod speculation;
mod usage;

use std::collections::HashMap;

pub use builder::{Builder, Name};
pub use graph::components;
pub use usage::Usage;

use crate::ParseError;
use crate::lanes::WARP_SIZE;
use crate::module::{Module, Symbol};
use crate::op::Slot;
use crate::syntax::{Location, Unit};
use crate::types::Space;

/// The module so far, with the tables that only building it needs.
pub struct Linker<'a> {
    module: Module,
    symbols: HashMap<&'a str, Symbol>,
    files: HashMap<u64, &'a str>,
    constants: HashMap<u64, Slot>,
    sources: HashMap<Location<'a>, u32>,
}

pub fn module(unit: &Unit, taken_bytes: u64) -> Result<Module, ParseError> {
    let mut linker = Linker {
        module: Module {
            sources: vec![Vec::new()],
            ..Module::default()
        },
        symbols: unit
            .functions
            .iter()
            .map(|function| (function.name, Symbol::Undefined))
            .collect(),
        files: unit
            .files
            .iter()
            .map(|(number, path)| (*number, path.as_str()))
            .collect(),
        constants: HashMap::new(),
        sources: HashMap::new(),
    };
    linker.module.data.taken_bytes = taken_bytes;
    let definitions = || {
        unit.functions
            .iter()
            .filter_map(|function| Some((function, function.body.as_ref()?)))
    };
    for (index, (function, _)) in (0..).zip(definitions()) {
        linker.define(function.name, Symbol::Function(index), function.line)?;
        if function.is_kernel {
            linker
                .module
                .kernels
                .insert(function.name.to_owned(), index);
        }
    }
    for (alias, target) in &unit.aliases {
        let symbol = linker
            .symbols
            .get(target)
            .copied()
            .unwrap_or(Symbol::Undefined);
        linker.symbols.insert(alias, symbol);
    }
    let mut declared = Vec::new();
    for variable in &unit.variables {
        let symbol = linker
            .module
            .data
            .declare(variable, variable.space.unwrap_or(Space::Global))?;
        if variable.is_extern {
            linker.symbols.entry(variable.name).or_insert(symbol);
        } else {
            linker.define(variable.name, symbol, variable.line)?;
        }
        declared.push(symbol);
    }
    for (variable, symbol) in unit.variables.iter().zip(declared) {
        linker
            .module
            .data
            .initialise(variable, symbol, &linker.symbols)?;
    }
    for (function, body) in definitions() {
        Builder::lower(&mut linker, function, body)?;
    }
    Ok(linker.module)
}

impl<'a> Linker<'a> {
    fn define(&mut self, name: &'a str, symbol: Symbol, line: u32) -> Result<(), ParseError> {
        match self.symbols.insert(name, symbol) {
            None | Some(Symbol::Undefined) => Ok(()),
            Some(_) => Err(ParseError {
                line,
                message: format!("`{name}` is defined twice"),
            }),
        }
    }

    fn constant(&mut self, value: u64) -> Slot {
        *self.constants.entry(value).or_insert_with(|| {
            self.module.constants.push([value; WARP_SIZE]);
            Slot::constant(self.module.constants.len() as u32 - 1)
        })
    }

    fn source(&mut self, location: Location<'a>) -> u32 {
        *self.sources.entry(location).or_insert_with(|| {
            let file = self.files.get(&location.file).unwrap_or(&"?");
            // Line 0 marks code that the compiler cannot place, and column 0 a whole line.
            let position = match (location.line, location.column) {
                (0, _) => (*file).to_owned(),
                (line, 0) => format!("{file}:{line}"),
                (line, column) => format!("{file}:{line}:{column}"),
            };
            let callers = location
                .inlined_at
                .split("@[")
                .map(|caller| caller.trim_end_matches([' ', ']', '\r']).trim());
            let callers = callers
                .filter(|caller| !caller.is_empty())
                .map(str::to_owned);
            self.module
                .sources
                .push(std::iter::once(position).chain(callers).collect());
            self.module.sources.len() as u32 - 1
        })
    }
}
