//! Runs a kit, and writes its one report.

use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Completion, Trial};

use crate::Kit;
use crate::check::Check;

/// Processes take turns on a GPU, so this many overlap only their start-up and their simulation.
const MOST_AT_ONCE: usize = 8;

/// The report so far, as Markdown.
pub struct Report {
    pub text: String,
    pub passed: bool,
    pub ran_anything: bool,
    kit: Kit,
    backend: String,
}

impl Report {
    /// Finds out which device `backend` means here.
    pub fn start(kit: Kit, backend: &str) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let stats = scratch.path().join("stats.json");
        let mut probe = Command::new(kit.loader());
        probe
            .args(["--backend", backend, "--timeout", "30", "--stats"])
            .arg(&stats);
        let output = probe
            .arg(kit.probe())
            .output()
            .context("cannot run the kit's gpu-loader")?;
        ensure!(
            output.status.success(),
            "an empty program fails: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let stats: serde_json::Value = serde_json::from_slice(&fs::read(stats)?)?;
        let field = |name: &str| stats[name].as_str().unwrap_or("none").to_owned();

        let mut driver = field("driver");
        if field("backend") == "cuda"
            && let Ok(smi) = Command::new("nvidia-smi")
                .args([
                    "--query-gpu=driver_version",
                    "--format=csv,noheader",
                    "--id=0",
                ])
                .output()
        {
            driver = format!("{}, {driver}", String::from_utf8_lossy(&smi.stdout).trim());
        }
        let cpus = fs::read_to_string("/proc/cpuinfo")?;
        let cpu = cpus
            .lines()
            .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let text = format!(
            "# gpuc kit report\n\n- Back end: {}\n- Card: {}\n- Driver: {driver}\n- Host: {}, {} cores\n\n",
            field("backend"),
            field("chip"),
            cpu.map_or("unknown", |(_, name)| name),
            std::thread::available_parallelism()?,
        );
        print!("{text}");
        Ok(Self {
            text,
            passed: true,
            ran_anything: false,
            kit,
            backend: field("backend"),
        })
    }

    pub fn run_tests(&mut self, filters: &[String]) -> Result<()> {
        let outcomes = Arc::new(Mutex::new(Vec::new()));
        let mut checks = Check::all(&self.kit, &self.backend)?;
        checks.retain(|check| matches(filters, &format!("tests/{}", check.name)));
        if checks.is_empty() {
            return Ok(());
        }
        self.ran_anything = true;
        let trials = checks.into_iter().map(|check| {
            let outcomes = Arc::clone(&outcomes);
            Trial::ignorable_test(check.name.clone(), move || {
                let record = |outcome| outcomes.lock().unwrap().push((check.name.clone(), outcome));
                if let Some(why) = &check.skipped {
                    record(Outcome::Skipped(why.clone()));
                    return Ok(Completion::ignored_with(why));
                }
                let outcome = check.run().map_err(|error| format!("{error:#}"));
                record(
                    outcome
                        .clone()
                        .map_or_else(Outcome::Failed, |compared| Outcome::Passed { compared }),
                );
                outcome.map(|_| Completion::Completed).map_err(Into::into)
            })
        });
        let arguments = Arguments {
            test_threads: Some(
                usize::from(std::thread::available_parallelism()?).min(MOST_AT_ONCE),
            ),
            ..Arguments::default()
        };
        let conclusion = libtest_mimic::run(&arguments, trials.collect());
        self.passed &= !conclusion.has_failed();

        let (mut details, mut compared) = (String::new(), 0);
        for (name, outcome) in outcomes.lock().unwrap().iter() {
            match outcome {
                Outcome::Passed { compared: was } => compared += u32::from(*was),
                Outcome::Skipped(why) => writeln!(details, "Skipped `{name}`: {why}.\n")?,
                Outcome::Failed(why) => {
                    writeln!(details, "FAILED `{name}`:\n\n````\n{why}\n````\n")?
                }
            }
        }
        let (passed, failed, skipped) = (
            conclusion.num_passed,
            conclusion.num_failed,
            conclusion.num_ignored,
        );
        writeln!(
            self.text,
            "## Tests\n\n{passed} passed, {failed} failed, {skipped} skipped.\n"
        )?;
        if self.backend != "sim" {
            writeln!(
                self.text,
                "{compared} of those that passed were compared with the simulator's output.\n"
            )?;
        }
        self.text += &details;
        Ok(())
    }

    pub fn context(&self) -> Result<gpuc_bench::Context> {
        gpuc_bench::Context::new(
            self.kit.loader(),
            self.kit.benchmarks(),
            self.backend.clone(),
        )
    }

    pub fn run_benchmarks(&mut self, filters: &[String]) -> Result<()> {
        let context = self.context()?;
        for (name, benchmark) in gpuc_bench::ALL {
            if !matches(filters, &format!("bench/{name}")) {
                continue;
            }
            self.ran_anything = true;
            let outcome = benchmark(&context);
            self.passed &= outcome.is_ok();
            let body = outcome.map_or_else(
                |error| format!("FAILED: {error:#}\n\n"),
                |table| table.to_string(),
            );
            let section = format!("## Benchmark: {name}\n\n{body}");
            print!("{section}");
            self.text += &section;
        }
        Ok(())
    }
}

fn matches(filters: &[String], name: &str) -> bool {
    filters.iter().any(|filter| name.contains(filter))
}

enum Outcome {
    Passed { compared: bool },
    Skipped(String),
    Failed(String),
}
