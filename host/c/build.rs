//! Generates `gpuc/host.h`. The install takes it from the build folder that cargo reports.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libgpuc_host.so");
    let config = cbindgen::Config::from_file("cbindgen.toml").expect("the settings are valid");
    let builder = cbindgen::Builder::new().with_config(config);
    let header = builder.with_src("src/lib.rs").generate();
    let folder = std::env::var_os("OUT_DIR").expect("cargo runs this");
    (header.expect("the interface is one that C can spell"))
        .write_to_file(Path::new(&folder).join("host.h"));
}
