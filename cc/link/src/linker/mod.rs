//! Runs the steps of a link in order, in a child process for each target.

mod crash;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use gpuc_chip::Vendor;
use gpuc_llvm::{Context, Machine, Target, isolate};
use gpuc_proto::symbols::STACK_OVERFLOW;
use gpuc_toolchain::{Llvm, output_of};

use crate::inputs::Unit;
use crate::program::Program;
use crate::resolve::{self, Symbols};
use crate::{
    checks, convention, cxx, facts, guards, hints, host_code, kernels, language, lines, locks,
    math, memory, mend, opaque, refusals, sanitizer, shared, stack_checks, startup, test_arguments,
    test_image, thread_state, unset_locals, wave_size,
};

pub struct Linker<'a> {
    pub llvm: &'a Llvm,
    pub symbols: &'a Symbols,
    /// As in `-O2`.
    pub level: u32,
    /// As with `-fgpu-correctly-rounded-math`.
    pub rounds_correctly: bool,
    pub units: &'a [Unit],
    /// The first member of `libgpuc.a`.
    pub library: &'a Unit,
    /// It is read only if the program needs it.
    pub cxx_library: &'a Path,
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
        gpuc_llvm::initialise(&self.llvm.library())?;
        resolve::warn_of_unused_bitcode(self.units, targets);
        let start = |target| isolate::start(|| self.link(target, Inlining::On));
        let links = targets.iter().map(start).collect::<Result<Vec<_>>>()?;
        let finish = |(link, target): (isolate::Child<_>, _)| {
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
            has_split_waves: false,
            variables_for_host: HashSet::new(),
        };
        program.machine.adopt(&program.module);
        resolve::link_units(&mut program, self.units, self.symbols)?;
        wave_size::adopt(&mut program)?;
        Ok(program)
    }

    fn link(&self, target: &Target, inlining: Inlining) -> Result<Vec<u8>> {
        let context = Context::default();
        let mut program = self.merge(&context, target, false)?;
        if !startup::is_program(&program.module) {
            program = self.merge(&context, target, true)?;
            program.variables_for_host = kernels::offer_variables(&program.module);
        }
        refusals::settle(&program.module, program.is_module);
        opaque::release_variables(&program.module);
        if !test_image::are_in(&program.module) {
            lines::strip_unless_requested(&program.module);
        }
        if inlining == Inlining::Off {
            for function in program.module.defined_functions() {
                if !function.has_attribute("alwaysinline") {
                    function.add_attribute("noinline");
                }
            }
        }
        cxx::link_library(&mut program, self.cxx_library)?;
        sanitizer::lower(&program.module)?;
        mend::before_library(&program.module, &program.machine)?;

        math::modes::apply(&program.module, target, self.rounds_correctly);
        math::signgam::apply(&program.module);
        let pure_math = math::pure_imports(&program.module);

        let roots = startup::roots(&program.module)?;
        test_arguments::mark_if_read(&program.module);
        test_image::make_main_resumable(&mut program)?;
        program.link_library(roots)?;
        thread_state::add_calls(&mut program)?;
        guards::rewrite(&mut program)?;
        locks::link(&mut program)?;
        test_image::allow_any_block(&program);
        startup::define(&program.module)?;
        resolve::bind_aliases_and_weak_references(&program.module);
        program.internalise_and_prune()?;
        language::linked(&mut program)?;
        host_code::reject(&program.module)?;
        refusals::reject(&program.module)?;
        checks::reject_undefined(&program.module, self.units, target)?;
        mend::linked(&program.module);
        lines::name_library(&program.module);

        if !program.is_module {
            opaque::keep_variables(&program.module);
        }
        facts::answer(&mut program)?;
        locks::mark(&program)?;
        thread_state::remove_needless_calls(&program.module);
        language::answered(&mut program)?;
        math::defer_inlining(&program.module, &pure_math);
        program.run(&format!("default<O{}>", self.level))?;
        opaque::reveal(&program.module);
        mend::optimised(&program.module);
        let candidates = convention::Candidates::find(&program.module);
        math::lower(&mut program)?;
        unset_locals::remove_fills(&program.module, &program.machine, target.vendor)?;
        let is_amd = target.vendor == Vendor::Hip;
        if is_amd && stack_checks::can_report(&program.module, program.is_module) {
            program.link_and_keep(STACK_OVERFLOW)?;
        }
        memory::lower(&mut program)?;
        wave_size::widen_shuffles(&mut program)?;
        locks::rewrite(&mut program)?;
        shared::fit(&program)?;
        program.drop_unused_host_variables();
        checks::reject_undefined(&program.module, self.units, target)?;

        if is_amd {
            hints::record(&program.module);
            lines::add_tables(&program.module);
            return self.code_object(&mend::emit(program.module, &program.machine, target)?);
        }
        let user = candidates.add_table(&program.module, program.is_module);
        let notes = lines::Notes::take(&program.module);
        let ptx = user.name_table(mend::emit(program.module, &program.machine, target)?);
        Ok(notes.add_to(ptx))
    }

    /// HIP loads a shared object.
    fn code_object(&self, object: &[u8]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let [input, output] = ["program.o", "program"].map(|name| folder.path().join(name));
        fs::write(&input, object)?;
        let mut lld = Command::new(self.llvm.tool("ld.lld"));
        lld.args(["-shared", "--no-undefined", "-o"]);
        output_of(lld.args([&output, &input]).stderr(Stdio::inherit()))?;
        Ok(fs::read(output)?)
    }
}
