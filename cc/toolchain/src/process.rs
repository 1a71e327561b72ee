//! Running a tool.

use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs a command, and returns its stdout. If it fails, the error holds its stderr, unless the
/// command sends that elsewhere.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let program = command.get_program().display();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let message = format!("{program} failed ({}): {errors}", output.status);
    let message = message.trim_end().trim_end_matches(':');
    ensure!(output.status.success(), "{message}");
    Ok(output.stdout)
}
