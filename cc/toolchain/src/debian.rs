//! Debian's packages, for what conda-forge lacks.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{cache, output_of};

#[derive(Clone, Copy)]
pub enum Release {
    /// The machine's own, whose programs run with its libraries.
    Own,
    /// On Debian 12, its mirror is asked for Debian 13's packages.
    AtLeast13,
}

/// Unpacks what the packages have in `/usr` as the folder `to`, without their dependencies.
///
/// With package lists of its own, apt needs no root and changes nothing on the system.
pub fn unpack(packages: &[&str], release: Release, scratch_in: &Path, to: &Path) -> Result<()> {
    eprintln!(
        "gpuc: fetching {} into {}",
        packages.join(" "),
        to.display()
    );
    let scratch = tempfile::tempdir_in(scratch_in)?;
    fs::create_dir_all(scratch.path().join("lists/partial"))?;
    let run = |command: &mut Command| output_of(command.current_dir(&scratch));
    let sources = match release {
        Release::Own => Vec::new(),
        Release::AtLeast13 => {
            let mut mirrors = Command::new("apt-get");
            mirrors.args(["indextargets", "--no-release-info", "Release: bookworm"]);
            run(mirrors.args(["--format", "deb $(REPO_URI) trixie main"]))?
        }
    };
    fs::write(scratch.path().join("sources.list"), &sources)?;
    let apt = || {
        let mut apt = Command::new("apt-get");
        let mut places = vec![("-oDir::State::Lists=", "lists"), ("-oDir::Cache=", "")];
        if !sources.is_empty() {
            places.push(("-oDir::Etc::SourceList=", "sources.list"));
            places.push(("-oDir::Etc::SourceParts=", "lists/partial"));
        }
        for (option, folder) in places {
            let mut option = OsString::from(option);
            option.push(scratch.path().join(folder));
            apt.arg(option);
        }
        apt
    };
    run(apt().arg("update"))?;
    run(apt().arg("download").args(packages))?;
    let files = fs::read_dir(&scratch)?.flatten().map(|entry| entry.path());
    let files: Vec<_> = files
        .filter(|file| file.extension() == Some("deb".as_ref()))
        .collect();
    ensure!(
        files.len() == packages.len(),
        "apt-get has left out a package"
    );
    for file in files {
        run(Command::new("dpkg-deb").arg("-x").arg(file).arg("files"))?;
    }
    match fs::rename(scratch.path().join("files/usr"), to) {
        // Another process was first.
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(()),
        result => Ok(result?),
    }
}

/// The `/usr` of packages that need no others, fetched once into the cache.
pub fn fetch(packages: &[&str]) -> Result<PathBuf> {
    let folder = cache::fill_once(packages[0], &packages.join("\n"), |folder, _| {
        fs::create_dir(folder)?;
        unpack(packages, Release::Own, folder, &folder.join("usr"))
    })?;
    Ok(folder.join("usr"))
}
