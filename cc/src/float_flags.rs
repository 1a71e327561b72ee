//! The floating-point flags that clang has only for CUDA and HIP, or not at all.

use std::ffi::OsString;

use gpuc_link::attributes::{APPROXIMATE_DIVISION, APPROXIMATE_ROOT};

/// Each flag's name after `-f` or `-fno-`, and what clang's front end is told when it is on.
const FLAGS: [(&str, &[&str]); 3] = [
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
];

/// The same flags, with ours put into clang's terms. The last of a pair wins.
pub fn translate(flags: &[OsString]) -> Vec<OsString> {
    let mut translated = flags.to_vec();
    for (name, meaning) in FLAGS {
        let (on, off) = (format!("-f{name}"), format!("-fno-{name}"));
        let given = translated.extract_if(.., |flag| *flag == *on || *flag == *off);
        if given.last().is_some_and(|flag| flag == *on) {
            translated.extend(
                meaning
                    .iter()
                    .flat_map(|part| ["-Xclang".into(), part.into()]),
            );
        }
    }
    translated
}
