//! `cargo xtask ulp`.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuc_ulp::error::Worst;
use gpuc_ulp::functions::{self, Function};
use gpuc_ulp::{sample, sweep};
use indicatif::{ProgressBar, ProgressStyle};

const RESULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/ulp");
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
    #[arg(long, conflicts_with = "sweep")]
    quick: bool,
    /// Try all inputs of any float function of one argument
    #[arg(long)]
    sweep: bool,
    /// [default: one for each core]
    #[arg(long)]
    threads: Option<std::num::NonZeroUsize>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let all = functions::all();
    let find = |name: &String| {
        let function = all.iter().find(|function| function.name == *name);
        function.with_context(|| {
            format!("{name} is not measured here; docs/math.md lists the functions that are")
        })
    };
    let chosen: Vec<_> = if options.names.is_empty() {
        all.iter().collect()
    } else {
        options.names.iter().map(find).collect::<Result<_>>()?
    };
    gpuc_fit::mpfr::load()?;

    let mut failed = Vec::new();
    for function in chosen {
        let worst = measure(function, &options)?;
        println!(
            "{:9} {:>10} inputs  {}",
            function.name,
            worst.tried,
            worst.describe(function)
        );
        save(function, &worst)?;
        if !worst.is_within_bound(function) {
            failed.push(function.name.as_str());
        }
    }
    ensure!(failed.is_empty(), "over the bound: {}", failed.join(", "));
    Ok(())
}

fn measure(function: &Function, options: &Options) -> Result<Worst> {
    let can_sweep = function.is_single() && !function.is_binary();
    if (function.is_swept() && !options.quick) || (can_sweep && options.sweep) {
        return in_parallel(function, options, sweep::CHUNKS, |index| {
            sweep::chunk(function, index)
        });
    }
    let chunks = options.samples.div_ceil(SAMPLES_IN_A_CHUNK);
    let count = |index| SAMPLES_IN_A_CHUNK.min(options.samples - index * SAMPLES_IN_A_CHUNK);
    let random = in_parallel(function, options, chunks, |index| {
        sample::random(function, index, count(index))
    })?;
    Ok(Worst {
        tried: random.tried,
        ..random.merge(sample::special(function))
    })
}

fn in_parallel(
    function: &Function,
    options: &Options,
    chunks: u64,
    run: impl Fn(u64) -> Worst + Sync,
) -> Result<Worst> {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {eta}")?;
    let bar = ProgressBar::new(chunks)
        .with_style(style)
        .with_message(function.name.clone());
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

fn save(function: &Function, worst: &Worst) -> Result<()> {
    let path = Path::new(RESULTS).join(format!("{}.json", function.name));
    fs::create_dir_all(RESULTS)
        .and_then(|()| fs::write(&path, serde_json::to_string(worst)?))
        .with_context(|| format!("cannot write {}", path.display()))
}
