//! Csmith, which writes random C programs. Only the tests need it.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::debian;
use crate::environment::prefixes_on_path;

const PACKAGES: [&str; 2] = ["csmith", "libcsmith-dev"];

#[derive(Clone, Debug)]
pub struct Csmith {
    root: PathBuf,
}

impl Csmith {
    /// Takes one that is on the `PATH` and has its headers, and otherwise fetches it through apt.
    pub fn find_or_fetch() -> Result<Self> {
        let mut installed = prefixes_on_path("csmith").map(|root| Self { root });
        if let Some(csmith) = installed.find(|it| it.include().join("csmith.h").is_file()) {
            return Ok(csmith);
        }
        let root =
            debian::fetch(&PACKAGES).context("cannot fetch Csmith; install it with its headers")?;
        Ok(Self { root })
    }

    pub fn program(&self) -> PathBuf {
        self.root.join("bin/csmith")
    }

    /// The folder that holds `csmith.h`.
    pub fn include(&self) -> PathBuf {
        self.root.join("include/csmith")
    }
}
