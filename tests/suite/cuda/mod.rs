//! CUDA and HIP sources. `tests/programs/cuda` has the ones that also run on a GPU.

mod building;
mod intrinsics;
mod reports;

fn example(name: &str) -> String {
    std::fs::read_to_string(gpuc_tests::workspace().join("examples/cuda").join(name)).unwrap()
}
