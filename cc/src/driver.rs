//! `gpuc-cc` and `gpuc-c++`, from the command line to the output file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use gpuc_chip::Vendor;
use gpuc_image::{Entry, Kind};
use gpuc_link::Linker;
use gpuc_link::inputs::{self, Unit};
use gpuc_llvm::Target;
use gpuc_toolchain::Llvm;

use crate::compile::{Clang, ClangFailed};
use crate::options::{Input, Mode, Options};
use crate::setup::{self, Sources};
use crate::{float_flags, probes, targets};

const HELP: &str = "\
Builds C, C++, CUDA and HIP device code for GPUs. Run the result with gpu-loader.

Usage: gpuc-cc  [clang's flags] FILE... -o a.elf
       gpuc-c++ [clang's flags] FILE... -o a.elf

FILE is a source, an object, an archive or LLVM bitcode.

  --offload-arch=LIST  sm_90, gfx942, gfx11-generic, native...
                       [default: PTX for any NVIDIA GPU, and any local AMD GPU]
  --emit=ptx           Write the linked PTX as text
  --emit=hsaco         Write the linked AMD code object, for hipModuleLoad
  --coverage           Count the lines that run, for gpu-loader --coverage
  --setup              Fetch or build whatever is missing, and print the prefix
  -c                   Write an object, with bitcode for each target
  -O0 ... -O3          [default: -O2]
  -fsanitize=LIST      undefined, bounds, integer...: report undefined behaviour
  -fgpu-correctly-rounded-math
                       Make exp, sinf, powf... give the nearest result
  -D, -I, -g, -l, -L, -std=, -ffast-math... as with cc
";

pub fn main(sources: &Sources) -> ExitCode {
    let mut arguments = std::env::args_os();
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    let cxx = program.to_string_lossy().ends_with("++");
    match Options::parse(cxx, arguments).and_then(|options| run(&options, sources)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(error) if error.is::<ClangFailed>() => {}
        Err(error) => eprintln!("gpuc-{}: error: {error:#}", if cxx { "c++" } else { "cc" }),
    }
    ExitCode::FAILURE
}

fn run(options: &Options, sources: &Sources) -> Result<()> {
    match options.mode {
        Mode::Help => print!("{HELP}"),
        Mode::Version => println!("gpuc-cc {}, over clang", env!("CARGO_PKG_VERSION")),
        Mode::Setup => {
            let prefix = setup::prefix(sources)?;
            Llvm::find(Some(&prefix.llvm_link())).or_else(|_| Llvm::find_or_fetch())?;
            println!("{}", prefix.root().display());
        }
        mode => {
            let prefix = setup::prefix(sources)?;
            let llvm = Llvm::find(Some(&prefix.llvm_link()))?;
            let clang = Clang {
                llvm: &llvm,
                prefix: &prefix,
                options,
            };
            if mode == Mode::Clang {
                return clang.pass_through(&targets::choose(&options.archs)?[0]);
            }
            ensure!(!options.inputs.is_empty(), "no input files; see --help");
            return if mode == Mode::Compile {
                compile(&clang)
            } else {
                link(&clang)
            };
        }
    }
    Ok(())
}

fn compile(clang: &Clang) -> Result<()> {
    let options = clang.options;
    let sources: Vec<_> = options.sources().collect();
    ensure!(
        options.emit.is_none(),
        "--emit writes a linked program, so it cannot go with -c"
    );
    ensure!(!sources.is_empty(), "-c needs a source file");
    ensure!(
        sources.len() == 1 || options.output.is_none(),
        "-o cannot name the output of several sources with -c"
    );
    let targets = targets::choose(&options.archs)?;
    for source in sources {
        let beside = Path::new(source.path.file_name().unwrap_or_default()).with_extension("o");
        let output = output_path(options, &beside)?;
        let bitcode = clang.bitcode(source, &targets, output)?;
        let object = container(&targets, &bitcode, |_| Kind::Bitcode);
        let answers = probes::answers(clang.llvm, [&*bitcode[0]])?;
        write(output, &[object, answers].concat())?;
    }
    Ok(())
}

fn link(clang: &Clang) -> Result<()> {
    let options = clang.options;
    let default = match options.emit {
        Some(Vendor::Cuda) => "a.ptx",
        Some(Vendor::Hip) => "a.hsaco",
        None => probes::default_output(options),
    };
    let output = output_path(options, Path::new(default))?;
    let mut targets = targets::choose(&options.archs)?;
    options.reject_unused(clang.llvm, &targets[0])?;
    let mut units = Vec::new();
    for input in &options.inputs {
        match input {
            Input::Source(source) => {
                let bitcode = clang.bitcode(source, &targets, output)?;
                units.push(Unit::compiled(&source.path, &targets, bitcode));
            }
            Input::File { path, whole } => units.extend(inputs::read(path, *whole)?),
            Input::Library { name, whole } => {
                let folders = &options.library_folders;
                units.extend(inputs::read_library(name, folders, *whole)?);
            }
        }
    }
    // A makefile often gives --offload-arch only where it compiles.
    if options.archs.is_empty()
        && options.sources().next().is_none()
        && let Some(archs) = units
            .iter()
            .map(Unit::archs)
            .find(|archs| !archs.is_empty())
    {
        targets = targets::choose(&archs)?;
    }
    if let Some(vendor) = options.emit {
        targets.retain(|target| target.vendor == vendor);
        let (form, maker) = [("ptx", "NVIDIA"), ("hsaco", "AMD")][vendor as usize];
        ensure!(
            targets.len() == 1,
            "--emit={form} needs exactly one {maker} chip in --offload-arch"
        );
    }

    let library = inputs::read(&clang.prefix.library(), false)?;
    let linker = Linker {
        llvm: clang.llvm,
        symbols: &options.symbols,
        level: match options.last_flag("-O") {
            Some("3") => 3,
            _ => 2,
        },
        rounds_correctly: float_flags::is_on(float_flags::ROUNDING, &options.clang),
        units: &units,
        library: library
            .first()
            .context("libgpuc.a is empty; install gpuc again")?,
        cxx_library: &clang.prefix.cxx_library(),
    };
    let code = linker.link_all(&targets)?;
    if options.emit.is_some() {
        return write(output, &code[0]);
    }
    let kind = |vendor| match vendor {
        Vendor::Cuda => Kind::Ptx,
        Vendor::Hip => Kind::CodeObject,
    };
    let objects = units.iter().filter(|unit| !unit.on_demand);
    let bitcode = objects.flat_map(|it| it.bitcode_for(&targets[0]));
    let answers = probes::answers(clang.llvm, bitcode)?;
    let image = container(&targets, &code, kind);
    write(output, &[image, answers].concat())
}

/// Where to write, unless that would destroy an input.
fn output_path<'a>(options: &'a Options, default: &'a Path) -> Result<&'a Path> {
    let output = options.output.as_deref().unwrap_or(default);
    if let Ok(existing) = output.canonicalize() {
        for input in &options.inputs {
            let path = match input {
                Input::Source(source) => &source.path,
                Input::File { path, .. } => path,
                Input::Library { .. } => continue,
            };
            ensure!(
                !path.canonicalize().is_ok_and(|path| path == existing),
                "{} is both an input and the output",
                output.display()
            );
        }
    }
    Ok(output)
}

fn container(targets: &[Target], code: &[Vec<u8>], kind: impl Fn(Vendor) -> Kind) -> Vec<u8> {
    let entries = targets.iter().zip(code).map(|(target, code)| Entry {
        kind: kind(target.vendor),
        triple: target.vendor.triple(),
        arch: &target.arch,
        code,
    });
    gpuc_image::write(&entries.collect::<Vec<_>>())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if path == Path::new("-") {
        std::io::Write::write_all(&mut std::io::stdout(), bytes)
    } else {
        fs::write(path, bytes)
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}
