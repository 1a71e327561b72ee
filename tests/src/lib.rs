//! The end-to-end tests, as a kit that needs no compiler to run.
//!
//! Each file in `programs/` says in its comments how it is built and run: see [`program`].
//!
//! From the bottom up: `program`, `disassembly`, `amd`, `half_bits`, `math_bits`, `verify`, `hang`, `witness`, `check`,
//! `prebuild`, `host_program`, `build`, `order`, `report`, `runner`, `fences`, `planted` and `generate`.

mod amd;
pub mod build;
pub mod check;
pub mod disassembly;
pub mod fences;
pub mod generate;
mod half_bits;
mod hang;
pub mod host_program;
mod math_bits;
pub mod order;
pub mod planted;
pub mod prebuild;
pub mod program;
pub mod report;
pub mod runner;
pub mod verify;
mod witness;

use std::path::{Path, PathBuf};

/// A folder with the loader, and the built test and benchmark programs beside their sources.
#[derive(Clone)]
pub struct Kit(pub PathBuf);

impl Kit {
    pub fn loader(&self) -> PathBuf {
        self.prefix().join("bin/gpu-loader")
    }

    /// An image that does nothing.
    pub fn probe(&self) -> PathBuf {
        self.0.join("probe.elf")
    }

    /// The file that names the chip of the kit's cubins and peers, if it has any.
    fn arch_file(&self) -> PathBuf {
        self.0.join("arch")
    }

    pub fn arch(&self) -> Option<String> {
        std::fs::read_to_string(self.arch_file()).ok()
    }

    pub fn prefix(&self) -> PathBuf {
        self.0.join("prefix")
    }

    pub fn tests(&self) -> PathBuf {
        self.0.join("tests")
    }

    pub fn benchmarks(&self) -> PathBuf {
        self.0.join("bench")
    }
}

/// The checkout that this was built from.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("this crate is in the workspace")
}
