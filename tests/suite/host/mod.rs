//! `gpu-loader --host` and its libraries. The programs that also run on a GPU are in
//! `tests/programs/host`.

mod code;
pub mod headers;
pub mod process;
mod projects;

use std::path::PathBuf;

use crate::attach::simulated::Ran;
use crate::tools::Folder;

/// The toolkit of the release before ours.
fn cuda_12() -> PathBuf {
    let packages = [
        "cuda-version=12.9",
        "cuda-nvcc-tools",
        "cuda-nvcc-impl",
        "cuda-cudart-dev",
        "cuda-driver-dev",
    ];
    gpuc_toolchain::fetch("cuda-12.9", &packages).unwrap()
}

pub fn host(folder: &Folder, arguments: &str) -> Ran {
    let mut command = folder.command(&format!(
        "timeout -s KILL 200 gpu-loader --host {arguments}"
    ));
    Ran::of(command.env_remove("LD_LIBRARY_PATH"))
}
