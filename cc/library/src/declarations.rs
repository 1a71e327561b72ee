//! Lists the library's functions for CUDA and HIP programs, which cannot include its own headers.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use anyhow::{Context, Result};
use gpuc_chip::Vendor;
use serde_json::Value;

use crate::steps::Build;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Gpuc,
    Math,
    Libc,
    /// Only a program that asks for these gets their names, which many have other uses for.
    Posix,
}

const HEADERS: [(Origin, &str); 4] = [
    // `gpuc.h` includes the second too, but those names are CUDA's and not our own.
    (Origin::Math, "math.h gpuc/math/cuda.h"),
    (Origin::Gpuc, "gpuc.h"),
    (
        Origin::Libc,
        "ctype.h errno.h stdio.h stdlib.h string.h time.h",
    ),
    (
        Origin::Posix,
        "dirent.h fcntl.h sys/ioctl.h sys/mman.h sys/stat.h sys/statvfs.h sys/time.h sys/uio.h \
         sys/utsname.h unistd.h utime.h",
    ),
];
/// The words of the types that mean the same with the host's headers. `FILE` is only pointed to.
const SHARED_TYPES: &str = "void char short int long signed unsigned float double const __restrict \
    struct tm timespec FILE size_t ssize_t off_t time_t clock_t clockid_t \
    DIR dirent gid_t iovec mode_t pid_t stat statvfs timeval uid_t useconds_t utimbuf utsname";
/// What CUDA or HIP declare for the device themselves, besides math.
const BUILT_IN: &str = "__errno_location abort abs clock free labs llabs malloc memcpy memset";

pub struct Function {
    pub name: String,
    pub origin: Origin,
    result: String,
    /// With their brackets.
    parameters: String,
    is_const: bool,
}

impl Function {
    pub fn is_variadic(&self) -> bool {
        self.parameters.ends_with("...)")
    }

    pub fn is_posix(&self) -> bool {
        self.origin == Origin::Posix
    }

    pub fn is_math(&self) -> bool {
        let takes_float = self.parameters.contains("float") || self.parameters.contains("double");
        self.origin == Origin::Math || self.origin == Origin::Gpuc && takes_float
    }

    pub fn prefixed_name(&self) -> String {
        match self.origin {
            Origin::Gpuc => self.name.clone(),
            _ => format!("gpuc_{}", self.name),
        }
    }

    /// `None` for anything else, and for a function whose types the host's headers do not share.
    fn parse(origin: Origin, node: &Value) -> Option<Self> {
        let of_type = node["type"]["qualType"].as_str()?;
        let of_type = of_type.split(" __attribute__").next()?;
        let of_type = of_type.replace("restrict", "__restrict");
        let mut words = of_type.split(|it: char| !it.is_alphanumeric() && it != '_');
        let is_shared = |word: &str| word.is_empty() || has_word(SHARED_TYPES, word);
        if node["kind"] != "FunctionDecl"
            || of_type.contains("long double")
            || !words.all(is_shared)
        {
            return None;
        }
        let (result, parameters) = of_type.split_at(of_type.find('(')?);
        Some(Self {
            name: node["name"].as_str()?.to_owned(),
            origin,
            result: result.trim().to_owned(),
            parameters: parameters.to_owned(),
            is_const: children(node).any(|part| part["kind"] == "ConstAttr"),
        })
    }
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

fn tree(build: &Build, headers: &str, more_flags: &[&str]) -> Result<Value> {
    let mut flags = vec!["-xc", "-fno-builtin", "-Xclang", "-ast-dump=json"];
    flags.extend(more_flags);
    flags.extend(headers.split(' ').flat_map(|header| ["-include", header]));
    let tree = build.compile(Vendor::Cuda, "/dev/null", &flags)?;
    serde_json::from_slice(&tree).context("cannot read clang's tree")
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["inner"].as_array().into_iter().flatten()
}

/// Each function that takes a `FILE *`, with the index of that parameter.
pub fn stream_parameters(build: &Build) -> Result<BTreeMap<String, usize>> {
    let is_stream = |parameter: &Value| {
        let of_type = parameter["type"]["qualType"].as_str();
        of_type.is_some_and(|it| it.starts_with("FILE *") || it.starts_with("struct __gpuc_file *"))
    };
    let parameter = |node: &Value| {
        let mut parameters = children(node).filter(|it| it["kind"] == "ParmVarDecl");
        let index = parameters.position(is_stream)?;
        Some((node["name"].as_str()?.to_owned(), index))
    };
    let tree = tree(build, "stdio.h wchar.h", &[])?;
    Ok(children(&tree).filter_map(parameter).collect())
}

/// Asks clang what the device's headers declare.
pub fn read(build: &Build) -> Result<Vec<Function>> {
    let mut functions = Vec::new();
    for (origin, headers) in HEADERS {
        // That hides what needs our linker, and names that CUDA programs define for themselves.
        let tree = tree(build, headers, &["-D__GPUC_LISTING_FOR_CUDA"])?;
        functions.extend(children(&tree).filter_map(|node| Function::parse(origin, node)));
    }
    // Each compiler has its own way with `printf`.
    let mut seen = HashSet::from(["printf".to_owned()]);
    functions.retain(|function| seen.insert(function.name.clone()));
    Ok(functions)
}

/// A macro's call for each function. `gpuc/detail/nvcc.h` and `clang.h` define the macros.
pub fn header<'a>(functions: impl Iterator<Item = &'a Function>) -> String {
    let mut text = "/* Generated from the device library's headers. */\n".to_owned();
    for function in functions {
        let Function {
            name,
            result,
            parameters,
            ..
        } = function;
        let kind = match function.origin {
            Origin::Gpuc => "OWN",
            Origin::Math => "BUILT_IN",
            Origin::Libc if has_word(BUILT_IN, name) => "BUILT_IN",
            _ if function.is_variadic() => "VARIADIC",
            _ => "FUNCTION",
        };
        let attribute = if function.is_const {
            "__attribute__((const)) "
        } else {
            ""
        };
        let _ = writeln!(
            text,
            "__GPUC_{kind}({attribute}{result}, {name}, {parameters})"
        );
    }
    text
}
