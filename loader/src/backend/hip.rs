//! Loads an image on an AMD GPU.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ptr::null_mut;

use anyhow::{Context, Result, bail};
use gpuc_host::driver::api::{self, Handle, Status};
use gpuc_host::driver::{Driver, Vendor};
use gpuc_image::Kind;
use gpuc_sim_amdgcn::{CodeObject, KernelInfo};

use super::Description;
use super::gpu::{Chip, Loaded, Stacks};
use crate::image::{Code, Image};
use crate::options::{Backend, Options};

/// Linux has it for any Radeon, whether or not the user has installed ROCm.
const DEVICE_FILE: &str = "/dev/kfd";

#[derive(Debug, PartialEq, Eq)]
pub enum Presence {
    /// Working or not.
    Present,
    Absent,
    /// With the reason. The user has not set it up for computing, or has hidden it.
    Unused(String),
}

/// Whether the machine has an AMD GPU for computing.
pub fn presence() -> Presence {
    // SAFETY: there are no flags.
    let started = Driver::load(Vendor::Hip).map(|driver| unsafe { (driver.init)(0) });
    judge(
        started,
        File::options()
            .read(true)
            .write(true)
            .open(DEVICE_FILE)
            .map(drop),
    )
}

fn judge(started: Result<Status>, opened: io::Result<()>) -> Presence {
    match (started, opened.map_err(|error| error.kind())) {
        (Ok(0), _) => Presence::Present,
        (_, Err(ErrorKind::NotFound)) => Presence::Absent,
        (Err(error), _) => Presence::Unused(format!("{error:#}")),
        (Ok(api::ERROR_NO_DEVICE), Ok(())) => {
            Presence::Unused("HIP does not support it, or it has been hidden".into())
        }
        (Ok(_), _) => Presence::Present,
    }
}

pub fn open(options: &Options, image: &Image) -> Result<Loaded> {
    let chip = Chip::open(Vendor::Hip, options.device)
        .with_context(|| format!("cannot start HIP, which needs the right to use {DEVICE_FILE}"))?;
    let driver = chip.driver;
    // SAFETY: the device exists.
    driver.check(unsafe { (driver.set_device)(options.device.into()) })?;

    let (module, code) = load_first(&chip, options, image)?;
    let kernels = CodeObject::parse(&code.bytes)?.kernels;
    let (major, minor) = (chip.version / 10_000_000, chip.version / 100_000 % 100);
    let description = Description {
        backend: Backend::Hip,
        warp_size: kernels.first().map_or(0, |it| it.wavefront_size),
        chip: chip.name,
        driver: Some(format!("HIP {major}.{minor}")),
        ..Description::default()
    };
    let need = |it: &KernelInfo| (it.name.clone(), it.stack_need());
    let stacks = Stacks {
        needs: kernels.iter().map(need).collect(),
        hip_version: Some(major),
    };
    Loaded::new(driver, module, stacks, description, options)
}

/// The runtime knows which targets a chip accepts, generic ones and features included.
fn load_first<'a>(chip: &Chip, options: &Options, image: &'a Image) -> Result<(Handle, &'a Code)> {
    let (driver, mut refusals) = (chip.driver, String::new());
    for code in image
        .codes
        .iter()
        .filter(|code| code.kind == Kind::CodeObject)
    {
        // The runtime may go on using the bytes.
        let bytes = code.bytes.clone().leak().as_ptr().cast();
        // SAFETY: the bytes are a whole ELF file, and there are no options.
        let load = |module: &mut _| unsafe {
            (driver.load_module)(module, bytes, 0, null_mut(), null_mut())
        };
        match driver.get(load) {
            Ok(module) => return Ok((module, code)),
            Err(error) if code.arch.is_empty() => refusals += &format!("\n  {error}"),
            Err(error) => refusals += &format!("\n  {}: {error}", code.arch),
        }
    }
    if refusals.is_empty() {
        return Err(image.lacks_code_for(&chip.name, "native"));
    }
    bail!(
        "HIP cannot load {} on {}:{refusals}\nif none of its code is for this GPU, build it with --offload-arch=native",
        options.image().display(),
        chip.name
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_radeon_is_used_only_where_rocm_is_installed() {
        let no_rocm = || Err(anyhow::anyhow!("install ROCm"));
        let [absent, forbidden] =
            [ErrorKind::NotFound, ErrorKind::PermissionDenied].map(|it| move || Err(it.into()));
        for opened in [Ok(()), forbidden()] {
            assert_eq!(
                judge(no_rocm(), opened),
                Presence::Unused("install ROCm".into())
            );
        }
        assert_eq!(judge(no_rocm(), absent()), Presence::Absent);
        assert_eq!(judge(Ok(api::ERROR_NO_DEVICE), absent()), Presence::Absent);
        assert!(matches!(
            judge(Ok(api::ERROR_NO_DEVICE), Ok(())),
            Presence::Unused(_)
        ));
        // Opening the GPU then says what is wrong.
        assert_eq!(
            judge(Ok(api::ERROR_NO_DEVICE), forbidden()),
            Presence::Present
        );
        // As under WSL.
        assert_eq!(judge(Ok(0), absent()), Presence::Present);
    }
}
