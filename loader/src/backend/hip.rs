//! Loads an image on an AMD GPU.

#![allow(unsafe_code)]

use std::path::Path;
use std::ptr::null_mut;

use anyhow::{Context, Result};
use gpuc_host::driver::{Vendor, api};
use gpuc_image::Kind;

use super::Description;
use super::gpu::{Chip, Loaded};
use crate::image::Image;
use crate::options::{Backend, Options};

/// Whether the machine has an AMD GPU for computing, working or not.
pub fn is_present() -> bool {
    Path::new("/dev/kfd").exists()
}

pub fn open(options: &Options, image: &Image) -> Result<Loaded> {
    let chip = Chip::open(Vendor::Hip, options.device)
        .context("cannot start HIP, which needs the right to use /dev/kfd")?;
    let driver = chip.driver;
    // SAFETY: the device exists.
    driver.check(unsafe { (driver.set_device)(options.device.into()) })?;

    // The runtime knows which targets a chip accepts, generic ones and features included.
    let mut codes = image
        .codes
        .iter()
        .filter(|code| code.kind == Kind::CodeObject);
    let loaded = codes.find_map(|code| {
        // The runtime may go on using the bytes.
        let bytes = code.bytes.clone().leak().as_ptr().cast();
        // SAFETY: the bytes are a whole ELF file, and there are no options.
        let load = |module: &mut _| unsafe {
            (driver.load_module)(module, bytes, 0, null_mut(), null_mut())
        };
        driver.get(load).ok()
    });
    let module = loaded.ok_or_else(|| image.lacks_code_for(&chip.name, "native"))?;
    let (major, minor) = (chip.version / 10_000_000, chip.version / 100_000 % 100);
    let description = Description {
        backend: Backend::Hip,
        warp_size: chip.attribute(api::HIP_WARP_SIZE)? as u32,
        chip: chip.name,
        driver: Some(format!("HIP {major}.{minor}")),
        ..Description::default()
    };
    Loaded::new(driver, module, None, description, options)
}
