//! A program that is being linked for one target.

use std::collections::HashSet;

use anyhow::{Context, Result};
use gpuc_llvm::{Machine, Module, Target, Value};
use gpuc_proto::symbols;

use crate::attributes::adapt_denormal_modes;

pub struct Program<'a, 'c> {
    pub module: Module<'c>,
    pub machine: Machine,
    pub target: &'a Target,
    pub library: &'a [u8],
    /// It has no `main` and no tests, and a host program launches its kernels.
    pub is_module: bool,
    /// Its waves have 64 lanes, which the chip runs as two halves.
    pub has_split_waves: bool,
    /// Those of a module's own variables that its host program can look up.
    pub variables_for_host: HashSet<String>,
}

impl<'c> Program<'_, 'c> {
    pub fn run(&mut self, passes: &str) -> Result<()> {
        self.machine.run(&mut self.module, passes)
    }

    /// Links `roots` from the library, and whatever the program uses and does not define itself.
    pub fn link_library(&mut self, roots: &[&str]) -> Result<()> {
        let library = self.module.context().parse_lazily(self.library);
        let library = library.context("cannot read libgpuc.a; install gpuc again")?;
        library.make_optional(roots);
        adapt_denormal_modes(&library, &self.module);
        self.module.link(library)
    }

    /// Links a function of the library that only a later step will call.
    pub fn link_and_keep(&mut self, name: &str) -> Result<()> {
        self.link_library(&[name])?;
        self.module.keep(&[self.library_function(name)?]);
        self.internalise_and_prune()
    }

    /// A function that [`Self::link_library`] has had as a root.
    pub fn library_function(&self, name: &str) -> Result<Value<'c>> {
        let function = self.module.function(name);
        function.with_context(|| format!("libgpuc.a lacks {name}; install gpuc again"))
    }

    /// Hides all that the host does not look up, and removes what nothing uses.
    pub fn internalise_and_prune(&mut self) -> Result<()> {
        // The library calls these too. They stay exported until the program's long copies have
        // become calls of them, so that it gets one of each.
        let linked_again = [symbols::COPY, symbols::MOVE, symbols::FILL];
        for symbol in self.module.exports() {
            let name = symbol.name();
            let is_offered = self.variables_for_host.contains(&name);
            if symbol.is_kernel() || is_host_variable(symbol) || is_offered {
                symbol.expose_to_host();
            } else if !linked_again.contains(&name.as_str()) {
                symbol.internalise();
            }
        }
        self.run("globaldce")
    }

    /// The host sets up only what it finds, so a heap that was optimised away is never allocated.
    pub fn drop_unused_host_variables(&self) {
        for variable in self.module.symbols_where(is_host_variable) {
            if variable.name() != symbols::PROTOCOL && !variable.is_used() {
                variable.erase_variable();
            }
        }
    }
}

pub fn main<'c>(module: &Module<'c>) -> Option<Value<'c>> {
    module.function("main").filter(|it| !it.is_declaration())
}

/// The library's variables with this prefix are the ones that the host reads or fills in.
fn is_host_variable(symbol: Value) -> bool {
    symbol.is_variable() && symbol.name().starts_with(symbols::PREFIX)
}
