//! A kit's one report, and what it says of the machine.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use gpuc_host::driver::{Driver, Vendor};

use crate::Kit;

/// Where a kit runs.
pub struct Machine {
    pub backend: String,
    /// Whether the kit's cubins and peers are for this GPU.
    pub prebuilt: bool,
    pub heading: String,
}

impl Machine {
    /// Finds out which device `backend` means here.
    pub fn probe(kit: &Kit, backend: &str) -> Result<Self> {
        if ["auto", "cuda"].contains(&backend) {
            keep_gpu_initialised();
        }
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
        let prebuilt = field("code") == "cubin";
        let code = match (field("code").as_str(), kit.arch()) {
            ("cubin", Some(arch)) => format!("- Code: cubins and peers for {arch}\n"),
            ("ptx", Some(arch)) => format!(
                "- Code: PTX, which the driver compiles, because the kit's cubins for {arch} \
                 do not load here ({})\n",
                stats["fallback"].as_str().unwrap_or("another chip")
            ),
            ("ptx", None) => "- Code: PTX, which the driver compiles\n".to_owned(),
            _ => String::new(),
        };
        let heading = format!(
            "# gpuc kit report\n\n- Back end: {}\n- Card: {}\n- Driver: {driver}\n{code}- Host: {}, {} cores\n",
            field("backend"),
            field("chip"),
            cpu.map_or("unknown", |(_, name)| name),
            std::thread::available_parallelism()?,
        );
        Ok(Self {
            backend: field("backend"),
            prebuilt,
            heading: heading + "\n",
        })
    }

    pub fn context(&self, kit: &Kit) -> Result<gpuc_bench::Context> {
        let backend = self.backend.clone();
        let mut context = gpuc_bench::Context::new(kit.loader(), kit.benchmarks(), backend)?;
        context.prebuilt = self.prebuilt;
        Ok(context)
    }
}

/// NVIDIA's driver shuts a GPU down when its last client ends, and takes seconds to start it again.
/// So this process stays a client. It makes no context, and so takes no turns on the GPU.
#[allow(unsafe_code)]
fn keep_gpu_initialised() {
    if let Ok(driver) = Driver::load(Vendor::Cuda) {
        // SAFETY: there are no flags. If it fails, the loader says why.
        unsafe { (driver.init)(0) };
    }
}

/// A file in Markdown that is written piece by piece, so that a run that is cut short loses nothing.
#[derive(Clone)]
pub struct Report {
    file: Arc<File>,
    /// Where the file is. Other results go there too.
    pub folder: PathBuf,
}

impl Report {
    pub fn create(path: &Path, heading: &str) -> Result<Self> {
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()));
        let report = Self {
            file: Arc::new(file?),
            folder: path.parent().context("a file has a folder")?.to_owned(),
        };
        report.say(heading).map(|()| report)
    }

    pub fn add(&self, text: &str) -> Result<()> {
        let written = (&*self.file).write_all(text.as_bytes());
        written.context("cannot write the report")
    }

    /// Also prints the text.
    pub fn say(&self, text: &str) -> Result<()> {
        self.add(text)?;
        print!("{text}");
        Ok(std::io::stdout().flush()?)
    }
}
