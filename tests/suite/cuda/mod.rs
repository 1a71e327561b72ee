//! CUDA and HIP sources. `tests/programs/cuda` has the ones that also run on a GPU.

mod building;
mod intrinsics;
mod reports;

use gpuc_toolchain::Cuda;

use crate::tools::Folder;

#[track_caller]
fn nvcc(folder: &Folder, arguments: &str) {
    let nvcc = Cuda::find_or_fetch().unwrap().tool("nvcc");
    folder.succeed(&format!("'{}' {arguments}", nvcc.display()));
}

fn example(name: &str) -> String {
    std::fs::read_to_string(gpuc_tests::workspace().join("examples/cuda").join(name)).unwrap()
}
