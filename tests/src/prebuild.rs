//! Compiles a kit's programs for one GPU, so that its driver and its machine need not.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use gpuc_bench::peers::Route;
use gpuc_bench::succeed;
use gpuc_image::{Entry, Kind};
use gpuc_toolchain::Cuda;

use crate::Kit;

/// Adds a cubin to an image for each limit on registers. The loader takes the first that fits.
pub fn add_cubins(cuda: &Cuda, image: &Path, arch: &str, limits: &[Option<u64>]) -> Result<()> {
    let (bytes, scratch) = (fs::read(image)?, tempfile::tempdir()?);
    let mut entries = gpuc_image::read(&bytes)?;
    let ptx = entries.iter().find(|entry| entry.kind == Kind::Ptx);
    let ptx = *ptx.context("the image has no PTX")?;
    if capability(ptx.arch)? > capability(arch)? {
        return Ok(());
    }
    let [input, output] = ["program.ptx", "program.cubin"].map(|it| scratch.path().join(it));
    fs::write(&input, ptx.code)?;
    // As the driver compiles it: the whole program at once, with no option but the limit.
    let assemble = |limit: &Option<u64>| {
        let mut ptxas = Command::new(cuda.tool("ptxas"));
        ptxas.args(limit.map(|limit| format!("-maxrregcount={limit}")));
        succeed(ptxas.args(["-arch", arch, "-o"]).args([&output, &input]))?;
        Ok(fs::read(&output)?)
    };
    let cubins = limits.iter().map(assemble).collect::<Result<Vec<_>>>()?;
    entries.extend(cubins.iter().map(|code| Entry {
        kind: Kind::Cubin,
        arch,
        code,
        ..ptx
    }));
    Ok(fs::write(image, gpuc_image::write(&entries))?)
}

fn capability(arch: &str) -> Result<u32> {
    let number = gpuc_chip::Sm::parse(arch).map(|it| it.number);
    number.with_context(|| format!("{arch} is not an NVIDIA chip, such as sm_90"))
}

/// nvcc links CUDA's runtime statically, so the program needs only the driver and the kit.
pub fn peer(cuda: &Cuda, kit: &Kit, source: &str, route: &Route, arch: &str) -> Result<()> {
    let folder = kit.benchmarks();
    let mut nvcc = route.nvcc(cuda, &folder.join(source), &kit.prefix(), arch);
    nvcc.args(["-Xlinker=-rpath=$ORIGIN/../prefix/lib", "-o"]);
    succeed(nvcc.arg(route.program(&folder, source))).map(drop)
}
