//! The command line. Whatever the driver does not need to understand goes to clang unchanged.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// clang's flags whose value is the next argument.
const WITH_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-Xclang",
    "-Xpreprocessor",
    "-mllvm",
    "--param",
];
/// Flags that ask clang itself for something, and so need no object and no link.
const CLANG_ONLY: &[&str] = &[
    "-E",
    "-S",
    "-M",
    "-MM",
    "-fsyntax-only",
    "-dumpversion",
    "-dumpmachine",
    "-###",
];
/// Flags that makefiles pass for a host, and that mean nothing in a device program.
const IGNORED: &[&str] = &[
    "-fPIC",
    "-fpic",
    "-fPIE",
    "-fpie",
    "-pie",
    "-no-pie",
    "-pthread",
    "-rdynamic",
    "-static",
    "-s",
    "-m64",
    "-march=native",
    "-mtune=native",
];
const IGNORED_FAMILIES: &[&str] = &["-flto", "-fuse-ld=", "-fstack-protector"];
/// Libraries that are all part of `libgpuc.a`, which is always linked.
const BUILT_IN_LIBRARIES: &[&str] = &[
    "c",
    "m",
    "gpuc",
    "pthread",
    "dl",
    "rt",
    "stdc++",
    "c++",
    "gtest",
    "gtest_main",
];
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "i", "cc", "cpp", "cxx", "c++", "cp", "C", "ii", "cu", "cuh", "hip",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Link,
    /// `-c`
    Compile,
    /// One of [`CLANG_ONLY`].
    Clang,
    Help,
    Setup,
    Version,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    /// What the last `-x` said.
    pub language: Option<OsString>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Source(Source),
    /// An object, an archive or bitcode. `whole` is `--whole-archive`.
    File {
        path: PathBuf,
        whole: bool,
    },
    Library {
        name: OsString,
        whole: bool,
    },
}

#[derive(Debug, Default)]
pub struct Options {
    pub mode: Mode,
    /// Started as `gpuc-c++`.
    pub cxx: bool,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub archs: Vec<String>,
    pub emit_ptx: bool,
    pub library_folders: Vec<PathBuf>,
    pub clang: Vec<OsString>,
}

impl Options {
    pub fn parse(cxx: bool, arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let mut options = Self {
            cxx,
            ..Self::default()
        };
        let (mut language, mut whole) = (None, false);
        let mut arguments = expand_response_files(arguments)?.into_iter();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let flag = text.as_ref();
            let mut value = |joined_after: usize| match &argument.as_bytes()[joined_after..] {
                [] => arguments
                    .next()
                    .with_context(|| format!("{flag} needs a value")),
                joined => Ok(OsString::from_vec(joined.to_vec())),
            };
            match flag {
                "-c" if options.mode == Mode::Link => options.mode = Mode::Compile,
                "-c" => {}
                "--help" | "-h" => options.mode = Mode::Help,
                "--setup" => options.mode = Mode::Setup,
                "--version" => options.mode = Mode::Version,
                "--emit=ptx" => options.emit_ptx = true,
                "-shared" => bail!("a GPU has no shared libraries; make an archive with `ar`"),
                "--offload-arch" => options.add_archs(&value(flag.len())?.to_string_lossy()),
                "-Xlinker" => whole = whole_archive(&value(flag.len())?.to_string_lossy(), whole),
                _ if WITH_VALUE.contains(&flag) => {
                    let value = value(flag.len())?;
                    options.clang.extend([argument.clone(), value]);
                }
                _ if CLANG_ONLY.contains(&flag) || flag.starts_with("-print-") => {
                    options.mode = Mode::Clang;
                    options.clang.push(argument.clone());
                }
                _ if IGNORED.contains(&flag) => {}
                _ if IGNORED_FAMILIES.iter().any(|start| flag.starts_with(start)) => {}
                _ if flag.starts_with("--emit=") => bail!("{flag}: only --emit=ptx is known"),
                _ if let Some(list) = flag.strip_prefix("--offload-arch=") => {
                    options.add_archs(list)
                }
                _ if flag.starts_with("-march=") || flag.starts_with("-mcpu=") => {
                    bail!("{flag}: choose the GPU with --offload-arch")
                }
                _ if flag.starts_with("-Wl,") => whole = whole_archive(flag, whole),
                _ if flag.starts_with("-o") => options.output = Some(value(2)?.into()),
                _ if flag.starts_with("-L") => options.library_folders.push(value(2)?.into()),
                _ if flag.starts_with("-x") => language = Some(value(2)?).filter(|x| x != "none"),
                _ if flag.starts_with("-l") => {
                    let name = value(2)?;
                    if !BUILT_IN_LIBRARIES.iter().any(|known| name == *known) {
                        options.inputs.push(Input::Library { name, whole });
                    }
                }
                _ if flag.starts_with('-') && flag != "-" => options.clang.push(argument.clone()),
                _ => {
                    let (path, language) = (PathBuf::from(&argument), language.clone());
                    options
                        .inputs
                        .push(if language.is_some() || is_source(&path) {
                            Input::Source(Source { path, language })
                        } else {
                            Input::File { path, whole }
                        });
                }
            }
        }
        Ok(options)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    /// The last of clang's flags that starts with `prefix`, without the prefix.
    pub fn last_flag(&self, prefix: &str) -> Option<&str> {
        let mut flags = self.clang.iter().rev();
        flags.find_map(|flag| flag.to_str()?.strip_prefix(prefix))
    }

    fn add_archs(&mut self, list: &str) {
        self.archs
            .extend(list.split(',').map(|arch| arch.trim().to_owned()));
    }
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().and_then(OsStr::to_str);
    path == Path::new("-") || extension.is_some_and(|it| SOURCE_EXTENSIONS.contains(&it))
}

/// Follows `--whole-archive`, the one flag for a host's linker that means something here.
fn whole_archive(linker_flags: &str, before: bool) -> bool {
    linker_flags
        .split(',')
        .fold(before, |whole, flag| match flag {
            "--whole-archive" => true,
            "--no-whole-archive" => false,
            _ => whole,
        })
}

fn expand_response_files(arguments: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let Some(path) = argument.as_bytes().strip_prefix(b"@") else {
            expanded.push(argument);
            continue;
        };
        let path = Path::new(OsStr::from_bytes(path));
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let words = shlex::split(&text.replace("\r\n", "\n"))
            .with_context(|| format!("{} has an unclosed quote", path.display()))?;
        expanded.extend(words.into_iter().map(OsString::from));
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options> {
        Options::parse(false, line.split(' ').map(OsString::from))
    }

    #[test]
    fn a_flags_value_is_not_taken_for_an_input() {
        let options = parse("-include x.c -MF -o -I inc -O1 a.c -fPIC -lm -o out").unwrap();
        assert_eq!(
            options.clang,
            ["-include", "x.c", "-MF", "-o", "-I", "inc", "-O1"]
        );
        assert_eq!(options.inputs.len(), 1);
        assert_eq!(options.output.unwrap(), Path::new("out"));
    }

    #[test]
    fn whole_archive_lasts_until_it_is_turned_off() {
        let options = parse("-Wl,--whole-archive -la -Xlinker --no-whole-archive -l b").unwrap();
        let library = |name: &str, whole| Input::Library {
            name: name.into(),
            whole,
        };
        assert_eq!(options.inputs, [library("a", true), library("b", false)]);
    }

    #[test]
    fn a_missing_value_is_named() {
        assert_eq!(parse("a.c -o").unwrap_err().to_string(), "-o needs a value");
    }
}
