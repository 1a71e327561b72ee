//! NVIDIA's tools, for checks and as peers. Nothing needs them to build or to run.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cache;
use crate::environment::{folder_from_env, prefixes_on_path};

const CACHE_NAME: &str = "cuda-13.0";
const PACKAGES: &[&str] = &[
    "cuda-version=13.0",
    "cuda-nvcc-tools",
    "cuda-nvcc-impl",
    "cuda-cudart-dev",
    "cuda-cudart-static",
    "cuda-driver-dev",
    "cuda-nvvm-impl",
    "cuda-nvdisasm",
    "cuda-cuobjdump",
];
const TOOLS: [&str; 4] = ["nvcc", "ptxas", "nvdisasm", "cuobjdump"];

/// A CUDA toolkit, in NVIDIA's layout or in conda's.
#[derive(Clone, Debug)]
pub struct Cuda {
    root: PathBuf,
}

impl Cuda {
    /// Tries `$GPUC_CUDA`, then the cache, `nvcc` on the `PATH` and `/usr/local/cuda`. A bad
    /// `$GPUC_CUDA` is reported on stderr, and no other toolkit takes its place.
    pub fn find() -> Option<Cuda> {
        Self::search()
            .inspect_err(|error| eprintln!("gpuc: {error:#}"))
            .ok()?
    }

    /// As [`Cuda::find`], but fetches the pinned toolkit where there is none.
    pub fn find_or_fetch() -> Result<Cuda> {
        if let Some(cuda) = Self::search()? {
            return Ok(cuda);
        }
        let root = cache::fetch(CACHE_NAME, PACKAGES)?;
        Self::open(&root).with_context(|| cache::damaged(&root))
    }

    /// A program such as `ptxas`, `nvdisasm` or `cuobjdump`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.root.join("bin").join(name)
    }

    /// The folder that holds `cuda.h`.
    pub fn include(&self) -> PathBuf {
        let target = format!("targets/{}-linux/include", std::env::consts::ARCH);
        self.root.join(target)
    }

    /// NVIDIA's math library, as bitcode.
    pub fn libdevice(&self) -> PathBuf {
        self.root.join("nvvm/libdevice/libdevice.10.bc")
    }

    /// nvcc, ready to compile and link a host program with the system's C++ compiler.
    pub fn nvcc(&self) -> Command {
        Command::new(self.tool("nvcc"))
    }

    fn search() -> Result<Option<Cuda>> {
        if let Some(root) = folder_from_env("GPUC_CUDA") {
            return Self::open(&root)
                .map(Some)
                .context("GPUC_CUDA does not name a CUDA toolkit; correct it or unset it");
        }
        let mut roots = cache::fetched(CACHE_NAME, PACKAGES)
            .into_iter()
            .chain(prefixes_on_path("nvcc"))
            .chain([PathBuf::from("/usr/local/cuda")]);
        Ok(roots.find_map(|root| Self::open(&root).ok()))
    }

    fn open(root: &Path) -> Result<Cuda> {
        let cuda = Cuda {
            root: root.to_path_buf(),
        };
        for file in TOOLS
            .map(|name| cuda.tool(name))
            .into_iter()
            .chain([cuda.libdevice()])
        {
            ensure!(file.is_file(), "{} is missing", file.display());
        }
        Ok(cuda)
    }
}
