//! Loads an image on an NVIDIA GPU.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use gpuc_host::driver::api::{self, Handle};
use gpuc_host::driver::{Driver, Vendor};
use gpuc_image::Kind;

use super::Description;
use super::gpu::{Chip, Loaded};
use crate::image::{Code, Image};
use crate::options::{Backend, Options};

/// Registers that the threads of one block share, on every chip since sm_70.
const BLOCK_REGISTERS: u64 = 64 << 10;
const THREAD_REGISTERS: u64 = 255;

/// Whether the machine has an NVIDIA GPU that is meant to be visible, working or not.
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
        capability >= 70,
        "{name} is older than sm_70, which gpuc needs"
    );
    // SAFETY: the device exists, and the context stays current on this thread until it exits.
    unsafe {
        let context = driver.get(|context| (driver.retain_context)(context, chip.device));
        let context = context.with_context(|| format!("cannot use {name}"))?;
        driver.check((driver.set_context)(context))?;
    }

    let fits = image
        .codes
        .iter()
        .filter_map(|code| Some((fit(code, capability)?, code)));
    let best = fits.max_by_key(|&(fit, _)| fit);
    let (_, code) = best.ok_or_else(|| image.lacks_code_for(&name, &format!("sm_{capability}")))?;
    let module = load(driver, code, options.grid()?.threads_per_block())
        .with_context(|| format!("cannot load {} on {name}", options.image().display()))?;
    let (major, minor) = (chip.version / 1000, chip.version % 1000 / 10);
    let description = Description {
        backend: Backend::Cuda,
        chip: name,
        warp_size: 32,
        driver: Some(format!("CUDA {major}.{minor}")),
        schedule: None,
        seed: None,
    };
    Loaded::new(driver, module, code, description, options)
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

fn load(driver: &Driver, code: &Code, threads_per_block: u64) -> Result<Handle> {
    let mut log = vec![0u8; 16 << 10];
    let mut settings: Vec<(_, Handle)> = vec![
        (api::CUDA_JIT_ERROR_LOG, log.as_mut_ptr().cast()),
        (api::CUDA_JIT_ERROR_LOG_BYTES, log.len() as _),
    ];
    // A large block starts only if its threads' registers fit. They are handed out in eights, and
    // to four warps at a time.
    let registers = BLOCK_REGISTERS / threads_per_block.next_multiple_of(128) / 8 * 8;
    if registers < THREAD_REGISTERS {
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
    module.map_err(|error| anyhow!(format!("{error}\n{log}").trim_end().to_owned()))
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
