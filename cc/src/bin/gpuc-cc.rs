//! `gpuc-cc`, which is also `gpuc-c++` when it is started under that name.

use gpuc_cc::setup::Sources;
use include_dir::include_dir;

/// They are here, and not in the crate's library, so that a change to them rebuilds only this file.
static SOURCES: Sources = Sources {
    manifest: include_str!("../../../Cargo.toml"),
    lock: include_str!("../../../Cargo.lock"),
    folders: &[
        ("cc/cmake", include_dir!("$CARGO_MANIFEST_DIR/cmake")),
        ("device", include_dir!("$CARGO_MANIFEST_DIR/../device")),
        (
            "offload/src",
            include_dir!("$CARGO_MANIFEST_DIR/../offload/src"),
        ),
        (
            "rpc-proto",
            include_dir!("$CARGO_MANIFEST_DIR/../rpc-proto"),
        ),
    ],
};

fn main() -> std::process::ExitCode {
    gpuc_cc::driver::main(&SOURCES)
}
