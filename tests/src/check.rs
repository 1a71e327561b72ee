//! Runs one case of a test program, and judges what comes of it.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gpuc_chip::Vendor;
use serde_json::Value;

use crate::program::{Case, Program};
use crate::witness::Lines;
use crate::{Kit, amd, hang, verify};

pub const GPU_SECONDS: u32 = 10;
const SIM_SECONDS: u32 = 300;
/// What the loader gets on top of its timeouts, without and with PTX to load.
const START_UP_SECONDS: u32 = 10;
const START_UP_FROM_PTX_SECONDS: u32 = 180;
/// In a test image each test has the timeout. On a GPU the loader is killed after this many.
const MOST_HANGS: u32 = 3;
/// The values behind one line take about 100 kB.
const MOST_DETAILED: usize = 100;
/// More seeds serve to find weak behaviour.
const MOST_AMD_SEEDS: u32 = 2;

/// A case on one image, on one back end or simulated chip, under one schedule.
#[derive(Clone)]
pub struct Check {
    pub name: String,
    /// Why it cannot run on this back end.
    pub skipped: Option<String>,
    pub image: PathBuf,
    pub sim_seconds: u32,
    pub gpu_seconds: u32,
    /// Whether the image has a cubin for this GPU.
    pub prebuilt: bool,
    /// The folder for lines that could become a committed expected output.
    pub results: PathBuf,
    /// Whether `image` is a program of the host's.
    is_for_host: bool,
    loader: PathBuf,
    host_output: PathBuf,
    simulated_output: PathBuf,
    /// What the case has printed as simulated PTX, in any of its checks.
    ptx_output: Arc<OnceLock<Vec<u8>>>,
    case: Case,
    backend: String,
    /// The simulated AMD chip, if it runs on one.
    chip: Option<String>,
    /// What follows `--schedule`, if anything.
    schedule: String,
}

fn schedules(case: &Case, on_sim: bool, vendor: Vendor) -> Vec<String> {
    // A wave's lanes are always in lockstep, and its memory is not weak.
    let (all, seeded, seeds): (&[_], _, _) = match vendor {
        Vendor::Cuda => (
            &["converged", "lockstep", "random"],
            "random --race-check",
            case.seeds,
        ),
        Vendor::Hip => (&["", "random"], "random", case.seeds.min(MOST_AMD_SEEDS)),
    };
    let plain = if on_sim && case.all_schedules {
        all
    } else {
        &[""]
    };
    let seeded = (1..=seeds)
        .filter(|_| on_sim)
        .map(|seed| format!("{seeded} --seed {seed}"));
    plain
        .iter()
        .map(|&name| name.to_owned())
        .chain(seeded)
        .collect()
}

impl Check {
    pub fn all(kit: &Kit, backend: &str) -> Result<Vec<Self>> {
        let programs = Program::find_all(&kit.tests())?;
        let checks = programs.iter().flat_map(|it| Self::of(it, kit, backend));
        Ok(checks.collect())
    }

    /// In the simulator, each case runs on the PTX and then on each AMD chip that its image has.
    pub fn of(program: &Program, kit: &Kit, backend: &str) -> Vec<Self> {
        let (mut checks, on_sim) = (Vec::new(), backend == "sim");
        for (build, flags) in program.builds.iter().enumerate() {
            let image = program.image(&kit.tests(), build);
            let chips = if on_sim {
                amd::chips_of(&image)
            } else {
                Vec::new()
            };
            for (index, case) in program.cases.iter().enumerate() {
                let parts = [&program.name, &flags.join(" "), "::", &case.line];
                let plain = Self {
                    name: parts.join(" "),
                    skipped: if on_sim {
                        &case.gpu_only
                    } else {
                        &case.sim_only
                    }
                    .clone(),
                    sim_seconds: SIM_SECONDS,
                    gpu_seconds: GPU_SECONDS,
                    prebuilt: false,
                    results: kit.0.clone(),
                    is_for_host: program.is_for_nvcc,
                    loader: kit.loader(),
                    image: image.clone(),
                    host_output: program.host_output(&kit.tests(), index),
                    simulated_output: program.simulated_output(&kit.tests(), build, index),
                    ptx_output: Arc::default(),
                    case: case.clone(),
                    backend: backend.to_owned(),
                    chip: None,
                    schedule: String::new(),
                };
                checks.extend(plain.on(None));
                checks.extend(chips.iter().flat_map(|chip| plain.on(Some(chip))));
            }
        }
        checks
    }

    /// One for each schedule.
    fn on(&self, chip: Option<&String>) -> Vec<Self> {
        let is_amd = chip.is_some() || self.backend == "hip";
        let vendor = if is_amd { Vendor::Hip } else { Vendor::Cuda };
        let case = self.case.for_vendor(vendor);
        let place = chip.map_or(String::new(), |it| format!("on {it}"));
        let with = |schedule: String| Self {
            name: Vec::from_iter(format!("{} {schedule} {place}", self.name).split_whitespace())
                .join(" "),
            skipped: (self.skipped.clone()).or(case.nvidia_only.clone().filter(|_| is_amd)),
            case: case.clone(),
            chip: chip.cloned(),
            schedule,
            ..self.clone()
        };
        Vec::from_iter(
            schedules(&case, self.backend == "sim", vendor)
                .into_iter()
                .map(with),
        )
    }

    /// Whether a quick run has it. That runs each case on one AMD chip, under one schedule.
    pub fn is_in_sample(&self) -> bool {
        self.chip.as_ref().is_none_or(|chip| {
            let (chips, turn) = (amd::chips_of(&self.image), &self.simulated_output);
            let turn = turn.file_name().unwrap_or_default().as_encoded_bytes();
            let turn: usize = turn.iter().map(|&it| usize::from(it)).sum();
            self.schedule.is_empty() && *chip == chips[turn % chips.len()]
        })
    }

    pub fn is_question(&self) -> bool {
        self.case.question.is_some()
    }

    /// Whether the simulator's output is the only whole one that a GPU's or AMD's code's can be compared with.
    fn needs_simulator(&self) -> bool {
        let case = &self.case;
        let reasons = [
            &self.skipped,
            &case.varies.clone().filter(|_| self.chip.is_none()),
            &case.gpu_only,
            &case.question,
            &case.stdout,
            &case.expected,
        ];
        (self.backend != "sim" || self.chip.is_some())
            && !case.same_as_host
            && reasons.iter().all(|it| it.is_none())
    }

    /// Keeps the simulator's output in the kit, if a run on a GPU will need it.
    pub fn record(&self) -> Result<()> {
        if self.needs_simulator() {
            fs::write(&self.simulated_output, self.simulate()?)?;
        }
        Ok(())
    }

    fn simulate(&self) -> Result<Vec<u8>> {
        if let Some(known) = self.ptx_output.get() {
            return Ok(known.clone());
        }
        let on_ptx = Self {
            chip: None,
            ..self.clone()
        };
        let (output, _) = on_ptx.load("sim", &self.case.arguments)?;
        ensure!(
            output.status.code() == Some(self.case.status),
            "in the simulator it ends with {}: {:.2000}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(self.ptx_output.get_or_init(|| output.stdout).clone())
    }

    /// Returns remarks for the report. The first line of an error says the most.
    pub fn run(&self) -> Result<Vec<String>> {
        let (output, stats) = self.load(&self.backend, &self.case.arguments)?;
        let (mut remarks, mut failures) = (Vec::new(), Vec::new());
        if stats["code"] == "ptx" {
            let why = stats["fallback"].as_str().unwrap_or("it has no cubin");
            remarks.push(format!("the driver compiled its PTX: {why}"));
        }
        if let Some(question) = &self.case.question {
            remarks.insert(0, format!("{question} {}", answer(&output)?));
            return Ok(remarks);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        failures.extend(self.judge(&output, &stderr, &stats).err());

        // Also after a failure, where the lines that differ say the most.
        let compared = match &self.case.expected {
            Some(file) => Some(self.compare_with_witness(file, &output, &stats)),
            None => (self.needs_simulator()).then(|| self.compare_with_simulator(&output)),
        };
        match compared.transpose() {
            Ok(remark) => remarks.extend(remark),
            Err(error) => failures.push(error),
        }
        if failures.is_empty() {
            if self.backend == "sim" && self.chip.is_none() {
                self.ptx_output.get_or_init(|| output.stdout);
            }
            return Ok(remarks);
        }
        let failures = failures.iter().map(|error| format!("{error:#}"));
        let lines = hang::find(&output).into_iter().chain(failures);
        let end = &output.stdout[output.stdout.len().saturating_sub(600)..];
        bail!(
            "{}\nend of stdout:\n{}\nstderr:\n{stderr:.2000}",
            Vec::from_iter(lines.chain(remarks)).join("\n"),
            String::from_utf8_lossy(end)
        )
    }

    fn compare_with_simulator(&self, output: &Output) -> Result<String> {
        let (expected, remark) = match fs::read(&self.simulated_output) {
            Ok(recorded) => (recorded, "as simulated"),
            Err(_) => (self.simulate()?, "as simulated on this machine"),
        };
        // A test image also prints times, addresses and the device's name.
        let is_tests = String::from_utf8_lossy(&expected).contains("[==========]");
        let only_verdicts = self.chip.is_some() && (is_tests || self.case.varies.is_some());
        let [got, expected] = [output.stdout.clone(), expected]
            .map(|text| if only_verdicts { verdicts(&text) } else { text });
        self.same_text(&got, &expected)
            .context("the simulated PTX prints something else")?;
        Ok(remark.to_owned())
    }

    fn compare_with_witness(&self, file: &str, output: &Output, stats: &Value) -> Result<String> {
        let expected = Lines::read(&self.image.with_file_name(file))?;
        let got = Lines::printed(&output.stdout, stats);
        let (differing, on_gpu) = (got.differing(&expected), self.backend != "sim");
        let mut remark = format!("its witness is {}", expected.witness);
        // Part of the lines must not be taken for the whole.
        let is_whole = output.status.code().is_some_and(|status| status <= 1);
        if is_whole && (on_gpu || !differing.is_empty()) {
            let path = self.results.join(file);
            got.write(&path)?;
            remark += &format!("; this run's lines are in {}", path.display());
            if !differing.is_empty() {
                let names = &differing[..differing.len().min(MOST_DETAILED)];
                let path = path.with_extension("details");
                fs::write(&path, self.load(&self.backend, names)?.0.stdout)?;
                remark += &format!(", and the values behind them in {}", path.display());
            }
        }
        ensure!(
            differing.is_empty(),
            "{} lines differ from {file}: {}\n{remark}",
            differing.len(),
            differing.join(", ")
        );
        Ok(remark)
    }

    /// Also returns what `--stats` has written, which is null if the loader did not get that far.
    fn load(&self, backend: &str, arguments: &[String]) -> Result<(Output, Value)> {
        let scratch = tempfile::tempdir()?;
        let stats = scratch.path().join("stats.json");
        let (seconds, timeouts, start_up) = match backend {
            "sim" => (self.sim_seconds, 1, START_UP_FROM_PTX_SECONDS),
            _ if self.prebuilt => (self.gpu_seconds, MOST_HANGS, START_UP_SECONDS),
            _ => (self.gpu_seconds, MOST_HANGS, START_UP_FROM_PTX_SECONDS),
        };
        let mut command = Command::new("timeout");
        let limit = timeouts * seconds + start_up;
        command.args(["--signal=KILL", &limit.to_string()]);
        // On a GPU a host program runs by itself.
        if !self.is_for_host || backend == "sim" {
            command.arg(&self.loader).args(["--backend", backend]);
            command.args(["--timeout", &seconds.to_string()]);
            match self.is_for_host {
                true => command.arg("--host"),
                false => command.arg("--stats").arg(&stats),
            };
            command.args(self.chip.iter().flat_map(|chip| ["--chip", chip]));
            if !self.schedule.is_empty() {
                command.arg("--schedule").args(self.schedule.split(' '));
            }
            command.args(&self.case.options);
        }
        command.arg(&self.image).args(arguments);
        let output = run_captured(&mut command, &self.case)?;
        let stats = serde_json::from_slice(&fs::read(stats).unwrap_or_default());
        Ok((output, stats.unwrap_or_default()))
    }

    fn judge(&self, output: &Output, stderr: &str, stats: &Value) -> Result<()> {
        let (case, on_sim) = (&self.case, self.backend == "sim");
        ensure!(
            output.status.code() == Some(case.status),
            "expected status {}, got {}",
            case.status,
            output.status
        );
        if let Some(expected) = &case.stdout {
            self.same_text(&output.stdout, expected.as_bytes())?;
        }
        if case.same_as_host {
            self.same_text(&output.stdout, &fs::read(&self.host_output)?)
                .context("the host prints something else")?;
        }
        let stdout = String::from_utf8_lossy(&output.stdout);
        for text in &case.stdout_has {
            ensure!(stdout.contains(text), "stdout lacks {text:?}");
        }
        for text in case
            .stderr_has
            .iter()
            .chain(case.sim_stderr_has.iter().filter(|_| on_sim))
        {
            ensure!(stderr.contains(text), "stderr lacks {text:?}");
        }
        if let Some(name) = &case.verifier {
            verify::run(name, &stdout)?;
        }
        for (key, bound) in &case.at_most {
            match stats[key].as_f64() {
                Some(value) => ensure!(value <= *bound, "{key} is {value}, which is over {bound}"),
                // Most counters exist only in the simulator.
                None => ensure!(!on_sim, "--stats has no {key}"),
            }
        }
        Ok(())
    }

    fn same_text(&self, got: &[u8], expected: &[u8]) -> Result<()> {
        let [mut got, mut expected] = [got, expected].map(|text| {
            text.split_inclusive(|&byte| byte == b'\n')
                .collect::<Vec<_>>()
        });
        if self.case.any_order {
            got.sort_unstable();
            expected.sort_unstable();
        }
        let differing: Vec<_> = (0..got.len().max(expected.len()))
            .filter(|&line| got.get(line) != expected.get(line))
            .collect();
        if differing.is_empty() {
            return Ok(());
        }
        let mut report = format!("{} lines differ", differing.len());
        for &line in differing.iter().take(8) {
            let [got, expected] = [&got, &expected].map(|lines| {
                lines
                    .get(line)
                    .map_or("nothing".to_owned(), |line| line.escape_ascii().to_string())
            });
            report += &format!(
                "\nline {}\n       got: {got:.300}\n  expected: {expected:.300}",
                line + 1
            );
        }
        bail!(report)
    }
}

/// The lines in which a test image says how each test has ended, without their times.
fn verdicts(stdout: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(stdout);
    let marks = [
        "[       OK ]",
        "[  FAILED  ]",
        "[  SKIPPED ]",
        "[  PASSED  ]",
    ];
    let lines = text
        .lines()
        .filter(|line| marks.iter().any(|it| line.starts_with(it)));
    let untimed = lines.map(|line| line.split(" (").next().unwrap_or(line));
    Vec::from_iter(untimed).join("\n").into_bytes()
}

/// What a run has printed, and how it has ended if not well. Only the loader's own failure is none.
fn answer(output: &Output) -> Result<String> {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.code() != Some(125), "{stderr}");
    let ending = hang::find(output).unwrap_or(stderr.into());
    Ok(Vec::from_iter(stdout.lines().chain(ending.lines())).join("; "))
}

/// Runs a command in an empty folder, with the case's input, and with stdout through a pipe.
pub fn run_captured(command: &mut Command, case: &Case) -> Result<Output> {
    let (folder, mut stdin, mut stderr) = (
        tempfile::tempdir()?,
        tempfile::tempfile()?,
        tempfile::tempfile()?,
    );
    stdin.write_all(case.stdin.as_bytes())?;
    stdin.rewind()?;
    command
        .current_dir(folder.path())
        .env("GPUC_TEST_VARIABLE", "a value")
        .envs(case.environment.iter().cloned());
    let mut child = command
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(File::try_clone(&stderr)?)
        .spawn()?;

    let (mut pipe, mut stdout) = (child.stdout.take().context("stdout is piped")?, Vec::new());
    while pipe.by_ref().take(4096).read_to_end(&mut stdout)? != 0 {
        if case.slow_reader {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    let (status, mut errors) = (child.wait()?, Vec::new());
    stderr.rewind()?;
    stderr.read_to_end(&mut errors)?;
    Ok(Output {
        status,
        stdout,
        stderr: errors,
    })
}
