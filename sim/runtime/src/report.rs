//! Tells the user and the loader what has gone wrong.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::lock;
use crate::settings::Settings;

const FINDING: &str = "finding";

/// What fails a run, whatever the program makes of it. The gravest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// The simulator cannot run some of the program's code, or lacks a function that it calls.
    Refused,
    TimedOut,
    Deadlock,
    Fault,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub program: String,
    /// The report, if the process's `stderr` is not the loader's.
    pub unseen: Option<String>,
}

/// What tells whether two processes have the same `stderr`.
pub fn stderr_identity() -> Option<(u64, u64)> {
    let file = fs::File::from(io::stderr().as_fd().try_clone_to_owned().ok()?);
    file.metadata().ok().map(|it| (it.dev(), it.ino()))
}

fn say(message: &str) {
    let line = gpuc_printable::printable(&format!("gpu-loader: {message}\n"));
    let _ = io::stderr().write_all(line.as_bytes());
}

fn is_new(message: &str) -> bool {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    lock(&SAID).insert(message.into())
}

/// Says why a call has failed, once for each reason. The status stays the program's own.
pub fn note(message: impl Display) {
    let message = message.to_string();
    if is_new(&message) {
        say(&message);
    }
}

/// Says what the simulator cannot run, once for each reason, and fails the run.
pub fn refuse(message: impl Display) {
    let message = message.to_string();
    if is_new(&message) {
        fail(Verdict::Refused, &message);
    }
}

pub fn fail(verdict: Verdict, report: &str) {
    say(report);
    let Some(supervisor) = &Settings::get().supervisor else {
        return;
    };
    let program = std::env::args_os().next().unwrap_or_default();
    let finding = Finding {
        verdict,
        program: program.to_string_lossy().into(),
        unseen: (stderr_identity() != supervisor.stderr).then(|| report.into()),
    };
    let text = serde_json::to_vec(&finding).expect("a finding is plain data");
    if let Err(error) = leave(&supervisor.folder.join(unique_name()), &text) {
        // The run must not pass.
        say(&format!("cannot tell the loader of that: {error}"));
        std::process::abort();
    }
}

/// No other file of the run has it, and later ones sort after it.
fn unique_name() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let (process, count) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
    format!("{:024}-{process}-{count}", now.as_nanos())
}

/// Writes a file, which gets its extension only once it is whole.
fn leave(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::write(path, contents)?;
    fs::rename(path, path.with_extension(FINDING))
}

/// Those that processes have left, oldest first.
pub fn findings_in(folder: &Path) -> io::Result<Vec<Finding>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == FINDING));
    paths.sort();
    let read = |path| Ok(serde_json::from_slice(&fs::read(path)?)?);
    paths.into_iter().map(read).collect()
}
