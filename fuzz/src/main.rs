//! Feeds one parser, which `GPUC_FUZZ_PARSER` names, with what libFuzzer makes up.
#![no_main]

mod format;
mod image;
mod ptx;
mod records;
mod scan;

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("GPUC_FUZZ_PARSER").as_deref() {
        Ok("format") => format::check,
        Ok("image") => image::check,
        Ok("ptx") => ptx::check,
        Ok("records") => records::check,
        Ok("scan") => scan::check,
        other => panic!("GPUC_FUZZ_PARSER names no parser ({other:?}); use `cargo xtask fuzz`"),
    });

libfuzzer_sys::fuzz_target!(|input: &[u8]| PARSER(input));

/// What comes before the first NUL, and what follows it.
fn split_at_nul(input: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    )
}
