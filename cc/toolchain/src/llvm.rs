//! An LLVM of the right major version, recognised by its file names alone.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cache;
use crate::environment::{folder_from_env, prefixes_on_path};

/// rustc's bitcode needs an LLVM of its own major version, so both must have this one.
pub const LLVM_MAJOR: u32 = 22;

const CACHE_NAME: &str = "llvm-22";
const PACKAGES: &[&str] = &["clang-22", "lld=22", "llvm-tools=22"];
const LIBRARY_FOLDERS: [&str; 2] = ["lib", "lib64"];

/// An installation of LLVM [`LLVM_MAJOR`] with clang, lld and the shared library.
#[derive(Clone, Debug)]
pub struct Llvm {
    root: PathBuf,
    library: PathBuf,
}

impl Llvm {
    /// Tries `$GPUC_LLVM`, then `recorded` (the folder that an installed gpuc was built with), the
    /// system and the cache. It starts no process, because the driver calls it on every run.
    pub fn find(recorded: Option<&Path>) -> Result<Llvm> {
        Self::search(recorded)?.with_context(|| {
            format!(
                "found no LLVM {LLVM_MAJOR} with clang, ld.lld and libLLVM. Set GPUC_LLVM to one, \
                 or install it (Debian: clang-{LLVM_MAJOR} lld-{LLVM_MAJOR} llvm-{LLVM_MAJOR}), \
                 or run `gpuc-cc --setup` to fetch it"
            )
        })
    }

    /// As [`Llvm::find`], but fetches the pinned LLVM where there is none.
    pub fn find_or_fetch() -> Result<Llvm> {
        if let Some(llvm) = Self::search(None)? {
            return Ok(llvm);
        }
        let root = cache::fetch(CACHE_NAME, PACKAGES)?;
        Self::open(&root).with_context(|| cache::damaged(&root))
    }

    /// The folder that holds `bin`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The C driver. For C++, give it `--driver-mode=g++`.
    pub fn clang(&self) -> PathBuf {
        self.tool("clang")
    }

    /// A program such as `ld.lld` or `llvm-objdump`.
    pub fn tool(&self, name: &str) -> PathBuf {
        // Where versions share a prefix, the plain name may belong to another one.
        let bin = self.root.join("bin");
        let versioned = bin.join(format!("{name}-{LLVM_MAJOR}"));
        if versioned.is_file() {
            versioned
        } else {
            bin.join(name)
        }
    }

    /// The shared libLLVM.
    pub fn library(&self) -> PathBuf {
        self.library.clone()
    }

    /// The folder that holds `llvm-c`: its own, or else a fetched one. Only the tests need it.
    pub fn headers(&self) -> Result<PathBuf> {
        let own = self.root.join("include");
        if own.join("llvm-c/Core.h").is_file() {
            return Ok(own);
        }
        Ok(cache::fetch("llvmdev-22", &["llvmdev=22"])?.join("include"))
    }

    fn search(recorded: Option<&Path>) -> Result<Option<Llvm>> {
        if let Some(root) = folder_from_env("GPUC_LLVM") {
            return Self::open(&root).map(Some).with_context(|| {
                format!("GPUC_LLVM does not name an LLVM {LLVM_MAJOR}; correct it or unset it")
            });
        }
        let versioned_clang = format!("clang-{LLVM_MAJOR}");
        let mut roots = recorded
            .map(Path::to_path_buf)
            .into_iter()
            .chain(prefixes_on_path(&versioned_clang))
            .chain(prefixes_on_path("clang"))
            .chain([PathBuf::from(format!("/usr/lib/llvm-{LLVM_MAJOR}"))])
            .chain(cache::fetched(CACHE_NAME, PACKAGES));
        Ok(roots.find_map(|root| Self::open(&root).ok()))
    }

    fn open(root: &Path) -> Result<Llvm> {
        let shown = root.display();
        ensure!(root.is_dir(), "{shown} is not a folder");
        let folders = LIBRARY_FOLDERS.map(|folder| root.join(folder));
        // Debian's /usr/lib/llvm-N links to the library only if the headers are installed too.
        let multiarch = root.with_file_name(format!("{ARCH}-linux-gnu"));
        let library = folders
            .iter()
            .chain([&multiarch])
            .find_map(|folder| shared_library(folder))
            .with_context(|| format!("{shown} has no lib/libLLVM.so.{LLVM_MAJOR}.*"))?;
        let llvm = Llvm {
            root: root.to_path_buf(),
            library,
        };
        for name in ["clang", "ld.lld"] {
            ensure!(llvm.tool(name).is_file(), "{shown} has no bin/{name}");
        }
        // The folder of clang's own headers is named after its version.
        let headers = format!("clang/{LLVM_MAJOR}");
        ensure!(
            folders.iter().any(|folder| folder.join(&headers).is_dir()),
            "{shown} has no lib/{headers}, so its clang is of another version"
        );
        Ok(llvm)
    }
}

fn shared_library(folder: &Path) -> Option<PathBuf> {
    let link = folder.join(format!("libLLVM-{LLVM_MAJOR}.so"));
    if link.is_file() {
        return Some(link);
    }
    let stem = format!("libLLVM.so.{LLVM_MAJOR}.");
    fs::read_dir(folder)
        .ok()?
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(&stem))
        .map(|entry| entry.path())
        .find(|path| path.is_file())
}
