//! Builds `libgpuc_host` and its header.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gpuc_toolchain::Prefix;
use gpuc_toolchain::files::{copy, is_up_to_date};

use crate::workspace::{self, run};

/// Takes them from a build of the workspace's libraries.
pub fn install(messages: &[serde_json::Value], prefix: &Prefix) -> Result<()> {
    let generated = messages.iter().find_map(|message| {
        let is_ours = message["package_id"].as_str()?.contains("gpuc-host-c");
        message["out_dir"].as_str().filter(|_| is_ours)
    });
    let header = Path::new(generated.context("cargo has not built gpuc-host-c")?).join("host.h");
    copy(&header, &prefix.host_include().join("gpuc/host.h"))?;
    let lib = prefix.root().join("lib");
    let shared = workspace::binary("libgpuc_host_c.so");
    copy(&shared, &lib.join("libgpuc_host.so"))?;
    copy(&archive(&header)?, &lib.join("libgpuc_host.a"))
}

/// rustc's archive exports all of Rust's standard library, which would clash with any other Rust
/// library in a program. This one is a single object that exports only the header's functions.
fn archive(header: &Path) -> Result<PathBuf> {
    let (whole, object) = (
        workspace::binary("libgpuc_host_c.a"),
        workspace::binary("gpuc_host.o"),
    );
    let archive = workspace::binary("libgpuc_host.a");
    if is_up_to_date(&archive, std::slice::from_ref(&whole)) {
        return Ok(archive);
    }
    let header = fs::read_to_string(header)?;
    let before_parentheses = header
        .split('(')
        .filter_map(|it| it.rsplit([' ', '*']).next());
    let functions = before_parentheses.filter(|word| word.starts_with("gpuc_"));

    let mut link = Command::new("ld");
    link.args(["-r", "--gc-sections", "--force-group-allocation", "-S"]);
    link.args(functions.map(|name| format!("--undefined={name}")));
    run(link.arg(whole).arg("-o").arg(&object))?;
    let mut hide = Command::new("objcopy");
    hide.args(["--wildcard", "--keep-global-symbol=gpuc_*"]);
    run(hide
        .args(["--remove-section=.llvm*", "--strip-unneeded"])
        .arg(&object))?;
    run(Command::new("ar").arg("rcs").args([&archive, &object]))?;
    Ok(archive)
}
