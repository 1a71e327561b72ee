//! What `--stats` writes.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::backend::{Description, SimCounters};
use crate::heap::HeapStats;
use crate::options::Options;

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    #[serde(flatten)]
    pub device: Description,
    /// From each launch until its kernel has ended.
    pub kernel_seconds: f64,
    /// From each launch until its output has been written.
    pub seconds: f64,
    pub host_waits: u64,
    #[serde(flatten)]
    pub heap: Option<HeapStats>,
    #[serde(flatten)]
    pub counters: Option<SimCounters>,
}

impl Stats {
    /// Adds what an earlier worker has counted.
    pub fn add(&mut self, earlier: &Self) {
        self.kernel_seconds += earlier.kernel_seconds;
        self.seconds += earlier.seconds;
        self.host_waits += earlier.host_waits;
        if let (Some(sum), Some(earlier)) = (&mut self.counters, earlier.counters) {
            sum.warp_instructions += earlier.warp_instructions;
            sum.device_atomics += earlier.device_atomics;
            sum.host_reads += earlier.host_reads;
            sum.busiest_word_atomics = sum.busiest_word_atomics.max(earlier.busiest_word_atomics);
            sum.cycles = sum.cycles.map(|own| own + earlier.cycles.unwrap_or(0));
        }
    }
}

/// Created before the program runs, so that a bad path does not waste the run.
pub struct StatsFile<'a>(Option<(&'a Path, File)>);

impl<'a> StatsFile<'a> {
    pub fn create(options: &'a Options) -> Result<Self> {
        let Some(path) = options.stats.as_deref() else {
            return Ok(Self(None));
        };
        options.check_output("--stats", path)?;
        let file = File::create(path).with_context(|| cannot_write(path))?;
        Ok(Self(Some((path, file))))
    }

    pub fn write(self, stats: &Stats) -> Result<()> {
        let Some((path, mut file)) = self.0 else {
            return Ok(());
        };
        writeln!(file, "{}", serde_json::to_string_pretty(stats)?)
            .with_context(|| cannot_write(path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("--stats: cannot write {}", path.display())
}
