//! CUDA and HIP sources, which are compiled as C++ for the device.
//!
//! clang's own CUDA mode keeps unmarked functions and variables off the device, and has no
//! constructors for globals there, so tests and the C++ library could not be used in it. Instead a
//! prelude defines the qualifiers as macros. What no macro can express is rewritten in the text,
//! after clang has put the included files in line and before it expands any macro.

mod edits;
mod host_code;
mod kernels;
mod overloads;
mod qualifiers;
mod shared;
mod tokens;

use std::ffi::OsStr;

use gpuc_chip::Vendor;
use gpuc_llvm::Target;

use crate::options::Source;
use edits::Edits;
use qualifiers::Qualifiers;

pub use kernels::{make_kernels, mark_parameters, take_globals};
pub use shared::place_shared_variables;

const FLAGS: &[&str] = &[
    "-ffp-contract=fast-honor-pragmas",
    // `threadIdx.x` is a property.
    "-fdeclspec",
    // As in `static __shared__` and `inline __forceinline__`.
    "-Wno-duplicate-decl-specifier",
    // Kernels ask for loops of any length to be unrolled.
    "-Wno-pass-failed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cuda,
    Hip,
}

impl Dialect {
    pub fn of(source: &Source) -> Option<Self> {
        let name = source.language.as_deref().or(source.path.extension());
        match name.and_then(OsStr::to_str)? {
            "cu" | "cuh" | "cuda" => Some(Self::Cuda),
            "hip" => Some(Self::Hip),
            _ => None,
        }
    }

    /// They come before the user's flags.
    pub fn flags(self, target: &Target) -> Vec<String> {
        let mut macros = Vec::new();
        if self == Self::Hip {
            macros.extend(["__HIPCC__", "__HIP_DEVICE_COMPILE__"].map(String::from));
        }
        if (self, target.vendor) == (Self::Hip, Vendor::Hip) {
            macros.extend(["__HIP__", "__HIP_PLATFORM_AMD__"].map(String::from));
        } else {
            // On AMD, CUDA code is shown the oldest chip that gpuc supports.
            let chip = target.capability().unwrap_or(gpuc_chip::Sm::OLDEST.number);
            macros.extend(["__CUDACC__".into(), format!("__CUDA_ARCH__={chip}0")]);
            if self == Self::Hip {
                macros.push("__HIP_PLATFORM_NVIDIA__".into());
            }
        }
        let macros = macros.into_iter().map(|name| format!("-D{name}"));
        FLAGS
            .iter()
            .map(|&flag| flag.into())
            .chain(macros)
            .collect()
    }

    /// The header that every source starts with, as with the vendors' compilers.
    pub fn prelude(self) -> &'static str {
        match self {
            Self::Cuda => "cuda_runtime.h",
            Self::Hip => "hip/hip_runtime.h",
        }
    }
}

/// Turns the output of `-frewrite-includes` into C++. Lines keep their numbers.
pub fn rewrite(text: &[u8]) -> Vec<u8> {
    let tokens = tokens::split(text);
    let qualifiers = Qualifiers::with_macros_in(&tokens);
    let mut edits = Edits::default();
    qualifiers.mark_extern_shared(&tokens, &mut edits);
    qualifiers::rename_noinline(&tokens, &mut edits);
    overloads::prefer_device_functions(&tokens, &qualifiers, &mut edits);
    host_code::rewrite_launches(text, &tokens, &mut edits);
    host_code::rewrite_throws(&tokens, &mut edits);
    edits.apply(text)
}

#[cfg(test)]
mod tests;
