//! Mutation tests of the library's fences.

use std::process::Command;

use anyhow::Result;
use gpuc_library as library;
use gpuc_toolchain::{Llvm, Rust, files};

use crate::{install, workspace};

pub fn mutate(filters: &[String]) -> Result<()> {
    let folder = workspace::target().join("fences");
    // Source lines are what tells one fence from another in the PTX.
    let (llvm, rust) = (
        Llvm::find_or_fetch()?,
        Rust::find_or_fetch()?.with_line_tables(),
    );
    let archive = library::build(&rust, &llvm, workspace::root(), &folder.join("device"))?;
    let prefix = install::install(&folder.join("prefix"))?;
    files::copy(&archive, &prefix.library())?;
    workspace::build(&["gpuc-kit"])?;
    let mut kit = Command::new(workspace::binary("gpuc-kit"));
    kit.arg("fences").args([prefix.root(), &folder.join("kit")]);
    workspace::run(kit.args(filters))
}
