//! Builds and runs the examples, showing the commands that a user would type.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use gpuc_toolchain::Prefix;

use crate::install;
use crate::workspace::{self, run};

/// Each example, with the loader's options for it.
const EXAMPLES: &[(&str, &str)] = &[
    ("hello.c", "--threads 4 --blocks 2"),
    ("collatz.c", "--threads 256 --blocks 16"),
    ("waves.c", "--threads 128 --blocks 16"),
    ("vector_test.cpp", ""),
];
/// The most lines of an example's output that are shown.
const SHOWN_LINES: usize = 24;

pub fn run_examples(prefix: Option<PathBuf>) -> Result<()> {
    let prefix = match prefix {
        Some(root) => Prefix::new(std::path::absolute(root)?),
        None => install::stage()?,
    };
    let folder = workspace::target().join("examples");
    std::fs::create_dir_all(&folder)?;
    for (source, options) in EXAMPLES {
        let (name, extension) = source.split_once('.').expect("a source has an extension");
        let (driver, image) = (
            if extension == "c" {
                "gpuc-cc"
            } else {
                "gpuc-c++"
            },
            format!("{name}.elf"),
        );
        println!("\n$ {driver} examples/{source} -o {image}");
        let mut build = Command::new(prefix.tool(driver));
        build
            .current_dir(workspace::root())
            .arg(format!("examples/{source}"));
        run(build.arg("-o").arg(folder.join(&image)))?;

        println!("$ gpu-loader {options} {image}");
        let mut loader = Command::new(prefix.tool("gpu-loader"));
        loader
            .current_dir(&folder)
            .args(options.split_whitespace())
            .arg(&image);
        let output = loader.stderr(std::process::Stdio::inherit()).output()?;
        show(&String::from_utf8_lossy(&output.stdout));
        ensure!(
            output.status.success(),
            "{image} failed ({})",
            output.status
        );
    }
    println!("\nThe tools are in {}", prefix.root().join("bin").display());
    Ok(())
}

fn show(output: &str) {
    let lines: Vec<_> = output.lines().collect();
    if lines.len() <= SHOWN_LINES {
        return print!("{output}");
    }
    let (first, last) = (
        &lines[..SHOWN_LINES / 4],
        &lines[lines.len() - SHOWN_LINES / 4..],
    );
    let between = lines.len() - first.len() - last.len();
    println!(
        "{}\n[{between} more lines]\n{}",
        first.join("\n"),
        last.join("\n")
    );
}
