//! NVIDIA GPUs, through the driver API, which is loaded at run time.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, anyhow, ensure};
use cudarc::driver::result::{self as cu, DriverError};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute, CUjit_option as Jit, CUresult};
use gpuc_host::Mailbox;
use gpuc_image::Kind;

use super::{Description, Device, Launch, STACK_ALLOWANCE, Stop};
use crate::image::{Code, Image};
use crate::options::{Backend, Options};

/// Registers that the threads of one block share, on every chip since sm_70.
const BLOCK_REGISTERS: u64 = 64 << 10;
const THREAD_REGISTERS: u64 = 255;

/// Whether the machine has an NVIDIA GPU that is meant to be visible, working or not.
pub fn is_present() -> bool {
    match initialise().map(|outcome| outcome.map_err(|error| error.0)) {
        Some(Ok(())) => true,
        // This is also the answer under an empty CUDA_VISIBLE_DEVICES.
        Some(Err(CUresult::CUDA_ERROR_NO_DEVICE)) => false,
        _ => (0..16).any(|number| Path::new(&format!("/dev/nvidia{number}")).exists()),
    }
}

/// `None` without a driver library.
fn initialise() -> Option<Result<(), DriverError>> {
    // SAFETY: this only loads the driver.
    unsafe { sys::is_culib_present() }.then(cu::init)
}

pub struct Cuda {
    module: sys::CUmodule,
    description: Description,
    /// The module's PTX, for what it says about the stack.
    ptx: Option<gpuc_sim::Module>,
    stack: Option<u64>,
    /// The limit that has been set for recursion so far.
    stack_limit: u64,
    kernels: HashMap<String, sys::CUfunction>,
    mapped: Vec<Arc<Mailbox>>,
}

fn explain(error: DriverError) -> anyhow::Error {
    let text = |text: Result<&CStr, _>| {
        text.unwrap_or(c"unknown error")
            .to_string_lossy()
            .into_owned()
    };
    anyhow!(
        "{} ({})",
        text(error.error_string()),
        text(error.error_name())
    )
}

fn check(status: CUresult) -> Result<()> {
    status.result().map_err(explain)
}

impl Cuda {
    pub fn open(options: &Options, image: &Image) -> Result<Self> {
        let started = initialise().context("cannot load libcuda.so.1; install NVIDIA's driver")?;
        started
            .map_err(explain)
            .context("cannot start NVIDIA's driver")?;
        super::check_device_number(options.device, cu::device::get_count().map_err(explain)?)?;
        let device = cu::device::get(options.device.into()).map_err(explain)?;
        // SAFETY: the device exists.
        let attribute = |name| unsafe { cu::device::get_attribute(device, name) }.map_err(explain);
        let capability = 10 * attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
            + attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let chip = format!(
            "{} (sm_{capability})",
            cu::device::get_name(device).map_err(explain)?
        );
        ensure!(
            capability >= 70,
            "{chip} is older than sm_70, which gpuc needs"
        );
        let mut version = 0;
        // SAFETY: the device exists, and the context stays current on this thread until it exits.
        unsafe {
            let context = cu::primary_ctx::retain(device).map_err(explain);
            cu::ctx::set_current(context.with_context(|| format!("cannot use {chip}"))?)
                .map_err(explain)?;
            check(sys::cuDriverGetVersion(&mut version))?;
        }

        let fits = image
            .codes
            .iter()
            .filter_map(|code| Some((fit(code, capability)?, code)));
        let best = fits.max_by_key(|&(fit, _)| fit);
        let (_, code) =
            best.ok_or_else(|| image.lacks_code_for(&chip, &format!("sm_{capability}")))?;
        let module = load(code, options.grid()?.threads_per_block())
            .with_context(|| format!("cannot load {} on {chip}", options.image().display()))?;
        let ptx = (code.kind == Kind::Ptx).then(|| String::from_utf8_lossy(&code.bytes));
        Ok(Self {
            module,
            description: Description {
                backend: Backend::Cuda,
                chip,
                warp_size: 32,
                driver: Some(format!("CUDA {}.{}", version / 1000, version % 1000 / 10)),
                schedule: None,
                seed: None,
            },
            ptx: ptx.and_then(|ptx| gpuc_sim::Module::parse(&ptx).ok()),
            stack: options.stack,
            stack_limit: 0,
            kernels: HashMap::new(),
            mapped: Vec::new(),
        })
    }

    /// Finds a kernel, and makes sure that its stack is there.
    fn kernel(&mut self, name: &str) -> Result<Option<sys::CUfunction>> {
        if let Some(&kernel) = self.kernels.get(name) {
            return Ok(Some(kernel));
        }
        let (mut kernel, mut frame) = (null_mut(), 0);
        // SAFETY: the module is loaded, and the results are valid places.
        unsafe {
            match sys::cuModuleGetFunction(&mut kernel, self.module, CString::new(name)?.as_ptr()) {
                CUresult::CUDA_ERROR_NOT_FOUND => return Ok(None),
                status => check(status)?,
            }
            let local_bytes = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
            check(sys::cuFuncGetAttribute(&mut frame, local_bytes, kernel))?;
        }
        // The driver sizes the stack itself wherever the call graph bounds it.
        let need = self.ptx.as_ref().and_then(|ptx| ptx.stack_need(name));
        let limit = self.stack.unwrap_or(match need {
            Some(need) if !need.unbounded => 0,
            _ => need.map_or(0, |need| need.bytes).max(frame as u64) + STACK_ALLOWANCE,
        });
        if limit > self.stack_limit {
            // SAFETY: no kernel is running.
            check(unsafe { sys::cuCtxSetLimit(sys::CUlimit::CU_LIMIT_STACK_SIZE, limit as usize) })
                .with_context(|| {
                    format!("cannot give each thread {limit} bytes of stack; lower --stack")
                })?;
            self.stack_limit = limit;
        }
        self.kernels.insert(name.to_owned(), kernel);
        Ok(Some(kernel))
    }
}

/// How well `code` suits a chip, where higher is better, or `None` if it cannot run there.
fn fit(code: &Code, capability: i32) -> Option<(i32, bool)> {
    let is_cubin = code.kind == Kind::Cubin;
    if code.kind == Kind::CodeObject {
        return None;
    } else if code.arch.is_empty() {
        return Some((0, is_cubin));
    }
    let built_for: i32 = code
        .arch
        .strip_prefix("sm_")?
        .trim_end_matches(['a', 'f'])
        .parse()
        .ok()?;
    let runs = match code.arch.chars().last() {
        Some('a') => built_for == capability,
        last if is_cubin || last == Some('f') => {
            built_for / 10 == capability / 10 && built_for <= capability
        }
        _ => built_for <= capability,
    };
    runs.then_some((built_for, is_cubin))
}

fn load(code: &Code, threads_per_block: u64) -> Result<sys::CUmodule> {
    let mut log = vec![0u8; 16 << 10];
    let mut settings = vec![
        (
            Jit::CU_JIT_ERROR_LOG_BUFFER,
            log.as_mut_ptr().cast::<c_void>(),
        ),
        (Jit::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.len() as _),
    ];
    // A large block starts only if its threads' registers fit. They are handed out in eights, and
    // to four warps at a time.
    let registers = BLOCK_REGISTERS / threads_per_block.next_multiple_of(128) / 8 * 8;
    if registers < THREAD_REGISTERS {
        settings.push((Jit::CU_JIT_MAX_REGISTERS, registers as _));
    }
    let (mut names, mut values): (Vec<_>, Vec<_>) = settings.into_iter().unzip();
    let terminated = [&code.bytes[..], &[0]].concat();
    let mut module = null_mut();
    // SAFETY: the code ends with a NUL, and each option has a value of its kind.
    let status = unsafe {
        let (count, image) = (names.len() as u32, terminated.as_ptr().cast());
        sys::cuModuleLoadDataEx(
            &mut module,
            image,
            count,
            names.as_mut_ptr(),
            values.as_mut_ptr(),
        )
    };
    let log = CStr::from_bytes_until_nul(&log)
        .unwrap_or_default()
        .to_string_lossy();
    check(status).map_err(|error| anyhow!(format!("{error}\n{log}").trim_end().to_owned()))?;
    Ok(module)
}

impl Device for Cuda {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        Ok(Some(cu::mem_get_info().map_err(explain)?.0 as u64))
    }

    fn alloc(&mut self, bytes: u64) -> Result<u64> {
        // SAFETY: the memory is only used by the device.
        unsafe { cu::malloc_sync(bytes as usize) }.map_err(explain)
    }

    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64> {
        let address = self.alloc(bytes)?;
        // SAFETY: that much has just been allocated.
        unsafe { cu::memset_d8_sync(address, 0, bytes as usize) }.map_err(explain)?;
        Ok(address)
    }

    fn free(&mut self, address: u64) -> Result<()> {
        // SAFETY: the driver checks the address, and no kernel is running.
        unsafe { cu::free_sync(address) }.map_err(explain)
    }

    fn map(&mut self, mailbox: Arc<Mailbox>, bytes: usize) -> Result<u64> {
        let (start, mut address) = (mailbox.start().cast(), 0);
        // SAFETY: the mapping is that long, and is kept for as long as the device.
        unsafe {
            let flags = sys::CU_MEMHOSTREGISTER_DEVICEMAP;
            check(sys::cuMemHostRegister_v2(start, bytes, flags))?;
            check(sys::cuMemHostGetDevicePointer_v2(&mut address, start, 0))?;
        }
        self.mapped.push(mailbox);
        Ok(address)
    }

    fn global(&mut self, name: &str) -> Result<Option<u64>> {
        let (name, mut address) = (CString::new(name)?, 0);
        // SAFETY: the module is loaded, and the size is optional.
        match unsafe {
            sys::cuModuleGetGlobal_v2(&mut address, null_mut(), self.module, name.as_ptr())
        } {
            CUresult::CUDA_ERROR_NOT_FOUND => Ok(None),
            status => check(status).map(|()| Some(address)),
        }
    }

    fn has_kernel(&mut self, name: &str) -> Result<bool> {
        Ok(self.kernel(name)?.is_some())
    }

    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()> {
        // SAFETY: the driver checks the device's range.
        unsafe { cu::memcpy_dtoh_sync(into, address) }.map_err(explain)
    }

    fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        // SAFETY: the driver checks the device's range.
        unsafe { cu::memcpy_htod_sync(address, from) }.map_err(explain)
    }

    fn launch(&mut self, launch: &Launch, _: &AtomicBool) -> Result<Option<Stop>> {
        let kernel = self.kernel(launch.kernel)?;
        let kernel =
            kernel.with_context(|| format!("the program has no kernel {}", launch.kernel))?;
        let (blocks, threads) = (launch.grid.blocks.into(), launch.grid.threads.into());
        // SAFETY: the parameters are those that the library's kernels take.
        unsafe {
            cu::launch_kernel(
                kernel,
                blocks,
                threads,
                0,
                null_mut(),
                &mut launch.parameter_pointers(),
            )
        }
        .map_err(explain)
        .context("the driver refuses the launch")?;
        let Err(error) = cu::ctx::synchronize() else {
            return Ok(None);
        };
        let what = match error.0 {
            CUresult::CUDA_ERROR_LAUNCH_FAILED | CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION => {
                "a trap or another fault"
            }
            _ => "a fault",
        };
        Ok(Some(Stop::Crashed(format!(
            "the kernel ended with {what}: {}. --backend sim can name the thread and the place",
            explain(error)
        ))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_runs_on_the_chips_that_its_target_allows() {
        let runs = |kind, arch: &str, capability| {
            let (arch, bytes) = (arch.to_owned(), Vec::new());
            fit(&Code { kind, arch, bytes }, capability).is_some()
        };
        assert!(runs(Kind::Ptx, "sm_70", 120) && !runs(Kind::Ptx, "sm_90", 89));
        assert!(runs(Kind::Ptx, "sm_90a", 90) && !runs(Kind::Ptx, "sm_90a", 100));
        assert!(runs(Kind::Ptx, "sm_100f", 103) && !runs(Kind::Ptx, "sm_100f", 120));
        assert!(runs(Kind::Cubin, "sm_80", 86) && !runs(Kind::Cubin, "sm_80", 90));
        assert!(!runs(Kind::CodeObject, "gfx942", 90));
    }
}
