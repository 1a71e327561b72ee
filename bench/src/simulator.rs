//! How fast the simulator runs compiled code.

use std::process::Command;
use std::thread;

use anyhow::Result;

use crate::affinity::{allowed_cores, keep_to};
use crate::context::number_after;
use crate::{Context, Table, succeed};

const ROUNDS: usize = 25;
const UNCHECKED: &str = "--no-check all";
const RANDOM: &str = "--no-check all --schedule random";

/// Other work on a shared host can double any one time, and never shortens it.
fn least(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |least, _| Ok(least.min(measure()?)))
}

pub fn speed(context: &Context) -> Result<Table> {
    let mut table = Table::new(&[
        "Million warp instructions a second",
        "PTX",
        "gfx942",
        "gfx1100",
    ]);
    for (name, source, options) in [
        (
            "An integer loop, on full warps",
            "integer_loop.c",
            "--threads 256",
        ),
        (
            "The same under `random`",
            "integer_loop.c",
            "--threads 256 --schedule random",
        ),
        ("The same on one thread", "integer_loop.c", "--threads 1"),
        (
            "Calls of the library, on full warps",
            "library_calls.c",
            "--threads 64",
        ),
        ("The same on one thread", "library_calls.c", "--threads 1"),
    ] {
        let image = context.image(source, 0);
        let [ptx, wide, narrow] = ["sm_70", "gfx942", "gfx1100"].map(|chip| {
            let seconds_each = least(|| {
                let run = context.simulate(&image, &format!("--chip {chip} {options}"), "")?;
                Ok(run.stat("kernel_seconds")? / run.stat("warp_instructions")?)
            });
            seconds_each.map(|it| format!("{:.1}", 1e-6 / it))
        });
        table.row(&[&name, &ptx?, &wide?, &narrow?]);
    }
    Ok(table)
}

/// Against the same product as a loop that the host's compiler has optimised.
pub fn matrix_product(context: &Context) -> Result<Table> {
    let (image, peer) = (
        context.image("matrix_product.cu", 0),
        context.scratch("product"),
    );
    let source = context.source("matrix_product_host.c");
    succeed(
        Command::new("cc")
            .args(["-O2", "-o"])
            .arg(&peer)
            .arg(source),
    )?;
    let cores = allowed_cores();
    let mut counts = vec![2, cores.len()];
    counts.dedup();
    counts.retain(|count| (2..=cores.len()).contains(count));
    let mut settings = vec![(1, UNCHECKED), (1, RANDOM), (1, "")];
    settings.extend(counts.iter().flat_map(|&it| [(it, UNCHECKED), (it, "")]));
    let time = |(count, options): (usize, &str)| {
        let once = || {
            keep_to(&cores[..count])?;
            let run = context.simulate(&image, options, "")?;
            number_after(&run.stdout, "OK ] Product.Timed (")
        };
        // On a thread of its own, so that later benchmarks have every core.
        thread::scope(|scope| scope.spawn(once).join().expect("measuring does not panic"))
    };
    // Each round has every setting, so that a busy spell of the host falls on all alike.
    let (mut native, mut times) = (f64::INFINITY, vec![f64::INFINITY; settings.len()]);
    for _ in 0..ROUNDS {
        let run = context.run_peer(&peer, "")?;
        native = native.min(number_after(&run.stdout, "milliseconds")?);
        for (least, &setting) in times.iter_mut().zip(&settings) {
            *least = least.min(time(setting)?);
        }
    }

    let mut table = Table::new(&["The product", "Milliseconds", "Ratio", "Target"]);
    let mut row = |name: &str, time: f64, ratio: f64, meaning: &str, target: &str| {
        let (time, ratio) = (format!("{time:.1}"), format!("{ratio:.2} times {meaning}"));
        table.row(&[&name, &time, &ratio, &target]);
    };
    let [plain, random, checked] = [0, 1, 2].map(|index| times[index]);
    row("Native, `cc -O2`", native, 1.0, "native", "");
    row(
        "One core, no checks",
        plain,
        plain / native,
        "native",
        "at most 20",
    );
    row(
        "The same under `random`",
        random,
        random / plain,
        "that",
        "at most 3",
    );
    row(
        "One core, default checks",
        checked,
        checked / plain,
        "without",
        "at most 2",
    );
    for (&(count, options), &time) in settings.iter().zip(&times).skip(3) {
        let (checks, one) = if options == UNCHECKED {
            ("no", plain)
        } else {
            ("default", checked)
        };
        let target = if count == 2 { "at least 1.7" } else { "" };
        row(
            &format!("{count} cores, {checks} checks"),
            time,
            one / time,
            "as fast as one",
            target,
        );
    }
    Ok(table)
}
