//! Optimising and generating code for one target.

use std::ptr::null_mut;

use anyhow::{Result, bail, ensure};
use gpuc_chip::Vendor;

use crate::api::*;
use crate::diagnostics::GENERATING_CODE;
use crate::strings::{c_string, copy_c_string, take_buffer, take_message};
use crate::{Module, Target, Value, set_option};

pub struct Machine {
    raw: MachineRef,
    vendor: Vendor,
}

impl Machine {
    pub fn new(target: &Target) -> Result<Self> {
        Self::create(target.vendor, target.cpu(), &target.features)
    }

    /// For code that must stay right on every chip of a vendor.
    pub fn generic(vendor: Vendor) -> Result<Self> {
        Self::create(vendor, "", "")
    }

    fn create(vendor: Vendor, cpu: &str, features: &str) -> Result<Self> {
        let strings = [vendor.triple(), cpu, features].map(c_string);
        let [triple, cpu, features] = strings.each_ref().map(|it| it.as_ptr());
        let (mut target, mut error) = (null_mut(), null_mut());
        let (level, relocation) = (OptLevel::Aggressive, Relocation::PositionIndependent);
        // SAFETY: the strings are valid, and the look-up sets one of its two results.
        let raw = unsafe {
            let failed = LLVMGetTargetFromTriple(triple, &mut target, &mut error);
            ensure!(failed == 0, take_message(error));
            let model = CodeModel::Default;
            LLVMCreateTargetMachine(target, triple, cpu, features, level, relocation, model)
        };
        Ok(Self { raw, vendor })
    }

    /// Gives a module this machine's triple and data layout.
    pub fn adopt(&self, module: &Module) {
        // SAFETY: the module copies both.
        unsafe {
            LLVMSetTarget(module.raw, c_string(self.vendor.triple()).as_ptr());
            let layout = LLVMCreateTargetDataLayout(self.raw);
            LLVMSetModuleDataLayout(module.raw, layout);
            LLVMDisposeTargetData(layout);
        }
    }

    /// Links textual IR that names no target into `module`.
    pub fn link_text(&self, module: &mut Module, text: &str) -> Result<()> {
        let source = module.context().parse(text.as_bytes())?;
        self.adopt(&source);
        module.link(source)
    }

    /// Runs a pipeline, written as for `opt -passes`. It unrolls only loops that ask for it: clang
    /// has unrolled the user's code, and in the library unrolling would only cost registers.
    pub fn run(&self, module: &mut Module, passes: &str) -> Result<()> {
        self.run_with(LLVMRunPasses, module.raw, passes)?;
        module.context().check(false)
    }

    /// Leaves a function with no phi, and no value that is used outside its block, so that its
    /// branches can be changed freely. Its other instructions stay valid.
    pub fn demote_to_memory(&self, function: Value) -> Result<()> {
        function.remove_attribute("optnone");
        self.run_on(function, "reg2mem")
    }

    /// As [`Self::run`], on one function.
    pub fn run_on(&self, function: Value, passes: &str) -> Result<()> {
        self.run_with(LLVMRunPassesOnFunction, function.raw, passes)
    }

    fn run_with<Code>(
        &self,
        run: unsafe fn(Code, Text, MachineRef, PassOptionsRef) -> ErrorRef,
        code: Code,
        passes: &str,
    ) -> Result<()> {
        // SAFETY: the handles are alive, and the error's message is freed once.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetLoopUnrolling(options, 0);
            let error = run(code, c_string(passes).as_ptr(), self.raw, options);
            LLVMDisposePassBuilderOptions(options);
            if !error.is_null() {
                let message = LLVMGetErrorMessage(error);
                let text = copy_c_string(message).unwrap_or_default();
                LLVMDisposeErrorMessage(message);
                bail!(text);
            }
        }
        Ok(())
    }

    /// PTX, or a relocatable AMD object.
    pub fn emit(&self, module: Module) -> Result<Vec<u8>> {
        self.run_back_end(&module)
    }

    /// Runs the back end up to and including `pass`, which must be one of the target's own on IR. From then on,
    /// [`Self::emit`] starts after that pass, in the whole process.
    pub fn pause_after(&self, module: &Module, pass: &str) -> Result<()> {
        let set = |stop: &str, start: &str| {
            set_option(&c_string(&format!("-stop-after={stop}")));
            set_option(&c_string(&format!("-start-after={start}")));
        };
        set(pass, "");
        self.run_back_end(module)?;
        set("", pass);
        Ok(())
    }

    fn run_back_end(&self, module: &Module) -> Result<Vec<u8>> {
        let kind = match self.vendor {
            Vendor::Cuda => FileType::Assembly,
            Vendor::Hip => FileType::Object,
        };
        GENERATING_CODE.set(true);
        let (raw, mut error, mut buffer) = (self.raw, null_mut(), null_mut());
        // SAFETY: the handles are alive, and the call hands over a buffer or a message.
        let code = unsafe {
            // PTX records inlined frames only in comments, and the simulator reads those.
            LLVMSetTargetMachineAsmVerbosity(raw, module.has_lines().into());
            let failed =
                LLVMTargetMachineEmitToMemoryBuffer(raw, module.raw, kind, &mut error, &mut buffer);
            ensure!(failed == 0, take_message(error));
            take_buffer(buffer)
        };
        GENERATING_CODE.set(false);
        Ok(code)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this owns the machine.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}
