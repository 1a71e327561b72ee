//! What an answered host call costs the device, as `cargo xtask bench host-call-cost` counts it.

use gpuc_bench::{Context, call_instructions};

use crate::tools::{Folder, prefix};

#[test]
fn a_full_warps_call_of_8_bytes_takes_at_most_150_instructions() {
    let source = include_str!("../../bench/programs/host_call.c");
    let folder = Folder::with(&[("host_call.c", source)]);
    folder.succeed("gpuc-cc -O2 host_call.c -o host_call.c.0.elf");
    let context = Context::new(prefix().tool("gpu-loader"), folder.path(""), "sim".into()).unwrap();
    for (bytes, most) in [(8, 150.0), (64, 420.0)] {
        let count = call_instructions(&context, bytes).unwrap();
        assert!((50.0..=most).contains(&count), "{bytes} bytes: {count}");
    }
}
