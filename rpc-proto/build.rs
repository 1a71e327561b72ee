//! Sets `cfg(gpu)`, for this crate and for the device library.

fn main() {
    println!("cargo::rerun-if-env-changed=CARGO_CFG_TARGET_ARCH");
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    let arch = std::env::var("CARGO_CFG_TARGET_ARCH").expect("cargo names the target");
    if matches!(arch.as_str(), "nvptx64" | "amdgpu") {
        println!("cargo::rustc-cfg=gpu");
    }
}
