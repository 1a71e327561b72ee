//! Files beside the host's own `read` and `write`, and strings beside byte loops.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use crate::context::median;
use crate::{Context, Table};

const MEBIBYTE: u64 = 1 << 20;

/// What one block does: its name, threads, way, bytes for each thread and bytes in each call.
const TRANSFERS: [(&str, u64, &str, u64, u64); 7] = [
    (
        "`fread` of 1 MiB, a `FILE` each",
        256,
        "read",
        MEBIBYTE,
        MEBIBYTE,
    ),
    (
        "`fread` of 4 KiB, a `FILE` each",
        256,
        "read",
        MEBIBYTE,
        4096,
    ),
    (
        "`fread` of 1 MiB, one `FILE`",
        256,
        "shared",
        MEBIBYTE,
        MEBIBYTE,
    ),
    (
        "`fread` of 1 MiB, a `FILE` each",
        32,
        "read",
        4 * MEBIBYTE,
        MEBIBYTE,
    ),
    ("`fread` of 1 MiB", 1, "read", 8 * MEBIBYTE, MEBIBYTE),
    ("`getc`, a `FILE` each", 256, "getc", MEBIBYTE / 16, 4096),
    (
        "`fwrite` of 1 MiB, a `FILE` each",
        256,
        "write",
        MEBIBYTE,
        MEBIBYTE,
    ),
];

pub fn files(context: &Context) -> Result<Table> {
    // The simulator only shows that the benchmark works, and how often it waits.
    let scale = if context.on_gpu() { 1 } else { 64 };
    let (image, path) = (
        context.image("file_transfer.c", 0),
        context.scratch("words"),
    );
    let size = 256 * MEBIBYTE / scale;
    fs::write(
        &path,
        Vec::from_iter((0..size / 8).flat_map(u64::to_le_bytes)),
    )?;
    let mut table = Table::new(&[
        "One block, on a cached file",
        "Threads",
        "MB/s",
        "Host waits a MiB",
        "One host thread, MB/s",
    ]);
    for (name, threads, way, share, call) in TRANSFERS {
        let threads = threads.div_ceil(scale);
        let share = share.min(size / threads);
        let (bytes, mut waits) = (threads * share, 0.0);
        let rate = median(if context.on_gpu() { 3 } else { 1 }, || {
            let run = context.run(
                &image,
                &format!("--threads {threads}"),
                &format!("words {way} {share} {call}"),
            )?;
            waits = run.stat("host_waits")? / (bytes as f64 / MEBIBYTE as f64);
            Ok(bytes as f64 / run.stat("kernel_seconds")? / 1e6)
        })?;
        let rate = if context.on_gpu() {
            format!("{rate:.0}")
        } else {
            "not measured".to_owned()
        };
        let host = host_rate(&path, way == "write", bytes, call)?;
        table.row(&[
            &name,
            &threads,
            &rate,
            &format!("{waits:.1}"),
            &format!("{host:.0}"),
        ]);
    }
    table.note("A rate counts the whole kernel, with `fopen`. LLVM's GPU libc is not packaged, so it is not measured.");
    Ok(table)
}

fn host_rate(path: &Path, writing: bool, bytes: u64, call: u64) -> Result<f64> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let (mut block, start) = (vec![0; call as usize], Instant::now());
    for _ in 0..bytes / call {
        if writing {
            file.write_all(&block)?
        } else {
            file.read_exact(&mut block)?
        }
    }
    Ok(bytes as f64 / start.elapsed().as_secs_f64() / 1e6)
}

/// The instructions of a function of `string_cost.c`, and those of its byte loop.
fn string_cost(context: &Context, letter: char, skew: u32) -> Result<[f64; 2]> {
    let image = context.image("string_cost.c", 0);
    let count = |letter: char| {
        context
            .simulate(&image, "", &format!("{letter} {skew}"))?
            .stat("warp_instructions")
    };
    let setting_up = count('-')?;
    Ok([
        count(letter)? - setting_up,
        count(letter.to_ascii_uppercase())? - setting_up,
    ])
}

pub fn strings(context: &Context) -> Result<Table> {
    let mut table = Table::new(&[
        "Instructions for 4,096 bytes",
        "gpuc",
        "A byte loop",
        "Ratio",
    ]);
    for (name, letter, skew) in [
        ("`memcpy`, aligned", 'c', 0),
        ("`memcpy`, 3 bytes off", 'c', 3),
        ("`memmove`, backwards", 'm', 0),
        ("`memset`", 's', 0),
        ("`memcmp`, aligned", 'e', 0),
        ("`memchr`", 'h', 3),
        ("`strlen`", 'l', 3),
    ] {
        let [ours, bytes] = string_cost(context, letter, skew)?;
        table.row(&[&name, &ours, &bytes, &format!("1/{:.1}", bytes / ours)]);
    }
    table.note("Counted in the simulator. The compiler unrolls the byte loops as it likes.");
    Ok(table)
}
