//! The end-to-end tests and the benchmarks, which always run from a kit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use gpuc_toolchain::files;

use crate::install;
use crate::workspace::{self, cargo, run};

const FOLDER: &str = "gpu-kit";

/// What `cargo xtask test` runs of the kit. The other benchmarks have no threshold, so they cannot fail.
const CHECKS: [&str; 2] = ["tests/", "bench/soak"];

/// Builds a kit of the programs whose names contain one of `filters`, and returns its one command.
/// `chips` is `none`, `shared` or `every`, as `gpuc_tests::build::Chips` describes.
fn build(filters: &[&str], chips: &str) -> Result<PathBuf> {
    Ok(build_with(&[filters, &["--chips", chips]].concat())?.join("gpuc-kit"))
}

/// Returns the kit's folder.
fn build_with(arguments: &[&str]) -> Result<PathBuf> {
    let prefix = install::stage()?;
    workspace::build(&["gpuc-kit"])?;
    let kit = workspace::target().join(FOLDER);
    let mut builder = Command::new(workspace::binary("gpuc-kit"));
    builder.arg("build").args([prefix.root(), &kit]);
    run(builder.args(arguments)).map(|()| kit)
}

/// Builds a kit for one GPU, and packs it.
pub fn pack(arch: &str, filters: &[String]) -> Result<()> {
    let mut arguments = vec!["--arch", arch];
    arguments.extend(filters.iter().map(String::as_str));
    let kit = build_with(&arguments)?;
    let tarball = kit.with_extension("tar.gz");
    let mut tar = Command::new("tar");
    tar.args(["--create", "--gzip", "--owner=0", "--group=0", "--file"]);
    run(tar
        .arg(&tarball)
        .arg(FOLDER)
        .current_dir(workspace::target()))?;

    let mebibytes = |file: &PathBuf| Ok(file.metadata()?.len() as f64 / f64::from(1 << 20));
    let unpacked: Result<f64> = files::below(&kit)?.iter().map(mebibytes).sum();
    println!(
        "{} has {:.1} MiB, and {:.1} MiB unpacked. On a machine with an {arch} GPU:\n\
         tar xf {FOLDER}.tar.gz && {FOLDER}/gpuc-kit",
        tarball.display(),
        mebibytes(&tarball)?,
        unpacked?
    );
    Ok(())
}

/// The same with code for a list of AMD chips, if there is one.
fn build_for(filter: &str, amd_chips: Option<&str>) -> Result<PathBuf> {
    let mut arguments = vec![filter];
    arguments.extend(amd_chips.into_iter().flat_map(|chips| ["--amd", chips]));
    Ok(build_with(&arguments)?.join("gpuc-kit"))
}

/// Runs the test programs whose names contain `filter` in the simulator.
pub fn test_programs(filter: &str, every_chip: bool, amd_chips: Option<&str>) -> Result<()> {
    let kit = match every_chip {
        true => build(&[filter], "every")?,
        false => build_for(filter, amd_chips)?,
    };
    run(Command::new(kit).args(["--backend", "sim", "tests/"]))
}

/// Runs the crates' own tests, and then the kit's in the simulator.
pub fn test_all(every_chip: bool) -> Result<()> {
    let kit = build(&CHECKS, if every_chip { "every" } else { "shared" })?;
    crate::dist::pack()?;
    run(cargo("test").args(["--workspace", "--no-fail-fast"]))?;
    let sample = (!every_chip).then_some("--sample");
    run(Command::new(kit)
        .args(["--backend", "sim"])
        .args(sample)
        .args(CHECKS))
}

pub fn bench(filter: &str) -> Result<()> {
    let mut kit = Command::new(build(&["bench/"], "none")?);
    let mut path = workspace::target().join("prefix/bin:").into_os_string();
    path.extend(std::env::var_os("PATH"));
    run(kit.env("PATH", path).arg(format!("bench/{filter}")))
}

pub fn soak(options: &[String]) -> Result<()> {
    let mut words = options.iter().flat_map(|it| it.split('='));
    let chip = words.find(|&it| it == "--chip").and(words.next());
    run(Command::new(build_for(
        "bench/soak",
        chip.filter(|it| it.starts_with("gfx")),
    )?)
    .arg("soak")
    .args(options))
}

pub fn plant_faults(filters: &[String]) -> Result<()> {
    let prefix = install::stage()?;
    workspace::build(&["gpuc-kit"])?;
    let mut kit = Command::new(workspace::binary("gpuc-kit"));
    run(kit.arg("faults").arg(prefix.root()).args(filters))
}
