//! The simulator's `libamdhip64`, and what runs on it: HIP programs, the host library and the loader's
//! `hip` back end.

mod attach;
mod headers;
mod loader;
mod programs;
mod third_party;

use crate::attach::simulated::{self, Ran};
use crate::offload::toolchains::{clang_for_amd, quoted};
use crate::tools::{Folder, prefix};

/// clang as `hipcc` runs it, for these chips.
fn hipcc(chips: &str) -> String {
    let narrow =
        "-Xarch_gfx1100 -U__AMDGCN_WAVEFRONT_SIZE -Xarch_gfx1100 -D__AMDGCN_WAVEFRONT_SIZE=32";
    let clang = clang_for_amd();
    format!("{clang} {narrow} --driver-mode=g++ --hip-link --offload-arch={chips} -O2")
}

/// The simulator's library for a major version.
fn library(release: u32) -> String {
    quoted(simulated::folder().join(format!("libamdhip64.so.{release}")))
}

/// The flags that link the host library.
fn host_library() -> String {
    format!("-L {} -lgpuc_host", quoted(prefix().root().join("lib")))
}

/// Runs a line with no loader around it, with these settings of the simulator's.
fn run(folder: &Folder, settings: serde_json::Value, line: &str) -> Ran {
    let mut command = simulated::command(folder, &format!("env {line}"));
    command.env_remove("GPUC_BACKEND");
    Ran::of(command.envs([simulated::settings(settings)]))
}
