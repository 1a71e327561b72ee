//! What a benchmark runs things with.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use gpuc_toolchain::Cuda;
use serde_json::Value;

use crate::peers::{self, Route};

/// No kernel of a benchmark may run longer than this.
const GPU_LIMIT: Duration = Duration::from_secs(20);
const SIM_LIMIT: Duration = Duration::from_secs(60);
/// What a process gets on top of that, without and with PTX for the driver to compile.
const START_UP: Duration = Duration::from_secs(10);
const START_UP_FROM_PTX: Duration = Duration::from_secs(70);
/// Of a longer output, the log has only the length.
const LOGGED_BYTES: usize = 400;

pub struct Context {
    loader: PathBuf,
    /// The built images, and the peers' sources.
    programs: PathBuf,
    backend: String,
    cuda: Option<Cuda>,
    scratch: tempfile::TempDir,
    /// Whether the kit's cubins and peers are for this GPU.
    pub prebuilt: bool,
    /// The chip to simulate, if not the image's first.
    pub chip: Option<String>,
    /// When whatever runs is stopped.
    pub deadline: Option<Instant>,
    log: Mutex<Log>,
}

/// What a benchmark has done so far.
#[derive(Default)]
pub struct Log {
    /// A line for each run that has ended well, so that a later failure does not lose its figures.
    pub runs: Vec<String>,
    /// The programs that had to be compiled for the GPU.
    pub compiled: std::collections::BTreeSet<String>,
}

/// One run of a device program.
pub struct Run {
    pub stdout: Vec<u8>,
    /// What `--stats` wrote.
    pub stats: Value,
}

impl Run {
    pub fn stat(&self, key: &str) -> Result<f64> {
        self.stats[key]
            .as_f64()
            .with_context(|| format!("--stats has no {key}"))
    }
}

impl Context {
    pub fn new(loader: PathBuf, programs: PathBuf, backend: String) -> Result<Self> {
        Ok(Self {
            loader,
            programs,
            backend,
            cuda: Cuda::find(),
            scratch: tempfile::tempdir()?,
            prebuilt: false,
            chip: None,
            deadline: None,
            log: Mutex::default(),
        })
    }

    pub fn into_log(self) -> Log {
        self.log.into_inner().unwrap()
    }

    /// The time for the next kernel, which the deadline may shorten.
    fn limit(&self, on_gpu: bool) -> Duration {
        let limit = if on_gpu { GPU_LIMIT } else { SIM_LIMIT };
        let left = (self.deadline).map(|end| end.saturating_duration_since(Instant::now()));
        // The loader refuses a timeout of zero.
        left.map_or(limit, |left| left.clamp(Duration::from_millis(1), limit))
    }

    /// Whether [`run`](Self::run) uses a real GPU. Times from the simulator mean nothing.
    pub fn on_gpu(&self) -> bool {
        self.backend != "sim"
    }

    /// Whether the device's steady clock counts nanoseconds, and CUDA's peers can run.
    pub fn on_nvidia_gpu(&self) -> bool {
        self.backend == "cuda"
    }

    pub fn loader(&self) -> &Path {
        &self.loader
    }

    pub fn cuda(&self) -> Option<&Cuda> {
        self.cuda.as_ref()
    }

    /// A path for a temporary file.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A peer's source.
    pub fn source(&self, name: &str) -> PathBuf {
        self.programs.join(name)
    }

    /// The kit's copy of the headers and libraries for nvcc.
    pub fn prefix(&self) -> PathBuf {
        self.programs.with_file_name("prefix")
    }

    /// The image that a program's `// build:` line with this index has made.
    pub fn image(&self, source: &str, variant: usize) -> PathBuf {
        self.programs.join(format!("{source}.{variant}.elf"))
    }

    /// Runs an image on the back end that is being measured. Options and arguments are split at spaces.
    pub fn run(&self, image: &Path, options: &str, arguments: &str) -> Result<Run> {
        self.run_on(&self.backend, image, options, arguments)
    }

    /// The same in the simulator, for its counters.
    pub fn simulate(&self, image: &Path, options: &str, arguments: &str) -> Result<Run> {
        self.run_on("sim", image, options, arguments)
    }

    fn run_on(&self, backend: &str, image: &Path, options: &str, arguments: &str) -> Result<Run> {
        let stats = self.scratch("stats.json");
        let mut loader = self.limited(&self.loader);
        loader
            .args([
                "--backend",
                backend,
                "--timeout",
                &format!("{:.3}", self.limit(backend != "sim").as_secs_f64()),
                "--stats",
            ])
            .arg(&stats);
        loader
            .args(self.chip.iter().flat_map(|chip| ["--chip", chip]))
            .args(options.split_whitespace())
            .arg(image)
            .args(arguments.split_whitespace());
        let run = Run {
            stdout: self.output_through_file(&mut loader)?.stdout,
            stats: serde_json::from_slice(&fs::read(stats)?)?,
        };
        let name = file_name(image);
        if run.stats["code"] == "ptx" {
            self.log.lock().unwrap().compiled.insert(name.clone());
        }
        let (kernel, all) = (run.stat("kernel_seconds")?, run.stat("seconds")?);
        let what = format!("{options} {name} {arguments}: {kernel:.6} s, {all:.6} s with output");
        self.log_run(&what, &run.stdout);
        Ok(run)
    }

    fn log_run(&self, what: &str, output: &[u8]) {
        let output = match output.len() {
            ..=LOGGED_BYTES => String::from_utf8_lossy(output).replace('\n', " "),
            length => format!("{length} bytes"),
        };
        let line = format!("{what}: {output}");
        self.log.lock().unwrap().runs.push(line);
    }

    /// Compiles a peer with nvcc and these flags. `None` where there is no nvcc.
    pub fn compile_peer(&self, source: &str, flags: &[&str]) -> Result<Option<(PathBuf, Output)>> {
        let Some(cuda) = &self.cuda else {
            return Ok(None);
        };
        let output = self.scratch(&format!("{source}{}.out", flags.concat().replace('/', "_")));
        let mut nvcc = cuda.nvcc();
        nvcc.arg("-O3")
            .args(flags)
            .arg(self.programs.join(source))
            .arg("-o")
            .arg(&output);
        Ok(Some((output, succeed(&mut nvcc)?)))
    }

    /// A peer that is ready to run, or `None` without an NVIDIA GPU and a way to get it. Where there
    /// is only nvcc the peer is still compiled, so that it is known to build.
    pub fn peer(&self, source: &str) -> Result<Option<PathBuf>> {
        if !self.on_nvidia_gpu() {
            return self.compile_peer(source, &["-ptx"]).map(|_| None);
        }
        self.cuda_program(source, &peers::CUDA)
    }

    /// The kit's build of a CUDA program, or else one that nvcc makes now.
    pub(crate) fn cuda_program(&self, source: &str, route: &Route) -> Result<Option<PathBuf>> {
        let carried = route.program(&self.programs, source);
        if self.prebuilt && carried.is_file() {
            return Ok(Some(carried));
        }
        let Some(cuda) = &self.cuda else {
            return Ok(None);
        };
        let program = route.program(self.scratch.path(), source);
        let mut nvcc = route.nvcc(cuda, &self.source(source), &self.prefix(), "native");
        let libraries = format!("-Xlinker=-rpath={}", self.prefix().join("lib").display());
        succeed(nvcc.args([&libraries, "-o"]).arg(&program))?;
        self.log.lock().unwrap().compiled.insert(source.to_owned());
        Ok(Some(program))
    }

    pub fn run_peer(&self, program: &Path, arguments: &str) -> Result<Output> {
        let mut command = self.limited(program);
        let output = self.output_through_file(command.args(arguments.split_whitespace()))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let what = format!("{} {arguments}: {:.200}", file_name(program), errors.trim());
        self.log_run(&what, &output.stdout);
        Ok(output)
    }

    /// A command in the scratch folder that is killed if it hangs.
    pub fn limited(&self, program: impl AsRef<OsStr>) -> Command {
        let start_up = if self.prebuilt {
            START_UP
        } else {
            START_UP_FROM_PTX
        };
        let seconds = (self.limit(self.on_gpu()) + start_up).as_secs();
        let mut command = Command::new("timeout");
        command
            .args(["--signal=KILL", &seconds.to_string()])
            .arg(program);
        command
            .current_dir(self.scratch.path())
            .stdin(Stdio::null());
        command
    }

    /// Through a file, so that the reader of a pipe is not what gets measured.
    pub fn output_through_file(&self, command: &mut Command) -> Result<Output> {
        let is_late = self.deadline.is_some_and(|end| Instant::now() >= end);
        ensure!(!is_late, "its time is up");
        let path = self.scratch("stdout");
        let mut output = succeed(command.stdout(fs::File::create(&path)?))?;
        output.stdout = fs::read(path)?;
        Ok(output)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// Runs a command to its end. The error of one that fails has its stderr.
pub fn succeed(command: &mut Command) -> Result<Output> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{command:?} failed ({}):\n{errors}",
        output.status
    );
    Ok(output)
}

/// The middle one of `count` measurements.
pub fn median(count: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut values = std::iter::repeat_with(measure)
        .take(count)
        .collect::<Result<Vec<_>>>()?;
    values.sort_by(f64::total_cmp);
    Ok(values[count / 2])
}

/// The number that follows `label` in a program's output.
pub fn number_after(output: &[u8], label: &str) -> Result<f64> {
    let text = String::from_utf8_lossy(output);
    let number = text
        .split_once(label)
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    number.with_context(|| format!("the output has no number after {label:?}"))
}
