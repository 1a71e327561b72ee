//! Rewrites the library's coefficients.

use anyhow::{Context, Result};

const OUTPUT: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../device/src/math/coefficients.rs"
);

fn main() -> Result<()> {
    gpuc_fit::mpfr::load()?;
    std::fs::write(OUTPUT, gpuc_fit::source()).with_context(|| format!("cannot write {OUTPUT}"))
}
