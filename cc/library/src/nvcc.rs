//! The archives for `nvcc -rdc=true`, which hold PTX. Making them needs no CUDA toolkit.
//!
//! nvlink assembles every member of an archive in every link, used or not. So there are four
//! archives, and a program that only prints and allocates waits only for the first.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use gpuc_chip::{Sm, Vendor};
use gpuc_llvm::{Context, Machine, Module, Target};
use gpuc_proto::symbols::{LIBC_IS_LINKED, PREFIX};

use crate::declarations::{Function, Origin};
use crate::fatbin;
use crate::offload::{add_sources, is_for_the_host, standalone};
use crate::steps::{Build, compile_with, write_archive};

/// What nvcc's code calls, and the driver would otherwise provide.
const PRINTING: &[&str] = &["__assertfail", "vprintf"];
const ALLOCATING: &[&str] = &["free", "malloc"];
/// What `gpuc/detail/nvcc.h` declares for itself.
const DECLARED_BY_HAND: &[&str] = &[
    "gpuc_stderr",
    "gpuc_stdin",
    "gpuc_stdout",
    "gpuc_vasprintf",
    "gpuc_vfprintf",
    "gpuc_vfscanf",
    "gpuc_vsnprintf",
    "gpuc_vsscanf",
];
/// What `gpuc/posix.h` does.
const POSIX_BY_HAND: &[&str] = &["__gpuc_fcntl", "__gpuc_ioctl", "__gpuc_openat"];
/// A kernel gets as many registers as the callee that uses most, and nvlink rejects one whose limit
/// is lower. Any kernel may have these, so printing spills and does not lower its occupancy.
const FEWEST_REGISTERS: u32 = 32;
/// What a kernel of 1,024 threads may have.
const MOST_REGISTERS: u32 = 64;

pub fn write_archives(build: &Build, bitcode: &[u8], functions: &[Function]) -> Result<()> {
    let context = Context::default();
    let mut library = standalone(build, &context, Vendor::Cuda, bitcode)?;
    let is_own = |name: &str| {
        let own = functions.iter().filter(|it| it.origin == Origin::Gpuc);
        name.starts_with(PREFIX) || name == "__assertfail" || own.clone().any(|it| it.name == name)
    };
    for symbol in library.exports() {
        if !is_own(&symbol.name()) {
            symbol.rename(&format!("gpuc_{}", symbol.name()));
        }
    }
    add_sources(build, Vendor::Cuda, &mut library, &["nvcc.c"])?;
    // Their headers also declare what fails to link, such as `fork`.
    let is_defined = |it: &&Function| library.symbol(&it.prefixed_name()).is_some();
    let posix = functions
        .iter()
        .filter(|it| it.is_posix() && !it.is_variadic());
    let posix: Vec<_> = posix.filter(is_defined).collect();
    let library = library.bitcode();

    let (math, rest): (Vec<_>, Vec<_>) = (functions.iter())
        .filter(|function| !function.is_variadic() && !function.is_posix())
        .partition(|function| function.is_math());
    let owned = |names: &[&str]| -> Vec<_> { names.iter().map(|&name| name.to_owned()).collect() };
    let named =
        |part: Vec<&Function>| -> Vec<_> { part.iter().map(|it| it.prefixed_name()).collect() };
    let part = |names: &[String], is_first| ptx(context.parse(&library)?, names, is_first);
    let write = |name: &str, whole: &[u8], members: &[(&str, Vec<u8>)]| {
        // For programs that link at run time.
        build.write(&format!("lib/gpuc/{name}.ptx"), whole)?;
        write_archive(&build.generated.join(format!("lib/lib{name}.a")), members)
    };

    let (printing, allocating) = (owned(PRINTING), owned(ALLOCATING));
    let first_part = |names: &[String]| part(names, true).map(|code| with_libc_flag(code, false));
    let (printing_ptx, heap_ptx) = (first_part(&printing)?, part(&allocating, false)?);
    let members = [
        host_object(build, "gpuc_printing", &printing_ptx, FEWEST_REGISTERS)?,
        host_object(build, "gpuc_heap", &heap_ptx, MOST_REGISTERS)?,
    ];
    let both = first_part(&[printing, allocating].concat())?;
    write("gpuc_nvcc", &both, &members)?;
    let libc = part(&[named(rest), owned(DECLARED_BY_HAND)].concat(), false)?;
    let posix = part(&[named(posix), owned(POSIX_BY_HAND)].concat(), false)?;
    for (name, code) in [
        ("gpuc_nvcc_posix", posix),
        ("gpuc_nvcc_math", part(&named(math), false)?),
        ("gpuc_nvcc_libc", with_libc_flag(libc, true)),
    ] {
        let member = host_object(build, name, &code, MOST_REGISTERS)?;
        write(name, &code, &[member])?;
    }
    Ok(())
}

/// Only the last archive can read per-thread state, so the host makes a pool only for programs that
/// link it. Its definition of this variable takes the place of the first archive's.
fn with_libc_flag(mut ptx: Vec<u8>, is_libc: bool) -> Vec<u8> {
    let (linkage, value) = if is_libc { ("visible", 1) } else { ("weak", 0) };
    let line = format!("\n.{linkage} .global .align 4 .u32 {LIBC_IS_LINKED} = {value};\n");
    ptx.extend(line.as_bytes());
    ptx
}

/// The part of the library that defines `names`. The first part also defines the host's variables.
fn ptx(mut library: Module, names: &[String], is_first: bool) -> Result<Vec<u8>> {
    for name in names {
        ensure!(library.symbol(name).is_some(), "the library lacks {name}");
    }
    for symbol in library.exports() {
        if !is_for_the_host(symbol) && !names.contains(&symbol.name()) {
            symbol.internalise();
        } else if is_for_the_host(symbol) && !is_first {
            symbol.drop_initialiser();
        }
    }
    let machine = Machine::new(&Target::parse(&Sm::OLDEST.to_string())?)?;
    machine.run(&mut library, "globaldce")?;
    if is_first {
        // Its `vprintf` must lose the formatter, whose result it ignores.
        machine.run(&mut library, "default<O2>")?;
        for variable in library.variables() {
            ensure!(
                variable.is_constant() || is_for_the_host(variable),
                "each archive for nvcc would have its own {}",
                variable.name()
            );
        }
    }
    library.verify()?;
    machine.emit(library)
}

/// An archive's member, with its name.
fn host_object<'a>(
    build: &Build,
    part: &'a str,
    ptx: &[u8],
    registers: u32,
) -> Result<(&'a str, Vec<u8>)> {
    let folder = tempfile::tempdir()?;
    let options = format!("--compile-only -maxrregcount={registers}");
    let fatbin = fatbin::of_ptx(ptx, Sm::OLDEST.number, &options);
    fs::write(folder.path().join("fatbin"), fatbin)?;
    let flags = "--no-default-config -std=gnu23 -O2 -fPIC -Wall -Wextra -Werror -c -o -";
    let mut clang = Command::new(build.llvm.clang());
    clang.current_dir(build.workspace).args(flags.split(' '));
    clang.arg(format!("-DID=_{part}"));
    clang.arg(format!("--embed-dir={}", folder.path().display()));
    let object = compile_with(&mut clang, Path::new("offload/src/register.c"))?;
    Ok((part, object))
}
