//! GoogleTest's flags and variables, which follow the image.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub const HELP: &str = "\
This image holds tests. These flags follow it, and each has a variable such as GTEST_FILTER.

  --gtest_list_tests                    List the tests, and run none
  --gtest_filter=POSITIVE[-NEGATIVE]    Patterns with * and ?, separated by :
  --gtest_also_run_disabled_tests
  --gtest_repeat=COUNT                  For ever if it is negative
  --gtest_recreate_environments_when_repeating
  --gtest_shuffle
  --gtest_random_seed=NUMBER            From 1 to 99999, or 0 for the time
  --gtest_fail_fast                     Skip every test after the first that fails
  --gtest_fail_if_no_test_linked
  --gtest_fail_if_no_test_selected      By the filter, and in this shard
  --gtest_brief                         Show only failures
  --gtest_color=yes|no|auto
  --gtest_print_time=0
  --gtest_output=xml|json[:FILE|:FOLDER/]
  --gtest_flagfile=FILE                 More flags, one on each line

gMock's flags have no variables.

  --gmock_verbose=info|warning|error
  --gmock_default_mock_behavior=0|1|2   Mocks are nice, naggy or strict
  --gmock_catch_leaked_mocks=0

GTEST_TOTAL_SHARDS and GTEST_SHARD_INDEX choose a shard. The loader's own options, such as
--threads and --timeout, come before the image: see gpu-loader --help.
";

/// The flags that have a variable.
const VARIABLES: &[&str] = &[
    "also_run_disabled_tests",
    "brief",
    "color",
    "fail_fast",
    "fail_if_no_test_linked",
    "fail_if_no_test_selected",
    "filter",
    "output",
    "print_time",
    "random_seed",
    "recreate_environments_when_repeating",
    "repeat",
    "shuffle",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    Xml,
    Json,
}

impl ReportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Xml => "xml",
            Self::Json => "json",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub total: usize,
}

/// What the arguments and the environment ask of the runner.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub help: bool,
    pub list_tests: bool,
    pub filter: String,
    pub also_run_disabled_tests: bool,
    pub repeat: i32,
    pub recreate_environments: bool,
    pub shuffle: bool,
    pub random_seed: i32,
    pub fail_fast: bool,
    pub fail_if_no_test_linked: bool,
    pub fail_if_no_test_selected: bool,
    pub brief: bool,
    /// `None` to decide by the terminal.
    pub color: Option<bool>,
    pub print_time: bool,
    pub output: Option<(ReportFormat, PathBuf)>,
    pub output_is_from_variable: bool,
    pub shard: Option<Shard>,
    /// The arguments that are not GoogleTest's.
    pub others: Vec<OsString>,
    /// Each flag that has been set, for the image to read. gMock's keep their prefix.
    pub(crate) values: BTreeMap<String, String>,
    /// It matters only if the image turns out to hold tests.
    first_error: Option<String>,
}

impl Flags {
    /// Goes on after an error, so that even a run that is refused knows where its report would be.
    pub fn read(arguments: &[OsString]) -> Self {
        let mut flags = Self {
            filter: "*".into(),
            repeat: 1,
            print_time: true,
            ..Self::default()
        };
        let mut results = vec![shard().map(|shard| flags.shard = shard)];
        for name in VARIABLES {
            let variable = format!("GTEST_{}", name.to_uppercase());
            if let Some(value) = env::var_os(&variable).filter(|value| !value.is_empty()) {
                results.push(flags.set(name, Some(&value)).context(variable));
            }
        }
        flags.output_is_from_variable = true;
        for argument in arguments {
            results.push(
                match argument.as_bytes().strip_prefix(b"--gtest_flagfile=") {
                    Some(path) => flags.read_file(Path::new(OsStr::from_bytes(path))),
                    None => flags.take(argument),
                },
            );
        }
        let first_error = results.into_iter().find_map(Result::err);
        flags.first_error = first_error.map(|error| format!("{error:#}"));
        flags
    }

    /// The file that the report would replace. In a folder, a report takes a new name.
    pub fn replaced_report(&self) -> Option<&Path> {
        let (_, path) = self.output.as_ref().filter(|_| !self.help)?;
        (!path.as_os_str().as_bytes().ends_with(b"/")).then_some(path)
    }

    /// For an image that holds tests. It fails if any flag was wrong.
    pub(crate) fn accept(&self) -> Result<()> {
        if let Some(error) = &self.first_error {
            bail!("{error}");
        }
        // This file tells a build system that the program understands shards.
        let path = env::var_os("GTEST_SHARD_STATUS_FILE").filter(|path| !path.is_empty());
        if let Some(path) = path.filter(|_| self.shard.is_some()) {
            fs::write(&path, "").with_context(|| {
                format!("GTEST_SHARD_STATUS_FILE: cannot write {}", path.display())
            })?;
        }
        Ok(())
    }

    /// With the flags that the image has set.
    pub(crate) fn with(&self, assigned: &[(String, String)]) -> Result<Self> {
        let mut flags = self.clone();
        for (name, value) in assigned {
            let set = flags.set(name, Some(value.as_ref()));
            set.with_context(|| format!("GTEST_FLAG_SET({name}, ...)"))?;
        }
        Ok(flags)
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let text = fs::read_to_string(path)
            .with_context(|| format!("--gtest_flagfile: cannot read {}", path.display()))?;
        let (before, mut lines) = (self.others.len(), text.lines().filter(|it| !it.is_empty()));
        lines.try_for_each(|line| self.take(line.as_ref()))?;
        match self.others.get(before) {
            Some(line) => bail!(
                "{}: {line:?} is not one of GoogleTest's flags",
                path.display()
            ),
            None => Ok(()),
        }
    }

    fn take(&mut self, argument: &OsStr) -> Result<()> {
        let mut halves = argument.as_bytes().splitn(2, |&byte| byte == b'=');
        let flag = String::from_utf8_lossy(halves.next().unwrap_or_default());
        let bare = flag.trim_start_matches('-');
        if matches!(&*flag, "--help" | "-h" | "--gtest_help") {
            self.help = true;
        } else if let Some(name) = flag.strip_prefix("--gtest_") {
            self.set(name, halves.next().map(OsStr::from_bytes))
                .with_context(|| flag.to_string())?;
        } else if flag.starts_with("--gmock_") {
            self.set(bare, halves.next().map(OsStr::from_bytes))
                .with_context(|| flag.to_string())?;
        } else if bare != flag && (bare.starts_with("gtest_") || bare.starts_with("gtest-")) {
            bail!("{flag}: write it as --{}", bare.replace('-', "_"));
        } else {
            self.others.push(argument.to_owned());
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: Option<&OsStr>) -> Result<()> {
        let needed = || value.context("it needs a value, after an `=`");
        let is_on =
            !value.is_some_and(|value| matches!(value.as_bytes(), [b'0' | b'f' | b'F', ..]));
        match name {
            "list_tests" => self.list_tests = is_on,
            "filter" => self.filter = needed()?.to_string_lossy().into_owned(),
            "also_run_disabled_tests" => self.also_run_disabled_tests = is_on,
            "repeat" => self.repeat = number(needed()?)?,
            "recreate_environments_when_repeating" => self.recreate_environments = is_on,
            "shuffle" => self.shuffle = is_on,
            "random_seed" => self.random_seed = number(needed()?)?,
            "fail_fast" => self.fail_fast = is_on,
            "fail_if_no_test_linked" => self.fail_if_no_test_linked = is_on,
            "fail_if_no_test_selected" => self.fail_if_no_test_selected = is_on,
            "brief" => self.brief = is_on,
            "color" => self.color = color(needed()?)?,
            "print_time" => self.print_time = is_on,
            "output" => (self.output, self.output_is_from_variable) = (output(needed()?)?, false),
            // IDEs and scripts pass these, and here they change nothing.
            "catch_exceptions" | "print_utf8" | "stack_trace_depth" => {}
            "death_test_style" | "death_test_use_fork" | "gmock_catch_leaked_mocks" => {}
            "gmock_verbose" => one_of(needed()?, ["info", "warning", "error"])?,
            "gmock_default_mock_behavior" => one_of(needed()?, ["0", "1", "2"])?,
            "break_on_failure" | "throw_on_failure" => ensure!(!is_on, "a GPU cannot do that"),
            _ => bail!("there is no such flag; put --help after the image for a list"),
        }
        let text = value.map_or("1".into(), OsStr::to_string_lossy);
        self.values.insert(name.into(), text.into());
        Ok(())
    }
}

fn number<T: FromStr>(value: &OsStr) -> Result<T> {
    let number = value.to_str().and_then(|text| text.trim().parse().ok());
    number.ok_or_else(|| anyhow!("{value:?} is not a whole number in range"))
}

fn one_of(value: &OsStr, [a, b, c]: [&str; 3]) -> Result<()> {
    ensure!(
        value == a || value == b || value == c,
        "give {a}, {b} or {c}, not {value:?}"
    );
    Ok(())
}

fn color(value: &OsStr) -> Result<Option<bool>> {
    Ok(match &*value.to_string_lossy().to_lowercase() {
        "auto" => None,
        "yes" | "true" | "t" | "1" => Some(true),
        "no" | "false" | "f" | "0" => Some(false),
        _ => bail!("give yes, no or auto, not {value:?}"),
    })
}

fn output(value: &OsStr) -> Result<Option<(ReportFormat, PathBuf)>> {
    let mut halves = value.as_bytes().splitn(2, |&byte| byte == b':');
    let format = match halves.next().unwrap_or_default() {
        b"xml" => ReportFormat::Xml,
        b"json" => ReportFormat::Json,
        _ if value.is_empty() => return Ok(None),
        _ => bail!("give xml:FILE or json:FILE, not {value:?}"),
    };
    let path = match halves.next().unwrap_or_default() {
        [] => Path::new("test_detail").with_extension(format.extension()),
        path => OsStr::from_bytes(path).into(),
    };
    Ok(Some((format, path)))
}

fn shard() -> Result<Option<Shard>> {
    let read = |name: &'static str| {
        let value = env::var_os(name).filter(|value| !value.is_empty());
        value.map(|value| number(&value).context(name)).transpose()
    };
    let shard = match (read("GTEST_SHARD_INDEX")?, read("GTEST_TOTAL_SHARDS")?) {
        (None, None) => return Ok(None),
        (Some(index), Some(total)) => Shard { index, total },
        _ => bail!("set both GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS, or neither"),
    };
    ensure!(
        shard.index < shard.total,
        "GTEST_SHARD_INDEX is {}, and must be below GTEST_TOTAL_SHARDS, which is {}",
        shard.index,
        shard.total
    );
    Ok(Some(shard))
}
