//! What `-include gpuc/printf.h` adds to a build by nvcc.

#![allow(unsafe_code)]

use std::fs;
use std::time::Duration;

use anyhow::Result;
use gpuc_toolchain::Cuda;

use crate::context::{number_after, succeed};
use crate::{Context, Table};

struct Build {
    seconds: f64,
    kilobytes: f64,
    registers: f64,
}

pub fn time_and_size(context: &Context) -> Result<Table> {
    let Some(cuda) = context.cuda().filter(|_| !context.on_gpu()) else {
        return Ok(Table::skipped("it needs nvcc, and takes no GPU's time"));
    };
    let mut table = Table::new(&["Program", "Seconds of CPU", "KB of object", "Registers"]);
    for source in ["unrolled_printf.cu", "unrolled_assert.cu"] {
        let theirs = build(context, cuda, source, &[])?;
        let ours = build(context, cuda, source, &["-include", "gpuc/printf.h"])?;
        let compare = |figure: fn(&Build) -> f64, digits: usize| {
            let (ours, theirs) = (figure(&ours), figure(&theirs));
            format!("{ours:.digits$} / {theirs:.digits$} ({:.2})", ours / theirs)
        };
        table.row(&[
            &source,
            &compare(|it| it.seconds, 2),
            &compare(|it| it.kilobytes, 0),
            &compare(|it| it.registers, 0),
        ]);
    }
    table.note(
        "With gpuc/printf.h / plain nvcc (ratio), for sm_90. The targets are 2 times the time, \
         3 times the size, and 32 registers.",
    );
    Ok(table)
}

fn build(context: &Context, cuda: &Cuda, source: &str, flags: &[&str]) -> Result<Build> {
    let (mut nvcc, object) = (cuda.nvcc(), context.scratch("header.o"));
    nvcc.args(["-arch=sm_90", "-c", "-Xptxas=-v"]).args(flags);
    nvcc.arg("-I").arg(context.prefix().join("include"));
    nvcc.arg(context.source(source)).arg("-o").arg(&object);
    let before = cpu_time_of_children();
    let output = succeed(&mut nvcc)?;
    Ok(Build {
        seconds: (cpu_time_of_children() - before).as_secs_f64(),
        kilobytes: fs::metadata(object)?.len() as f64 / 1e3,
        registers: number_after(&output.stderr, "Used")?,
    })
}

/// Of those that have ended, with their own children.
fn cpu_time_of_children() -> Duration {
    // SAFETY: `rusage` holds only integers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the result is a valid place.
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .sum()
}
