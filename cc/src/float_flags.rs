//! The floating-point flags that clang has only for CUDA and HIP, or not at all.

use std::ffi::OsString;

use gpuc_link::attributes::{APPROXIMATE_DIVISION, APPROXIMATE_ROOT, CORRECT_ROUNDING};

pub const ROUNDING: &str = "gpu-correctly-rounded-math";

/// Each flag's name after `-f` or `-fno-`, and what clang's front end is told when it is on.
const FLAGS: [(&str, &[&str]); 4] = [
    (
        "gpu-flush-denormals-to-zero",
        &["-fdenormal-fp-math-f32=preserve-sign,preserve-sign"],
    ),
    (
        "gpu-approx-div",
        &["-default-function-attr", APPROXIMATE_DIVISION],
    ),
    (
        "gpu-approx-sqrt",
        &["-default-function-attr", APPROXIMATE_ROOT],
    ),
    (ROUNDING, &["-default-function-attr", CORRECT_ROUNDING]),
];

/// `Some(true)` for `-fNAME`, and `Some(false)` for `-fno-NAME`.
fn setting(name: &str, flag: &OsString) -> Option<bool> {
    match flag.to_str()?.strip_suffix(name)? {
        "-f" => Some(true),
        "-fno-" => Some(false),
        _ => None,
    }
}

/// The last of a pair wins.
pub fn is_on(name: &str, flags: &[OsString]) -> bool {
    flags.iter().rev().find_map(|flag| setting(name, flag)) == Some(true)
}

/// The same flags, with ours put into clang's terms.
pub fn translate(flags: &[OsString]) -> Vec<OsString> {
    let mut translated = flags.to_vec();
    for (name, meaning) in FLAGS {
        translated.retain(|flag| setting(name, flag).is_none());
        if is_on(name, flags) {
            translated.extend(meaning.iter().flat_map(|it| ["-Xclang".into(), it.into()]));
        }
    }
    translated
}
