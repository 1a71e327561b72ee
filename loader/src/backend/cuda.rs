//! Loads an image on an NVIDIA GPU.

#![allow(unsafe_code)]

use std::cmp::Reverse;
use std::ffi::CStr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use gpuc_chip::Sm;
use gpuc_host::driver::api::{self, Handle};
use gpuc_host::driver::{Driver, Vendor};
use gpuc_image::Kind;
use gpuc_proto::symbols::MAIN_KERNEL;

use super::Description;
use super::gpu::{Chip, Loaded, Stacks};
use crate::image::{Code, Image};
use crate::options::{Backend, Options};

/// Whether the machine has an NVIDIA GPU, working or not, that the user has not hidden.
pub fn is_present() -> bool {
    // SAFETY: there are no flags.
    match Driver::load(Vendor::Cuda).map(|driver| unsafe { (driver.init)(0) }) {
        Ok(0) => true,
        // This is also the answer under an empty CUDA_VISIBLE_DEVICES.
        Ok(api::ERROR_NO_DEVICE) => false,
        _ => (0..16).any(|number| Path::new(&format!("/dev/nvidia{number}")).exists()),
    }
}

pub fn open(options: &Options, image: &Image) -> Result<Loaded> {
    let chip = Chip::open(Vendor::Cuda, options.device).context("cannot start NVIDIA's driver")?;
    let capability = 10 * chip.attribute(api::CUDA_CAPABILITY_MAJOR)?
        + chip.attribute(api::CUDA_CAPABILITY_MINOR)?;
    let (driver, name) = (chip.driver, format!("{} (sm_{capability})", chip.name));
    ensure!(
        capability >= Sm::OLDEST.number as i32,
        "{name} is older than {}, which gpuc needs",
        Sm::OLDEST
    );
    // SAFETY: the device exists, and the context stays current on this thread until it exits.
    unsafe {
        let context = driver.get(|context| (driver.retain_context)(context, chip.device));
        let context = context.with_context(|| format!("cannot use {name}"))?;
        driver.check((driver.set_context)(context))?;
    }

    let mut codes: Vec<_> = (image.codes.iter())
        .filter(|code| fit(code, capability).is_some())
        .collect();
    if codes.is_empty() {
        return Err(image.lacks_code_for(&name, &format!("sm_{capability}")));
    }
    codes.sort_by_key(|code| Reverse(fit(code, capability)));
    let (module, code, fallback) = load_first(driver, &codes, options.grid()?.threads_per_block())
        .with_context(|| format!("cannot load {} on {name}", options.image().display()))?;
    let (major, minor) = (chip.version / 1000, chip.version % 1000 / 10);
    let is_ptx = code.kind == Kind::Ptx;
    let description = Description {
        backend: Backend::Cuda,
        chip: name,
        warp_size: 32,
        driver: Some(format!("CUDA {major}.{minor}")),
        code: Some(if is_ptx { "ptx" } else { "cubin" }.into()),
        fallback,
        ..Description::default()
    };
    // A cubin has the call graph of the PTX that it was made from.
    let ptx = codes.iter().copied().find(|code| code.kind == Kind::Ptx);
    let needs = (ptx.filter(|_| options.stack.is_none()))
        .map(|code| gpuc_sim_ptx::stack_needs(&String::from_utf8_lossy(&code.bytes)));
    // The driver has accepted the PTX, so the program runs even if we cannot read it.
    if let Some(Err(error)) = &needs {
        crate::say(format!(
            "cannot size the stack: {error}; if it overflows, give --stack"
        ));
    }
    let stacks = Stacks {
        needs: needs.and_then(Result::ok).unwrap_or_default(),
        hip_version: None,
    };
    Loaded::new(driver, module, stacks, description, options)
}

/// Loads the first of `codes` that works. A cubin may be too new for the driver, or use too many
/// registers for the block. Also returns why the code before it was rejected.
fn load_first<'c>(
    driver: &Driver,
    codes: &[&'c Code],
    threads_per_block: u64,
) -> Result<(Handle, &'c Code, Option<String>)> {
    let mut refusal = None;
    for &code in codes {
        match load(driver, code, threads_per_block) {
            Ok(module) => return Ok((module, code, refusal.map(|error| format!("{error:#}")))),
            Err(error) if code.kind == Kind::Cubin => refusal = Some(error),
            Err(error) => return Err(error),
        }
    }
    Err(refusal.expect("there is code"))
}

/// How well `code` suits a chip, where higher is better, or `None` if it cannot run there.
fn fit(code: &Code, capability: i32) -> Option<(u32, bool)> {
    let is_cubin = code.kind == Kind::Cubin;
    if code.kind == Kind::CodeObject {
        return None;
    } else if code.arch.is_empty() {
        return Some((0, is_cubin));
    }
    let built_for = Sm::parse(&code.arch)?;
    let runs = built_for.runs_on(capability as u32, is_cubin);
    runs.then_some((built_for.number, is_cubin))
}

fn load(driver: &Driver, code: &Code, threads_per_block: u64) -> Result<Handle> {
    let mut log = vec![0u8; 16 << 10];
    let mut settings: Vec<(_, Handle)> = vec![
        (api::CUDA_JIT_ERROR_LOG, log.as_mut_ptr().cast()),
        (api::CUDA_JIT_ERROR_LOG_BYTES, log.len() as _),
    ];
    if code.kind == Kind::Ptx
        && let Some(registers) = gpuc_chip::register_limit(threads_per_block)
    {
        settings.push((api::CUDA_JIT_MAX_REGISTERS, registers as _));
    }
    let (mut names, mut values): (Vec<_>, Vec<_>) = settings.into_iter().unzip();
    let terminated = [&code.bytes[..], &[0]].concat();
    // SAFETY: the code ends with a NUL, and each option has a value of its kind.
    let module = driver.get(|module| unsafe {
        let (count, image) = (names.len() as u32, terminated.as_ptr().cast());
        (driver.load_module)(
            module,
            image,
            count,
            names.as_mut_ptr(),
            values.as_mut_ptr(),
        )
    });
    let log = CStr::from_bytes_until_nul(&log).unwrap_or_default();
    let log = log.to_string_lossy();
    let module =
        module.map_err(|error| anyhow!(format!("{error}\n{log}").trim_end().to_owned()))?;
    if code.kind == Kind::Cubin
        && let Err(error) = check_block(driver, module, threads_per_block)
    {
        // SAFETY: the module is loaded, and nothing of it is in use.
        driver.check(unsafe { (driver.unload_module)(module) })?;
        return Err(error);
    }
    Ok(module)
}

/// A cubin's registers are fixed, so `main` may not start on a large block.
fn check_block(driver: &Driver, module: Handle, threads_per_block: u64) -> Result<()> {
    // SAFETY: the module is loaded.
    let Some(kernel) = (unsafe { driver.find_kernel(module, MAIN_KERNEL) })? else {
        return Ok(());
    };
    // SAFETY: the kernel is loaded.
    let most = driver.get(|most| unsafe {
        (driver.kernel_attribute)(most, api::CUDA_MAX_BLOCK_THREADS, kernel)
    })?;
    ensure!(
        threads_per_block <= most as u64,
        "the cubin's registers allow a block {most} threads, not {threads_per_block}"
    );
    Ok(())
}
