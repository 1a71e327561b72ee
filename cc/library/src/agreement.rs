//! Checks the library's symbols against the names that the linker and the host look for.
//!
//! Those skip a name that they do not find, since a program may not use it. So a symbol that was
//! renamed on one side alone would otherwise go unnoticed.

use anyhow::{Result, ensure};
use gpuc_llvm::Module;
use gpuc_proto::{symbols, testing};

const LIST: &str = "rpc-proto's symbols.rs";

/// The variables that the library defines itself. The archives for nvcc and the linker add the others.
fn variables() -> impl Iterator<Item = &'static str> {
    let added = [symbols::LIBC_IS_LINKED, symbols::LOCAL_TABLE];
    symbols::variables().filter(move |name| !added.contains(name))
}

fn definitions() -> impl Iterator<Item = &'static str> {
    let functions = symbols::DEFINED_BY_LIBRARY.iter().copied();
    functions.chain([testing::KERNEL]).chain(variables())
}

pub fn check(library: &Module) -> Result<()> {
    for name in definitions() {
        let is_defined = library.symbol(name).is_some_and(|it| it.is_exported());
        ensure!(is_defined, "{LIST} has {name}, which the library lacks");
    }
    for name in symbols::DEFINED_BY_LINKER {
        let is_called = library.function(name).is_some_and(|it| it.is_declaration());
        ensure!(
            is_called,
            "{LIST} has {name}, which the library never calls"
        );
    }
    for variable in library.symbols_where(|it| it.is_variable() && it.is_exported()) {
        let name = variable.name();
        ensure!(
            !name.starts_with(symbols::PREFIX) || variables().any(|listed| listed == name),
            "{LIST} lacks the variable {name}, so the host would never fill it in"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_or_unlisted_symbol_fails_the_build() {
        let llvm = gpuc_toolchain::Llvm::find_or_fetch().unwrap();
        gpuc_llvm::initialise(&llvm.library()).unwrap();
        let check = |text: &str| check(&gpuc_llvm::Context::default().parse(text.as_bytes())?);
        let define = |name| match variables().any(|it| it == name) {
            true => format!("@{name} = global i32 0\n"),
            false => format!("define void @{name}() {{ ret void }}\n"),
        };
        let imports = symbols::DEFINED_BY_LINKER.iter();
        let imports = imports.map(|name| format!("declare void @{name}()\n"));
        let library: String = definitions().map(define).chain(imports).collect();
        check(&library).unwrap();

        for name in [symbols::THREAD_RECORD, symbols::CALL_MAIN, symbols::STAGING] {
            let error = check(&library.replace(name, "renamed")).unwrap_err();
            assert!(error.to_string().contains(name), "{error}");
        }
        let error = check(&(library + "@__gpuc_new_table = global i32 0")).unwrap_err();
        assert!(error.to_string().contains("__gpuc_new_table"), "{error}");
    }
}
