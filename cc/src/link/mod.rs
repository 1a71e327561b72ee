//! Links a whole program as bitcode, optimises it and generates its code.

mod checks;
mod convention;
mod crash;
mod facts;
mod guards;
mod host_code;
mod math;
mod memory;
mod redirect;
mod resolve;
mod sections;
mod shared;
mod startup;
mod test_image;
mod thread_state;

use std::collections::HashSet;
use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use gpuc_proto::symbols;

use crate::inputs::Unit;
use crate::llvm::{self, Context, Machine, Module, Value};
use crate::options::Options;
use crate::target::{Target, Vendor};
use crate::toolchain::Llvm;
use crate::{isolate, kernels, mend};

pub(crate) use convention::IN_LIBRARY;
pub(crate) use facts::assume_any_program;
pub(crate) use math::lower_in_library;

pub struct Linker<'a> {
    pub llvm: &'a Llvm,
    pub options: &'a Options,
    pub units: &'a [Unit],
    /// The one member of `libgpuc.a`.
    pub library: &'a Unit,
}

/// A program that is being linked for one target.
struct Program<'a, 'c> {
    module: Module<'c>,
    machine: Machine,
    target: &'a Target,
    library: &'a [u8],
    /// It has no `main` and no tests, and a host program launches its kernels.
    is_module: bool,
    /// Those of a module's own variables that its host program can look up.
    variables_for_host: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inlining {
    On,
    /// Of the user's functions.
    Off,
}

impl Linker<'_> {
    /// PTX or a code object for each target.
    pub fn link_all(&self, targets: &[Target]) -> Result<Vec<Vec<u8>>> {
        llvm::initialise(self.llvm)?;
        resolve::warn_of_unused_bitcode(self.units, targets);
        let start = |target| isolate::start(|| self.link(target, Inlining::On));
        let links = targets.iter().map(start).collect::<Result<Vec<_>>>()?;
        let finish = |(link, target): (isolate::Child, _)| {
            link.wait().map_err(|error| self.explain(error, target))
        };
        links.into_iter().zip(targets).map(finish).collect()
    }

    /// The user's units, merged.
    fn merge<'a, 'c>(
        &'a self,
        context: &'c Context,
        target: &'a Target,
        is_module: bool,
    ) -> Result<Program<'a, 'c>> {
        let mut program = Program {
            module: context.empty_module(),
            machine: Machine::new(target)?,
            target,
            library: self.library.bitcode_for(target)?,
            is_module,
            variables_for_host: HashSet::new(),
        };
        program.machine.adopt(&program.module);
        resolve::link_units(&mut program, self.units, &self.options.symbols)?;
        Ok(program)
    }

    fn link(&self, target: &Target, inlining: Inlining) -> Result<Vec<u8>> {
        let context = Context::new();
        let mut program = self.merge(&context, target, false)?;
        if !is_program(&program.module) {
            program = self.merge(&context, target, true)?;
            program.variables_for_host = kernels::offer_variables(&program.module);
        }
        if inlining == Inlining::Off {
            let functions = program.module.functions().into_iter();
            let functions =
                functions.filter(|it| !it.is_declaration() && !it.has_attribute("alwaysinline"));
            functions.for_each(|function| function.add_attribute("noinline"));
        }
        mend::before_library(&program.module, &program.machine)?;

        math::modes::apply(&program.module);
        let pure_math = math::pure_imports(&program.module);

        let roots = startup::roots(&program.module)?;
        test_image::make_main_resumable(&mut program)?;
        program.link_library(roots)?;
        thread_state::add_calls(&mut program)?;
        guards::rewrite(&mut program)?;
        test_image::allow_any_block(&program);
        startup::define(&program.module)?;
        resolve::bind_aliases_and_weak_references(&program.module);
        program.internalise_and_prune()?;
        checks::reject_unsupported(&program.module)?;
        host_code::reject(&program.module)?;
        checks::reject_undefined(&program.module, self.units, target)?;
        mend::linked(&program.module);

        facts::answer(&mut program)?;
        thread_state::remove_needless_calls(&program.module);
        math::defer_inlining(&program.module, &pure_math);
        let level = if self.options.last_flag("-O") == Some("3") {
            3
        } else {
            2
        };
        program.run(&format!("default<O{level}>"))?;
        mend::optimised(&program.module);
        let candidates = convention::Candidates::find(&program.module);
        math::lower(&mut program)?;
        memory::lower(&mut program)?;
        if let Some(warning) = shared::overlay_if_needed(&program.module) {
            eprintln!("gpuc-cc: warning: {warning}");
        }
        program.drop_unused_host_variables();
        checks::reject_undefined(&program.module, self.units, target)?;

        if target.vendor == Vendor::Hip {
            return self.code_object(&mend::emit(program.module, &program.machine, target)?);
        }
        let holder = candidates.add_table(&program.module, program.is_module);
        Ok(holder.name_table(mend::emit(program.module, &program.machine, target)?))
    }

    /// HIP loads a shared object.
    fn code_object(&self, object: &[u8]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let (input, output) = (
            folder.path().join("program.o"),
            folder.path().join("program"),
        );
        fs::write(&input, object)?;
        let lld = self.llvm.tool("ld.lld");
        let mut command = Command::new(&lld);
        command
            .args(["-shared", "--no-undefined", "-o"])
            .args([&output, &input]);
        let status = command
            .status()
            .with_context(|| format!("cannot run {}", lld.display()))?;
        ensure!(status.success(), "ld.lld failed");
        Ok(fs::read(output)?)
    }
}

/// Whether it has a `main` or tests, which the loader runs.
pub(crate) fn is_program(module: &Module) -> bool {
    startup::main(module).is_some() || test_image::are_in(module)
}

impl<'c> Program<'_, 'c> {
    /// One of the user's units, ready to be linked.
    fn prepare(&self, unit: Module<'c>) -> Result<Module<'c>> {
        let unit = if self.is_module {
            kernels::for_module(unit)?
        } else {
            unit
        };
        self.machine.adopt(&unit);
        mend::clang_unit(&unit, self.target.vendor)?;
        Ok(unit)
    }

    fn run(&mut self, passes: &str) -> Result<()> {
        self.machine.run(&mut self.module, passes)
    }

    /// Links `roots` from the library, and whatever the program uses and does not define itself.
    fn link_library(&mut self, roots: &[&str]) -> Result<()> {
        let library = self.module.context().parse_lazily(self.library);
        let library = library.context("cannot read libgpuc.a; install gpuc again")?;
        library.make_optional(roots);
        math::modes::adapt_library(&library, &self.module);
        self.module.link(library)
    }

    /// Hides all that the host does not look up, and removes what nothing uses.
    fn internalise_and_prune(&mut self) -> Result<()> {
        for symbol in self
            .module
            .symbols()
            .into_iter()
            .filter(|symbol| symbol.is_exported())
        {
            if symbol.is_kernel()
                || is_host_variable(symbol)
                || self.variables_for_host.contains(&symbol.name())
            {
                symbol.expose_to_host();
            } else if !memory::is_replacement(&symbol.name()) {
                symbol.internalise();
            }
        }
        self.run("globaldce")
    }

    /// The host sets up only what it finds, so a heap that was optimised away is never allocated.
    fn drop_unused_host_variables(&self) {
        for variable in self.module.variables() {
            if is_host_variable(variable)
                && variable.name() != symbols::PROTOCOL
                && variable.users().is_empty()
            {
                variable.erase_variable();
            }
        }
    }
}

/// The library's variables with this prefix are the ones that the host reads or fills in.
fn is_host_variable(symbol: Value) -> bool {
    symbol.is_variable() && symbol.name().starts_with("__gpuc_")
}
