//! How fast the simulator runs compiled C, on one core.

use anyhow::Result;

use crate::context::median;
use crate::{Context, Table};

pub fn speed(context: &Context) -> Result<Table> {
    let image = context.image("integer_loop.c", 0);
    let mut table = Table::new(&["An integer loop", "Million warp instructions a second"]);
    for (name, options) in [
        ("full warps", "--threads 256"),
        ("full warps, `random`", "--threads 256 --schedule random"),
        ("one thread", "--threads 1"),
    ] {
        let rate = median(3, || {
            let run = context.simulate(&image, options, "")?;
            Ok(run.stat("warp_instructions")? / run.stat("kernel_seconds")? / 1e6)
        })?;
        table.row(&[&name, &format!("{rate:.1}")]);
    }
    Ok(table)
}
