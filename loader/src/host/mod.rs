//! `--host`: a program of the host's, with the simulator as its GPU.
//!
//! The simulator runs inside the program and its children, as the libraries that they load in place
//! of the vendor's. Those leave what they find in a folder, from which the exit status comes.

mod environment;
mod family;

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use gpuc_runtime::report::{self, Finding, Verdict};
use gpuc_runtime::settings::Supervisor;
use tokio::process::Child;

use crate::coverage::Coverage;
use crate::end::describe_signal;
use crate::options::Options;
use crate::{say, status};

/// How long a kernel whose time is up gets to say where its threads are.
const LAST_WORDS: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(20);

/// Returns the exit status.
pub fn run(options: &Options) -> Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(supervise(options))
}

async fn supervise(options: &Options) -> Result<u8> {
    let folder = tempfile::Builder::new().prefix("gpu-loader-").tempdir();
    let folder = folder.context("cannot make a temporary folder; set TMPDIR to one that exists")?;
    let supervisor = Supervisor {
        folder: std::path::absolute(folder.path())?,
        stderr: report::stderr_identity(),
        deadline: options.timeout.map(|it| SystemTime::now() + it),
        coverage: options.coverage.clone(),
    };
    let command = environment::command(options, supervisor)?;
    // As in `--coverage ./program input`, by someone who took the option for a switch.
    let is_program = |path: &&PathBuf| {
        path.metadata()
            .is_ok_and(|it| it.is_file() && it.mode() & 0o111 != 0)
    };
    if let Some(path) = options.coverage.as_ref().filter(is_program) {
        bail!(
            "--coverage would overwrite the program {}; give it the file to write",
            path.display()
        );
    }
    let coverage = Coverage::create(options)?;
    let mut family = family::Family::start(command)
        .with_context(|| format!("cannot run {}", options.image().display()))?;
    let ended = match options.timeout {
        Some(limit) => tokio::time::timeout(limit, family.wait()).await.ok(),
        None => Some(family.wait().await),
    };
    if ended.is_none() {
        wait_for_last_words(&mut family.first, folder.path()).await;
        family.kill_all();
    }
    coverage.merge()?;
    let findings = report::findings_in(folder.path())?;
    Ok(judge(options, ended.transpose()?, &findings))
}

async fn wait_for_last_words(program: &mut Child, folder: &Path) {
    let has_spoken = || {
        let findings = report::findings_in(folder).unwrap_or_default();
        findings.iter().any(|it| it.verdict == Verdict::TimedOut)
    };
    let wait = async {
        while !has_spoken() && matches!(program.try_wait(), Ok(None)) {
            tokio::time::sleep(POLL).await;
        }
    };
    let _ = tokio::time::timeout(LAST_WORDS, wait).await;
}

/// `ended` is `None` after a timeout.
fn judge(options: &Options, ended: Option<ExitStatus>, findings: &[Finding]) -> u8 {
    for Finding {
        program, unseen, ..
    } in findings
    {
        if let Some(report) = unseen {
            say(format_args!("in {program}: {report}"));
        }
    }
    let gravest = findings.iter().max_by_key(|it| it.verdict);
    let Some(ended) = ended.filter(|_| gravest.is_none_or(|it| it.verdict != Verdict::TimedOut))
    else {
        let seconds = options.timeout.unwrap_or_default().as_secs_f64();
        say(format_args!("timed out after {seconds} s"));
        return match gravest {
            Some(finding) if finding.verdict == Verdict::Fault => status::CRASHED,
            _ => status::TIMED_OUT,
        };
    };
    let Some(Finding {
        verdict, program, ..
    }) = gravest
    else {
        return match ended.signal().map(describe_signal) {
            Some((message, status)) => {
                say(message);
                status
            }
            None => ended.code().unwrap_or_default() as u8,
        };
    };
    let (what, status) = match verdict {
        Verdict::Fault => ("the fault in", status::CRASHED),
        Verdict::Deadlock | Verdict::TimedOut => ("the deadlock in", status::TIMED_OUT),
        Verdict::Refused => ("what the simulator has refused in", status::LOADER_FAILED),
    };
    if ended.success() {
        say(format_args!(
            "the program has ended with status 0, but {what} {program} fails the run"
        ));
    }
    status
}
