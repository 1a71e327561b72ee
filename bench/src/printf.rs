//! `printf("%d %f %s\n", ...)` beside CUDA's.

use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};

use crate::context::{median, number_after, succeed};
use crate::{Context, Table};

const NOT_MEASURED: &str = "not measured";

fn shown(value: Option<f64>, decimals: usize) -> String {
    value.map_or(NOT_MEASURED.to_owned(), |value| {
        format!("{value:.decimals$}")
    })
}

/// What one full warp's call costs, counted in the simulator and by `ptxas`.
pub fn cost(context: &Context) -> Result<Table> {
    const WARPS: f64 = 16384.0;
    let image = context.image("printf_once.c", 0);
    let run = context.simulate(&image, "--threads 256 --blocks 2048", "")?;
    let mut table = Table::new(&["For one call by a full warp", "gpuc", "CUDA"]);
    for key in [
        "host_waits",
        "device_atomics",
        "host_reads",
        "warp_instructions",
    ] {
        table.row(&[
            &key,
            &format!("{:.4}", run.stat(key)? / WARPS),
            &"inside the driver",
        ]);
    }
    table.note("Counters are means over 16,384 warps in the simulator, with the default ring.");

    let Some(cuda) = context.cuda() else {
        table.note("Skipped registers and stack: no CUDA toolkit was found.");
        return Ok(table);
    };
    let ptx = context.scratch("printf_once.ptx");
    fs::write(&ptx, gpuc_image::read(&fs::read(image)?)?[0].code)?;
    for arch in ["-arch=sm_75", "-arch=sm_90"] {
        let mut ptxas = Command::new(cuda.tool("ptxas"));
        let ours = succeed(
            ptxas
                .args(["-v", arch, "-e", "__gpuc_start", "-o", "/dev/null"])
                .arg(&ptx),
        )?;
        let theirs = context.compile_peer("printf_once.cu", &["-cubin", "-Xptxas=-v", arch])?;
        let (_, theirs) = theirs.context("nvcc is there")?;
        for (name, label) in [
            ("registers", " registers"),
            ("bytes of stack", " bytes stack frame"),
        ] {
            let [ours, theirs] =
                [&ours, &theirs].map(|report| largest_before(&report.stderr, label));
            table.row(&[&format!("{name}, {}", &arch[6..]), &ours?, &theirs?]);
        }
    }
    table
        .note("CUDA's figures leave out the driver's own `vprintf`, which is linked at load time.");
    Ok(table)
}

/// The largest number that stands before `label` in a report of `ptxas -v`.
pub fn largest_before(report: &[u8], label: &str) -> Result<u32> {
    let report = String::from_utf8_lossy(report);
    let numbers = report
        .match_indices(label)
        .filter_map(|(at, _)| report[..at].rsplit(' ').next()?.parse().ok());
    numbers
        .max()
        .with_context(|| format!("ptxas reports no{label}"))
}

pub fn lines(output: &[u8]) -> usize {
    output.iter().filter(|&&byte| byte == b'\n').count()
}

/// A million lines, from the launch until the last has been written to a file.
pub fn throughput(context: &Context) -> Result<Table> {
    const LINES: usize = 1 << 20;
    let peer = context.peer("printf_lines.cu")?;
    if !context.on_gpu() {
        return Ok(Table::skipped("it needs a GPU"));
    }
    let image = context.image("printf_once.c", 0);
    let rate = |seconds: f64| LINES as f64 / seconds / 1e6;
    let mut table = Table::new(&[
        "1,048,576 threads print one line each",
        "Lines delivered",
        "Million lines a second",
    ]);
    let mut default_rate = 0.0;
    for ring in ["64K", "64M", "4M"] {
        default_rate = rate(median(3, || {
            let run = context.run(
                &image,
                &format!("--threads 256 --blocks 4096 --mailbox {ring}"),
                "",
            )?;
            ensure!(lines(&run.stdout) == LINES, "lines were lost");
            run.stat("seconds")
        })?);
        table.row(&[
            &format!("gpuc, {ring} ring"),
            &LINES,
            &format!("{default_rate:.2}"),
        ]);
    }
    let Some(peer) = peer else {
        table.note("Skipped CUDA's `printf`: it needs an NVIDIA GPU and nvcc.");
        return Ok(table);
    };
    let mut delivered = 0;
    let theirs = rate(median(3, || {
        let output = context.run_peer(&peer, "throughput 1024")?;
        delivered = lines(&output.stdout);
        number_after(&output.stderr, "seconds")
    })?);
    table.row(&[&"CUDA, 1G buffer", &delivered, &format!("{theirs:.2}")]);
    table.row(&[
        &"CUDA, default buffer",
        &lines(&context.run_peer(&peer, "throughput 0")?.stdout),
        &"",
    ]);
    table.note(format!(
        "With its default ring, gpuc has {:.1} times CUDA's rate.",
        default_rate / theirs
    ));
    Ok(table)
}

/// How long one warp that is alone on the GPU spends in a call.
pub fn latency(context: &Context) -> Result<Table> {
    if !context.on_gpu() {
        return Ok(Table::skipped("it needs a GPU"));
    }
    const CALLS: f64 = 2000.0;
    let image = context.image("call_latency.c", 0);
    let peer = context.peer("printf_lines.cu")?;
    let mut table = Table::new(&["Microseconds for one call", "gpuc", "CUDA"]);
    for (name, threads) in [("a full warp", 32), ("one thread", 1)] {
        let ours = |call: &str| {
            let run = || {
                context.run(
                    &image,
                    &format!("--threads {threads}"),
                    &format!("{call} {CALLS}"),
                )
            };
            median(3, || Ok(run()?.stat("kernel_seconds")? / CALLS * 1e6))
        };
        let theirs = peer.as_ref().map(|peer| {
            let output = context.run_peer(peer, &format!("latency {threads} {CALLS}"))?;
            Ok::<_, anyhow::Error>(number_after(&output.stderr, "seconds")? / CALLS * 1e6)
        });
        table.row(&[
            &format!("`printf` from {name}"),
            &shown(Some(ours("printf")?), 2),
            &shown(theirs.transpose()?, 2),
        ]);
        table.row(&[
            &format!("an answered call (`fflush`) from {name}"),
            &shown(Some(ours("fflush")?), 2),
            &"has none",
        ]);
    }
    Ok(table)
}
