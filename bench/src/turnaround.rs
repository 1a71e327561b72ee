//! The time from a source file to its output, beside the host's compiler.

use std::fs;
use std::time::Instant;

use anyhow::Result;

use crate::context::{median, succeed};
use crate::{Context, Table};

const HELLO: &str =
    "#include <stdio.h>\nint main(int argc, char **argv) { printf(\"%d %s\\n\", argc, *argv); }\n";

pub fn source_to_output(context: &Context) -> Result<Table> {
    if succeed(context.limited("gpuc-cc").arg("--version")).is_err() {
        return Ok(Table::skipped("gpuc-cc is not on the PATH"));
    }
    fs::write(context.scratch("hello.c"), HELLO)?;
    let seconds = |compiler: &str, run: &dyn Fn() -> Result<()>| {
        median(5, || {
            let start = Instant::now();
            succeed(
                context
                    .limited(compiler)
                    .args(["-O2", "hello.c", "-ohello"]),
            )?;
            run().map(|()| start.elapsed().as_secs_f64())
        })
    };
    let hello = context.scratch("hello");
    let ours = seconds("gpuc-cc", &|| context.run(&hello, "", "").map(drop))?;
    let host = seconds("cc", &|| context.run_peer(&hello, "").map(drop))?;
    let mut table = Table::new(&["Seconds", "gpuc-cc and gpu-loader", "cc", "Ratio"]);
    let [ours, host, ratio] = [ours, host, ours / host].map(|it| format!("{it:.2}"));
    table.row(&[&"Building and running hello.c", &ours, &host, &ratio]);
    Ok(table)
}
