//! Finds a vendor's shared library.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gpuc_chip::Vendor;
use libloading::os::unix::{Library, RTLD_LAZY};

const HIP: &str = "libamdhip64";

fn open_with(path: &Path, flags: c_int) -> Option<Library> {
    // SAFETY: the vendors' initialisers are safe to run.
    unsafe { Library::open(Some(path), RTLD_LAZY | flags) }.ok()
}

/// One that the process has loaded, whatever its version. A Python wheel may add a hash to the name.
pub fn loaded(stem: &str) -> Option<Library> {
    unsafe extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the dynamic linker gives a string, and `all` is the list below.
        let (name, all) = unsafe {
            (
                CStr::from_ptr((*object).dlpi_name),
                &mut *all.cast::<Vec<PathBuf>>(),
            )
        };
        all.push(OsStr::from_bytes(name.to_bytes()).into());
        0
    }
    let mut all = Vec::<PathBuf>::new();
    // SAFETY: the callback only adds to the list.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut all).cast()) };
    let is_wanted = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.strip_prefix(stem)
            .is_some_and(|rest| rest.starts_with(['.', '-']))
    };
    all.iter()
        .filter(is_wanted)
        .find_map(|path| open_with(path, libc::RTLD_NOLOAD))
}

pub fn open(vendor: Vendor) -> Result<Library> {
    if vendor == Vendor::Cuda {
        let library = open_with("libcuda.so.1".as_ref(), 0);
        return library.context("cannot load libcuda.so.1; install NVIDIA's driver");
    }
    let names = [".7", ".6", "", ".5"].map(|version| PathBuf::from(format!("{HIP}.so{version}")));
    let rocm = std::env::var_os("ROCM_PATH").filter(|value| !value.is_empty());
    let rocm = rocm.map_or("/opt/rocm".into(), PathBuf::from);
    let in_rocm = names.each_ref().map(|name| rocm.join("lib").join(name));
    // A program's own version comes first: a second runtime would not know its modules.
    loaded(HIP)
        .or_else(|| {
            names
                .iter()
                .chain(&in_rocm)
                .find_map(|path| open_with(path, 0))
        })
        .context("cannot load libamdhip64.so; install ROCm, or set ROCM_PATH")
}
