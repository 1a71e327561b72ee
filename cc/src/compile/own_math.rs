//! C leaves names such as `y1`, `j0` and `normcdf` to programs, and many use them. So a source that
//! clashes with the math headers is tried again with those names hidden.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::cuda::{Attempt, Finish};
use super::{Clang, Job};
use crate::dialect::{Dialect, Side};

/// The message about a clash has a note that points into a file with one of these in its name.
const HEADERS: [&str; 2] = ["math.h:", "gpuc/math/"];

impl Job<'_> {
    /// The flag for the form of the math headers that the job is using.
    pub(super) fn math_flag(&self) -> Option<&'static str> {
        let has_own_names = self.has_own_math_names.load(Relaxed);
        has_own_names.then_some("-D__GPUC_OWN_MATH_NAMES")
    }
}

impl Clang<'_> {
    /// Runs the front end, and if the source clashes, runs it again.
    pub(super) fn allowing_own_math(&self, job: &Job, finish: Finish) -> Result<Attempt> {
        let attempt = || match Dialect::of(job.source) {
            Some(dialect) => self.pass(job, dialect, Side::Device, finish),
            None => {
                let mut command = self.with_sources(job.target, None, [job.source]);
                finish(command.args(job.math_flag()).args(&job.dependency_flags));
                self.capture(command, job.text, Side::Device, job.is_quiet)
            }
        };
        let first = attempt()?;
        let may_clash = HEADERS.iter().any(|it| first.messages.contains(it));
        if first.output.is_some() || !may_clash || job.has_own_math_names.swap(true, Relaxed) {
            return Ok(first);
        }
        let second = attempt()?;
        let is_better = second.output.is_some() || second.errors().count() < first.errors().count();
        Ok(if is_better { second } else { first })
    }
}
