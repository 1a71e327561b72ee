//! The CUDA programs that the benchmarks run, and the ways in which nvcc builds them.

use std::path::{Path, PathBuf};
use std::process::Command;

use gpuc_toolchain::Cuda;

/// A way to build a CUDA program.
pub struct Route {
    pub name: &'static str,
    extension: &'static str,
    flags: &'static str,
}

pub const CUDA: Route = Route {
    name: "CUDA",
    extension: "plain",
    flags: "",
};

pub const ROUTES: [Route; 3] = [
    CUDA,
    Route {
        name: "gpuc/printf.h",
        extension: "header",
        flags: "-include gpuc/printf.h -lgpuc_host",
    },
    Route {
        name: "libgpuc_nvcc.a",
        extension: "library",
        flags: "-include gpuc/libc.h -rdc=true -lgpuc_nvcc -lgpuc_host",
    },
];

/// The sources and routes that a kit for a GPU carries already built.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Route)> {
    let sources: [(_, &[Route]); _] = [
        ("heap_rate.cu", &[CUDA]),
        ("printf_lines.cu", &ROUTES),
        ("last_words.cu", &ROUTES),
    ];
    (sources.into_iter()).flat_map(|(source, routes)| routes.iter().map(move |it| (source, it)))
}

impl Route {
    pub fn program(&self, folder: &Path, source: &str) -> PathBuf {
        folder.join(format!("{source}.{}", self.extension))
    }

    /// The command lacks its output, and the path on which the program finds `libgpuc_host.so`.
    pub fn nvcc(&self, cuda: &Cuda, source: &Path, prefix: &Path, arch: &str) -> Command {
        let mut nvcc = cuda.nvcc();
        nvcc.args(["-O3", "-arch", arch]).arg(source);
        nvcc.args(self.flags.split_whitespace());
        nvcc.arg("-I").arg(prefix.join("include"));
        nvcc.arg("-L").arg(prefix.join("lib"));
        nvcc
    }
}
