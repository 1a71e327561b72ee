//! What the test runner costs for each test, beside a run of one.

use std::time::Instant;

use anyhow::Result;

use crate::context::median;
use crate::{Context, Table};

pub fn overhead(context: &Context) -> Result<Table> {
    let mut table = Table::new(&["Trivial tests", "Seconds for the whole run"]);
    for (variant, tests) in ["1", "1,000"].into_iter().enumerate() {
        let image = context.image("trivial_tests.cpp", variant);
        let seconds = median(3, || {
            let start = Instant::now();
            context.run(&image, "", "")?;
            Ok(start.elapsed().as_secs_f64())
        })?;
        table.row(&[&tests, &format!("{seconds:.3}")]);
    }
    Ok(table)
}
