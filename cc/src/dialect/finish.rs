//! What follows clang's front end. `__shared__` variables arrive as ordinary ones in a section,
//! and must move to their own memory before the optimiser sees them.

use anyhow::{Result, ensure};

use crate::link::readable;
use crate::llvm::{self, Context, Machine, Module, Value};
use crate::options::Options;
use crate::target::Target;
use crate::toolchain::Llvm;

const SHARED_SECTION: &str = ".gpuc.shared";

pub fn finish(llvm: &Llvm, options: &Options, target: &Target, bitcode: &[u8]) -> Result<Vec<u8>> {
    llvm::initialise(llvm)?;
    let context = Context::new();
    let mut module = context.parse(bitcode)?;
    place_shared_variables(&module)?;
    let is_known = |level: &&str| ["0", "1", "3", "s", "z"].contains(level);
    let level = options.last_flag("-O").filter(is_known).unwrap_or("2");
    let passes = format!("lto-pre-link<O{level}>");
    Machine::new(target)?.run_unrolling(&mut module, &passes)?;
    Ok(module.bitcode())
}

fn place_shared_variables(module: &Module) -> Result<()> {
    let mut variables = module.variables();
    variables.retain(|variable| variable.is_in_section(SHARED_SECTION));
    for variable in variables {
        ensure!(
            variable.initialiser().is_none_or(Value::is_blank),
            "`{}` is __shared__, so it cannot have an initial value; \
             have a thread assign it before a __syncthreads()",
            readable(variable)
        );
        // Its constructor must be empty, so the guard that would run it starts as passed.
        let guard = variable.name().replacen("_Z", "_ZGV", 1);
        if let Some(guard) = module.variable(&guard).filter(|&guard| guard != variable) {
            guard.start_at(1);
        }
        module.move_to_shared_memory(variable);
    }
    Ok(())
}
