//! Says where in the program LLVM has failed.

use anyhow::{Error, anyhow};
use gpuc_llvm::isolate::{self, Crash};
use gpuc_llvm::names::demangle;
use gpuc_llvm::{Context, Target};

use super::{Inlining, Linker};

impl Linker<'_> {
    /// Other errors come back as they are.
    pub(super) fn explain(&self, error: Error, target: &Target) -> Error {
        let crash = match error.downcast::<Crash>() {
            Ok(crash) if crash.function.is_some() => self.without_inlining(target).unwrap_or(crash),
            Ok(crash) => return anyhow!("for {}, {crash}", target.arch),
            Err(other) => return other,
        };
        let function = crash.function.unwrap_or_default();
        let place = self.definition(&function, target).unwrap_or_default();
        anyhow!(
            "LLVM cannot compile `{}`{place} for {}: {}",
            demangle(&function),
            target.arch,
            crash.cause
        )
    }

    /// Most functions have been inlined by then. A link without inlining names the one at fault.
    fn without_inlining(&self, target: &Target) -> Option<Crash> {
        let link = isolate::start(|| self.link(target, Inlining::Off)).ok()?;
        let crash = link.wait_with(|_| {}).err()?.downcast::<Crash>().ok()?;
        crash.function.is_some().then_some(crash)
    }

    /// Its first line if that is known, and otherwise its file.
    fn definition(&self, name: &str, target: &Target) -> Option<String> {
        let context = Context::default();
        self.units.iter().find_map(|unit| {
            let module = context.parse(unit.bitcode_for(target).ok()?).ok()?;
            let function = module.function(name).filter(|it| !it.is_declaration())?;
            let line = function.source_line();
            Some(format!(" ({})", line.unwrap_or_else(|| unit.name.clone())))
        })
    }
}
