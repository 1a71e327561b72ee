//! The toolchains that users link gpuc with. Only the tests need them.

use std::env::consts::ARCH;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::environment::folder_from_env;
use crate::{Cuda, LLVM_MAJOR, cache, debian};

/// conda-forge has HIP's runtime without its headers.
const DEBIAN_HEADERS: &str = "libamdhip64-dev";

/// HIP's headers and runtime, and AMD's device libraries.
#[derive(Clone, Debug)]
pub struct Hip {
    runtime: PathBuf,
    /// Has `include/hip` and `share/hip/version`.
    root: PathBuf,
}

impl Hip {
    /// The headers are those of `$ROCM_PATH` or `/opt/rocm`, and otherwise come through apt.
    pub fn fetch() -> Result<Self> {
        let runtime = cache::fetch("hip-6.3", &["hip-runtime-amd=6.3", "rocm-device-libs=6.4"])?;
        let unpacked = runtime.join("debian");
        let installed = folder_from_env("ROCM_PATH").into_iter();
        let root = installed
            .chain(["/opt/rocm".into(), unpacked.clone()])
            .find(|root| root.join("include/hip/hip_runtime_api.h").is_file());
        if root.is_none() {
            // Debian 12's headers lack calls that we make.
            let release = debian::Release::AtLeast13;
            debian::unpack(&[DEBIAN_HEADERS], release, &runtime, &unpacked).with_context(|| {
                format!("cannot fetch {DEBIAN_HEADERS}; set ROCM_PATH to a ROCm with HIP's headers")
            })?;
        }
        let root = root.unwrap_or(unpacked);
        Ok(Self { runtime, root })
    }

    /// What clang takes as `--rocm-path`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that holds `hip/hip_runtime_api.h`.
    pub fn include(&self) -> PathBuf {
        self.root.join("include")
    }

    /// The folder that holds `libamdhip64.so`.
    pub fn libraries(&self) -> PathBuf {
        self.runtime.join("lib")
    }

    /// The folder with the headers of rocPRIM, hipCUB and rocThrust, which it fetches through apt.
    pub fn algorithms(&self) -> Result<PathBuf> {
        let unpacked = self.runtime.join("algorithms");
        if !unpacked.exists() {
            let packages = ["librocprim-dev", "libhipcub-dev", "librocthrust-dev"];
            debian::unpack(
                &packages,
                debian::Release::AtLeast13,
                &self.runtime,
                &unpacked,
            )?;
        }
        Ok(unpacked.join("include"))
    }

    /// The folder that holds `ocml.bc` and `ockl.bc`.
    pub fn device_libraries(&self) -> PathBuf {
        self.runtime.join("lib/amdgcn/bitcode")
    }
}

/// The folder that holds NVRTC's `include` and `lib`.
pub fn nvrtc() -> Result<PathBuf> {
    let prefix = cache::fetch("nvrtc-13.0", &["cuda-version=13.0", "cuda-nvrtc-dev"])?;
    Ok(prefix.join(format!("targets/{ARCH}-linux")))
}

/// A clang with its offload linkers, OpenMP's header, and the header of cuRAND that its CUDA mode
/// includes.
#[derive(Clone, Debug)]
pub struct OffloadClang(PathBuf);

impl OffloadClang {
    pub fn fetch() -> Result<Self> {
        // Unless it is pinned, `clang-tools` takes a later libclang, and a second LLVM with it.
        let packages = [
            "clang-22",
            "lld=22",
            "llvm-tools=22",
            "clang-tools=22",
            "libclang13=22",
            "llvm-openmp=22",
            "cuda-version=13.0",
            "libcurand-dev",
        ];
        let clang = Self(cache::fetch("offload-22", &packages)?);
        // The offload linker runs clang by its plain name, which that package does not have.
        match symlink(clang.clang(), clang.0.join("bin/clang")) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error.into()),
            _ => Ok(clang),
        }
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// What its CUDA mode needs in order to find a toolkit's headers.
    pub fn cuda_flags(&self, cuda: &Cuda) -> Vec<OsString> {
        // In conda's layout, the folder that clang expects is not the toolkit's root.
        let include = cuda.include();
        let toolkit = include.ancestors().find(|it| it.join("nvvm").exists());
        let mut path = OsString::from("--cuda-path=");
        path.push(toolkit.expect("a toolkit has libdevice"));
        let curand = self.0.join(format!("targets/{ARCH}-linux/include"));
        let quiet = "-Wno-unknown-cuda-version".into();
        vec![path, "-idirafter".into(), curand.into(), quiet]
    }

    /// The C driver. For C++, give it `--driver-mode=g++`.
    pub fn clang(&self) -> PathBuf {
        self.0.join(format!("bin/clang-{LLVM_MAJOR}"))
    }
}
