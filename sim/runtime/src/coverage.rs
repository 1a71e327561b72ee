//! Adds the lines that have run to the loader's file, if it has asked for them.

use std::path::Path;

use gpuc_sim::{CoverageFile, Module};

use crate::report;
use crate::settings::Settings;

fn file() -> Option<&'static Path> {
    Settings::get().supervisor.as_ref()?.coverage.as_deref()
}

/// For a module that has just been decoded. Its lines are listed even if none of them runs.
pub fn prepare(module: &mut Module, advice: &str) {
    if file().is_some() {
        module.count_by_positions();
        if !module.counts_lines() && !module.kernels.is_empty() {
            report::note(format_args!(
                "--coverage leaves out some code that has no lines; {advice}"
            ));
        }
        add(module);
    }
}

/// For after each launch, since a process may end at any time.
pub(crate) fn add(module: &Module) {
    let Some(path) = file() else {
        return;
    };
    if let Err(error) = CoverageFile::open(path).and_then(|mut file| file.add(module)) {
        report::refuse(format_args!(
            "--coverage: cannot write {}: {error}",
            path.display()
        ));
    }
}
