//! Files from PyPI's wheels, for what neither conda-forge nor Debian has in a small package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{cache, output_of};

/// Takes a wheel, a folder, and the starts of the names to unpack there.
const UNPACK: &str = "\
import sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
wheel.extractall(sys.argv[2], [it for it in wheel.namelist() if it.startswith(tuple(sys.argv[3:]))])";

/// One file of a release, whatever this machine's platform is.
pub(super) struct Wheel {
    /// As in `name==1.0`.
    pub release: &'static str,
    pub platform: &'static str,
    pub sha256: &'static str,
}

/// Unpacks some folders of a wheel into the cache folder `name`, once. Nothing in it is run.
pub(super) fn fetch(name: &str, wheel: &Wheel, folders: &[&str]) -> Result<PathBuf> {
    let requirement = format!("{} --hash=sha256:{}\n", wheel.release, wheel.sha256);
    let listing = format!("{requirement}{}\n", folders.join("\n"));
    cache::fill_once(name, &listing, |to, _| {
        let python = python_with_pip()?;
        let (release, shown) = (wheel.release, to.display());
        eprintln!("gpuc: fetching {release} from PyPI into {shown}");
        fs::create_dir(to)?;
        let scratch = tempfile::tempdir_in(to)?;
        fs::write(scratch.path().join("wanted.txt"), &requirement)?;
        let mut pip = Command::new(&python);
        pip.args("-m pip download --no-deps --only-binary=:all: --require-hashes".split(' '));
        pip.args(["-r", "wanted.txt", "--dest=wheels", "--platform"]);
        output_of(pip.arg(wheel.platform).current_dir(&scratch))?;
        for file in fs::read_dir(scratch.path().join("wheels"))? {
            let mut unpack = Command::new(&python);
            unpack.args(["-c", UNPACK]).arg(file?.path()).arg(to);
            output_of(unpack.args(folders))?;
        }
        Ok(())
    })
}

/// The machine's own, which knows its mirrors, or else conda-forge's.
fn python_with_pip() -> Result<PathBuf> {
    let own = Path::new("python3");
    match output_of(Command::new(own).args(["-m", "pip", "--version"])) {
        Ok(_) => Ok(own.into()),
        Err(_) => Ok(cache::fetch("pip", &["pip"])?.join("bin").join(own)),
    }
}
