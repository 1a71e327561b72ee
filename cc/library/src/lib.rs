//! Builds `libgpuc.a`: the `gpuc` crate as one module of generic bitcode for each vendor. From that
//! come the archives and headers for other compilers.
//!
//! The modules, from the bottom up: `steps` has what the others share; `crates` runs cargo, and
//! `merge` joins its output; `agreement` checks the names in that; `cxx` builds libc++; `wire`, `math` and
//! `declarations` write headers; and `register_limit`, `offload`, `fatbin` and `nvcc` make the
//! forms for other linkers.

mod agreement;
mod crates;
mod cxx;
mod declarations;
mod fatbin;
mod math;
mod merge;
mod nvcc;
mod offload;
mod register_limit;
mod steps;
mod wire;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuc_chip::Vendor;
use gpuc_link::inputs::LIBRARY_ARCH;
use gpuc_link::preload;
use gpuc_toolchain::{Libcxx, Llvm, Prefix, Rust, files, install_gmock};

pub use crates::{cargo_messages, device_cargo};
use steps::{Build, member, write_archive};

/// The functions that pass a `_Complex` or a 16-bit float, which Rust cannot spell.
const C_SOURCES: [&str; 2] = [
    "device/src/exports/math/complex.c",
    "device/src/exports/math/half.c",
];
/// The folders that the library depends on, and that cargo does not track.
const OTHER_SOURCES: [&str; 6] = [
    "cc/library/src",
    "cc/link/src",
    "cc/llvm/src",
    "device/include",
    "device/src/exports/math",
    "offload/src",
];

/// Builds the library from `workspace`, and puts it into `prefix` with its headers and other files.
pub fn install(workspace: &Path, build_folder: &Path, prefix: &Prefix) -> Result<()> {
    let (llvm, rust) = (Llvm::find_or_fetch()?, Rust::find_or_fetch()?);
    let archive = build(&rust, &llvm, workspace, build_folder)?;
    files::copy(&archive, &prefix.library())?;
    files::copy(&workspace.join("device/include"), &prefix.include())?;
    let math = generated(build_folder).join("include/gpuc/math");
    files::copy(&math, &prefix.include().join("gpuc/math"))?;
    preload::install(&llvm, prefix)?;
    install_gmock(prefix)?;
    let libcxx = Libcxx::find_or_fetch(&llvm)?;
    libcxx.install_headers(prefix)?;
    let cxx_library = cxx::build(&llvm, &libcxx, workspace, build_folder, prefix)?;
    files::copy(&cxx_library, &prefix.cxx_library())?;
    files::copy(&workspace.join("cc/cmake"), &prefix.cmake())?;
    files::link(Path::new("gpuc-cc"), &prefix.tool("gpuc-c++"))?;
    files::link(llvm.root(), &prefix.llvm_link())
}

/// Builds the library from the sources in `workspace`, unless it is up to date, and says where in
/// `build_folder` it is.
pub fn build(rust: &Rust, llvm: &Llvm, workspace: &Path, build_folder: &Path) -> Result<PathBuf> {
    let rlibs = crates::compile(rust, workspace, build_folder)?;
    let amd_primitives = workspace.join("device/src/arch/amdgcn.ll");
    let archive = build_folder.join("libgpuc.a");
    let mut inputs = rlibs.clone();
    inputs.push(amd_primitives.clone());
    // The sources that an installed gpuc-cc carries lack its own.
    for folder in OTHER_SOURCES.map(|it| workspace.join(it)) {
        if folder.exists() {
            inputs.extend(files::below(&folder)?);
        }
    }
    if files::is_up_to_date(&archive, &inputs) {
        return Ok(archive);
    }

    gpuc_llvm::initialise(&llvm.library())?;
    let build = Build {
        llvm,
        workspace,
        generated: &generated(build_folder),
    };
    math::write_headers(&build)?;
    let mut never_inlined = HashSet::new();
    let mut merged = |vendor, primitives| {
        let compile = |source| build.compile(vendor, source, &[]);
        let c_part: Result<Vec<_>> = C_SOURCES.into_iter().map(compile).collect();
        merge::bitcode(vendor, &mut never_inlined, &rlibs, &c_part?, primitives)
    };
    let nvidia = merged(Vendor::Cuda, None)?;
    let amd = merged(Vendor::Hip, Some(fs::read_to_string(amd_primitives)?))?;
    for bitcode in [&nvidia, &amd] {
        agreement::check(&gpuc_llvm::Context::default().parse_lazily(bitcode)?)?;
    }

    build.write("include/gpuc/detail/wire.h", wire::header())?;
    let functions = declarations::read(&build)?;
    for (name, is_posix) in [("functions.h", false), ("posix_functions.h", true)] {
        let own = functions.iter().filter(|it| it.is_posix() == is_posix);
        let header = declarations::header(own);
        build.write(&format!("include/gpuc/detail/{name}"), header)?;
    }
    nvcc::write_archives(&build, &nvidia, &functions)?;
    let streams = declarations::stream_parameters(&build)?;
    let for_clang = [
        offload::for_clang(&build, Vendor::Cuda, &nvidia, &streams)?,
        offload::for_clang(&build, Vendor::Hip, &amd, &streams)?,
    ];
    // gpuc-cc reads the first member.
    let members = [
        ("gpuc", member(LIBRARY_ARCH, &[nvidia, amd])),
        ("offload", member("generic", &for_clang)),
    ];
    write_archive(&archive, &members)?;
    Ok(archive)
}

/// Where [`build`] puts the other archives and the generated headers, laid out as in a prefix.
pub fn generated(build_folder: &Path) -> PathBuf {
    build_folder.join("generated")
}
