//! Optimising and generating code for one target.

use std::ffi::CStr;
use std::ptr::null_mut;

use anyhow::{Result, bail};

use super::api::*;
use super::{Module, c_string, take_buffer, take_message};
use crate::target::{Target, Vendor};

pub struct Machine {
    raw: Ref,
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
        const AGGRESSIVE: i32 = 3;
        const POSITION_INDEPENDENT: i32 = 2;
        let [triple, cpu, features] = [vendor.triple(), cpu, features].map(c_string);
        let (mut target, mut error) = (null_mut(), null_mut());
        // SAFETY: the strings are valid, and the look-up sets one of its two results.
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
                bail!(take_message(error));
            }
            let (triple, cpu, features) = (triple.as_ptr(), cpu.as_ptr(), features.as_ptr());
            let raw = LLVMCreateTargetMachine(
                target,
                triple,
                cpu,
                features,
                AGGRESSIVE,
                POSITION_INDEPENDENT,
                0,
            );
            Ok(Self { raw, vendor })
        }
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

    /// Runs a pipeline, written as for `opt -passes`. It unrolls no loop unasked: clang has done
    /// that for the user's code, and in the library it would only cost registers.
    pub fn run(&self, module: &mut Module, passes: &str) -> Result<()> {
        self.run_with(LLVMRunPasses, module.raw, passes)?;
        module.context.check(false)
    }

    /// Leaves a function with no phi, and no value that is used outside its block, so that its
    /// branches can be changed freely. Its other instructions stay valid.
    pub fn demote_to_memory(&self, function: super::Value) -> Result<()> {
        function.remove_attribute("optnone");
        self.run_on(function, "reg2mem")
    }

    /// As [`Self::run`], on one function.
    pub fn run_on(&self, function: super::Value, passes: &str) -> Result<()> {
        self.run_with(LLVMRunPassesOnFunction, function.raw, passes)
    }

    fn run_with(
        &self,
        run: unsafe fn(Ref, *const std::ffi::c_char, Ref, Ref) -> Ref,
        code: Ref,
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
                let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                LLVMDisposeErrorMessage(message);
                bail!(text);
            }
        }
        Ok(())
    }

    /// PTX, or a relocatable AMD object.
    pub fn emit(&self, module: Module) -> Result<Vec<u8>> {
        const ASSEMBLY: i32 = 0;
        const OBJECT: i32 = 1;
        let file_type = if self.vendor == Vendor::Cuda {
            ASSEMBLY
        } else {
            OBJECT
        };
        super::GENERATING_CODE.set(true);
        let (mut error, mut buffer) = (null_mut(), null_mut());
        // SAFETY: the handles are alive, and the call hands over a buffer or a message.
        let code = unsafe {
            // PTX tells of inlined frames only in comments, and the simulator reads those.
            let debug_units = LLVMGetNamedMetadataNumOperands(module.raw, c"llvm.dbg.cu".as_ptr());
            LLVMSetTargetMachineAsmVerbosity(self.raw, (debug_units != 0).into());
            if LLVMTargetMachineEmitToMemoryBuffer(
                self.raw,
                module.raw,
                file_type,
                &mut error,
                &mut buffer,
            ) != 0
            {
                bail!(take_message(error));
            }
            take_buffer(buffer)
        };
        super::GENERATING_CODE.set(false);
        Ok(code)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this owns the machine.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}
