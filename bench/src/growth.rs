//! Whether time and memory grow faster than the job, in the simulator.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};

use crate::context::number_after;
use crate::{Context, Table};

/// GNU time. A process that this one started itself would inherit its peak memory.
const METER: &str = "/usr/bin/time";
const FILE_BYTES: u64 = 8 << 20;

pub fn ten_times(context: &Context) -> Result<Table> {
    if !Path::new(METER).is_file() {
        return Ok(Table::skipped(&format!("there is no {METER}")));
    }
    let words = (0..10 * FILE_BYTES / 8).flat_map(u64::to_le_bytes);
    fs::write(context.scratch("words"), words.collect::<Vec<_>>())?;
    let threads = |scale: u64| {
        (
            "growth.c",
            0,
            format!("--threads 256 --blocks {}", 64 * scale),
            "1".into(),
        )
    };
    let lines = |scale: u64| {
        (
            "growth.c",
            0,
            "--threads 32".into(),
            (512 * scale).to_string(),
        )
    };
    let tests = |scale: u64| {
        (
            "trivial_tests.cpp",
            if scale == 1 { 2 } else { 1 },
            "".into(),
            "".into(),
        )
    };
    let file = |scale: u64| {
        let arguments = format!("words read {} 32768", FILE_BYTES * scale / 32);
        ("file_transfer.c", 0, "--threads 32".into(), arguments)
    };
    let jobs: [(&str, &dyn Fn(u64) -> Job); 4] = [
        ("16,384 threads", &threads),
        ("16,384 lines", &lines),
        ("100 tests", &tests),
        ("A file of 8 MiB", &file),
    ];
    let columns = [
        "Job",
        "CPU seconds",
        "At ten times",
        "Ratio",
        "Peak MB",
        "At ten times",
        "Ratio",
    ];
    let mut table = Table::new(&columns);
    for (name, job) in jobs {
        let (small, large) = (measure(context, job(1))?, measure(context, job(10))?);
        let cells =
            |at: usize| [small[at], large[at], large[at] / small[at]].map(|it| format!("{it:.2}"));
        let ([a, b, c], [d, e, f]) = (cells(0), cells(1));
        table.row(&[&name, &a, &b, &c, &d, &e, &f]);
    }
    Ok(table)
}

/// A program, its variant, the loader's options and the program's arguments.
type Job = (&'static str, usize, String, String);

/// CPU seconds, and the megabytes of the larger of the loader's two processes.
fn measure(context: &Context, (source, variant, options, arguments): Job) -> Result<[f64; 2]> {
    let mut meter = context.limited(METER);
    meter.args(["--format", "user %U system %S peak %M"]);
    meter.arg(context.loader()).args(["--backend", "sim"]);
    meter.args(options.split_whitespace());
    meter.arg(context.image(source, variant));
    let report = context.output_through_file(meter.args(arguments.split_whitespace()));
    let report = report
        .with_context(|| format!("{source} {options}"))?
        .stderr;
    let figure = |label| number_after(&report, label);
    Ok([figure("user")? + figure("system")?, figure("peak")? / 1e3])
}
