//! `cargo xtask coefficients`.

use std::fs;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    gpuc_fit::mpfr::load()?;
    for path in gpuc_fit::sources()? {
        let rewrite = || {
            anyhow::Ok(fs::write(
                &path,
                gpuc_fit::refit(&fs::read_to_string(&path)?)?,
            )?)
        };
        rewrite().with_context(|| format!("cannot rewrite {}", path.display()))?;
    }
    Ok(())
}
