//! The linker's part of the command line, in the language of GNU ld.
//!
//! Each flag is acted on, or is listed here as one that cannot change a program, or is an error.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gpuc_link::Symbols;

use super::{Input, Mode, Options, Source, definition};

/// They concern shared libraries, the layout of a host's file, speed, or messages. Groups are here
/// because every archive is searched until nothing more is needed. Those that would allow an
/// undefined symbol are too: such a link still fails, and says why.
const IGNORED: &str = "\
    ( ) start-group end-group as-needed no-as-needed static Bstatic Bdynamic dn dy non_shared \
    call_shared Bsymbolic Bsymbolic-functions pie no-pie pic-executable no-dynamic-linker E \
    export-dynamic no-export-dynamic enable-new-dtags disable-new-dtags copy-dt-needed-entries \
    no-copy-dt-needed-entries add-needed no-add-needed allow-shlib-undefined \
    no-allow-shlib-undefined no-undefined no-undefined-version undefined-version \
    warn-unresolved-symbols error-unresolved-symbols gc-sections no-gc-sections print-gc-sections \
    no-print-gc-sections gc-keep-exported s strip-all S strip-debug x discard-all X discard-locals \
    discard-none g gdb-index eh-frame-hdr no-eh-frame-hdr build-id sort-common relax no-relax \
    rosegment no-rosegment EL threads no-threads no-keep-memory reduce-memory-overheads \
    fatal-warnings no-fatal-warnings warn-common warn-once warn-backrefs warn-shared-textrel \
    warn-textrel warn-execstack no-warn-execstack warn-rwx-segments no-warn-rwx-segments \
    no-warn-mismatch no-warn-search-mismatch color-diagnostics no-color-diagnostics demangle \
    no-demangle v V verbose t trace stats nostdlib lto-O0 lto-O1 lto-O2 lto-O3";
const IGNORED_WITH_VALUE: &str = "\
    O m h y I rpath rpath-link soname dynamic-linker hash-style hash-size version-script \
    dynamic-list export-dynamic-symbol exclude-libs unresolved-symbols icf compress-debug-sections \
    pack-dyn-relocs trace-symbol error-limit thread-count thinlto-jobs thinlto-cache-dir \
    thinlto-cache-policy";
/// The same, after `-z`.
const IGNORED_KEYWORDS: &str = "\
    now lazy relro norelro execstack noexecstack defs undefs text notext textoff origin nodelete \
    nodlopen nodump nodefaultlib global initfirst interpose combreloc nocombreloc nocopyreloc \
    separate-code noseparate-code max-page-size common-page-size pack-relative-relocs \
    nopack-relative-relocs nostart-stop-gc start-stop-visibility ibt ibtplt shstk cet-report \
    force-bti pac-plt";
/// They ask for a report that we cannot write. The program is the same without it.
const REPORTS: &str = "M print-map cref print-memory-usage";
const REPORTS_WITH_VALUE: &str = "Map dependency-file why-extract";
const ACTED_ON_WITH_VALUE: &str =
    "l L u z o R library library-path undefined require-defined wrap defsym output";
/// These start with a letter that is a flag with a value, and must not be read as one.
const REFUSED: &str = "\
    undefined-glob unique oformat omagic orphan-handling out-implib mri-script mllvm image-base init";

/// A source, or a word for the linker. Their order matters, so they are kept in one list.
pub enum Word {
    Source(Source),
    Other(OsString),
}

/// A flag without its dashes, and the value that is joined to it.
struct Flag<'a> {
    name: &'a str,
    joined: Option<&'a OsStr>,
}

impl Options {
    pub(super) fn take_linker_words(&mut self, words: Vec<Word>) -> Result<()> {
        let (mut words, mut whole, mut pushed) = (words.into_iter(), false, Vec::new());
        while let Some(word) = words.next() {
            let word = match word {
                Word::Source(source) => {
                    self.inputs.push(Input::Source(source));
                    continue;
                }
                Word::Other(word) => word,
            };
            let Some(Flag { name, joined }) = Flag::of(&word) else {
                let path = word.into();
                self.inputs.push(Input::File { path, whole });
                continue;
            };
            let shown = word.display();
            let mut value = || match joined {
                Some(value) => Ok(value.to_owned()),
                _ if let Some(Word::Other(value)) = words.next() => Ok(value),
                _ => bail!("the linker's flag {shown} needs a value"),
            };
            let text = |value: OsString| value.to_string_lossy().into_owned();
            let symbols = &mut self.symbols;
            match name {
                "whole-archive" => whole = true,
                "no-whole-archive" => whole = false,
                "push-state" => pushed.push(whole),
                "pop-state" => whole = pushed.pop().context("--pop-state has no --push-state")?,
                "l" | "library" => {
                    let name = value()?;
                    self.inputs.push(Input::Library { name, whole });
                }
                "L" | "library-path" => self.library_folders.push(value()?.into()),
                "o" | "output" => self.output = Some(value()?.into()),
                "u" | "undefined" => symbols.wanted.push(text(value()?)),
                "require-defined" => symbols.required.push(text(value()?)),
                "wrap" => symbols.wrapped.push(text(value()?)),
                "defsym" => symbols.defined.push(definition::parse(&text(value()?))?),
                "allow-multiple-definition" => symbols.allow_multiple = true,
                "no-allow-multiple-definition" => symbols.allow_multiple = false,
                "z" => take_keyword(symbols, &text(value()?))?,
                "R" => ensure!(
                    !Path::new(&value()?).is_file(),
                    "the linker's flag -R is not supported with a file"
                ),
                "version" => self.mode = Mode::Version,
                "help" => self.mode = Mode::Help,
                _ if is_in(IGNORED, name) => {}
                _ if is_in(IGNORED_WITH_VALUE, name) => drop(value()?),
                _ if is_in(REPORTS, name) || is_in(REPORTS_WITH_VALUE, name) => {
                    if is_in(REPORTS_WITH_VALUE, name) {
                        value()?;
                    }
                    eprintln!("gpuc-cc: warning: the report that {shown} asks for is not written");
                }
                _ => bail!("the linker's flag {shown} is not supported{}", advice(name)),
            }
        }
        self.symbols.defined = definition::flatten(&self.symbols.defined)?;
        Ok(())
    }
}

fn take_keyword(symbols: &mut Symbols, keyword: &str) -> Result<()> {
    match keyword.split_once('=').map_or(keyword, |(name, _)| name) {
        "muldefs" => symbols.allow_multiple = true,
        name if is_in(IGNORED_KEYWORDS, name) => {}
        name => bail!(
            "the linker's flag -z {keyword} is not supported{}",
            advice(name)
        ),
    }
    Ok(())
}

impl<'a> Flag<'a> {
    /// A long name may have one dash or two, and goes before a letter with its value, as in `-lm`.
    fn of(word: &'a OsStr) -> Option<Self> {
        let after_dash = word.as_bytes().strip_prefix(b"-")?;
        let long = after_dash.strip_prefix(b"-");
        let mut parts = long.unwrap_or(after_dash).splitn(2, |&byte| byte == b'=');
        let name = str::from_utf8(parts.next()?).unwrap_or_default();
        let takes_value =
            |name| is_in(ACTED_ON_WITH_VALUE, name) || is_in(IGNORED_WITH_VALUE, name);
        // `-help` is the one flag without a value that is in no list and starts with such a letter.
        let is_known =
            takes_value(name) || is_in(IGNORED, name) || is_in(REFUSED, name) || name == "help";
        if long.is_none()
            && !is_known
            && let Some((letter, rest)) = after_dash.split_at_checked(1)
            && let Ok(name) = str::from_utf8(letter)
            && takes_value(name)
        {
            let joined = Some(OsStr::from_bytes(rest));
            return Some(Self { name, joined });
        }
        let joined = parts.next().map(OsStr::from_bytes);
        Some(Self { name, joined })
    }
}

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// What to do in place of a flag that we lack, where there is something.
pub(super) fn advice(name: &str) -> &'static str {
    match name {
        "shared" | "Bshareable" => "; a GPU has no shared libraries, so make an archive with `ar`",
        "r" | "i" | "relocatable" | "Ur" => "; to combine objects, make an archive with `ar`",
        "e" | "entry" => "; a program starts at `main`, which --defsym=main=NAME can define",
        "init" | "fini" => "; use __attribute__((constructor)) or __attribute__((destructor))",
        "stack" | "stack-size" => "; give gpu-loader --stack",
        "nostdlib" | "nodefaultlibs" | "nostartfiles" | "nolibc" => {
            "; the library is always linked, and adds only what a program uses"
        }
        _ if name == "script" || name.starts_with('T') => "; the GPU's driver lays memory out",
        _ => "",
    }
}
