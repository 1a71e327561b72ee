//! A test program, and the comments that say what to do with it. `docs/developing.md` lists them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gpuc_chip::Vendor;
use gpuc_toolchain::files;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The source's path below its folder of programs.
    pub name: String,
    pub source: PathBuf,
    /// The driver's flags for each image. Every case runs on each.
    pub builds: Vec<Vec<String>>,
    /// Whether nvcc builds it, with those flags, into programs of the host's.
    pub is_for_nvcc: bool,
    pub host_flags: Vec<String>,
    /// Why the program is not also linked for AMD.
    pub nvidia_only: Option<String>,
    /// Why it is assembled and linked for only one chip of each vendor.
    pub one_chip: Option<String>,
    /// The threads of large blocks that a benchmark runs it on.
    pub blocks: Vec<u64>,
    pub cases: Vec<Case>,
}

/// One run, and what must come of it.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub line: String,
    pub options: Vec<String>,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub stdin: String,
    pub status: i32,
    pub stdout: Option<String>,
    /// The file beside the source that has a witness's output.
    pub expected: Option<String>,
    /// What the run finds out. It has no wrong result.
    pub question: Option<String>,
    pub stdout_has: Vec<String>,
    pub stderr_has: Vec<String>,
    pub sim_stderr_has: Vec<String>,
    /// Upper bounds on what `--stats` gives.
    pub at_most: Vec<(String, f64)>,
    pub verifier: Option<String>,
    pub same_as_host: bool,
    pub any_order: bool,
    pub all_schedules: bool,
    /// How many more runs it gets in the simulator, under the random schedule.
    pub seeds: u32,
    pub slow_reader: bool,
    /// Why its output cannot be compared with the simulator's.
    pub varies: Option<String>,
    pub sim_only: Option<String>,
    pub gpu_only: Option<String>,
    /// Why it does not run on AMD's code.
    pub nvidia_only: Option<String>,
    /// The directives that hold for one vendor alone.
    pub by_vendor: Vec<(Vendor, String, String)>,
}

impl Program {
    /// Every source below `folder` that has a `build:` or a `run:` comment.
    pub fn find_all(folder: &Path) -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for source in files::below(folder)? {
            if source.extension().is_some_and(|extension| {
                ["c", "cpp", "cu", "hip"].iter().any(|it| extension == *it)
            }) {
                let name = source.strip_prefix(folder)?.display().to_string();
                let program = Self::parse(name, &source);
                programs.push(program.with_context(|| source.display().to_string())?);
            }
        }
        programs.retain(|program| !program.builds.is_empty());
        Ok(programs)
    }

    pub fn is_cxx(&self) -> bool {
        !self.name.ends_with(".c")
    }

    pub fn image(&self, folder: &Path, build: usize) -> PathBuf {
        let extension = if self.is_for_nvcc { "out" } else { "elf" };
        folder.join(format!("{}.{build}.{extension}", self.name))
    }

    /// Where the output of the host's build of the program is kept.
    pub fn host_output(&self, folder: &Path, case: usize) -> PathBuf {
        folder.join(format!("{}.{case}.host", self.name))
    }

    /// Where the simulator's output is kept, for a GPU's to be compared with.
    pub fn simulated_output(&self, folder: &Path, build: usize, case: usize) -> PathBuf {
        folder.join(format!("{}.{build}.{case}.sim", self.name))
    }

    /// Each limit on registers under which a GPU runs it, from none down to the lowest.
    pub fn register_limits(&self) -> Result<Vec<Option<u64>>> {
        let mut blocks = self.blocks.clone();
        if self.cases.is_empty() {
            blocks.push(1);
        }
        for case in self.cases.iter().filter(|case| case.sim_only.is_none()) {
            blocks.push(case.threads_per_block()?);
        }
        blocks.sort_unstable();
        let mut limits = Vec::from_iter(blocks.into_iter().map(gpuc_chip::register_limit));
        limits.dedup();
        Ok(limits)
    }

    fn parse(name: String, source: &Path) -> Result<Self> {
        let mut program = Self {
            name,
            source: source.to_owned(),
            ..Self::default()
        };
        let text = fs::read_to_string(source)?;
        for comment in text.lines().map_while(|line| line.strip_prefix("//")) {
            // Prose has capitals or spaces before any colon.
            let is_key = |key: &str| {
                key.bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            };
            if let Some((key, value)) = comment
                .trim_start()
                .split_once(':')
                .filter(|(key, _)| is_key(key))
            {
                let value = value.strip_prefix(' ').unwrap_or(value);
                program
                    .apply(key, value)
                    .with_context(|| format!("in `//{comment}`"))?;
            }
        }
        if program.builds.is_empty() && !program.cases.is_empty() {
            program.builds.push(Vec::new());
        }
        Ok(program)
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "build" => self.builds.push(words(value)?),
            "nvcc" => {
                self.builds.push(words(value)?);
                self.is_for_nvcc = true;
            }
            "host-build" => self.host_flags = words(value)?,
            "nvidia-only" if self.cases.is_empty() => self.nvidia_only = Some(value.to_owned()),
            "one-chip" => self.one_chip = Some(value.to_owned()),
            "block" => self.blocks.push(value.parse()?),
            "run" => {
                let words = words(value)?;
                let mut halves = words.splitn(2, |word| word == "--").map(<[_]>::to_vec);
                self.cases.push(Case {
                    line: value.to_owned(),
                    options: halves.next().unwrap_or_default(),
                    arguments: halves.next().unwrap_or_default(),
                    ..Case::default()
                });
            }
            _ => self
                .cases
                .last_mut()
                .context("a `run:` must come first")?
                .apply(key, value)?,
        }
        Ok(())
    }
}

impl Case {
    /// With the directives for this vendor.
    pub fn for_vendor(&self, vendor: Vendor) -> Self {
        let mut case = self.clone();
        for (_, key, value) in self.by_vendor.iter().filter(|it| it.0 == vendor) {
            case.apply(key, value)
                .expect("it was tried when it was read");
        }
        case
    }

    fn threads_per_block(&self) -> Result<u64> {
        let axes = self.options.windows(2);
        let axes = axes.filter(|pair| pair[0].starts_with("--threads"));
        axes.map(|pair| Ok(pair[1].parse::<u64>()?)).product()
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<()> {
        let text = value.to_owned();
        match (key, value) {
            ("stdin", _) => self.stdin += &(text + "\n"),
            ("env", _) => {
                let (name, value) = value.split_once('=').context("write NAME=VALUE")?;
                self.environment.push((name.to_owned(), value.to_owned()));
            }
            ("status", _) => self.status = value.parse()?,
            ("stdout", _) => *self.stdout.get_or_insert_default() += &(text + "\n"),
            ("expected", _) => self.expected = Some(text),
            ("question", _) => self.question = Some(text),
            ("stdout-has", _) => self.stdout_has.push(text),
            ("stderr-has", _) => self.stderr_has.push(text),
            ("sim-stderr-has", _) => self.sim_stderr_has.push(text),
            ("stats", _) => {
                let (key, bound) = value.split_once(" <= ").context("write KEY <= NUMBER")?;
                self.at_most.push((key.to_owned(), bound.parse()?));
            }
            ("verify", _) => self.verifier = Some(text),
            ("compare", "host") => self.same_as_host = true,
            ("order", "any") => self.any_order = true,
            ("schedules", "all") => self.all_schedules = true,
            ("seeds", _) => self.seeds = value.parse()?,
            ("reader", "slow") => self.slow_reader = true,
            ("varies", _) => self.varies = Some(text),
            ("sim-only", _) => self.sim_only = Some(text),
            ("gpu-only", _) => self.gpu_only = Some(text),
            ("nvidia-only", _) => self.nvidia_only = Some(text),
            _ => {
                let (vendor, key) = match key.split_once('-') {
                    Some(("nvidia", key)) => (Vendor::Cuda, key),
                    Some(("amd", key)) => (Vendor::Hip, key),
                    _ => bail!("unknown directive"),
                };
                Self::default().apply(key, value)?;
                self.by_vendor.push((vendor, key.to_owned(), text));
            }
        }
        Ok(())
    }
}

fn words(text: &str) -> Result<Vec<String>> {
    shlex::split(text).context("a quote is not closed")
}
