//! The results of tests, suites and iterations.

use std::fmt::{self, Display, Formatter};
use std::time::{Duration, Instant, SystemTime};

use gpuc_proto::testing::Kind;

use crate::catalog::Test;
use crate::log::set_property;
use crate::plan::{Plan, PlannedSuite, PlannedTest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Only listeners hear of it.
    Success,
    Skip,
    Failure,
    Fatal,
}

impl Severity {
    pub fn kind(self) -> Kind {
        match self {
            Self::Success => Kind::Success,
            Self::Skip => Kind::Skip,
            Self::Failure => Kind::Failure,
            Self::Fatal => Kind::FatalFailure,
        }
    }
}

/// A failure or a skip, as text.
#[derive(Clone, Debug)]
pub struct Entry {
    pub severity: Severity,
    /// The file and the line.
    pub location: String,
    pub text: String,
}

impl Entry {
    pub fn is_success(&self) -> bool {
        self.severity == Severity::Success
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let word = match self.severity {
            Severity::Skip => "Skipped",
            _ => "Failure",
        };
        write!(f, "{}: {word}\n{}", self.location, self.text)
    }
}

/// The results of a test, or of the set-up and tear-down of a suite or of the whole image.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub entries: Vec<Entry>,
    pub properties: Vec<(String, String)>,
    /// Some threads have skipped, but not all.
    pub is_partly_skipped: bool,
}

impl Outcome {
    pub fn of(severity: Severity, test: Option<&Test>, text: String) -> Self {
        let location = match test {
            Some(test) => format!("{}:{}", test.file, test.line),
            None => "unknown file".into(),
        };
        Self {
            entries: vec![Entry {
                severity,
                location,
                text,
            }],
            ..Self::default()
        }
    }

    pub fn has(&self, severity: Severity) -> bool {
        self.entries.iter().any(|entry| entry.severity == severity)
    }

    pub fn failed(&self) -> bool {
        self.has(Severity::Failure) || self.has(Severity::Fatal)
    }

    pub fn skipped(&self) -> bool {
        self.has(Severity::Skip) && !self.failed()
    }

    /// Whether what would follow must not run.
    pub fn ended_early(&self) -> bool {
        self.has(Severity::Skip) && !self.is_partly_skipped || self.has(Severity::Fatal)
    }

    pub fn extend(&mut self, later: Self) {
        self.entries.extend(later.entries);
        for (key, value) in later.properties {
            set_property(&mut self.properties, key, value);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub start: SystemTime,
    pub length: Duration,
}

impl Timing {
    /// For what has not run.
    pub const NEVER: Self = Self {
        start: SystemTime::UNIX_EPOCH,
        length: Duration::ZERO,
    };

    pub fn since(start: Instant) -> Self {
        let length = start.elapsed();
        Self {
            start: SystemTime::now() - length,
            length,
        }
    }
}

pub struct TestResult<'a> {
    pub planned: &'a PlannedTest<'a>,
    pub outcome: Outcome,
    pub timing: Timing,
}

pub struct SuiteResult<'a> {
    pub planned: &'a PlannedSuite<'a>,
    /// The tests that the reports list, which include the disabled ones.
    pub tests: Vec<TestResult<'a>>,
    pub outcome: Outcome,
    pub timing: Timing,
}

impl SuiteResult<'_> {
    pub fn count(&self, wanted: fn(&Outcome) -> bool) -> usize {
        let tests = self.tests.iter();
        tests.filter(|test| wanted(&test.outcome)).count()
    }

    pub fn failed(&self) -> bool {
        self.outcome.failed() || self.count(Outcome::failed) != 0
    }
}

/// One iteration.
pub struct RunResult<'a> {
    pub plan: &'a Plan<'a>,
    /// Where it ran, so that nobody takes a simulated pass for a GPU's.
    pub device: Vec<(&'static str, String)>,
    pub suites: Vec<SuiteResult<'a>>,
    pub outcome: Outcome,
    pub timing: Timing,
}

impl RunResult<'_> {
    pub fn count(&self, wanted: fn(&Outcome) -> bool) -> usize {
        self.suites.iter().map(|suite| suite.count(wanted)).sum()
    }

    pub fn failed(&self) -> bool {
        self.outcome.failed() || self.suites.iter().any(SuiteResult::failed)
    }
}

impl AsMut<Self> for Outcome {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

macro_rules! has_outcome {
    ($($result:ident),*) => {$(
        impl AsMut<Outcome> for $result<'_> {
            fn as_mut(&mut self) -> &mut Outcome {
                &mut self.outcome
            }
        }
    )*};
}
has_outcome!(TestResult, SuiteResult, RunResult);
