//! The AMD code in a kit's images.

use std::fs;
use std::path::Path;

use anyhow::Result;
use gpuc_image::Kind;
use gpuc_sim_amdgcn::Chip;
use gpuc_toolchain::Llvm;

use crate::disassembly;

pub const CHIPS: [&str; 3] = ["gfx90a", "gfx1100", "gfx942"];

/// Adds the code objects of another image, and checks that the simulator reads each instruction as LLVM does.
pub fn add_code(llvm: &Llvm, image: &Path, other: &Path) -> Result<()> {
    let (own, other) = (fs::read(image)?, fs::read(other)?);
    let (mut entries, mut added) = (gpuc_image::read(&own)?, gpuc_image::read(&other)?);
    added.retain(|it| it.kind == Kind::CodeObject);
    entries.retain(|it| added.iter().all(|new| new.arch != it.arch));
    entries.extend(&added);
    fs::write(image, gpuc_image::write(&entries))?;
    (added.iter()).try_for_each(|it| disassembly::compare(llvm, it.code).map(drop))
}

/// The simulated chips for which an image has code. Any other file has none.
pub fn chips_of(image: &Path) -> Vec<String> {
    let bytes = fs::read(image).unwrap_or_default();
    let entries = gpuc_image::read(&bytes).into_iter().flatten();
    let objects = entries.filter(|it| it.kind == Kind::CodeObject);
    objects
        .filter_map(|it| Some(Chip::for_target(it.arch)?.to_string()))
        .collect()
}
