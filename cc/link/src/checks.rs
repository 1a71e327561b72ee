//! Link errors, found while they can still be explained in the program's terms.

use anyhow::{Result, ensure};
use gpuc_llvm::names::readable;
use gpuc_llvm::{Module, SHARED_SPACE, Target, Value};

use crate::inputs::Unit;
use crate::{no_threads, opaque};

/// Names every function and variable that is used and that nothing defines.
pub fn reject_undefined(module: &Module, units: &[Unit], target: &Target) -> Result<()> {
    let missing = module.symbols_where(|symbol| {
        symbol.is_declaration()
            && symbol.is_used()
            // The back end answers this, and a launch sizes an `extern` shared array.
            && !symbol.name().starts_with("__nvvm_reflect")
            && !opaque::is_marker(symbol)
            && symbol.address_space() != SHARED_SPACE
    });
    let describe = |symbol: Value| {
        let kind = if symbol.is_function() {
            "function"
        } else {
            "variable"
        };
        let mut line = format!("undefined {kind} `{}`", readable(symbol));
        if let Some(&user) = symbol.referrers().last() {
            line += &format!(", used by `{}`", readable(user));
        }
        if let Some(unit) = first_unit_naming(&symbol.name(), module, units, target) {
            line += &format!(" in {}", unit.name);
        }
        line.extend(no_threads::reason(&symbol.name()).map(|reason| format!(": {reason}")));
        line
    };
    let lines: Vec<String> = missing.into_iter().map(describe).collect();
    ensure!(lines.is_empty(), lines.join("\n  and "));
    Ok(())
}

fn first_unit_naming<'u>(
    name: &str,
    program: &Module,
    units: &'u [Unit],
    target: &Target,
) -> Option<&'u Unit> {
    units.iter().find(|unit| {
        let module = unit
            .bitcode_for(target)
            .and_then(|code| program.context().parse(code));
        module.is_ok_and(|module| module.symbol(name).is_some())
    })
}
