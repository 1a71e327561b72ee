//! The command line. What is neither the driver's nor the [linker]'s goes to clang unchanged.

mod definition;
mod linker;
mod response;
mod sanitizers;
mod unused;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gpuc_chip::Vendor;
use gpuc_link::Symbols;

use self::linker::Word;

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
    "--sysroot",
    "-iprefix",
    "-iwithprefix",
    "-iwithprefixbefore",
    "-include-pch",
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
    "-pthreads",
    "-static-pie",
    "-static-libgcc",
    "-shared-libgcc",
    "-static-libstdc++",
    "-nostdlib++",
    "-Wa,--noexecstack",
];
const IGNORED_FAMILIES: &[&str] = &[
    "-flto",
    "-fuse-ld=",
    "--ld-path=",
    "-fstack-protector",
    "-stdlib=",
    "-rtlib=",
    "--rtlib=",
    "-unwindlib=",
    "--unwindlib=",
];
/// The driver's flags that are the linker's too. Their value is the next argument.
const FOR_THE_LINKER: &[&str] = &["-u", "-z", "-e", "-T", "-l", "-L", "-rpath"];
/// Flags that change a link in a way that we cannot follow. Where nothing is linked they do nothing.
const REFUSED_IN_A_LINK: &[&str] = &[
    "-nostdlib",
    "-nodefaultlibs",
    "-nostartfiles",
    "-nolibc",
    "-r",
];
/// They need a run-time library that we lack, and clang accepts some of them and does nothing.
const INSTRUMENTING_FAMILIES: &[&str] = &["-pg", "-fprofile-generate", "-fprofile-instr-generate"];
/// Long spellings of flags, whose value follows after `=` or as the next argument.
const LONG_SPELLINGS: &[(&str, &str)] = &[
    ("--output", "-o"),
    ("--language", "-x"),
    ("--library-directory", "-L"),
    ("--for-linker", "-Xlinker"),
    ("--force-link", "-u"),
    ("--entry", "-e"),
];
const CXX_HEADERS: &[&str] = &["hh", "hpp", "hxx", "H"];
const LINKER_EXTENSIONS: &[&str] = &["o", "obj", "lo", "a", "so"];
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
    /// Write this vendor's bare code in place of an image.
    pub emit: Option<Vendor>,
    /// Count the lines that run, for `gpu-loader --coverage`.
    pub coverage: bool,
    pub library_folders: Vec<PathBuf>,
    pub symbols: Symbols,
    pub clang: Vec<OsString>,
}

impl Options {
    pub fn parse(cxx: bool, arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let mut options = Self {
            cxx,
            ..Self::default()
        };
        let (mut language, mut words, mut refused) = (None, Vec::new(), None);
        // Without a link, the linker's words are not read, and these are all the inputs.
        let mut files = Vec::new();
        let mut sanitizer_flags = Vec::new();
        let mut arguments = response::expand(arguments)?.into_iter();
        while let Some(argument) = arguments.next() {
            let (argument, mut given) = short_spelling(argument);
            let text = argument.to_string_lossy();
            let flag = text.as_ref();
            let mut value = |joined_after: usize| match &argument.as_bytes()[joined_after..] {
                [] => given
                    .take()
                    .or_else(|| arguments.next())
                    .with_context(|| format!("{flag} needs a value")),
                joined => Ok(OsString::from_vec(joined.to_vec())),
            };
            match flag {
                "-c" | "--compile" if options.mode == Mode::Link => options.mode = Mode::Compile,
                "-c" | "--compile" => {}
                "--help" | "-h" => options.mode = Mode::Help,
                "--setup" => options.mode = Mode::Setup,
                "--version" => options.mode = Mode::Version,
                "--emit=ptx" => options.emit = Some(Vendor::Cuda),
                "--emit=hsaco" => options.emit = Some(Vendor::Hip),
                "--coverage" | "-coverage" | "-fprofile-arcs" => options.coverage = true,
                // The image itself holds what gcov keeps in a file of notes.
                "-ftest-coverage" => {}
                "-shared" | "--shared" => {
                    bail!("a GPU has no shared libraries; make an archive with `ar`")
                }
                "--offload-arch" => options.add_archs(&value(flag.len())?.to_string_lossy()),
                "-Xlinker" => words.extend(linker_words([value(flag.len())?.as_bytes()])?),
                "-undef" => options.clang.push(argument.clone()),
                _ if FOR_THE_LINKER.contains(&flag) => {
                    words.extend([argument.clone(), value(flag.len())?].map(Word::Other));
                }
                _ if REFUSED_IN_A_LINK.contains(&flag) => refused = Some(flag.to_owned()),
                _ if WITH_VALUE.contains(&flag) => {
                    let value = value(flag.len())?;
                    options.clang.extend([argument.clone(), value]);
                }
                _ if CLANG_ONLY.contains(&flag)
                    || starts_with_any(flag, &["-print-", "--print-"]) =>
                {
                    options.mode = Mode::Clang;
                    options.clang.push(argument.clone());
                }
                _ if sanitizers::is_flag(flag) => sanitizer_flags.push(flag.to_owned()),
                _ if IGNORED.contains(&flag) => {}
                _ if starts_with_any(flag, IGNORED_FAMILIES) => {}
                _ if starts_with_any(flag, INSTRUMENTING_FAMILIES) => {
                    bail!("{flag} is not supported")
                }
                _ if flag.starts_with("--emit=") => {
                    bail!("{flag}: only --emit=ptx and --emit=hsaco are known")
                }
                _ if let Some(list) = flag.strip_prefix("--offload-arch=") => {
                    options.add_archs(list)
                }
                _ if flag.starts_with("-march=") || flag.starts_with("-mcpu=") => {
                    bail!("{flag}: choose the GPU with --offload-arch")
                }
                _ if flag.starts_with("-Wa,") || flag == "-Xassembler" => {
                    bail!("{flag} is not supported, because no assembler is run")
                }
                _ if let Some(list) = argument.as_bytes().strip_prefix(b"-Wl,") => {
                    words.extend(linker_words(list.split(|&byte| byte == b','))?);
                }
                _ if flag.starts_with("-o") => options.output = Some(value(2)?.into()),
                _ if flag.starts_with("-x") => language = Some(value(2)?).filter(|x| x != "none"),
                _ if let Some(letter @ ("-l" | "-L" | "-u" | "-z" | "-T")) = flag.get(..2) => {
                    words.extend([letter.into(), value(2)?].map(Word::Other));
                }
                _ if flag.starts_with('-') && flag != "-" => options.clang.push(argument.clone()),
                _ => {
                    let (path, language) = (PathBuf::from(&argument), language.clone());
                    let source = Source { path, language };
                    files.push(source.clone());
                    words.push(if is_source(&source) {
                        Word::Source(source)
                    } else {
                        Word::Other(argument.clone())
                    });
                }
            }
        }
        match options.mode {
            Mode::Link | Mode::Compile if options.has_flag("-emit-llvm") => {
                bail!("-emit-llvm needs -S; an object from -c holds bitcode already")
            }
            Mode::Link if let Some(flag) = refused => {
                bail!("{flag} is not supported{}", linker::advice(&flag[1..]))
            }
            Mode::Link if words.is_empty() && options.has_flag("-v") => options.mode = Mode::Clang,
            Mode::Link => options.take_linker_words(words)?,
            Mode::Compile | Mode::Clang => options.take_files_to_compile(files)?,
            Mode::Help | Mode::Setup | Mode::Version => {}
        }
        options.keep_wrapped_calls();
        options.take_sanitizer_flags(&sanitizer_flags)?;
        Ok(options)
    }

    fn take_files_to_compile(&mut self, files: Vec<Source>) -> Result<()> {
        let generates = self.mode == Mode::Compile || self.has_flag("-S");
        for mut file in files {
            let shown = file.path.display();
            if !is_source(&file) {
                if has_extension(&file.path, LINKER_EXTENSIONS) {
                    eprintln!("gpuc-cc: warning: {shown} is not used, because nothing is linked");
                    continue;
                }
                file.language = Some(match has_extension(&file.path, &["ll", "bc"]) {
                    true => "ir".into(),
                    false if generates => {
                        bail!("cannot compile {shown}; if it is C or C++, say so with -x")
                    }
                    // A header, say, which is only to be preprocessed or checked.
                    false if self.cxx || has_extension(&file.path, CXX_HEADERS) => "c++".into(),
                    false => "c".into(),
                });
            }
            self.inputs.push(Input::Source(file));
        }
        Ok(())
    }

    /// clang would otherwise fold a call of `strlen` or `sin`, and the wrapper would not see it.
    fn keep_wrapped_calls(&mut self) {
        let flags = self.symbols.wrapped.iter();
        let flags = flags.map(|name| OsString::from(format!("-fno-builtin-{name}")));
        self.clang.extend(flags);
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.clang.iter().any(|given| given == flag)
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

fn is_source(file: &Source) -> bool {
    file.language.is_some()
        || file.path == Path::new("-")
        || has_extension(&file.path, SOURCE_EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().and_then(OsStr::to_str);
    extension.is_some_and(|it| extensions.contains(&it))
}

fn starts_with_any(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}

/// The flag as we know it, and the value that came after `=` if it had a long spelling.
fn short_spelling(argument: OsString) -> (OsString, Option<OsString>) {
    let mut parts = argument.as_bytes().splitn(2, |&byte| byte == b'=');
    let name = parts.next();
    match LONG_SPELLINGS
        .iter()
        .find(|(long, _)| name == Some(long.as_bytes()))
    {
        Some((_, short)) => (
            short.into(),
            parts.next().map(|it| OsStr::from_bytes(it).into()),
        ),
        None => (argument, None),
    }
}

fn linker_words<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<Word>> {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    let words = response::expand(parts.map(|part| OsStr::from_bytes(part).into()))?;
    Ok(words.into_iter().map(Word::Other).collect())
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
        assert_eq!(options.sources().count(), 1);
        assert_eq!(options.inputs.len(), 2);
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
