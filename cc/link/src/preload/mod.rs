//! Libraries that clang is started with, to change what no flag can. Each source says what it does.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use gpuc_toolchain::{Llvm, Prefix, files, output_of};

const CONSTRUCTOR_KEYS: &str = "libgpuc_constructor_keys.so";
const COROUTINES: &str = "libgpuc_coroutines.so";
const NVIDIA_TARGET: &str = "libgpuc_nvidia_target.so";
const SOURCES: [(&str, &str); 3] = [
    (CONSTRUCTOR_KEYS, include_str!("constructor_keys.c")),
    (COROUTINES, include_str!("coroutines.c")),
    (NVIDIA_TARGET, include_str!("nvidia_target.c")),
];

fn folder(prefix: &Prefix) -> PathBuf {
    prefix.root().join("lib/gpuc/preload")
}

pub fn install(llvm: &Llvm, prefix: &Prefix) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    for (name, source) in SOURCES {
        fs::write(scratch.path().join("preload.c"), source)?;
        let mut clang = Command::new(llvm.clang());
        clang.current_dir(&scratch).stderr(Stdio::inherit());
        clang.args("--no-default-config -O2 -fPIC -shared -nostdlib preload.c".split(' '));
        clang.arg(format!("--ld-path={}", llvm.tool("ld.lld").display()));
        output_of(clang.args(["-o", name])).with_context(|| format!("{name} does not build"))?;
        files::copy(&scratch.path().join(name), &folder(prefix).join(name))?;
    }
    Ok(())
}

/// Only for a clang that runs no pass.
pub fn for_amd_cxx(front_end: &mut Command, prefix: &Prefix) {
    add(
        front_end,
        prefix,
        &format!("{CONSTRUCTOR_KEYS}:{COROUTINES}"),
    );
}

pub fn for_nvidia(clang: &mut Command, prefix: &Prefix) {
    add(clang, prefix, NVIDIA_TARGET);
}

/// `LD_PRELOAD` cannot hold a space, so it gets only the name.
fn add(clang: &mut Command, prefix: &Prefix, library: &str) {
    for (name, mut value) in [
        ("LD_LIBRARY_PATH", folder(prefix).into_os_string()),
        ("LD_PRELOAD", library.into()),
    ] {
        if let Some(old) = env::var_os(name).filter(|old| !old.is_empty()) {
            value.extend([":".into(), old]);
        }
        clang.env(name, value);
    }
}
