//! `malloc` and `free` beside CUDA's. `programs/heap_work.h` has the work that both do.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::context::number_after;
use crate::{Context, Table};

// As in `heap_work.h`.
const PHASES: usize = 5;
const BLOCK_THREADS: u64 = 256;
const CHURN_ROUNDS: u64 = 4;
const EDGES: u64 = 4;
const FILL: u64 = 25;

/// As in `heap_once.c`.
const LOOP_ROUNDS: u32 = 32;

const HEAP_BYTES: u64 = 4 << 30;
/// What CUDA's side may take in all, and for one job.
const PEER_SECONDS: f64 = 60.0;
const PEER_JOB_SECONDS: f64 = 6.0;

/// What one full warp's calls cost, counted in the simulator.
pub fn cost(context: &Context) -> Result<Table> {
    let image = context.image("heap_once.c", 0);
    let mut table = Table::new(&[
        "For a full warp",
        "Threads",
        "Atomics",
        "Warp instructions",
        "Host waits",
    ]);
    for blocks in [4, 400] {
        let options = format!("--threads 256 --blocks {blocks}");
        let run = |calls| context.simulate(&image, &options, calls);
        let (none, malloc, both) = (run("")?, run("malloc")?, run("malloc free")?);
        for (name, with, without, calls) in [
            ("`malloc(64)`", &malloc, &none, 1),
            ("`free`", &both, &malloc, 1),
            (
                "Each of the two, in a loop",
                &run("malloc free loop")?,
                &none,
                2 * LOOP_ROUNDS,
            ),
        ] {
            let each = |key| -> Result<String> {
                let total = with.stat(key)? - without.stat(key)?;
                Ok(format!("{:.2}", total / f64::from(8 * blocks * calls)))
            };
            table.row(&[
                &name,
                &(256 * blocks),
                &each("device_atomics")?,
                &each("warp_instructions")?,
                &each("host_waits")?,
            ]);
        }
    }
    table.note("Means in the simulator, from an empty heap of the default size.");
    Ok(table)
}

/// The name, the threads, the heap, and the rounds and sizes for `heap_crowd.c`.
const CROWDS: [(&str, u32, &str, u32, &str); 9] = [
    ("64 B", 102_400, "4G", 1, "64 0"),
    ("64 B", 270_336, "4G", 1, "64 0"),
    ("16 B to 8 KB", 102_400, "4G", 1, "16 9"),
    ("1 MiB", 3072, "4G", 1, "1048576 0"),
    ("1 MiB, by turns", 3072, "4G", 4, "1048576 0"),
    ("128 KiB to 1 MiB", 5120, "4G", 1, "131072 3"),
    ("128 KiB to 1 MiB, by turns", 5120, "4G", 4, "131072 3"),
    ("256 B by turns, 90% full", 102_400, "28M", 4, "256 0"),
    ("3,000 B by turns, too many", 12_800, "32M", 2, "3000 0"),
];

/// What the calls cost when a whole chip makes them at once, counted in the simulator.
pub fn contention(context: &Context) -> Result<Table> {
    let image = context.image("heap_crowd.c", 0);
    let mut table = Table::new(&[
        "Blocks",
        "Threads",
        "Atomics",
        "Warp instructions",
        "Atomics on the busiest word",
        "Modelled cycles",
        "Failed",
    ]);
    for (name, threads, heap, rounds, sizes) in CROWDS {
        let options = format!(
            "--sim-chip h100 --threads 256 --blocks {} --heap {heap}",
            threads / 256
        );
        let run = |rounds| context.simulate(&image, &options, &format!("{rounds} {sizes}"));
        let (without, with) = (run(0)?, run(rounds)?);
        let added = |key| -> Result<f64> { Ok(with.stat(key)? - without.stat(key)?) };
        let calls = f64::from(threads / 32 * (2 * rounds - 1));
        table.row(&[
            &name,
            &threads,
            &format!("{:.1}", added("device_atomics")? / calls),
            &format!("{:.0}", added("warp_instructions")? / calls),
            &with.stat("busiest_word_atomics")?,
            &added("cycles")?,
            &with.stat("heap_failed_requests")?,
        ]);
    }
    table.note(
        "On the simulator's chip of an H100's size, from an empty heap. Atomics and instructions are \
         means for a full warp's call, and the rest is for the whole run. By turns, each thread \
         frees its block and asks for another.",
    );
    Ok(table)
}

#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    kind: char,
    bytes: u64,
    most_threads: u64,
}

const fn workload(name: &'static str, kind: char, bytes: u64, most_threads: u64) -> Workload {
    Workload {
        name,
        kind,
        bytes,
        most_threads,
    }
}

/// The first is the one that the target is stated for, so it is the last to lose its peer.
const WORKLOADS: [Workload; 8] = [
    workload("64 B", 's', 64, 1_000_000),
    workload("16 B", 's', 16, 1_000_000),
    workload("1 KB", 's', 1024, 1_000_000),
    workload("8 KB", 's', 8192, 400_000),
    workload("16 B to 8 KB", 's', 0, 1_000_000),
    workload("1 MB", 's', 1 << 20, 3000),
    workload("Graph", 'g', 16, 1_000_000),
    workload("256 B, 90% full", 'f', 256, 100_000),
];

/// How many times CUDA's rate `malloc` should reach, with a workload and a number of threads.
const TARGETS: [(&str, u64, f64); 3] = [
    ("64 B", 100_000, 1000.0),
    ("16 B to 8 KB", 100_000, 100.0),
    ("1 MB", 3000, 10.0),
];

impl Workload {
    fn heap_bytes(self, threads: u64) -> u64 {
        match self.kind {
            'f' => FILL * threads * self.bytes * 100 / 95,
            _ => HEAP_BYTES,
        }
    }

    /// How many calls a thread makes in a phase that is shown.
    fn calls(self, phase: usize) -> Option<u64> {
        match (self.kind, phase) {
            (_, 1) | ('f', 0) | ('g', 4) => None,
            ('g', _) => Some(EDGES),
            (_, 4) => Some(2 * CHURN_ROUNDS),
            _ => Some(1),
        }
    }
}

struct Timing {
    seconds: [f64; PHASES],
    failures: f64,
    /// Whether the job gave up because it took too long.
    stalled: bool,
}

impl Timing {
    fn parse(output: &[u8]) -> Result<Self> {
        let mut seconds = [0.0; PHASES];
        for (phase, seconds) in seconds.iter_mut().enumerate() {
            *seconds = number_after(output, &format!("phase{phase}"))? / 1e9;
        }
        Ok(Self {
            seconds,
            failures: number_after(output, "failures")?,
            stalled: number_after(output, "stalled")? != 0.0,
        })
    }
}

/// CUDA's side, which skips a job that its last one of that workload shows would take too long.
struct Peer<'a> {
    context: &'a Context,
    program: Option<&'a Path>,
    seconds_left: f64,
    seconds_per_thread: [f64; WORKLOADS.len()],
}

impl Peer<'_> {
    fn run(&mut self, workload: usize, threads: u64, arguments: &str) -> Result<Option<Timing>> {
        let expected = 1.0 + 1.5 * self.seconds_per_thread[workload] * threads as f64;
        let in_time = expected < self.seconds_left.min(PEER_JOB_SECONDS);
        let Some(program) = self.program.filter(|_| in_time) else {
            return Ok(None);
        };
        let start = Instant::now();
        let timing = Timing::parse(&self.context.run_peer(program, arguments)?.stdout)?;
        self.seconds_left -= start.elapsed().as_secs_f64();
        self.seconds_per_thread[workload] = timing.seconds.iter().sum::<f64>() / threads as f64;
        Ok((!timing.stalled).then_some(timing))
    }
}

pub fn rate(context: &Context) -> Result<Table> {
    let program = context.peer("heap_rate.cu")?;
    let image = context.image("heap_rate.c", 0);
    let ours = |workload: Workload, threads: u64| -> Result<(String, Timing)> {
        let blocks = PHASES as u64 * threads.div_ceil(BLOCK_THREADS);
        let heap = workload.heap_bytes(threads);
        let arguments = format!("{} {} {threads}", workload.kind, workload.bytes);
        let options = format!("--threads {BLOCK_THREADS} --blocks {blocks} --heap {heap}");
        let timing = Timing::parse(&context.run(&image, &options, &arguments)?.stdout)?;
        ensure!(!timing.stalled, "{} did not end in time", workload.name);
        Ok((format!("{arguments} {heap}"), timing))
    };
    if !context.on_nvidia_gpu() {
        for workload in WORKLOADS {
            ensure!(
                ours(workload, 1000)?.1.failures == 0.0,
                "{} ran out of memory",
                workload.name
            );
        }
        return Ok(Table::skipped(
            "each job ran with 1,000 threads, but timing them needs an NVIDIA GPU",
        ));
    }

    let mut peer = Peer {
        context,
        program: program.as_deref(),
        seconds_left: PEER_SECONDS,
        seconds_per_thread: [0.0; WORKLOADS.len()],
    };
    let mut rows = Vec::new();
    for size in [1000, 10_000, 100_000, 1_000_000] {
        for (index, workload) in WORKLOADS.into_iter().enumerate() {
            let threads = workload.most_threads.min(size);
            if threads > size / 10 {
                let (arguments, ours) = ours(workload, threads)?;
                rows.push((index, threads, ours, peer.run(index, threads, &arguments)?));
            }
        }
    }
    rows.sort_by_key(|&(index, ..)| index);
    let mut table = Table::new(&[
        "Blocks",
        "Threads",
        "First malloc",
        "malloc",
        "free",
        "Churn",
        "Failed",
        "Target for malloc",
    ]);
    for (index, threads, ours, theirs) in rows {
        add_row(
            &mut table,
            WORKLOADS[index],
            threads,
            &ours,
            theirs.as_ref(),
        );
    }
    table.note(
        "Million calls a second: gpuc / CUDA (ratio), by the device's clock and so without the \
         launch. The first malloc finds the heap untouched and the code not yet cached.",
    );
    table.note(format!(
        "A lone figure is gpuc's: CUDA's side is left out where it would take over \
         {PEER_JOB_SECONDS} s, or over {PEER_SECONDS} s in all."
    ));
    Ok(table)
}

fn add_row(
    table: &mut Table,
    workload: Workload,
    threads: u64,
    ours: &Timing,
    theirs: Option<&Timing>,
) {
    let [first, malloc, free, churn] = [0, 2, 3, 4].map(|phase| {
        let Some(calls) = workload.calls(phase) else {
            return String::new();
        };
        let rate = |timing: &Timing| (calls * threads) as f64 / timing.seconds[phase] / 1e6;
        match (rate(ours), theirs.map(rate)) {
            (ours, Some(theirs)) => format!("{ours:.0} / {theirs:.2} ({:.0}x)", ours / theirs),
            (ours, None) => format!("{ours:.0}"),
        }
    });
    let failed = match theirs {
        Some(theirs) => format!("{} / {}", ours.failures, theirs.failures),
        None => ours.failures.to_string(),
    };
    let target = TARGETS
        .iter()
        .find(|target| (target.0, target.1) == (workload.name, threads));
    let verdict = target.map_or_else(String::new, |&(.., least)| {
        let word = match theirs.map(|theirs| theirs.seconds[2] / ours.seconds[2]) {
            Some(ratio) if ratio >= least => "met",
            Some(_) => "missed",
            None => "not measured",
        };
        format!("{least}x, {word}")
    });
    table.row(&[
        &workload.name,
        &threads,
        &first,
        &malloc,
        &free,
        &churn,
        &failed,
        &verdict,
    ]);
}
