//! The layout of an installed gpuc.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A folder with `bin`, `include` and `lib`. It can be moved.
#[derive(Clone, Debug)]
pub struct Prefix(PathBuf);

impl Prefix {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.0.join("bin").join(name)
    }

    /// The device's C library. It has a folder of its own, because a host compiler that found it
    /// would take it for the system's.
    pub fn include(&self) -> PathBuf {
        self.host_include().join("gpuc-device")
    }

    /// libc++'s headers, unchanged. Those in `c++` below [`Prefix::include`] configure them.
    pub fn libcxx(&self) -> PathBuf {
        self.host_include().join("gpuc-libc++")
    }

    /// What puts the device's headers on clang's path. libc++ wraps the C headers, so it must come
    /// before them, which it cannot if they are named with `-isystem`.
    pub fn include_flags(&self) -> Vec<OsString> {
        let mut flags = Vec::new();
        for folder in [self.include().join("c++"), self.libcxx(), self.include()] {
            flags.extend(["-cxx-isystem".into(), folder.into()]);
        }
        flags.extend(["-Xclang", "-c-isystem", "-Xclang"].map(OsString::from));
        flags.push(self.include().into());
        flags
    }

    /// What host and offload programs put on their include path.
    pub fn host_include(&self) -> PathBuf {
        self.0.join("include")
    }

    pub fn library(&self) -> PathBuf {
        self.0.join("lib/libgpuc.a")
    }

    /// libc++'s binary library, which only `gpuc-cc` can link.
    pub fn cxx_library(&self) -> PathBuf {
        self.0.join("lib/gpuc/libc++.o")
    }

    /// The folder of the toolchain file.
    pub fn cmake(&self) -> PathBuf {
        self.0.join("lib/cmake/gpuc")
    }

    /// The folder of the libraries that `gpu-loader --host` gives a program.
    pub fn simulated_driver(&self) -> PathBuf {
        self.0.join("lib/gpuc/sim")
    }

    /// A link to the LLVM that the library was built with.
    pub fn llvm_link(&self) -> PathBuf {
        self.0.join("lib/gpuc/llvm")
    }
}
