//! gMock's headers. Those in `gmock/runtime` of the device's own define what its library would.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{Prefix, cache, files};

const CACHE_NAME: &str = "gmock-1.18";
/// Our headers define its internal functions, so they fit one version.
const PACKAGES: &[&str] = &["gtest=1.18.0"];
/// The matchers' base, which is all that comes from GoogleTest itself.
const MATCHERS: &str = "gtest/gtest-matchers.h";

/// Each header that gets an `#include` of ours at its end.
const ENDINGS: &[(&str, &str)] = &[
    (MATCHERS, "gmock/runtime/strings.h"),
    (
        "gmock/internal/custom/gmock-port.h",
        "gtest/internal/rest.h",
    ),
    (
        "gmock/internal/gmock-internal-utils.h",
        "gmock/runtime/report.h",
    ),
    (
        "gmock/gmock-cardinalities.h",
        "gmock/runtime/cardinalities.h",
    ),
    ("gmock/gmock-matchers.h", "gmock/runtime/matchers.h"),
    ("gmock/gmock-spec-builders.h", "gmock/runtime/methods.h"),
];

/// The one change to gMock's code: a call that must be under a lock which lanes in lockstep can take.
const LOCKED_CALL: (&str, &str, &str) = (
    "gmock/gmock-spec-builders.h",
    "this->UntypedFindMatchingExpectation(",
    "FindExpectationUnderLock(*this, *untyped_expectations_[0], ",
);

/// A GPU's inliner would otherwise copy thousands of instructions into each `EXPECT_CALL`.
const NAMESPACE: [(&str, &str); 2] = [
    (
        "\nnamespace testing {\n",
        "\nnamespace testing { _Pragma(\"clang attribute push([[clang::minsize, gnu::cold]], apply_to = function)\")\n",
    ),
    (
        "\n}  // namespace testing\n",
        "\n_Pragma(\"clang attribute pop\") }  // namespace testing\n",
    ),
];

/// Fetches the headers, and puts them among the device's in `prefix`.
pub fn install_gmock(prefix: &Prefix) -> Result<()> {
    let root = cache::fetch(CACHE_NAME, PACKAGES)?;
    let include = root.join("include");
    let mut headers = files::below(&include.join("gmock"))?;
    headers.push(include.join(MATCHERS));
    for header in headers {
        let name = header.strip_prefix(&include)?;
        let text = adapted(&header, name).with_context(|| cache::damaged(&root))?;
        files::write(&prefix.include().join(name), text.as_bytes())?;
    }
    Ok(())
}

fn adapted(header: &Path, name: &Path) -> Result<String> {
    let mut text = fs::read_to_string(header)?;
    let (file, call, locked) = LOCKED_CALL;
    if name == file {
        ensure!(text.matches(call).count() == 1, "{file} has changed");
        text = text.replace(call, locked);
    }
    for (line, marked) in NAMESPACE {
        text = text.replace(line, marked);
    }
    if let Some((_, ours)) = ENDINGS.iter().find(|(file, _)| name == *file) {
        text += &format!("\n// Added by gpuc.\n#include <{ours}>\n");
    }
    Ok(text)
}
