//! The program behind `cargo xtask generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use gpuc_tests::generate::{self, Kind, Settings};
use gpuc_toolchain::Prefix;

/// Builds random programs with gpuc and with the host's compiler, and compares their output.
#[derive(Parser)]
#[command(bin_name = "cargo xtask generate")]
struct Arguments {
    /// The installed gpuc to test
    #[arg(long, value_name = "DIR")]
    prefix: PathBuf,
    /// Where programs are built, and kept if they fail
    #[arg(long, value_name = "DIR")]
    folder: PathBuf,
    #[arg(default_values = ["csmith", "signatures", "control"])]
    kinds: Vec<Kind>,
    #[command(flatten)]
    settings: Settings,
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let (prefix, mut status) = (Prefix::new(arguments.prefix), ExitCode::SUCCESS);
    for kind in arguments.kinds {
        let summary = generate::run(&prefix, &arguments.folder, kind, arguments.settings)?;
        println!("{kind}: {summary}");
        if !summary.failed.is_empty() {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
