//! `cargo xtask ulp`.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use clap::Parser;
use gpuc_ulp::error::Worst;
use gpuc_ulp::functions::{self, Function, Tier};
use gpuc_ulp::{complex, results, runs, sample, sweep};
use indicatif::{ProgressBar, ProgressStyle};

const SAMPLES_IN_A_CHUNK: u64 = 10_000;

/// Measures the math functions against MPFR, and fails if one exceeds its bound.
#[derive(Parser)]
#[command(name = "cargo xtask ulp")]
struct Options {
    /// C names, such as expf, pow or cr_sinf [default: all]
    names: Vec<String>,
    /// How many inputs to try, for a function whose inputs are not all tried
    #[arg(long, default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    /// Sample even the functions whose inputs would all be tried
    #[arg(long)]
    quick: bool,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<std::num::NonZeroUsize>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (real, complex) = (functions::all(), complex::all());
    for name in &options.names {
        let is_known =
            real.iter().any(|it| it.name == *name) || complex.iter().any(|it| it.name == name);
        ensure!(
            is_known,
            "{name} is not measured here; docs/math-figures.md lists the functions that are"
        );
    }
    let is_chosen =
        |name: &str| options.names.is_empty() || options.names.iter().any(|it| it == name);
    gpuc_fit::mpfr::load()?;

    let mut failed = Vec::new();
    let mut record = |name: &str, worst: Worst, text: String, passes: bool| {
        println!("{name:14} {:>10} inputs  {text}", worst.tried);
        failed.extend((!passes).then(|| name.to_owned()));
        results::save(name, &worst)
    };
    for function in real.iter().filter(|it| is_chosen(&it.name)) {
        let worst = measure(function, &options)?;
        record(
            &function.name,
            worst,
            worst.describe(function),
            worst.is_within_bound(function),
        )?;
    }
    for function in complex.iter().filter(|it| is_chosen(it.name)) {
        let worst = sampled(function.name, &options, |seed, count| {
            function.sample(seed, count)
        })?;
        let [re, im] = worst.input.map(f64::from_bits);
        let text = format!("{:.4} ulp at {re:e} {im:+e}i", worst.ulps);
        record(function.name, worst, text, worst.ulps < function.bound)?;
    }
    ensure!(failed.is_empty(), "over the bound: {}", failed.join(", "));
    Ok(())
}

fn measure(function: &Function, options: &Options) -> Result<Worst> {
    if function.is_swept() && !options.quick {
        return in_parallel(&function.name, options, sweep::CHUNKS, |index| {
            sweep::chunk(function, index)
        });
    }
    let meter = match function.tier {
        Tier::Special => runs::random,
        _ => sample::random,
    };
    let random = sampled(&function.name, options, |seed, count| {
        meter(function, seed, count)
    })?;
    Ok(Worst {
        tried: random.tried,
        ..random.merge(sample::special(function))
    })
}

/// Gives `run` a seed and a count, until the counts add up to `--samples`.
fn sampled(name: &str, options: &Options, run: impl Fn(u64, u64) -> Worst + Sync) -> Result<Worst> {
    let samples = options.samples;
    let count = |index| SAMPLES_IN_A_CHUNK.min(samples - index * SAMPLES_IN_A_CHUNK);
    in_parallel(
        name,
        options,
        samples.div_ceil(SAMPLES_IN_A_CHUNK),
        |index| run(index, count(index)),
    )
}

fn in_parallel(
    name: &str,
    options: &Options,
    chunks: u64,
    run: impl Fn(u64) -> Worst + Sync,
) -> Result<Worst> {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {eta}")?;
    let bar = ProgressBar::new(chunks)
        .with_style(style)
        .with_message(name.to_owned());
    let next = AtomicU64::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.take_while(|&index| index < chunks).map(&run);
        results
            .inspect(|_| bar.inc(1))
            .fold(Worst::default(), Worst::merge)
    };
    let threads = options
        .threads
        .map_or_else(std::thread::available_parallelism, Ok)?;
    let worst = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.get()).map(|_| scope.spawn(work)).collect();
        let results = workers
            .into_iter()
            .map(|worker| worker.join().expect("a measuring thread panicked"));
        results.fold(Worst::default(), Worst::merge)
    });
    bar.finish_and_clear();
    Ok(worst)
}
