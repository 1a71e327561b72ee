//! Csmith's programs, which print a checksum of their global variables.

use std::ffi::OsString;

use anyhow::Result;
use fastrand::Rng;
use gpuc_toolchain::Csmith;

use super::folder::Folder;
use super::{Language, Sources};

/// One program in this many has Csmith's default size, which takes many times as long to build.
const DEFAULT_SIZE_ONE_IN: u32 = 200;

/// Writes the program for `seed` into `folder`.
pub fn write(csmith: &Csmith, seed: u64, folder: &Folder) -> Result<Sources> {
    let mut command = folder.command(csmith.program());
    command.args(["--seed", &seed.to_string(), "--no-argc", "-o", "main.c"]);
    let mut rng = Rng::with_seed(seed);
    if rng.u32(..DEFAULT_SIZE_ONE_IN) != 0 {
        for (option, range) in [
            ("--max-funcs", 2..=5),
            ("--max-block-depth", 2..=4),
            ("--max-block-size", 2..=4),
            ("--max-expr-complexity", 3..=8),
            ("--max-array-dim", 1..=3),
            ("--max-array-len-per-dim", 2..=5),
        ] {
            command.args([option, &rng.u32(range).to_string()]);
        }
    }
    folder.succeed(&mut command)?;
    let mut include = OsString::from("-I");
    include.push(csmith.include());
    Ok(Sources {
        language: Language::C,
        files: vec!["main.c".into()],
        flags: vec![include],
        threads: 1,
    })
}
