//! The math functions' throughput and latency beside libdevice's. `cargo xtask cost` counts their
//! instructions.

use anyhow::{Context as _, Result, bail};

use crate::{Context, Table};

/// The functions whose geometric mean is the headline figure.
pub const HEADLINE: [&str; 11] = [
    "sin", "cos", "tan", "exp", "log", "log2", "pow", "tanh", "atan", "atan2", "erf",
];

pub fn is_float(name: &str) -> bool {
    name.ends_with('f') && name != "erf"
}

/// The groups that a mean is taken over.
pub const GROUPS: [&str; 3] = ["float", "double", "the fast mode"];

/// The geometric mean of the ratios whose names are in one of the [`GROUPS`].
pub fn mean<'a>(group: &str, ratios: impl Iterator<Item = (&'a str, f64)>) -> f64 {
    let is_member = |name: &str| match group {
        "float" => name
            .strip_suffix('f')
            .is_some_and(|stem| HEADLINE.contains(&stem)),
        "double" => HEADLINE.contains(&name),
        // libdevice has no fast `erff`.
        _ => name.starts_with("fast_") && name != "fast_erff",
    };
    let logs: Vec<_> = ratios
        .filter(|(name, _)| is_member(name))
        .map(|(_, ratio)| ratio.ln())
        .collect();
    (logs.iter().sum::<f64>() / logs.len() as f64).exp()
}

/// Cycles for one warp's call, with the loop around it.
struct Timing {
    name: String,
    ours: f64,
    peer: f64,
}

fn time(context: &Context, kind: &str, threads: u32) -> Result<Vec<Timing>> {
    // The simulator only shows that the program runs.
    let (threads, calls) = if context.on_gpu() {
        (threads, 2000)
    } else {
        (32, 1)
    };
    let run = context.run(
        &context.image("math/time.c", 0),
        &format!("--threads {threads}"),
        &format!("{kind} {calls}"),
    )?;
    let parse = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [name, ours, peer] => Ok(Timing {
            name: name.into(),
            ours: ours.parse()?,
            peer: peer.parse()?,
        }),
        _ => bail!("time.c printed {line:?}"),
    };
    str::from_utf8(&run.stdout)?.lines().map(parse).collect()
}

pub fn speed(context: &Context) -> Result<Table> {
    if context.on_gpu() && !context.on_nvidia_gpu() {
        return Ok(Table::skipped("libdevice needs an NVIDIA GPU"));
    }
    let (throughput, latency) = (
        time(context, "throughput", 768)?,
        time(context, "latency", 32)?,
    );
    if !context.on_gpu() {
        return Ok(Table::skipped("it needs a GPU"));
    }
    let mut table = Table::new(&[
        "Cycles a call",
        "Throughput: gpuc",
        "libdevice",
        "Ratio",
        "Latency: gpuc",
        "libdevice",
        "Ratio",
    ]);
    for (busy, alone) in throughput.iter().zip(&latency) {
        let cells = [
            busy.ours,
            busy.peer,
            busy.ours / busy.peer,
            alone.ours,
            alone.peer,
            alone.ours / alone.peer,
        ];
        let [a, b, c, d, e, f] = cells.map(|cell| format!("{cell:.2}"));
        table.row(&[&format!("`{}`", busy.name), &a, &b, &c, &d, &e, &f]);
    }
    table.note(
        "Throughput is a multiprocessor's cycles for each warp's call, with 24 warps on it. Latency \
         is that of dependent calls by one warp. The rows include the loop, which `none` times alone.",
    );
    for group in GROUPS {
        let (busy, alone) = (means(group, &throughput)?, means(group, &latency)?);
        table.note(format!(
            "In {group}, the geometric mean is {:.2} for throughput and {:.2} for latency; \
             less the loop, {:.2} and {:.2}.",
            busy[0], alone[0], busy[1], alone[1]
        ));
    }
    Ok(table)
}

/// With the loop, and without it.
fn means(group: &str, timings: &[Timing]) -> Result<[f64; 2]> {
    let empty = if group == "double" { "none" } else { "nonef" };
    let empty = timings
        .iter()
        .find(|it| it.name == empty)
        .context("time.c did not time its loop")?;
    let ratios = |less: f64| {
        timings
            .iter()
            .map(move |it| (it.name.as_str(), (it.ours - less) / (it.peer - less)))
    };
    Ok([0.0, empty.ours].map(|less| mean(group, ratios(less))))
}
