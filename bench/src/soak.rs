//! Runs `programs/soak.c` over random grids, schedules and ring sizes, and checks every line.
//!
//! Each step of a thread prints one line and makes one allocation. The program itself checks its
//! blocks, its files and its host calls.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use crate::context::number_after;
use crate::{Context, Table};

const LONGEST_TEXT: u32 = 3000;
/// After this the kit starts no further run on a GPU.
const BRIEFLY: Duration = Duration::from_secs(30);

/// One run, as its seed decides it.
struct Plan {
    seed: u32,
    options: String,
    threads: u32,
    steps: u32,
    /// How many neighbouring threads make the same choices.
    together: u32,
}

#[derive(Default)]
struct Totals {
    runs: u32,
    steps: u64,
    /// Files, answered calls and posted calls.
    extras: [u64; 3],
}

/// What the kit and CI run.
pub fn briefly(context: &Context) -> Result<Table> {
    if context.on_gpu() {
        run_for(context, 1, 10_000_000, BRIEFLY)
    } else {
        run(context, 1, 100_000)
    }
}

/// Runs the seeds from `first_seed` on, until there have been this many lines and allocations.
pub fn run(context: &Context, first_seed: u32, count: u64) -> Result<Table> {
    run_for(context, first_seed, count, Duration::MAX)
}

fn run_for(context: &Context, first_seed: u32, count: u64, time: Duration) -> Result<Table> {
    let (mut totals, start) = (Totals::default(), Instant::now());
    while totals.steps < count && start.elapsed() < time {
        // The program reads its seed as an `int`.
        let seed = first_seed.wrapping_add(totals.runs) & i32::MAX.cast_unsigned();
        let plan = Plan::new(seed, context.on_gpu());
        let extras = plan.run(context).with_context(|| {
            format!("seed {seed} has failed; run it alone with `soak --seed {seed} --count 1`")
        })?;
        totals.runs += 1;
        totals.steps += u64::from(plan.threads * plan.steps);
        std::iter::zip(&mut totals.extras, extras).for_each(|(sum, more)| *sum += more);
    }
    let mut table = Table::new(&[
        "Runs",
        "Lines",
        "Allocations",
        "Files",
        "Answered calls",
        "Posted calls",
    ]);
    let ([files, calls, posts], steps) = (totals.extras, totals.steps);
    table.row(&[&totals.runs, &steps, &steps, &files, &calls, &posts]);
    table.note(format!(
        "From seed {first_seed}. None was lost, repeated, out of order or overlapping."
    ));
    Ok(table)
}

impl Plan {
    fn new(seed: u32, on_gpu: bool) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut up_to = |log2: u32| {
            let most = 1 << random.u32(0..=log2);
            random.u32(most / 2 + 1..=most)
        };
        let (width, height) = (up_to(8), up_to(2));
        let blocks = up_to(if on_gpu { 9 } else { 4 });
        let (ring, together) = (4 << random.u32(0..=10), [1, 5, 32, 64][random.usize(..4)]);
        let mut options = format!(
            "--test-handlers --threads {width} --threads-y {height} --blocks {blocks} --mailbox {ring}K"
        );
        let mut steps = 500_000;
        if !on_gpu {
            let schedule = ["converged", "lockstep", "random"][random.usize(..3)];
            options += &format!(" --schedule {schedule} --seed {seed}");
            // The simulator's cost is for each group of lanes, so this evens out the runs' times.
            let lanes = if schedule == "random" {
                1
            } else {
                (width * height).min(32)
            };
            steps = 2000 * lanes.min(2 * together);
        }
        let threads = width * height * blocks;
        Self {
            seed,
            options,
            threads,
            steps: (steps / threads).clamp(1, 2000),
            together,
        }
    }

    fn run(&self, context: &Context) -> Result<[u64; 3]> {
        let arguments = format!("{} {} {}", self.seed, self.steps, self.together);
        let run = context.run(&context.image("soak.c", 0), &self.options, &arguments)?;
        let mut lines = str::from_utf8(&run.stdout)?.lines();
        let summary = lines.next_back().unwrap_or_default().as_bytes();

        let letters: String = ('a'..='z').cycle().take(LONGEST_TEXT as usize).collect();
        let mut done = vec![0; self.threads as usize];
        for line in lines {
            let thread = line.split(' ').next().and_then(|it| it.parse::<u32>().ok());
            let thread = thread.filter(|&thread| thread < self.threads);
            let thread = thread.with_context(|| format!("no thread has printed {line:?}"))?;
            let expected = self.line(thread, done[thread as usize], &letters);
            ensure!(line == expected, "{line:?} came in place of {expected:?}");
            done[thread as usize] += 1;
        }
        if let Some(thread) = done.iter().position(|&steps| steps != self.steps) {
            anyhow::bail!(
                "thread {thread} has {} lines, not {}",
                done[thread],
                self.steps
            );
        }
        let number = |label| number_after(summary, label).map(|number| number as u64);
        Ok([number("files")?, number("calls")?, number("posts")?])
    }

    fn line(&self, thread: u32, step: u32, letters: &str) -> String {
        let choice = mix(!self.seed, thread / self.together, step);
        let value = mix(self.seed, thread, step);
        let length = value % if value >> 22 != 0 { 16 } else { LONGEST_TEXT };
        let text = &letters[(LONGEST_TEXT - length) as usize..];
        if choice % 2 == 1 {
            format!("{thread} {step} {value:x} {text}")
        } else {
            format!("{thread} {step} {:.1} {text}", f64::from(value) / 2.0)
        }
    }
}

/// The same as the program's.
fn mix(seed: u32, thread: u32, step: u32) -> u32 {
    let mut value = seed
        .wrapping_add(thread.wrapping_mul(0x9e37_79b1))
        .wrapping_add(step.wrapping_mul(0x85eb_ca77));
    value = (value ^ value >> 15).wrapping_mul(0x2c1b_3c6d);
    value = (value ^ value >> 12).wrapping_mul(0x297a_2d39);
    value ^ value >> 15
}
