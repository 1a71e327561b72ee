//! `<gtest/gtest.h>` brings in much of the standard library, which takes longer to parse than a small
//! test takes to build. So a C++ source is first tried without that part of the header. The part only
//! adds declarations, so a source that compiles without it means the same with it.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::cuda::Finish;
use super::{Clang, Job, is_cxx};
use crate::dialect::{Dialect, Side};

impl Clang<'_> {
    /// The flags for the form of the header that the job is using.
    pub(super) fn gtest_flags(&self, job: &Job) -> Option<&'static str> {
        let is_short = is_cxx(job.source, self.options.cxx) && !job.needs_whole_gtest.load(Relaxed);
        is_short.then_some("-D__GPUC_SHORT_GTEST")
    }

    /// As [`Self::front_end`]. It says nothing if clang fails, and the job then uses the whole header.
    pub(super) fn with_short_gtest(
        &self,
        job: &Job,
        finish: Finish,
    ) -> Result<Option<(Vec<u8>, bool)>> {
        let Some(flag) = self.gtest_flags(job) else {
            return Ok(None);
        };
        let attempt = match Dialect::of(job.source) {
            Some(dialect) => self.pass(job, dialect, Side::Device, finish)?,
            None => {
                let mut command = self.with_sources(job.target, None, [job.source]);
                command.args([flag, "-Wfatal-errors"]);
                finish(command.args(&job.dependency_flags));
                self.capture(command, job.text, Side::Device, job.is_quiet)?
            }
        };
        job.needs_whole_gtest
            .store(attempt.output.is_none(), Relaxed);
        Ok(attempt.output.map(|output| {
            eprint!("{}", attempt.messages);
            (output, attempt.depends_on_side)
        }))
    }
}
