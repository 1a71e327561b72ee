//! `cargo xtask cost`.
//!
//! The modules, from the bottom up: `simulate` and `sass` count, and `page` and `plot` present.

mod page;
mod plot;
mod sass;
mod simulate;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpuc_bench::math::{GROUPS, is_float, mean};
use gpuc_toolchain::Cuda;
use gpuc_ulp::results::WORKSPACE;

use sass::{Assembly, Size};
use simulate::Simulator;

const CHIP: &str = "sm_90";
/// The most that each of the [`GROUPS`] may cost in machine instructions, over libdevice.
const TARGETS: [f64; 3] = [1.2, 0.95, 1.0];
/// The same for one hot function. It does not hold for `exp2f`, which in libdevice is one approximate
/// instruction.
const TARGET_OF_EACH: f64 = 1.7;

/// Counts the math functions' instructions beside libdevice's, and fails if a target is missed.
#[derive(Parser)]
#[command(name = "cargo xtask cost")]
struct Options {
    /// The gpuc-cc to build with
    #[arg(long, hide = true)]
    compiler: PathBuf,
    /// Also rewrite docs/math-figures.md and its plot, with what `cargo xtask ulp` last measured
    #[arg(long)]
    docs: bool,
}

/// The cost of one call. The counts leave out the kernel's loads and stores.
#[derive(Clone, Copy)]
struct Cost {
    executed: u64,
    sass: Size,
}

struct Row {
    name: String,
    ours: Cost,
    peer: Cost,
}

impl Row {
    fn executed_ratio(&self) -> f64 {
        self.ours.executed as f64 / self.peer.executed as f64
    }

    fn sass_ratio(&self) -> f64 {
        self.ours.sass.common as f64 / self.peer.sass.common as f64
    }
}

/// Geometric means of our cost over libdevice's.
struct Mean {
    group: &'static str,
    executed: f64,
    sass: f64,
    target: f64,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let rows = measure(&options.compiler)?;
    let means = means(&rows);
    println!("{}\n{}", page::costs(&rows), page::means(&means));
    if options.docs {
        let docs = Path::new(WORKSPACE).join("docs");
        for (name, text) in [
            ("math-figures.md", page::whole(&rows, &means)?),
            ("math.svg", plot::svg(&rows)?),
        ] {
            fs::write(docs.join(name), text)
                .with_context(|| format!("cannot write docs/{name}"))?;
        }
    }
    for mean in means {
        ensure!(
            mean.sass <= mean.target,
            "the mean for {} is over its target",
            mean.group
        );
    }
    for row in rows.iter().filter(|it| !it.name.starts_with("cr_")) {
        ensure!(
            !is_float(&row.name) || row.ours.sass.fp64 == 0,
            "{} uses FP64 on its common path",
            row.name
        );
        ensure!(row.ours.sass.stack == 0, "{} uses the stack", row.name);
        let is_on_target = match row.name.as_str() {
            "exp2f" => row.ours.sass.common <= 15,
            _ => row.sass_ratio() <= TARGET_OF_EACH,
        };
        ensure!(is_on_target, "{} is over its target", row.name);
    }
    Ok(())
}

fn means(rows: &[Row]) -> [Mean; 3] {
    std::array::from_fn(|index| {
        let (group, target) = (GROUPS[index], TARGETS[index]);
        let of = |ratio: fn(&Row) -> f64| {
            mean(
                group,
                rows.iter().map(|row| (row.name.as_str(), ratio(row))),
            )
        };
        Mean {
            group,
            target,
            executed: of(Row::executed_ratio),
            sass: of(Row::sass_ratio),
        }
    })
}

fn measure(compiler: &Path) -> Result<Vec<Row>> {
    let (cuda, folder) = (Cuda::find_or_fetch()?, tempfile::tempdir()?);
    let path = folder.path().join("cost.ptx");
    let source = Path::new(WORKSPACE).join("bench/programs/math/cost.c");
    let mut build = Command::new(compiler);
    build
        .args(["-O3", "--emit=ptx", "--offload-arch", CHIP, "-o"])
        .args([&path, &source, &cuda.libdevice()]);
    output(&mut build)?;
    let ptx = fs::read_to_string(&path)?;
    let (mut simulator, assembly) = (Simulator::new(&ptx)?, Assembly::new(&cuda, &path)?);

    let mut whole = |side: &str, name: &str| {
        let kernel = format!("{side}_{name}");
        let run = simulator.run(&format!("inputs_{name}"), &kernel)?;
        anyhow::Ok(Cost {
            executed: run.instructions,
            sass: assembly.size(&kernel, &run.ran)?,
        })
    };
    let overheads = [whole("ours", "none")?, whole("ours", "nonef")?];
    let mut cost = |side, name: &str| {
        let (mut cost, overhead) = (whole(side, name)?, overheads[usize::from(is_float(name))]);
        cost.executed -= overhead.executed;
        cost.sass.common -= overhead.sass.common;
        cost.sass.total -= overhead.sass.total;
        anyhow::Ok(cost)
    };
    let names = ptx
        .lines()
        .filter_map(|line| line.split_once(".entry ours_")?.1.strip_suffix('('));
    let row = |name: &str| {
        Ok(Row {
            name: name.into(),
            ours: cost("ours", name)?,
            peer: cost("peer", name)?,
        })
    };
    names
        .filter(|name| !name.starts_with("none"))
        .map(row)
        .collect()
}

/// Runs a program, and returns all that it printed.
fn output(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{program} failed:\n{text}");
    Ok(text)
}
