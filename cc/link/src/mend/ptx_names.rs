//! Names that a C program may use, and that mean something else in PTX.

use anyhow::{Result, ensure};
use gpuc_llvm::Module;

/// `ptxas` takes these for words of its own.
const KEYWORDS: &[&str] = &[
    "$",
    "_",
    "A7",
    "WARP_SZ",
    "function_name",
    "generic",
    "inlined_at",
];
/// LLVM declares these inside functions, with a number at their end. They hide a global.
const LOCALS: &[&str] = &[
    "param",
    "retval",
    "func_retval",
    "prototype_",
    "__local_depot",
];

fn clashes(name: &str) -> bool {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    KEYWORDS.contains(&name)
        || stem != name && (LOCALS.contains(&stem) || stem.ends_with("_param_"))
        // Those of the routines that `ptxas` links in.
        || name.starts_with("__cuda_sm")
        || name.starts_with("__cuda_redux")
}

pub fn avoid_clashes(module: &Module) -> Result<()> {
    for symbol in module.symbols() {
        let name = symbol.name();
        let is_plain = name.is_ascii();
        if symbol.is_declaration() && symbol.is_function() || is_plain && !clashes(&name) {
            continue;
        }
        ensure!(
            !symbol.is_exported(),
            "the host looks `{name}` up by its name, which PTX cannot spell; rename it"
        );
        // `$` is rare in C, and LLVM makes the name unique if it has to.
        let spelt = name.chars().map(|it| {
            if it.is_ascii() {
                it.to_string()
            } else {
                format!("$u{:x}", u32::from(it))
            }
        });
        symbol.rename(&format!("{}$", spelt.collect::<String>()));
    }
    Ok(())
}
