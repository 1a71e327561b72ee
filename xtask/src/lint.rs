//! Formatting, the layers of modules, and clippy.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{DependencyKind, MetadataCommand};
use gpuc_library::device_cargo;
use gpuc_toolchain::Rust;

use crate::workspace::{self, cargo, run};
use crate::{fuzz, layers};

const PAGE: &str = "docs/architecture.md";
const DENY: [&str; 3] = ["--", "-D", "warnings"];
/// It is a workspace of its own.
const FETCHER: [&str; 2] = ["--manifest-path", "cc/fetch/Cargo.toml"];

pub fn check_all() -> Result<()> {
    for packages in [&["--all"][..], &FETCHER, &fuzz::MANIFEST] {
        run(Command::new(cargo("fmt").get_program())
            .current_dir(workspace::root())
            .args(["fmt", "--check"])
            .args(packages))?;
    }
    check_layers()?;
    run(cargo("clippy")
        .args(["--workspace", "--all-targets"])
        .args(DENY))?;
    let rust = Rust::find_or_fetch()?;
    run(device_cargo(
        &rust,
        workspace::root(),
        &workspace::device_target(),
        "clippy",
    )
    .args(DENY))?;
    for manifest in [FETCHER, fuzz::MANIFEST] {
        // Not in the release profile, where the dependencies' C code takes far longer to build.
        run(Command::new(cargo("clippy").get_program())
            .current_dir(workspace::root())
            .arg("clippy")
            .args(manifest)
            .arg("--target-dir")
            .arg(workspace::target())
            .args(DENY))?;
    }
    Ok(())
}

/// Checks the modules of each library and program, and the crates against the architecture page.
fn check_layers() -> Result<()> {
    let metadata = MetadataCommand::new()
        .current_dir(workspace::root())
        .no_deps()
        .exec()?;
    let page = fs::read_to_string(workspace::root().join(PAGE))?;
    let section = page.split("\n## ").find(|it| it.starts_with("Crates"));
    let rows = Vec::from_iter(
        section
            .unwrap_or_default()
            .lines()
            .filter(|line| line.starts_with("| `")),
    );
    let quoted = |folder: &Utf8Path| {
        let folder = folder.strip_prefix(&metadata.workspace_root);
        format!("`{}`", folder.expect("it is in the workspace"))
    };
    let mut faults = Vec::new();
    for package in &metadata.packages {
        for target in package.targets.iter().filter(|target| !target.is_test()) {
            faults.extend(layers::faults(target.src_path.as_std_path())?);
        }
        let folder = quoted(package.manifest_path.parent().expect("it is a file"));
        let normal = (package.dependencies.iter()).filter(|it| it.kind == DependencyKind::Normal);
        let mut uses = Vec::from_iter(normal.filter_map(|it| it.path.as_deref()));
        uses.sort_by_key(|folder| folder.as_str());
        let uses = Vec::from_iter(uses.into_iter().map(quoted)).join(", ");
        let is_row = |row: &&str| {
            let cells = Vec::from_iter(row.split('|').map(str::trim));
            matches!(cells[..], [_, own, _, others, _] if own == folder && others == uses)
        };
        if !rows.iter().any(is_row) {
            faults.push(format!("{PAGE} lacks the row | {folder} | ... | {uses} |"));
        }
    }
    if rows.len() > metadata.packages.len() {
        faults.push(format!("{PAGE} lists more crates than there are"));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
