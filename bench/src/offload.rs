//! Unedited nvcc programs, built with and without gpuc.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::context::{median, number_after};
use crate::peers::{CUDA, ROUTES, Route};
use crate::printf::lines;
use crate::{Context, Table};

/// How long a program may take to start and to print its line.
const PATIENCE: Duration = Duration::from_secs(10);

const NEEDS: &str = "it needs an NVIDIA GPU, and nvcc or a kit that was built for that GPU";

/// The program as each route builds it. CUDA's own comes first.
fn builds(context: &Context, source: &str) -> Result<Option<Vec<(&'static str, PathBuf)>>> {
    if !context.on_nvidia_gpu() {
        return Ok(None);
    }
    let build = |route: &Route| {
        let program = context.cuda_program(source, route)?;
        Ok(program.map(|program| (route.name, program)))
    };
    ROUTES.iter().map(build).collect()
}

/// A million lines, from the launch until `cudaDeviceSynchronize` has put the last in a file.
pub fn throughput(context: &Context) -> Result<Table> {
    const LINES: usize = 1 << 20;
    let Some(builds) = builds(context, "printf_lines.cu")? else {
        return Ok(Table::skipped(NEEDS));
    };
    let mut table = Table::new(&[
        "printf",
        "Fewest lines delivered",
        "Million lines a second",
        "Times CUDA's rate",
    ]);
    let mut theirs = None;
    for (name, program) in builds {
        let (is_ours, mut fewest) = (theirs.is_some(), LINES);
        let arguments = if is_ours {
            "throughput 0"
        } else {
            "throughput 1024"
        };
        let seconds = median(3, || {
            let output = context.run_peer(&program, arguments)?;
            let delivered = lines(&output.stdout);
            ensure!(
                !is_ours || delivered == LINES,
                "{name} has delivered {delivered} of {LINES} lines"
            );
            fewest = fewest.min(delivered);
            number_after(&output.stderr, "seconds")
        })?;
        let (rate, ratio) = (
            LINES as f64 / seconds / 1e6,
            *theirs.get_or_insert(seconds) / seconds,
        );
        table.row(&[
            &name,
            &fewest,
            &format!("{rate:.2}"),
            &format!("{ratio:.1}"),
        ]);
    }
    table.note("CUDA has a buffer of 1G, and gpuc its default ring.");
    Ok(table)
}

/// Whether the line that a kernel prints just before it hangs or traps appears.
pub fn last_words(context: &Context) -> Result<Table> {
    let Some(builds) = builds(context, "last_words.cu")? else {
        return Ok(Table::skipped(NEEDS));
    };
    let mut table = Table::new(&["printf", "Before a hang", "Before a trap"]);
    for (name, program) in builds {
        let appears = |ending| {
            let appears = prints(&program, ending, &context.scratch("last words"))?;
            ensure!(
                appears || name == CUDA.name,
                "{name} has lost the line before a {ending}"
            );
            Ok(if appears { "appears" } else { "lost" })
        };
        table.row(&[&name, &appears("hang")?, &appears("trap")?]);
    }
    Ok(table)
}

/// Runs a program until it has printed its line, has ended, or has had its time.
fn prints(program: &Path, argument: &str, output: &Path) -> Result<bool> {
    let mut command = Command::new(program);
    command.arg(argument).stdin(Stdio::null());
    let mut child = command.stdout(File::create(output)?).spawn()?;
    let has_printed = || fs::read(output).is_ok_and(|text| text == b"last words\n");
    let start = Instant::now();
    while !has_printed() && start.elapsed() < PATIENCE && matches!(child.try_wait(), Ok(None)) {
        sleep(Duration::from_millis(10));
    }
    child.kill()?;
    child.wait()?;
    Ok(has_printed())
}
